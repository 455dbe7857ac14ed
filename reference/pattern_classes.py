"""Classes in brackets, with their POSIX classes and set operations (8.6, 8.11, 8.12)."""

import re
from typing import Final

from gram.reference.charsets import CharSet, negate, overlap, parse_ranges, span, union, without
from gram.reference.pattern_reader import ASCII_CLASSES, PatternReader, matched

OPERATORS: Final = ("&&", "--", "||", "~~")
POSIX_CLASS: Final = re.compile(r"\[:(\^?)([A-Za-z]+):\]")
POSIX_CLASSES: Final = {
    "alnum": parse_ranges("30-39 41-5A 61-7A"),
    "alpha": parse_ranges("41-5A 61-7A"),
    "ascii": parse_ranges("0-7F"),
    "blank": parse_ranges("9 20"),
    "cntrl": parse_ranges("0-1F 7F"),
    "digit": ASCII_CLASSES["d"],
    "graph": parse_ranges("21-7E"),
    "lower": parse_ranges("61-7A"),
    "print": parse_ranges("20-7E"),
    "punct": parse_ranges("21-2F 3A-40 5B-60 7B-7E"),
    "space": ASCII_CLASSES["s"],
    "upper": parse_ranges("41-5A"),
    "word": ASCII_CLASSES["w"],
    "xdigit": parse_ranges("30-39 41-46 61-66"),
}


class ClassReader(PatternReader):
    def __init__(self, text: str, owner: str, ignore_case: bool, depth: int) -> None:
        super().__init__(text, owner, ignore_case, depth)
        self.took_bare_bracket = False  # As a character of a class. Other dialects nest a class there.

    def read_class(self) -> CharSet:
        start = self.at
        posix = POSIX_CLASS.match(self.text, start)
        if posix and posix[2] in POSIX_CLASSES:
            raise self.refusal(start, "8.11", f"a POSIX class stands inside a class; write [{posix[0]}]")
        self.at += 1
        negated = self.take("^")
        members = span(ord("-"), ord("-")) if self.take("--]") else self._read_operands()
        return self.not_empty(start, matched(members, False, negated))

    def _read_operands(self) -> CharSet:
        """8.12. It reads through the closing bracket."""
        members = self._read_nested() if self._at_leading_operand() else self._read_items(starts_class=True)
        operator = self._operator()
        while not self.take("]"):
            start = self.at
            if operator in ("||", "~~"):
                raise self.refusal(
                    start, "8.12", f"dialects differ on {operator} in a class; write one {operator[0]!r}"
                )
            if not self.take(operator):
                raise self.refusal(
                    start, "8.12", f"']' or {operator} must stand here; put an operand in brackets of its own"
                )
            operand = self._read_nested() if self._at_bracket() else self._read_items(starts_class=False)
            if operator == "--" and not overlap(members, operand):
                raise self.refusal(start, "8.12", r"this -- takes nothing away; write \- for a hyphen")
            members = without(members, operand if operator == "--" else negate(operand))
        return members

    def _operator(self, ahead: int = 0) -> str:
        """The one that stands there, or ""."""
        pair = self.text[self.at + ahead : self.at + ahead + 2]
        return pair if pair in OPERATORS else ""

    def _at_bracket(self) -> bool:
        return self.peek() == "[" and not POSIX_CLASS.match(self.text, self.at)

    def _at_leading_operand(self) -> bool:
        """As in `[[a-z]--[aeiou]]`, but not in `[[({]`."""
        if not self._at_bracket():
            return False
        closer = self.text.find("]", self.at) - self.at
        return closer > 1 and self._operator(closer + 1) != ""

    def _read_nested(self) -> CharSet:
        self.depth += 1
        self.reach(self.at, self.depth)
        members = self.read_class()
        self.depth -= 1
        if self.peek() != "]" and not self._operator():
            raise self.refusal(self.at, "8.12", "']' or an operator must follow a class that is an operand")
        return members

    def _read_items(self, starts_class: bool) -> CharSet:
        """8.6. It stops before an operator or the closing bracket."""
        items: list[CharSet] = []
        after_range = False
        while not self._operator() and (self.peek() != "]" or (starts_class and not items)):
            start, is_first = self.at, starts_class and not items
            if self.peek() == "]" or (self.peek() == "-" and (is_first or after_range or self.peek(1) == "]")):
                items.append(span(ord(self.peek()), ord(self.peek())))
                self.at += 1
                after_range = False
            elif self._at_named_class():
                items.append(self.read_class_escape() if self.at_class_escape() else self._read_posix_class())
                after_range = False
            else:
                first = self._read_class_character()
                after_range = self.peek() == "-" and self.peek(1) not in ("]", "-")
                last = self._read_range_end(start, first) if after_range else first
                items.append(matched(span(first, last), self.ignore_case, False))
        if not items:
            raise self.refusal(
                self.at, "8.12", "an operand is missing here; a backslash keeps a character from an operator"
            )
        return union(items)

    def _at_named_class(self) -> bool:
        return self.at_class_escape() or (self.peek() == "[" and not self._at_bracket())

    def _read_posix_class(self) -> CharSet:
        """8.11."""
        start = self.at
        self.at += 2
        negated = self.take("^")
        name = self.take_through("]", "8.11")[:-1]
        if name not in POSIX_CLASSES:
            raise self.refusal(start, "8.11", f"{name!r} is no POSIX class")
        return matched(POSIX_CLASSES[name], self.ignore_case, negated)

    def _read_range_end(self, start: int, first: int) -> int:
        self.at += 1
        if self._at_named_class() or self._operator():
            raise self.refusal(start, "8.6", r"a range must end with a character; write \- for a hyphen")
        last = self._read_class_character()
        if first > last:
            raise self.refusal(start, "8.6", "the ends of the range are out of order")
        return last

    def _read_class_character(self) -> int:
        if not self.peek():
            raise self.refusal(self.at, "8.6", "the class is not closed")
        if self.peek() == "-":
            raise self.refusal(self.at, "8.6", r"this '-' makes no range; write \- for a hyphen")
        if self.peek() == "[":
            self.took_bare_bracket = True
        return self.read_character(in_class=True)
