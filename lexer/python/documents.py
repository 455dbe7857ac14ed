"""Document: a text whose tokens follow its edits."""

from collections.abc import Iterator, Sequence
from operator import eq
from typing import NamedTuple, overload

from gram import _native
from gram._native import Diagnostic, Location, Token
from gram.streams import Text, as_bytes

_READ_AT_ONCE = 1024


class Change(NamedTuple):
    """From index `first` on, `removed` tokens were replaced by `added` others. Later ones have at most moved."""

    first: int
    removed: int
    added: int


class DocumentTokens(Sequence[Token]):
    """A view of a document's tokens, which follows its edits. A Token or a slice that is taken from it does not."""

    def __init__(self, native: _native.Document, kinds: tuple[str, ...]) -> None:
        self._native = native
        self.kinds = kinds

    @property
    def source(self) -> bytes:
        return self._native.source()

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self._native.diagnostics()

    def __len__(self) -> int:
        return self._native.sizes()[1]

    @overload
    def __getitem__(self, index: int) -> Token: ...
    @overload
    def __getitem__(self, index: slice) -> list[Token]: ...
    def __getitem__(self, index: int | slice) -> Token | list[Token]:
        if not isinstance(index, slice):
            return self._native.read(index + len(self) if index < 0 else index, 1)[0]
        if not (chosen := range(len(self))[index]):
            return []
        first, last = sorted((chosen[0], chosen[-1]))
        return self._native.read(first, last + 1 - first)[:: chosen.step]

    def __iter__(self) -> Iterator[Token]:
        first = 0
        while tokens := self._native.read(first, _READ_AT_ONCE):
            yield from tokens
            first += len(tokens)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(map(eq, self, other))

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        length, count = self._native.sizes()
        return f"<{count} tokens from {length} bytes>"


class Document:
    """After any edits, the tokens, literals and diagnostics are those of one `tokenize` of the text."""

    def __init__(self, native: _native.Document, kinds: tuple[str, ...]) -> None:
        """Use `Session.document`."""
        self._native = native
        self.tokens = DocumentTokens(native, kinds)

    def edit(self, start: int, end: int, text: Text) -> Change:
        """Replaces the bytes from `start` to `end`. If this raises, the document is unchanged."""
        length = self._native.sizes()[0]
        if not 0 <= start <= end <= length:
            raise ValueError(f"the range from {start} to {end} does not lie within the document's {length} bytes")
        return Change(*self._native.edit(start, end, as_bytes(text)))

    @property
    def source(self) -> bytes:
        """A copy of the text."""
        return self._native.source()

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self._native.diagnostics()

    def token_at(self, offset: int) -> int:
        """The index of the first token that ends after `offset`, or else of EOF."""
        return self._native.token_at(self._checked(offset))

    def locate(self, offset: int) -> Location:
        return self._native.locate(self._checked(offset))

    def offset(self, line: int, utf16_column: int) -> int:
        """Lines count from 1. A place past the end of its line, or of the text, stands for that end, as in LSP."""
        if line < 1 or utf16_column < 0:
            raise ValueError(f"there is no line {line} with a column {utf16_column}: they count from 1 and from 0")
        return self._native.offset(line, utf16_column)

    def _checked(self, offset: int) -> int:
        length = self._native.sizes()[0]
        if not 0 <= offset <= length:
            raise ValueError(f"the offset {offset} does not lie within the document's {length} bytes")
        return offset
