"""Runs lexers, in this process or in a sandbox."""
