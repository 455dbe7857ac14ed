"""What an outside lexer must offer, and the check of one source against it."""

import math
import struct
from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, zip_longest
from typing import Any, TypeAlias

from gram import language_file
from gram.conformance.execute.lexers import open_lexer
from gram.conformance.trial import Setup
from gram.records import Output

BYTE_ORDER_MARK = b"\xef\xbb\xbf"

# As much of one token as both sides can tell.
Fact: TypeAlias = tuple[object, ...]


class OutOfScopeError(Exception):
    """The outside lexer does not take this source, so it has nothing to say of it."""


@dataclass(frozen=True, kw_only=True)
class Oracle:
    language: str
    options: Mapping[str, Any] = field(default_factory=dict)
    name: str
    suffixes: tuple[str, ...]
    expected: Callable[[bytes], list[Fact]]
    observed: Callable[[Output], list[Fact]]

    def open_lexer(self, impl: str) -> Callable[[bytes], Output]:
        return open_lexer(impl, Setup(language_file.load(self.language), dict(self.options))).lex

    def first_difference(self, lex: Callable[[bytes], Output], source: bytes) -> str | None:
        for index, (theirs, ours) in enumerate(zip_longest(self.expected(source), self.observed(lex(source)))):
            if theirs != ours:
                return f"token {index}: {self.name} gives {theirs!r:.200}, and Gram gives {ours!r:.200}"
        return None


class Lines:
    """Turns the lines and byte columns of an outside lexer into Gram's offsets and columns."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def offset(self, line: int, byte_column: int) -> int:
        return self.starts[line - 1] + byte_column

    def span(self, start: int, end: int) -> Fact:
        """Start, length, line and column."""
        line = bisect_right(self.starts, start)
        before = self.source[self.starts[line - 1] : start].decode("utf-8-sig" if line == 1 else "utf-8", "replace")
        return start, end - start, line, len(before)


def errors(output: Output) -> list[Fact]:
    """A valid source has none."""
    return [diagnostic for diagnostic in output[1] if diagnostic[-1] in ("error", "fatal")]


def number_literal(value: float) -> bytes | None:
    """The literal that Gram must give for a number of this value (6.13, 6.14)."""
    if isinstance(value, int):
        return b"%d" % value if abs(value) < 2**64 else None
    return None if math.isinf(value) else struct.pack(">d", value).hex().encode()
