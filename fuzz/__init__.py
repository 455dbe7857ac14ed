"""Looks for inputs on which two lexers differ."""
