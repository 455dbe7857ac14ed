"""The human form of `gram tokens`: a line for each token, and the first diagnostics."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gram import _native
from gram.flags import Flag
from gram.records import DiagnosticRecord, TokenRecord
from gram.tools.cli.source import Source
from gram.visible import clip, width

SHOWN_DIAGNOSTICS = 20
MOST_ERRORS = 100  # With more, a source is hardly of the language, and its tokens tell nothing.
HEAD = 4096  # The first bytes, which tell whether a source is text at all.

_USUAL_TEXT, _LONGEST_TEXT = 24, 100  # In cells of the terminal.
_REMEMBERED_TEXTS = 50_000


class Survey(NamedTuple):
    """What Tables.survey gives."""

    first: list[DiagnosticRecord]
    total: int
    errors: int

    def adding(self, diagnostics: Iterable[_native.Diagnostic], limit: int) -> "Survey":
        """Goes on as Tables.survey would. It appends to `first`."""
        first, total, errors = self
        for diagnostic in diagnostics:
            record = diagnostic[:6]
            if (errors if is_error(record) else total - errors) < limit:
                first.append(record)
            total, errors = total + 1, errors + is_error(record)
        return Survey(first, total, errors)

    def last_error(self) -> int:
        """The start of the last that is shown."""
        return [it for it in self.first if is_error(it)][-1][1]


def is_error(diagnostic: DiagnosticRecord) -> bool:
    return diagnostic[5] in ("error", "fatal")


class Listing:
    def __init__(self, kinds: Sequence[str]) -> None:
        self.kind_width = max(map(len, kinds))
        self.described: dict[tuple[str, bytes, int, bytes | None], str] = {}  # Most tokens have been seen before.

    def lines(self, tokens: Sequence[TokenRecord], source: Source, size: int) -> str:
        """The starts count in `source`. Lines and columns get the room that a text of `size` bytes may need."""
        if len(self.described) > _REMEMBERED_TEXTS:
            self.described.clear()
        digits = len(str(size + 1))
        described, line_format = self.described, f"%{digits}d:%-{digits}d  %s\n"
        lines = []
        for kind, start, length, line, column, flags, _, literal in tokens:
            text = source[start : start + length]
            description = described.get((kind, text, flags, literal))
            if description is None:
                description = self._describe(kind, text, flags, literal)
                if length <= _LONGEST_TEXT:
                    described[kind, text, flags, literal] = description
            lines.append(line_format % (line, column, description))
        return "".join(lines)

    def _describe(self, kind: str, text: bytes, flags: int, literal: bytes | None) -> str:
        spelled = _spell(text)
        notes = []
        if literal is not None and (value := _value(kind, flags, literal)) != spelled:
            notes.append(f"= {value}")
        if flags & ~Flag.RULE.value:
            notes.append(f"[{' '.join(str(flag.name).lower() for flag in Flag(flags))}]")
        return "  ".join((kind.ljust(self.kind_width), spelled + " " * (_USUAL_TEXT - width(spelled)), *notes)).rstrip()


def _spell(text: bytes) -> str:
    spelled = clip(text, _LONGEST_TEXT)
    return spelled if spelled == spelled.strip(" ") else f"'{spelled}'"  # A space shows only between other things.


def _value(kind: str, flags: int, literal: bytes) -> str:
    if not (flags & Flag.AS_NUMBER if flags & Flag.RULE else kind == "NUMBER"):
        return _spell(b'"' + literal + b'"')
    return repr(struct.unpack(">d", bytes.fromhex(literal.decode()))[0]) if flags & Flag.FLOAT else literal.decode()


def diagnostic_lines(name: str, source: Source, survey: Survey) -> Iterator[str]:
    """The first diagnostics, and a count of the rest."""
    for code, _, _, line, column, severity in survey.first:
        yield f"{name}:{line}:{column}: {severity}: {_native.MESSAGES[code]} [{code}]"
    if rest := survey.total - len(survey.first):
        yield f"{name}: {rest:,} more not shown; {survey.errors:,} of all {survey.total:,} diagnostics are errors"
    if survey.errors and (head := source[:HEAD]).startswith((b"\xff\xfe", b"\xfe\xff")):
        yield f"{name}: this looks like UTF-16, and Gram reads UTF-8 text"
    elif survey.errors and head.count(0) > 4:
        yield f"{name}: this looks like binary data or UTF-16, and Gram reads UTF-8 text"
