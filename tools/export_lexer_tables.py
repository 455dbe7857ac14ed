#!/usr/bin/env python3
"""A front to `gram export`, as a script and as a module."""

import sys
from pathlib import Path

if __name__ == "__main__" and not __package__:
    sys.path[0] = str(Path(__file__).absolute().parents[1])  # Where `gram` is found.

from gram.export import export_session_tables
from gram.tools.cli.main import main

__all__ = ["export_session_tables"]

if __name__ == "__main__":
    sys.exit(main(["export", *sys.argv[1:]]))
