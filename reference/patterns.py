"""The tree of a pattern. Each node works out from its parts what 8.8, 11.2 and 12.8 ask about it."""

from typing import Final

from gram.reference.charsets import NOTHING, CharSet, overlap, union

UNBOUNDED: Final = -1
LITERAL_SCORE: Final = 2
CLASS_SCORE: Final = 1


class Pattern:
    """By itself, the pattern that matches the empty text."""

    def __init__(self) -> None:
        self.matches_empty = True
        self.score = 0  # The lowest along any path.
        self.first = NOTHING  # What a match can start with.
        self.lazy = NOTHING  # What can start a lazy repeat that a match can end with, and so must not follow.
        self.surprises = False  # Whether one of those can follow its lazy repeat within this pattern.


class Character(Pattern):
    """Any one of a set of code points."""

    def __init__(self, members: CharSet, score: int) -> None:
        super().__init__()
        self.matches_empty = False
        self.score = score
        self.first = members


class Pair(Pattern):
    """One pattern and then another."""

    def __init__(self, head: Pattern, tail: Pattern) -> None:
        super().__init__()
        self.head = head
        self.tail = tail
        self.matches_empty = head.matches_empty and tail.matches_empty
        self.score = head.score + tail.score
        self.first = union([head.first, tail.first]) if head.matches_empty else head.first
        self.lazy = union([head.lazy, tail.lazy]) if tail.matches_empty else tail.lazy
        self.surprises = overlap(head.lazy, tail.first)


class Choice(Pattern):
    def __init__(self, options: list[Pattern]) -> None:
        super().__init__()
        self.options = options
        self.matches_empty = any(option.matches_empty for option in options)
        self.score = min([option.score for option in options])
        self.first = union([option.first for option in options])
        self.lazy = union([option.lazy for option in options])


class Repeat(Pattern):
    def __init__(self, atom: Pattern, least: int, most: int, is_lazy: bool) -> None:
        super().__init__()
        self.atom = atom
        self.least = least
        self.most = most
        self.matches_empty = least == 0 or atom.matches_empty
        self.score = least * atom.score
        self.first = atom.first
        self.lazy = union([atom.lazy, atom.first]) if is_lazy else atom.lazy
        self.surprises = most != 1 and overlap(atom.lazy, atom.first)


class Fence:
    """A rule's named group (11.5), with the parts of the pattern that stand before and after it (14.1)."""

    def __init__(self, name: str, pattern: Pattern, index: int) -> None:
        self.placeholder = "{" + name + "}"
        self.pattern = pattern
        self.index = index  # Among the items outside every group.
        self.before = Pattern()
        self.after = Pattern()
