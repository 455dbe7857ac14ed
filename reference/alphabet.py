"""The letters by which an automaton steps."""

from bisect import bisect_left, bisect_right

from gram.reference.characters import END, NON_ASCII
from gram.reference.charsets import CharSet, ranges


class Alphabet:
    """Sorts the code points into *letters*: two are the same letter when no set of a pattern tells them apart."""

    def __init__(self, sets: list[CharSet]) -> None:
        changes = {END: 0}  # At each boundary, one bit for each set that starts or ends there.
        for index, members in enumerate(sets):
            for boundary in members:
                changes[boundary] = changes.get(boundary, 0) | 1 << index
        self.boundaries = sorted(changes)
        self.letters: list[int] = []  # From each boundary to the next.
        self.examples: list[int] = []  # A code point of each letter.
        letter_by_membership: dict[int, int] = {}
        membership = 0
        for boundary in self.boundaries:
            membership ^= changes[boundary]
            if membership not in letter_by_membership:
                letter_by_membership[membership] = len(self.examples)
                self.examples.append(boundary)
            self.letters.append(letter_by_membership[membership])
        self.letters_in = {members: self._letters_in(members) for members in sets}
        self.ascii = [self._search(char) for char in range(NON_ASCII)]

    def letter(self, char: int) -> int:
        return self.ascii[char] if 0 <= char < NON_ASCII else self._search(char)

    def _search(self, char: int) -> int:
        return self.letters[bisect_right(self.boundaries, char) - 1]

    def _letters_in(self, members: CharSet) -> list[int]:
        letters: set[int] = set()
        for start, end in ranges(members):
            letters.update(self.letters[bisect_left(self.boundaries, start) : bisect_left(self.boundaries, end)])
        return list(letters)
