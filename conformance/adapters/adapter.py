"""What the three kinds of adapter have in common."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from gram.conformance.execute.lexers import Failure

ENDLESS = Failure("hang", "endless-output", "It gave more tokens than a source of this length can hold.")


class Report(NamedTuple):
    """What a lexer said of one source, not yet checked."""

    items: Sequence[Any]  # Meant to be objects of the JSON form.
    complaint: str | None = None  # From a command that exited 1: its standard error.


class Adapter(Protocol):
    def report(self, source: bytes) -> Report | Failure: ...


def most_items(source: bytes) -> int:
    """Far more tokens and diagnostics than any lexer needs, so only one that never stops gets there."""
    return 16 * len(source) + 256
