"""Names (section 3)."""

from string import ascii_letters, digits
from typing import Final

from gram.language import Identifiers
from gram.reference.characters import BACKSLASH, CLOSE_BRACE, LOWER_U, NON_ASCII, OPEN_BRACE, UPPER_U
from gram.reference.charsets import NOTHING, CharSet, contains, parse_ranges, span, union, without
from gram.reference.keywords import Keywords
from gram.reference.pattern_parser import Entries, PatternParser
from gram.reference.patterns import CLASS_SCORE, Character
from gram.reference.requirements import SOURCES
from gram.reference.scanner import Candidate, Scanner
from gram.reference.text import Text
from gram.reference.unicode import xid_members

# 3.4
C11_BASIC_PLANE: Final = parse_ranges(
    "A8 AA AD AF B2-B5 B7-BA BC-BE C0-D6 D8-F6 F8-167F 1681-180D 180F-1FFF 200B-200D 202A-202E 203F-2040 2054 "
    "2060-218F 2460-24FF 2776-2793 2C00-2DFF 2E80-2FFF 3004-3007 3021-302F 3031-D7FF F900-FD3D FD40-FDCF FDF0-FE44 "
    "FE47-FFFD"
)
C11_CONTINUE: Final = union([C11_BASIC_PLANE] + [span(plane << 16, plane << 16 | 0xFFFD) for plane in range(1, 15)])
C11_START: Final = without(C11_CONTINUE, parse_ranges("300-36F 1DC0-1DFF 20D0-20FF FE20-FE2F"))


class NameCharacters:
    """The start characters of a language, or its continue characters."""

    def __init__(self, options: Identifiers, start: bool) -> None:
        self.start = start
        self.unicode: str = options.unicode
        self.universal_names = options.universal_names
        self.universal_braces = options.universal_braces
        self.universal_ascii = options.universal_ascii
        own_class = options.unicode_start if start else options.unicode_continue
        self.own_class = None if own_class is None else _parse_class(own_class, start)
        self.ascii = [False] * NON_ASCII
        later = "" if start else digits + options.extra_continue
        for character in ascii_letters + "_" + options.extra_start + later:  # 3.2
            self.ascii[ord(character)] = True

    def holds(self, char: int) -> bool:
        if char < NON_ASCII:
            return char >= 0 and self.ascii[char]
        return contains(self._beyond_ascii(), char)

    def skip_one(self, text: Text, at: int) -> int:
        """The end of the character that stands here, or `at` if it is not one of these."""
        char = text.chars[at]
        if char == BACKSLASH and self.universal_names:
            return self._skip_universal_name(text, at)
        return at + 1 if self.holds(char) else at

    def skip_all(self, text: Text, at: int) -> int:
        while (end := self.skip_one(text, at)) > at:
            at = end
        return at

    def _beyond_ascii(self) -> CharSet:
        if self.own_class is not None:  # 3.6
            return self.own_class
        if self.unicode.startswith("xid"):  # 3.3
            return xid_members(self.unicode, self.start)
        if self.unicode == "c11":
            return C11_START if self.start else C11_CONTINUE
        return NOTHING

    def _skip_universal_name(self, text: Text, at: int) -> int:
        """`\\u00e9` and `\\u{e9}` count as the character that they name (3.5, 3.7)."""
        letter = text.chars[at + 1]
        if letter == LOWER_U and self.universal_braces and text.chars[at + 2] == OPEN_BRACE:
            first = at + 3
            last = text.digits_end(first, 16, len(text.chars))
            is_whole, end = last > first and text.chars[last] == CLOSE_BRACE, last + 1
        elif letter in (LOWER_U, UPPER_U):
            first, count = at + 2, 4 if letter == LOWER_U else 8
            last = end = text.digits_end(first, 16, count)
            is_whole = last == first + count
        else:
            return at
        if not is_whole:
            return at
        char = int(text.spell(first, last), 16)
        return end if (char >= NON_ASCII or self.universal_ascii) and self.holds(char) else at


def _parse_class(text: str, start: bool) -> CharSet:
    key = "unicode_start" if start else "unicode_continue"
    pattern = PatternParser(text, key, False, Entries({}), depth=0).parse()
    if not (text.startswith(("[", "\\")) and isinstance(pattern, Character) and pattern.score == CLASS_SCORE):
        raise SOURCES.refusal(f"{key} {text!r} is not one class or class escape")
    return pattern.first


class NameScanner(Scanner):
    def __init__(self, options: Identifiers, keywords: Keywords) -> None:
        self.starts = NameCharacters(options, start=True)
        self.continues = NameCharacters(options, start=False)
        self.keywords = keywords

    def first_characters(self) -> list[int]:
        return [char for char in range(NON_ASCII) if self.starts.ascii[char]] + [BACKSLASH, NON_ASCII]

    def scan(self, text: Text, start: int) -> Candidate | None:
        second = self.starts.skip_one(text, start)
        if second == start:
            return None
        end = self.continues.skip_all(text, second)  # 3.1
        return self.keywords.classify(text.spell(start, end), end)
