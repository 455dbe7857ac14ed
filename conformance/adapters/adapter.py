"""What the three kinds of adapter have in common."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from gram.conformance.execute.lexers import Failure

ENDLESS = Failure("hang", "endless-output", "It gave more tokens than a source of this length can hold.")


class Report(NamedTuple):
    """What a lexer said of one source, not yet checked."""

    items: Sequence[Any]  # Meant to be objects of the JSON form.
    complaint: str | None = None  # From a command that exited 1: its standard error.


class MalformedError(ValueError):
    """What a lexer gave is not the JSON form."""


class Adapter(Protocol):
    def report(self, source: bytes) -> Report | Failure: ...


def most_items(source: bytes) -> int:
    """Far more tokens and diagnostics than any lexer needs, so only one that never stops gets there."""
    return 16 * len(source) + 256


def json_lines(output: bytes) -> Iterator[object]:
    for number, line in enumerate(output.split(b"\n"), 1):
        try:
            if line.strip():
                yield json.loads(line)
        except (ValueError, RecursionError):
            raise MalformedError(f"line {number} is not JSON: {line[:80]!r}") from None
