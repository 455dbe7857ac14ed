"""Sets of code points. A set is its rising boundaries: the first member, the first non-member after it, and so on."""

from bisect import bisect_right
from typing import Final, TypeAlias

from gram.reference.characters import HIGH_SURROGATES, MAX_CODE_POINT, PAST_SURROGATES

CharSet: TypeAlias = tuple[int, ...]

NOTHING: Final[CharSet] = ()
EVERYTHING: Final[CharSet] = (0, MAX_CODE_POINT + 1)
SURROGATES: Final[CharSet] = (HIGH_SURROGATES, PAST_SURROGATES)


def span(first: int, last: int) -> CharSet:
    return (first, last + 1)


def contains(members: CharSet, char: int) -> bool:
    return bisect_right(members, char) % 2 == 1


def ranges(members: CharSet) -> list[tuple[int, int]]:
    """The runs of members, each as its start and the end that is just past it."""
    return [(members[index], members[index + 1]) for index in range(0, len(members), 2)]


def union(sets: list[CharSet]) -> CharSet:
    distinct = {members for members in sets if members}
    if len(distinct) == 1:
        return distinct.pop()
    boundaries: list[int] = []
    for start, end in sorted([run for members in distinct for run in ranges(members)]):
        if boundaries and start <= boundaries[-1]:
            boundaries[-1] = max(boundaries[-1], end)
        else:
            boundaries.append(start)
            boundaries.append(end)
    return tuple(boundaries)


def negate(members: CharSet) -> CharSet:
    """Every other code point that UTF-8 can hold."""
    return tuple(sorted(set(union([members, SURROGATES])) ^ set(EVERYTHING)))


def without(members: CharSet, others: CharSet) -> CharSet:
    return negate(union([negate(members), others]))


def well_formed(members: CharSet) -> CharSet:
    """The members that are no surrogates."""
    return negate(negate(members)) if overlap(SURROGATES, members) else members


def overlap(left: CharSet, right: CharSet) -> bool:
    for start, end in ranges(left):
        if contains(right, start) or bisect_right(right, start) != bisect_right(right, end - 1):
            return True
    return False


def parse_ranges(text: str) -> CharSet:
    """Reads hexadecimal code points and ranges, such as `A8 B2-B5`."""
    ends = [item.split("-") for item in text.split()]
    return union([span(int(pair[0], 16), int(pair[-1], 16)) for pair in ends])
