"""Shrinks a text by small named passes, until none finds anything simpler that still passes the test."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from gram.minimize.shape import ALPHABET, text_simplicity

SHORT = 24  # Up to this many characters, the passes that try every pair of places are affordable.
FILLERS = "a0 "


class TextShrinker:
    """`words` are tried in place of one another, so that a fault in every keyword always shows on the same one."""

    def __init__(self, text: str, holds: Callable[[str], bool], words: Sequence[str] = ()) -> None:
        self.text = text
        self._holds = holds
        self._words = sorted(words, key=text_simplicity)

    def shrink(self) -> str:
        while True:
            self._delete_chunks()
            # Any success goes back to deleting, which is cheapest.
            if not any(self._adopt_first(candidates) for candidates in self._passes()):
                return self.text

    def _passes(self) -> Iterator[Iterable[str]]:
        if len(self.text) > SHORT:
            yield self._with_chunks_blanked()
        yield self._with_each_character_replaced_everywhere(["", *FILLERS])
        if len(self.text) <= SHORT:
            yield self._with_a_slice_replaced([""])
            yield self._without_two_characters()
            yield self._with_a_slice_replaced(FILLERS)
            yield self._with_a_word_replaced()
        yield self._with_each_character_replaced_everywhere(ALPHABET)
        yield self._with_one_character_replaced()
        yield self._with_neighbours_swapped()

    def _adopt_first(self, candidates: Iterable[str]) -> bool:
        current = text_simplicity(self.text)
        for candidate in candidates:
            if text_simplicity(candidate) < current and self._holds(candidate):
                self.text = candidate
                return True
        return False

    def _delete_chunks(self) -> None:
        for size in _halves(len(self.text)):
            # Of a long text that has to be long, look only at where one run of characters meets the next.
            position = 0
            while position < len(self.text):
                chunk = self.text[position : position + size]
                if not self._adopt_first([self.text[:position] + self.text[position + size :]]):
                    position += size
                    while self.text.startswith(chunk, position):
                        position += size
            if len(self.text) > 64 * size and _count_runs(self.text) > 4 * SHORT:
                return  # Blanking comes first, and makes the smaller chunks few.

    def _with_chunks_blanked(self) -> Iterator[str]:
        """Keeps the length in bytes, for a fault that needs an offset or a boundary."""
        text = self.text
        for size in _halves(len(text)):
            for position in range(0, len(text), size):
                width = text_simplicity(text[position : position + size])[0]
                for filler in "a ":
                    yield text[:position] + filler * width + text[position + size :]

    def _with_each_character_replaced_everywhere(self, replacements: Iterable[str]) -> Iterator[str]:
        for old, new in itertools.product(dict.fromkeys(self.text), replacements):
            yield self.text.replace(old, new)

    def _with_a_slice_replaced(self, replacements: Iterable[str]) -> Iterator[str]:
        slices = sorted(itertools.combinations(range(len(self.text) + 1), 2), key=lambda ends: ends[0] - ends[1])
        for (start, end), new in itertools.product(slices, replacements):
            yield self.text[:start] + new + self.text[end:]

    def _without_two_characters(self) -> Iterator[str]:
        for first, second in itertools.combinations(range(len(self.text)), 2):
            yield self.text[:first] + self.text[first + 1 : second] + self.text[second + 1 :]

    def _with_a_word_replaced(self) -> Iterator[str]:
        yield from itertools.chain(ALPHABET, self._words)
        for old in self._words:
            if len(old) > 1 and old in self.text:
                yield from (self.text.replace(old, new) for new in self._words)

    def _with_one_character_replaced(self) -> Iterator[str]:
        for position in self._run_edges():
            for new in ALPHABET:
                yield self.text[:position] + new + self.text[position + 1 :]

    def _with_neighbours_swapped(self) -> Iterator[str]:
        text = self.text
        for position in self._run_edges():
            yield text[:position] + text[position : position + 2][::-1] + text[position + 2 :]

    def _run_edges(self) -> list[int]:
        runs = re.finditer(r"(?s)(.)\1*", self.text)
        return sorted({position for run in runs for position in (run.start(), run.end() - 1)})


def _halves(length: int) -> Iterator[int]:
    return (1 << power for power in reversed(range(length.bit_length())))


def _count_runs(text: str) -> int:
    return sum(1 for _ in itertools.groupby(text))
