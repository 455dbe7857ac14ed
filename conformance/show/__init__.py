"""Lays a difference out for a terminal or a report."""
