"""A place in the text of a pattern, and the literals and escapes that stand for one code point (8.4, 8.5, 8.7)."""

from functools import lru_cache
from string import ascii_letters, hexdigits, octdigits, punctuation
from typing import Final

from gram.language import LanguageError
from gram.reference.characters import MAX_CODE_POINT, is_surrogate
from gram.reference.charsets import CharSet, negate, parse_ranges, span, well_formed
from gram.reference.patterns import LITERAL_SCORE, Character
from gram.reference.unicode import property_members, with_all_cases

MAX_DEPTH: Final = 100
MAX_OCTAL: Final = 0o377
CONTROL_ESCAPES: Final = {"a": 0x07, "b": 0x08, "n": 0x0A, "r": 0x0D, "t": 0x09, "f": 0x0C, "v": 0x0B}
HEX_DIGIT_COUNTS: Final = {"x": 2, "u": 4, "U": 8}
CLASS_ESCAPE_LETTERS: Final = ("d", "w", "s", "p", "D", "W", "S", "P")
ASCII_CLASSES: Final = {
    "d": parse_ranges("30-39"),
    "w": parse_ranges("30-39 41-5A 5F 61-7A"),
    "s": parse_ranges("9-D 20"),
}
# Escapes that other dialects have, and do not agree on.
ESCAPE_ADVICE: Final = {
    "e": r"write \x1b for the escape character",
    "k": "back-references are not supported",
    "Z": r"write \z for the end of the source, or $ for the end of a line",
}


@lru_cache(maxsize=1024)
def matched(members: CharSet, ignore_case: bool, negated: bool) -> CharSet:
    """8.7: negation comes after case."""
    if ignore_case:
        members = with_all_cases(members)
    return negate(members) if negated else well_formed(members)


def literal(char: int, ignore_case: bool) -> Character:
    members = span(char, char)
    return Character(matched(members, True, False) if ignore_case else members, LITERAL_SCORE)


class PatternReader:
    """`owner` says whose text it is, for messages. `depth` counts the groups that are open."""

    def __init__(self, text: str, owner: str, ignore_case: bool, depth: int) -> None:
        self.text = text
        self.owner = owner
        self.ignore_case = ignore_case
        self.at = 0
        self.depth = depth
        self.deepest = depth

    def refusal(self, at: int, clause: str, problem: str) -> LanguageError:
        return LanguageError(f"{self.owner}, position {at}: {problem} (spec {clause})")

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

    def take_through(self, closer: str, clause: str) -> str:
        """The text before the next closer."""
        start = self.at
        end = self.text.find(closer, start)
        if end < 0:
            raise self.refusal(start, clause, f"{closer!r} is missing")
        self.at = end + 1
        return self.text[start:end]

    def reach(self, start: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self.refusal(start, "8.9", f"groups are more than {MAX_DEPTH} deep")
        self.deepest = max(self.deepest, depth)

    def read_character(self, in_class: bool) -> int:
        """A literal or a literal escape (8.4)."""
        start = self.at
        is_escape = self.take("\\")
        character = self.peek()
        if not character:
            raise self.refusal(start, "8.4", "the pattern ends too soon")
        if is_escape and character in octdigits:
            return self._read_octal_escape(start, in_class)
        self.at += 1
        if is_escape and character in "<>" and not in_class:
            raise self.refusal(
                start, "8.4", f"dialects differ on \\{character}; write \\b for a word's edge, or {character}"
            )
        if not is_escape or character == " " or character in punctuation:
            return ord(character)
        if character in CONTROL_ESCAPES:
            return CONTROL_ESCAPES[character]
        if character in HEX_DIGIT_COUNTS:
            return self._read_hex_escape(start, character)
        if character in ESCAPE_ADVICE:
            raise self.refusal(start, "8.9", ESCAPE_ADVICE[character])
        raise self.refusal(start, "8.4", f"a backslash before {character!r} is no escape")

    def _read_octal_escape(self, start: int, in_class: bool) -> int:
        digits = self.take_run(octdigits, 3)
        char = int(digits, 8)
        if not (in_class or digits[0] == "0" or len(digits) == 3):
            raise self.refusal(start, "8.9", f"back-references are not supported; write \\{char:03o} for octal")
        if char > MAX_OCTAL:
            raise self.refusal(start, "8.4", f"an octal escape is at most \\377; write \\x{{{char:X}}}")
        return char

    def _read_hex_escape(self, start: int, letter: str) -> int:
        if letter != "U" and self.take("{"):
            digits = self.take_run(hexdigits, 6)
            if not digits or not self.take("}"):
                raise self.refusal(start, "8.4", "the braces must hold one to six hex digits")
        else:
            digits = self.take_run(hexdigits, HEX_DIGIT_COUNTS[letter])
            if len(digits) < HEX_DIGIT_COUNTS[letter]:
                raise self.refusal(start, "8.4", f"\\{letter} needs {HEX_DIGIT_COUNTS[letter]} hex digits")
        char = int(digits, 16)
        if char > MAX_CODE_POINT or is_surrogate(char):
            raise self.refusal(start, "8.4", f"U+{digits} is a surrogate or is past U+10FFFF")
        return char

    def at_class_escape(self) -> bool:
        return self.peek() == "\\" and self.peek(1) in CLASS_ESCAPE_LETTERS

    def read_class_escape(self) -> CharSet:
        """8.5."""
        start = self.at
        letter = self.peek(1)
        self.at += 2
        members = self._read_property(start) if letter in "pP" else ASCII_CLASSES[letter.lower()]
        return self.not_empty(start, matched(members, self.ignore_case, letter.isupper()))

    def _read_property(self, start: int) -> CharSet:
        """8.14."""
        name = self.take_through("}", "8.5") if self.take("{") else self.take_run(ascii_letters, 1)
        members = property_members(name)
        if members is None:
            advice = r"; write \P{...} to negate one" if name.startswith("^") else ""
            raise self.refusal(start, "8.14", f"{name!r} is no general category, script or binary property{advice}")
        return members

    def not_empty(self, start: int, members: CharSet) -> CharSet:
        if not members:
            raise self.refusal(start, "8.6", "the class matches no code point")
        return members
