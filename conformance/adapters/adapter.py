"""What the adapters have in common."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from gram.conformance.execute.lexers import Failure

ENDLESS = Failure("hang", "endless-output", "It gave more tokens than a source of this length can hold.")


class Report(NamedTuple):
    """What a lexer said of one source, not yet checked."""

    items: Sequence[Any]  # Meant to be objects of the JSON form.
    complaint: str | None = None  # From a command that exited 1: its standard error.


class Constants(NamedTuple):
    """What a lexer's code spells out, as far as it can be found. Coverage gives no hint towards either."""

    words: list[bytes]
    patterns: list[str]  # Regular expressions.


class Adapter(Protocol):
    def report(self, source: bytes) -> Report | Failure: ...

    def constants(self, source: bytes) -> Constants:
        """It may lex `source` to find the lexer's code."""


class Guidance:
    """How a lexer's branches reach an engine. Only a harness fills these in (fuzz/harness/python_coverage.c)."""

    is_wanted = False
    is_paused = False  # For the run of a repaired input, which is not the engine's. Tracing takes most of the time.

    @staticmethod
    def set_tracing(on: bool, /) -> None:
        """Stands around each run of a Python lexer."""

    @staticmethod
    def count_features(server: int, features: bytes, /) -> None:
        """Takes a server's coverage, as 32-bit numbers. `server` keeps those of two servers apart."""


def most_items(source: bytes) -> int:
    """Far more tokens and diagnostics than any lexer needs, so only one that never stops gets there."""
    return 16 * len(source) + 256
