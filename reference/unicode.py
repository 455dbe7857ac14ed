"""Unicode properties and simple case folding (1.2), from unicode_data.txt and never from the Python that runs this.

Nothing is read until it is needed.
"""

from bisect import bisect_left
from functools import cache
from importlib.resources import files

from gram.reference.characters import NON_ASCII, lower
from gram.reference.charsets import CharSet, parse_ranges, ranges, span, union, well_formed


@cache
def _lines() -> dict[str, str]:
    text = files("gram.reference").joinpath("unicode_data.txt").read_text(encoding="utf-8")
    return {line.partition(" ")[0]: line.partition(" ")[2] for line in text.splitlines() if not line.startswith("#")}


@cache
def property_names() -> frozenset[str]:
    """The general categories of one and two letters, XID_Start and XID_Continue."""
    names = _lines().keys() - {"fold"}
    return frozenset(names | {name[0] for name in names if len(name) == 2})


@cache
def property_members(name: str) -> CharSet:
    lines = [line for key, line in _lines().items() if key == name or (len(key) == 2 and key[0] == name)]
    return well_formed(parse_ranges(" ".join(lines)))


@cache
def _foldings() -> dict[int, int]:
    pairs = [item.split(":") for item in _lines()["fold"].split()]
    return {int(pair[0], 16): int(pair[1], 16) for pair in pairs}


def fold(char: int) -> int:
    return lower(char) if char < NON_ASCII else _foldings().get(char, char)


def fold_text(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_foldings())


@cache
def _cases() -> dict[int, list[int]]:
    """For each code point that folds like another, all that fold like it."""
    cases: dict[int, list[int]] = {}
    for char, folded in _foldings().items():
        cases[char] = cases.setdefault(folded, [folded])
        cases[char].append(char)
    return cases


@cache
def _cased() -> list[int]:
    return sorted(_cases())


def with_all_cases(members: CharSet) -> CharSet:
    """Adds each code point that folds like a member (8.7)."""
    cased, cases = _cased(), _cases()
    alike: set[int] = set()
    for start, end in ranges(members):
        for char in cased[bisect_left(cased, start) : bisect_left(cased, end)]:
            alike.update(cases[char])
    return union([members] + [span(char, char) for char in alike])
