"""Measures what a corpus reaches in the two lexers, and keeps the inputs that reach more."""
