"""One difference, laid out as data for the terminal and the reports. Every text in it is already safe to show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice, zip_longest
from os.path import commonprefix
from typing import Any, TypeAlias

from gram.conformance.compare.differences import Difference, differences
from gram.conformance.compare.records import ABSENT, NO_KIND, Diagnostic, Token, named
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.pair import SIDES
from gram.conformance.show.excerpt import Excerpt, excerpt, lines_above, position
from gram.visible import clip, decode, encode, visible, visible_lines

ROWS_BEFORE, ROWS_FROM = 2, 4
LINES_ABOVE = 2
TEXT_CELLS = 20

_Record: TypeAlias = Token | Diagnostic
_FAILURE_VERBS = {
    "refused": "refuses the language",
    "too-large": "finds the language too large",
    "dead-rules": "has its own list of dead rules",
    "rejected": "rejects the source",
    "exception": "raises an exception",
    "crash": "crashes",
    "hang": "hangs",
    "check": "fails a check",
}


@dataclass(frozen=True)
class Cell:
    text: str
    differs: bool


@dataclass(frozen=True)
class Row:
    """A token or diagnostic on each side, as kind, span, position and content. A side that lacks it has no cells."""

    left: tuple[Cell, ...]
    right: tuple[Cell, ...]
    is_focus: bool = False

    @property
    def sign(self) -> str:
        """As `diff --side-by-side` has it."""
        if not self.left or not self.right:
            return "<" if self.left else ">"
        return "|" if any(cell.differs for cell in self.left) else " "


@dataclass(frozen=True)
class Alignment:
    names: tuple[str, str]
    headline: str
    line: int
    above: list[str]
    excerpt: Excerpt
    rows: list[Row]
    reports: list[tuple[str, str]]  # For each side that failed: its name, and its stack trace or message.
    others: int  # How many more differences there are.


def align(
    source: bytes, outcomes: tuple[Outcome, Outcome], signature: str = "", names: tuple[str, str] = SIDES
) -> Alignment:
    """Lays out the first difference that has `signature`, or else the first of all. The outcomes must differ."""
    found = differences(*outcomes) or [Difference("", "", "outcome")]
    difference = next((it for it in found if it.signature == signature), found[0])
    failures = [(name, it) for name, it in zip(names, outcomes, strict=True) if isinstance(it, Failure)]
    left, right = (named(([], []) if isinstance(it, Failure) else it) for it in outcomes)
    start = max(0, min(difference.start, len(source)))
    line, column = position(source, start)
    if failures:
        headline = "; ".join(_describe_failure(name, failure) for name, failure in failures)
    else:
        stream = int(difference.stream == "diagnostics")
        records = left[stream][difference.reference_index :][:1], right[stream][difference.candidate_index :][:1]
        headline = f"{difference.field} differs at line {line}, column {column}"
        headline += _describe_values(difference.field, records, names)
    rows = _rows(source, left[0], right[0], difference, "tokens")
    rows += _rows(source, left[1], right[1], difference, "diagnostics")
    return Alignment(
        names,
        visible(headline),
        line,
        lines_above(source, start, LINES_ABOVE),
        excerpt(source, start, len(source) if failures else difference.end),
        rows,
        [(name, visible_lines(failure.detail.rstrip())) for name, failure in failures if failure.detail],
        len(found) - 1,
    )


def _describe_failure(name: str, failure: Failure) -> str:
    cause = f" ({failure.cause})" if failure.cause and failure.cause != name else ""
    return f"{name} {_FAILURE_VERBS.get(failure.kind, failure.kind)}{cause}"


def _describe_values(field: str, records: tuple[Sequence[_Record], Sequence[_Record]], names: tuple[str, str]) -> str:
    if field not in (*Token._fields[:-1], "severity"):
        return ""  # One side may just lack the diagnostic, which the rows show better.
    left, right = (_named(side[0])[field] if side else None for side in records)
    shown = _literals(left, right) if field == "literal" else [_format(field, it) for it in (left, right)]
    return f": {names[0]} {shown[0]}, {names[1]} {shown[1]}"


def _rows(source: bytes, left: Sequence[_Record], right: Sequence[_Record], at: Difference, stream: str) -> list[Row]:
    """The records of one stream around a difference, which may be in the other stream."""
    is_focus = at.stream == stream
    i, j = (at.reference_index, at.candidate_index) if is_focus else (_reach(left, at), _reach(right, at))
    lead = min(ROWS_BEFORE, i, j) if stream == "tokens" else 0
    rows = [_row(source, *pair) for pair in zip(left[i - lead : i], right[j - lead : j], strict=True)]
    # Pairing looks further than it shows, or the edge of the window would pass for a difference.
    pairs = islice(_pair_up(left[i : i + 8 * ROWS_FROM], right[j : j + 8 * ROWS_FROM]), ROWS_FROM)
    if stream == "diagnostics" and at.stream != "outcome":
        pairs = islice((pair for pair in pairs if any(it and it.start <= at.end for it in pair)), ROWS_FROM)
    return rows + [_row(source, *pair, is_focus=is_focus and not index) for index, pair in enumerate(pairs)]


def _reach(records: Sequence[_Record], at: Difference) -> int:
    """The index of the first record that touches the difference or comes after it."""
    ends = (record.start + max(1, record.length) for record in records)
    return next((index for index, end in enumerate(ends) if end > at.start), len(records))


def _pair_up(left: Sequence[_Record], right: Sequence[_Record]) -> Iterator[tuple[_Record | None, _Record | None]]:
    matcher = SequenceMatcher(None, [it.outline for it in left], [it.outline for it in right], autojunk=False)
    for _, left_start, left_end, right_start, right_end in matcher.get_opcodes():
        yield from zip_longest(left[left_start:left_end], right[right_start:right_end])


def _row(source: bytes, left: _Record | None, right: _Record | None, *, is_focus: bool = False) -> Row:
    return Row(_cells(source, left, right), _cells(source, right, left), is_focus)


def _cells(source: bytes, record: _Record | None, opposite: _Record | None) -> tuple[Cell, ...]:
    if record is None:
        return ()
    own, other = _named(record, source), _named(opposite or record, source)
    differing = {field for field in own if own[field] != other[field]}
    name, start, length, line, column = record[:5]
    # Flags, values and literals are shown only where they differ; between unlike tokens that is no news.
    details = (
        []
        if differing & {"kind", "start", "length"}
        else [it for it in ("flags", "value", "literal", "text") if it in differing]
    )
    if "severity" in own:
        content = Cell(visible(str(own["severity"])), "severity" in differing)
    elif details:
        values = own | {it: _literals(own[it], other[it])[0] for it in ("literal", "text")}
        content = Cell(" ".join(f"{field}={_format(field, values[field])}" for field in details), True)
    else:
        content = Cell(clip(source[start : start + min(length, 8 * TEXT_CELLS)], TEXT_CELLS), False)
    return (
        Cell(
            "token" if name == NO_KIND else visible(str(name)[:64]),
            opposite is None or bool(differing & {"kind", "diagnostic"}),
        ),
        Cell(f"{start}+{length}", bool(differing & {"start", "length"})),
        Cell(":".join(str(it) for it in (line, column) if it != ABSENT), bool(differing & {"line", "column"})),
        content,
    )


def _named(record: _Record, source: bytes = b"") -> dict[str, Any]:
    return record._asdict() | ({"text": record.text_in(source)} if isinstance(record, Token) else {})


def _format(field: str, value: object) -> str:
    return "none" if value in (None, ABSENT, NO_KIND) else f"{value:#x}" if field == "flags" else str(value)


def _literals(left: bytes | None, right: bytes | None) -> list[str]:
    """Quotes two literals, from shortly before where they part."""
    shared = encode(commonprefix([decode(left or b""), decode(right or b"")]))  # noqa: RUF071 - no paths.
    lead = clip(shared, TEXT_CELLS, keep_end=True)
    return ["none" if it is None else f'"{lead}{clip(it[len(shared) :], TEXT_CELLS)}"' for it in (left, right)]
