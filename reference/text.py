"""A source as the built-in scanners read it: without splices (1.7, 1.8), and with each ASCII line end as one LF.

A place in a Text counts its characters. In most sources these are just the units.
"""

from gram.reference.characters import BACKSLASH, CR, END, FORM_FEED, LF, SPACE, TAB, VERTICAL_TAB, is_digit
from gram.reference.source import Source


class Text:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.chars = source.units

    def place_of(self, unit: int) -> int:
        return unit

    def start_unit(self, start: int) -> int:
        return start

    def end_unit(self, end: int) -> int:
        return end

    def skip_splices(self, unit: int) -> int:
        return unit

    def has_splice(self, start: int, end: int) -> bool:
        return False

    def spell(self, start: int, end: int) -> str:
        """These characters, which must be well-formed and hold no line end."""
        return self.source.slice(start, end).decode(self.source.options.codec)

    def starts_with(self, marker: list[int], at: int) -> bool:
        for char in marker:
            if self.chars[at] != char:
                return False
            at += 1
        return True

    def digits_end(self, at: int, radix: int, most: int) -> int:
        limit = at + most
        while at < limit and is_digit(self.chars[at], radix):
            at += 1
        return at


class TidiedText(Text):
    """The text of a source that may have a CR or a splice."""

    def __init__(self, source: Source, splices: bool) -> None:
        super().__init__(source)
        self.splices = splices
        self.chars = []
        self.starts: list[int] = []  # For each character, its first unit.
        self.places = [0] * source.length  # For each such unit, its character.
        self._tidy()

    def _tidy(self) -> None:
        source = self.source
        at = self.skip_splices(0)
        while at < source.length:
            unit = source.units[at]
            self.places[at] = len(self.chars)
            self.chars.append(LF if unit == CR and source.line_end(at) > at else unit)
            self.starts.append(at)
            at = self.skip_splices(self._past(at))
        self.chars.append(END)

    def _past(self, unit: int) -> int:
        return max(self.source.line_end(unit), unit + 1)

    def place_of(self, unit: int) -> int:
        return self.places[unit]

    def start_unit(self, start: int) -> int:
        return self.starts[start]

    def end_unit(self, end: int) -> int:
        return self._past(self.starts[end - 1])

    def skip_splices(self, unit: int) -> int:
        units = self.source.units
        while self.splices and units[unit] == BACKSLASH:
            at = unit + 1
            while units[at] in (SPACE, TAB, VERTICAL_TAB, FORM_FEED):
                at += 1
            if self.source.line_end(at) == at:
                break
            unit = self.source.line_end(at)
        return unit

    def has_splice(self, start: int, end: int) -> bool:
        return self.splices and any(self.end_unit(at) != self.starts[at] for at in range(start + 1, end))

    def spell(self, start: int, end: int) -> str:
        return "".join([chr(char) for char in self.chars[start:end]])


def read_text(source: Source, splices: bool) -> Text:
    if b"\r" in source.data or (splices and b"\\" in source.data):
        return TidiedText(source, splices)
    return Text(source)
