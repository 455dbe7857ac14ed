"""Draws an Alignment for a terminal. Nothing is said by colour alone."""

import os
import sys
from collections.abc import Iterator, Sequence

from gram.conformance.show.alignment import Alignment, Cell
from gram.visible import width

_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "33"}
_GAP = "  "


def paint(text: str, style: str) -> str:
    """Colours a text for standard output, if that is a terminal and NO_COLOR is not set."""
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if wanted and text else text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Sets printable texts in columns."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = ((text + " " * (room - width(text)) for text, room in zip(row, widths, strict=True)) for row in rows)
    return [_GAP.join(cells).rstrip() for cells in padded]


def render(alignment: Alignment, *, colour: bool = True) -> str:
    return "\n".join(line.rstrip() for line in _Drawing(alignment, colour).lines())


class _Drawing:
    def __init__(self, alignment: Alignment, colour: bool) -> None:
        self.alignment = alignment
        self.colour = colour

    def lines(self) -> Iterator[str]:
        yield self._paint(self.alignment.headline, "bold")
        yield ""
        yield from self._source()
        if self.alignment.rows:
            yield ""
            yield from self._streams()
        for name, report in self.alignment.reports:
            yield ""
            yield self._paint(f"  {name}:", "bold")
            yield from (f"    {line}" for line in report.split("\n"))
        if self.alignment.others:
            yield ""
            yield self._paint(f"  and {counted(self.alignment.others, 'more difference')}", "dim")

    def _source(self) -> Iterator[str]:
        text, caret = self.alignment.excerpt.lines()
        last, above = self.alignment.line, self.alignment.above
        digits = len(str(last))
        for number, line in enumerate([*above, text], last - len(above)):
            yield self._paint(f"  {number:{digits}} | ", "dim") + line
        yield self._paint(f"  {'':{digits}} | ", "dim") + self._paint(caret, "red")

    def _streams(self) -> Iterator[str]:
        rows, names = self.alignment.rows, self.alignment.names
        left, right = _column_widths([row.left for row in rows]), _column_widths([row.right for row in rows])
        middle = max(sum(left) + len(_GAP) * len(left), len(names[0]) + len(_GAP))

        def join(first: Sequence[Cell], sign: str, second: Sequence[Cell]) -> str:
            padding = " " * (middle - (sum(left) + len(_GAP) * len(left) if first else 0))
            return f"  {self._side(first, left)}{padding}{self._paint(sign, 'red')}{_GAP}{self._side(second, right)}"

        yield self._paint(f"  {names[0]:{middle}} {_GAP}{names[1]}", "dim")
        for row in rows:
            yield join(row.left, row.sign, row.right)
            if row.is_focus:
                yield join(_underline(row.left), " ", _underline(row.right))

    def _side(self, cells: Sequence[Cell], widths: Sequence[int]) -> str:
        return "".join(
            (self._paint(cell.text, "red") if cell.differs else cell.text) + " " * (room - width(cell.text)) + _GAP
            for cell, room in zip(cells, widths, strict=False)
        )

    def _paint(self, text: str, style: str) -> str:
        return paint(text, style) if self.colour and text.strip() else text


def _column_widths(sides: Sequence[Sequence[Cell]]) -> list[int]:
    return [max(width(cell.text) for cell in column) for column in zip(*filter(None, sides), strict=True)]


def _underline(cells: Sequence[Cell]) -> list[Cell]:
    return [Cell("^" * width(cell.text) if cell.differs else "", cell.differs) for cell in cells]
