"""Tokens and diagnostics by the names of their fields.

Lexers give plain tuples (gram.records), so that a harness compares two outputs with one `==`. All other code reads
those through the types here.
"""

from types import EllipsisType
from typing import Final, NamedTuple

from gram.records import Output

# A number and a kind that a lexer does not give, or that its pair does not compare.
ABSENT: Final = -(2**64)
NO_KIND: Final = "?"

SPANNED: Final = ...  # The text of a token that is just what it spans. Its plain tuple has no ninth item.


class Token(NamedTuple):
    kind: str
    start: int
    length: int
    line: int
    column: int
    flags: int
    value: int
    literal: bytes | None
    text: bytes | EllipsisType | None = SPANNED

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def outline(self) -> tuple[str, int, int]:
        """Two lexers that give the same outlines cut the source alike."""
        return self.kind, self.start, self.length

    def text_in(self, source: bytes) -> bytes | None:
        return source[self.start : self.end] if isinstance(self.text, EllipsisType) else self.text


class Diagnostic(NamedTuple):
    diagnostic: str  # Its code.
    start: int
    length: int
    line: int
    column: int
    severity: str

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def outline(self) -> tuple[str, int, int]:
        return self.diagnostic, self.start, self.length


def named(output: Output) -> tuple[list[Token], list[Diagnostic]]:
    tokens, diagnostics = output
    return [Token(*it) for it in tokens], [Diagnostic(*it) for it in diagnostics]
