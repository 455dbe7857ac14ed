"""Anchors (8.15). Once the unit before is known, each one is a look-ahead of one unit."""

from typing import Final

from gram.reference.characters import CR, END, LF, SPACE, UNDERSCORE
from gram.reference.charsets import NOTHING, CharSet, contains, span, union
from gram.reference.pattern_reader import ASCII_CLASSES

WORD: Final = ASCII_CLASSES["w"]
AT_END: Final = span(END, END)
AT_LF: Final = span(LF, LF)

# One unit for each kind that anchors tell apart when it comes before them. END stands for the start of the text.
KINDS_BEFORE: Final = (END, SPACE, UNDERSCORE, LF, CR)


class Anchors:
    def __init__(self, line_ends: tuple[str, ...]) -> None:
        self.line_ends = line_ends
        firsts = [span(ord(text[0]), ord(text[0])) for text in line_ends]
        self.at_line_end = union([AT_END, *firsts])
        self.at_line_end_but_lf = union([AT_END, *[first for first in firsts if first != AT_LF]])
        self.breaks = {ord(text) for text in line_ends if len(text) == 1}

    def sets(self) -> list[CharSet]:
        """All that `demand` gives, and all that `kind_before` tells apart."""
        return [NOTHING, WORD, AT_END, AT_LF, span(CR, CR), self.at_line_end, self.at_line_end_but_lf]

    def kind_before(self, unit: int) -> int:
        if unit in (END, CR):
            return unit
        return LF if unit in self.breaks else UNDERSCORE if contains(WORD, unit) else SPACE

    def demand(self, sign: str, before: int) -> tuple[bool, CharSet]:
        """The anchor holds if the next unit is in the set or, with True, if it is not."""
        if sign in "bB":
            return (before == UNDERSCORE) == (sign == "b"), WORD
        if sign == "z":
            return False, AT_END
        if sign == "$":
            return False, self.at_line_end_but_lf if before == CR and "\r\n" in self.line_ends else self.at_line_end
        if sign == "^" and before == CR and CR in self.breaks:
            return True, AT_LF
        return before == END or (sign == "^" and before == LF), NOTHING
