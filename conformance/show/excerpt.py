"""A place in a source, ready to show: its line, cut to fit, with a caret under the part that matters."""

import re
from dataclasses import dataclass

from gram.visible import clip, decode, width

BEFORE, MARKED, AFTER = 40, 40, 24  # Cells.

_REACH = 4 * (BEFORE + MARKED + AFTER) + 8  # Bytes that are sure to fill a line.
_LINE_END = re.compile(rb"\r\n?|\n")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


@dataclass(frozen=True)
class Excerpt:
    before: str
    marked: str  # Empty where the place has no text.
    after: str

    def lines(self) -> tuple[str, str]:
        """The source line, and the caret to print under it."""
        return self.before + self.marked + self.after, " " * width(self.before) + "^".ljust(width(self.marked), "~")


def excerpt(source: bytes, start: int, end: int) -> Excerpt:
    """Marks `source[start:end]`. A faulty lexer may give any offsets at all, so they are brought inside."""
    start = max(0, min(start, len(source)))
    end = max(start, min(end, len(source)))
    before = source[max(0, start - _REACH) : start]
    line_end = _LINE_END.search(source[max(start, end - 1) : end + _REACH])
    stop = max(start, end - 1) + line_end.end() if line_end else end + _REACH
    return Excerpt(
        clip(before[_line_start(before, len(before)) :], BEFORE, keep_end=True),
        clip(source[start : min(end, start + _REACH)], MARKED),
        clip(source[end:stop], AFTER),
    )


def lines_above(source: bytes, offset: int, count: int) -> list[str]:
    """Up to `count` lines before that of `offset`, in order."""
    lines: list[str] = []
    end = _line_start(source, offset)
    while end and len(lines) < count:
        start = _line_start(source, end - (2 if source.endswith(b"\r\n", 0, end) else 1))
        lines.insert(0, clip(source[start : min(end, start + _REACH)], BEFORE + MARKED))
        end = start
    return lines


def position(source: bytes, offset: int) -> tuple[int, int]:
    """The line and column of an offset, worked out here because the lexers may disagree on them."""
    start = _line_start(source, offset)
    line = 1 + source.count(b"\n", 0, start) + source.count(b"\r", 0, start) - source.count(b"\r\n", 0, start)
    text = source[start:offset] if start else source[:offset].removeprefix(_BYTE_ORDER_MARK)
    return line, len(decode(text))


def _line_start(source: bytes, offset: int) -> int:
    return max(source.rfind(b"\n", 0, offset), source.rfind(b"\r", 0, offset)) + 1
