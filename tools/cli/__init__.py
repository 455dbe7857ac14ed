"""The `gram` command line: one module for each command."""
