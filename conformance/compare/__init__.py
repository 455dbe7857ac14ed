"""Finds and names the differences between two lexers' outputs."""
