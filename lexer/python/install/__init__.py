"""Installs programs into the user's cache. The build and the checks against outside lexers both use it."""
