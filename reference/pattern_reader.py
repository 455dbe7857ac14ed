"""The parts of a pattern that stand for one code point: literals, escapes and classes (8.4 to 8.7)."""

from functools import lru_cache
from string import hexdigits, punctuation
from typing import Final

from gram.language import LanguageError
from gram.reference.characters import LF, MAX_CODE_POINT, is_surrogate
from gram.reference.charsets import CharSet, negate, parse_ranges, span, union, well_formed
from gram.reference.patterns import CLASS_SCORE, LITERAL_SCORE, Character
from gram.reference.unicode import property_members, property_names, with_all_cases

NOT_LF: Final = negate(span(LF, LF))
CONTROL_ESCAPES: Final = {"n": 0x0A, "r": 0x0D, "t": 0x09, "f": 0x0C, "v": 0x0B, "0": 0x00}
HEX_DIGIT_COUNTS: Final = {"x": 2, "u": 4, "U": 8}
CLASS_ESCAPE_LETTERS: Final = ("d", "w", "s", "p", "D", "W", "S", "P")
ASCII_CLASSES: Final = {
    "d": parse_ranges("30-39"),
    "w": parse_ranges("30-39 41-5A 5F 61-7A"),
    "s": parse_ranges("9-D 20"),
}


@lru_cache(maxsize=1024)
def _matched(members: CharSet, ignore_case: bool, negated: bool) -> CharSet:
    """8.7: negation comes after case."""
    if ignore_case:
        members = with_all_cases(members)
    return negate(members) if negated else well_formed(members)


def literal(char: int, ignore_case: bool) -> Character:
    members = span(char, char)
    return Character(_matched(members, True, False) if ignore_case else members, LITERAL_SCORE)


class PatternReader:
    """A place in the text of a pattern. `owner` says whose text it is, for messages."""

    def __init__(self, text: str, owner: str, ignore_case: bool) -> None:
        self.text = text
        self.owner = owner
        self.ignore_case = ignore_case
        self.at = 0

    def refusal(self, at: int, problem: str) -> LanguageError:
        return LanguageError(f"{self.owner}, position {at}: {problem}")

    def peek(self, ahead: int = 0) -> str:
        """Gives "" at the end."""
        return self.text[self.at + ahead : self.at + ahead + 1]

    def take(self, expected: str) -> bool:
        found = self.text.startswith(expected, self.at)
        if found:
            self.at += len(expected)
        return found

    def take_run(self, allowed: str, most: int) -> str:
        start = self.at
        while self.at < min(len(self.text), start + most) and self.text[self.at] in allowed:
            self.at += 1
        return self.text[start : self.at]

    def take_through(self, closer: str) -> str:
        """The text before the next closer."""
        start = self.at
        end = self.text.find(closer, start)
        if end < 0:
            raise self.refusal(start, f"{closer!r} is missing")
        self.at = end + 1
        return self.text[start:end]

    def read_character_atom(self) -> Character:
        if self.take("."):
            return Character(NOT_LF, CLASS_SCORE)
        if self.peek() == "[":
            return Character(self._read_class(), CLASS_SCORE)
        if self._at_class_escape():
            return Character(self._read_class_escape(), CLASS_SCORE)
        return literal(self._read_character(), self.ignore_case)

    def _read_character(self) -> int:
        """A literal or a literal escape (8.4)."""
        start = self.at
        is_escape = self.take("\\")
        character = self.peek()
        if not character:
            raise self.refusal(start, "the pattern ends too soon")
        self.at += 1
        if not is_escape or character == " " or character in punctuation:
            return ord(character)
        if character in CONTROL_ESCAPES:
            return CONTROL_ESCAPES[character]
        if character in HEX_DIGIT_COUNTS:
            return self._read_hex_escape(start, character)
        if character in "bBAZz":  # 8.9
            raise self.refusal(start, f"the anchor \\{character} is not supported")
        if character in "123456789k":
            raise self.refusal(start, "back-references are not supported")
        raise self.refusal(start, f"a backslash before {character!r} is no escape")

    def _read_hex_escape(self, start: int, letter: str) -> int:
        if letter != "U" and self.take("{"):
            digits = self.take_run(hexdigits, 6)
            if not digits or not self.take("}"):
                raise self.refusal(start, "the braces must hold one to six hex digits")
        else:
            digits = self.take_run(hexdigits, HEX_DIGIT_COUNTS[letter])
            if len(digits) < HEX_DIGIT_COUNTS[letter]:
                raise self.refusal(start, f"\\{letter} needs {HEX_DIGIT_COUNTS[letter]} hex digits")
        char = int(digits, 16)
        if char > MAX_CODE_POINT or is_surrogate(char):
            raise self.refusal(start, f"U+{digits} is a surrogate or is past U+10FFFF")
        return char

    def _at_class_escape(self) -> bool:
        return self.peek() == "\\" and self.peek(1) in CLASS_ESCAPE_LETTERS

    def _read_class_escape(self) -> CharSet:
        """8.5."""
        start = self.at
        letter = self.peek(1)
        self.at += 2
        if letter in "pP":
            name = self.take_through("}") if self.take("{") else ""
            if name not in property_names():
                raise self.refusal(start, f"\\{letter} needs a general category, XID_Start or XID_Continue in braces")
            members = property_members(name)
        else:
            members = ASCII_CLASSES[letter.lower()]
        return self._not_empty(start, _matched(members, self.ignore_case, letter.isupper()))

    def _read_class(self) -> CharSet:
        """8.6."""
        start = self.at
        self.at += 1
        negated = self.take("^")
        items = [self._read_item(is_first=True)]
        while not self.take("]"):
            items.append(self._read_item(is_first=False))
        return self._not_empty(start, _matched(union(items), False, negated))

    def _read_item(self, is_first: bool) -> CharSet:
        start = self.at
        if self._at_class_escape():
            return self._read_class_escape()
        if self.peek() == "-" and (is_first or self.peek(1) == "]"):
            first = last = self._read_character()
        else:
            first = last = self._read_class_character()
            if self.peek(1) != "]" and self.take("-"):
                last = self._read_class_character()
        if first > last:
            raise self.refusal(start, "the ends of the range are out of order")
        return _matched(span(first, last), self.ignore_case, False)

    def _read_class_character(self) -> int:
        if self.peek() in ("[", "]", "-"):
            raise self.refusal(self.at, f"in a class, this {self.peek()!r} needs a backslash")
        if self._at_class_escape():
            raise self.refusal(self.at, "a class escape cannot end a range")
        return self._read_character()

    def _not_empty(self, start: int, members: CharSet) -> CharSet:
        if not members:
            raise self.refusal(start, "the class matches no code point")
        return members
