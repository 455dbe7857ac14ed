"""Gram: a fast C lexer, proven against a Python reference by differential fuzzing."""

__version__ = "0.1.0"
