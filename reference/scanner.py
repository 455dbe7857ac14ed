"""What the scanners share: the candidate that each offers (2.5), their interface, and a trie of texts."""

from typing import Final, TypeAlias

from gram.reference.codes import ERROR
from gram.reference.text import Text

NO_TOKEN: Final = ""
NO_FAULT: Final = -1

# What a match means to the matches around it.
ORDINARY: Final = 0
LINE_END: Final = 1
CONTINUATION: Final = 2
OPENING_BRACKET: Final = 3
CLOSING_BRACKET: Final = 4
BLOCK_COMMENT: Final = 5

# A diagnostic on a part of a match: start, code and end, so that sorting gives the order of 10.2.
Detail: TypeAlias = tuple[int, int, int]


class Candidate:
    def __init__(self, kind: str, end: int) -> None:
        self.kind = kind
        self.end = end
        self.flags = 0
        self.value = 0
        self.literal: bytes | None = None
        self.role = ORDINARY
        self.mark: str | None = None
        self.fault = NO_FAULT  # The code of what is said of the match as a whole.
        self.details: list[Detail] | None = None


def error(fault: int, end: int) -> Candidate:
    candidate = Candidate(ERROR, end)
    candidate.fault = fault
    return candidate


class Scanner:
    def first_characters(self) -> list[int]:
        """What a candidate can start with. Any non-ASCII character stands for them all."""
        raise NotImplementedError

    def scan(self, text: Text, start: int) -> Candidate | None:
        """Called only at one of the first characters."""
        raise NotImplementedError


class Trie:
    """A list of texts. Each node stands for the text on the way to it."""

    def __init__(self, length: int) -> None:
        self.length = length
        self.index = -1  # The text's place in the list, if it is there.
        self.children: dict[int, Trie] = {}

    def longest(self, chars: list[int], at: int) -> "Trie | None":
        """The longest of the texts that stands at this place."""
        found: Trie | None = None
        node = self.children.get(chars[at])
        while node is not None:
            if node.index >= 0:
                found = node
            node = node.children.get(chars[at + node.length])
        return found


def build_trie(texts: tuple[str, ...]) -> Trie:
    root = Trie(0)
    for index, text in enumerate(texts):
        node = root
        for character in text:
            node = node.children.setdefault(ord(character), Trie(node.length + 1))
        node.index = index
    return root
