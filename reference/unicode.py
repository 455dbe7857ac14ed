"""Unicode properties and simple case folding (1.2), from unicode_data.txt and never from the Python that runs this.

Nothing is read until it is needed.
"""

from bisect import bisect_left
from functools import cache
from importlib.resources import files
from typing import Final

from gram.reference.characters import NON_ASCII, lower
from gram.reference.charsets import CharSet, parse_ranges, ranges, span, union, well_formed

PREFIXES: Final = {"generalcategory": "gc", "script": "sc", "scriptextensions": "scx"}


@cache
def _lines() -> dict[str, str]:
    """A line is the names of one set, joined by commas, and then its ranges."""
    text = files("gram.reference").joinpath("unicode_data.txt").read_text(encoding="utf-8")
    lines = [line.partition(" ") for line in text.splitlines() if not line.startswith("#")]
    return {name: members for names, _, members in lines for name in names.split(",")}


@cache
def _members(name: str) -> CharSet:
    return well_formed(parse_ranges(_lines()[name]))


def loose_name(name: str) -> str:
    """8.14: `Uppercase_Letter` and `uppercase letter` are both `uppercaseletter`."""
    return "".join([chr(lower(ord(character))) for character in name if character not in " _-"])


def property_members(name: str) -> CharSet | None:
    """What `\\p{name}` matches, or None if there is no such property (8.14)."""
    prefix, equals, value = loose_name(name).rpartition("=")
    keys = [f"{PREFIXES.get(prefix, prefix)}={value}"] if equals else [value, f"gc={value}", f"sc={value}"]
    return next((_members(key) for key in keys if key in _lines() and key != "fold"), None)


def xid_members(option: str, start: bool) -> CharSet:
    """XID_Start or XID_Continue, for an `identifiers.unicode` such as "xid" or "xid-14.0" (3.3)."""
    part = "start" if start else "continue"
    return _members(f"xid{part}" if option == "xid" else f"{option}-{part}")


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
