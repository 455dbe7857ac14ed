"""Draws an Alignment for a terminal. Nothing is said by colour alone.

Rich is imported only when there is something to draw, since that takes as long as comparing a small file.
"""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence

from gram.conformance.show.alignment import Alignment, Cell
from gram.visible import width

_NO_WRAPPING = 1_000_000  # In cells.


def paint(text: str, style: str) -> str:
    """Colours a text for standard output, if that is a terminal and NO_COLOR is not set."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    from rich.style import Style

    return Style.parse("bold red" if style == "red" else style).render(text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    """Sets printable texts in columns, a line for each row. They may be painted."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table.grid(padding=(0, 2))
    for row in rows:
        grid.add_row(*map(Text.from_ansi, row))
    lines = Console(width=_NO_WRAPPING).render_lines(grid, pad=False)
    return ["".join(it.style.render(it.text) if it.style else it.text for it in line).rstrip() for line in lines]


def render(alignment: Alignment, *, colour: bool = True) -> str:
    def styled(text: str, style: str) -> str:
        return paint(text, style) if colour else text

    def side(cells: Sequence[Cell]) -> list[str]:
        return [styled(cell.text, "red") if cell.differs else cell.text for cell in cells] or [""]

    text, caret = alignment.excerpt.lines()
    numbers = [*range(alignment.line - len(alignment.above), alignment.line + 1), ""]
    margins = [styled(f"  {number:>{len(str(alignment.line))}} | ", "dim") for number in numbers]
    lines = [styled(alignment.headline, "bold"), ""]
    lines += map(str.__add__, margins, [*alignment.above, text, styled(caret, "red")])
    if alignment.rows:
        left, signs, right = zip(*_with_underlines(alignment), strict=True)
        heading = styled(alignment.names[0], "dim"), " ", styled(alignment.names[1], "dim")
        body = zip(table(map(side, left)), (styled(it, "red") for it in signs), table(map(side, right)), strict=True)
        lines += ["", *(f"  {line}" for line in table([heading, *body]))]
    for name, report in alignment.reports:
        lines += ["", styled(f"  {name}:", "bold"), *(f"    {line}" for line in report.split("\n"))]
    if alignment.others:
        lines += ["", styled(f"  and {counted(alignment.others, 'more difference')}", "dim")]
    return "\n".join(line.rstrip() for line in lines)


def _with_underlines(alignment: Alignment) -> Iterator[tuple[Sequence[Cell], str, Sequence[Cell]]]:
    for row in alignment.rows:
        yield row.left, row.sign, row.right
        if row.is_focus:
            yield _underline(row.left), " ", _underline(row.right)


def _underline(cells: Sequence[Cell]) -> list[Cell]:
    return [Cell("^" * width(cell.text) if cell.differs else "", cell.differs) for cell in cells]
