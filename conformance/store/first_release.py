"""The names in what release 0.1.0 stored. There `python` meant Python 3.11, and `c` meant C11.

A corpus of format 1 is never rewritten. It keeps those two folders, and files today's languages under other names.
"""

from gram.language_file import Table

SHIPPED = ("gram", "python", "c", "json")

# From a name in format 1 to today's, and back.
MEANT = {"python": "python3.11", "c": "c11", "python3.14": "python", "c23": "c"}
STORED = {meant: stored for stored, meant in MEANT.items()}


def renamed(setup: Table, names: dict[str, str] = MEANT) -> Table:
    """Takes what `Setup.to_table` gives, where only a shipped language goes by its name."""
    name = setup.get("language")
    return setup | {"language": names.get(name, name)} if isinstance(name, str) else setup
