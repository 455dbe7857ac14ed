"""Shrinks a text by small named passes, until none finds anything simpler that still passes the test.

Replacing is what brings two inputs with one fault to the same text. It is also how a search could slide to another
fault, so a character or word gives way only to a filler, to its twin, or to a relative when the fault takes many.
"""

import itertools
import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from gram.conformance.minimize.shape import WIDE_CHARACTERS, text_simplicity

SHORT = 24  # Up to this many characters, the passes that try every pair of places are affordable.
FILLERS = ("a", "0", " ", "\n")
FAMILIES = (string.digits, string.ascii_letters, string.punctuation, "".join(map(chr, range(0x20))))
MANY = 2  # Relatives that must also fail, to show that the fault is in the family and not in one member.


@cache
def _wide_twins(character: str) -> str:
    """Also the first character past ASCII in its Unicode category, so that all digits or all marks come to one."""
    category = unicodedata.category(character)
    first = next(it for it in map(chr, itertools.count(0x80)) if unicodedata.category(it) == category)
    return WIDE_CHARACTERS + (first if category != "Cs" else "")


class TextShrinker:
    """`word_families` holds lists of words that play the same part, such as a language's keywords."""

    def __init__(self, text: str, holds: Callable[[str], bool], word_families: Sequence[Sequence[str]] = ()) -> None:
        self.text = text
        self._holds = holds
        self._families = [sorted(family, key=text_simplicity) for family in (*word_families, *FAMILIES)]

    def shrink(self) -> str:
        while True:
            self._delete_or_blank_chunks()
            # Any success goes back to deleting, which is cheapest.
            if not any(self._adopt_first(candidates) for candidates in self._passes()):
                return self.text

    def _passes(self) -> Iterator[Iterable[str]]:
        yield (self.text.replace(character, "") for character in dict.fromkeys(self.text))
        yield self._with_less_nesting()
        if len(self.text) <= SHORT:
            yield self._with_a_slice_replaced([""])
            yield self._without_two_characters()
            yield self._with_a_slice_replaced(FILLERS)
        yield self._with_a_character_replaced()
        yield self._with_a_relative()
        yield self._with_neighbours_swapped()

    def _adopt_first(self, candidates: Iterable[str]) -> bool:
        current = text_simplicity(self.text)
        for candidate in candidates:
            if text_simplicity(candidate) < current and self._holds(candidate):
                self.text = candidate
                return True
        return False

    def _delete_or_blank_chunks(self) -> None:
        """Blanking keeps the length in bytes, for a fault that needs an offset or a boundary."""
        for size in (1 << power for power in reversed(range(len(self.text).bit_length()))):
            position = 0
            while position < len(self.text):
                before, chunk, after = self._cut(position, position + size)
                if self._adopt_first([before + after]):
                    continue
                if len(self.text) > SHORT:
                    self._adopt_first(before + filler * text_simplicity(chunk)[0] + after for filler in "a ")
                position += size
                while self.text.startswith(chunk, position):  # One chunk of a run speaks for the rest.
                    position += size

    def _with_a_slice_replaced(self, replacements: Iterable[str]) -> Iterator[str]:
        slices = sorted(itertools.combinations(range(len(self.text) + 1), 2), key=lambda ends: ends[0] - ends[1])
        for (start, end), new in itertools.product(slices, replacements):
            yield self.text[:start] + new + self.text[end:]

    def _with_less_nesting(self) -> Iterator[str]:
        """No chunk of `(((())))` can go unless it lies evenly around the middle."""
        for power in reversed(range(len(self.text).bit_length())):
            for opener, closer in ("()", "[]", "{}"):
                yield self.text.replace(opener * (1 << power) + closer * (1 << power), "", 1)

    def _without_two_characters(self) -> Iterator[str]:
        for first, second in itertools.combinations(range(len(self.text)), 2):
            yield self.text[:first] + self.text[first + 1 : second] + self.text[second + 1 :]

    def _with_a_character_replaced(self) -> Iterator[str]:
        for old in dict.fromkeys(self.text):
            twins = {"'": '"', "\r": "\n"}.get(old, old.lower()) if old.isascii() else _wide_twins(old)
            for pieces in self._pieces_around(old):
                yield from (new.join(pieces) for new in (*FILLERS, *twins))

    def _with_a_relative(self) -> Iterator[str]:
        for family in self._families:
            for old in [member for member in family[1:] if member in self.text]:
                for pieces in self._pieces_around(old):
                    failing = (text for new in family if new != old and self._holds(text := new.join(pieces)))
                    simplest = list(itertools.islice(failing, MANY))
                    if len(simplest) == MANY:
                        yield simplest[0]

    def _pieces_around(self, old: str) -> Iterator[Sequence[str]]:
        """Takes `old` out everywhere at once, as for both quotes of a string, and then in one place at a time."""
        yield self.text.split(old)
        if self.text.count(old) > 1:
            yield from (self._cut(at, at + len(old))[::2] for at in self._run_edges() if self.text.startswith(old, at))

    def _with_neighbours_swapped(self) -> Iterator[str]:
        for at in self._run_edges():
            before, pair, after = self._cut(at, at + 2)
            yield before + pair[::-1] + after

    def _run_edges(self) -> list[int]:
        runs = re.finditer(r"(?s)(.)\1*+", self.text)
        return sorted({position for run in runs for position in (run.start(), run.end() - 1)})

    def _cut(self, start: int, end: int) -> tuple[str, str, str]:
        return self.text[:start], self.text[start:end], self.text[end:]
