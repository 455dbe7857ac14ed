"""The structure of a pattern: alternatives, repeats, groups, flags, assertions, entries and the fence (section 8)."""

import re
from string import digits
from typing import Final

from gram.reference.characters import LF, is_ascii_name
from gram.reference.charsets import NOTHING, negate, span
from gram.reference.pattern_classes import ClassReader
from gram.reference.pattern_reader import literal
from gram.reference.patterns import (
    CLASS_SCORE,
    UNBOUNDED,
    Anchor,
    Character,
    Choice,
    Fence,
    LookAhead,
    Pair,
    Pattern,
    Repeat,
    nodes_in,
)

MAX_COUNT: Final = 1000
MAX_LOOK_AHEAD: Final = 32
NOT_LF: Final = negate(span(LF, LF))
SHORT_REPEATS: Final = {"*": (0, UNBOUNDED), "+": (1, UNBOUNDED), "?": (0, 1)}
ANCHORS: Final = ("^", "$", r"\A", r"\z", r"\b", r"\B")
COUNTS: Final = re.compile(r"\{[ \t]*[0-9,][0-9, \t]*\}")  # What some dialect reads as a repeat (8.10).
FLEX_BRACES: Final = re.compile(r"\{([A-Za-z_][A-Za-z0-9_-]*|[-+])\}")
FLAGS: Final = re.compile(r"\?(?=[imsx-])([imsx]*)(?:-([imsx]+))?([:)])")
COMMENTS: Final = re.compile(r"(?:\(\?#[^)]*\))*")
COMMENTS_AND_SPACES: Final = re.compile(r"(?:\(\?#[^)]*\)|[ \t\n\r\f\v]|#[^\n]*)*")
DOUBTFUL_SPACES: Final = "\x85\u200e\u200f\u2028\u2029"  # With `x`, PCRE ignores these and Python does not.
LAZY_REPEAT_PROBLEM: Final = (
    "the longest match wins, so this lazy repeat would not stop early; "
    "to scan up to a delimiter, match the opener alone and give the closer as `until`"
)


def exact_text(text: str, ignore_case: bool) -> Pattern:
    pattern = Pattern()
    for character in reversed(text):
        pattern = Pair(literal(ord(character), ignore_case), pattern)
    return pattern


class Entries:
    """A language's `[patterns]`. Each is parsed once for each way of treating case, however often it is named."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts
        self.parsed: dict[tuple[str, bool], tuple[Pattern, int]] = {}  # With how deep its groups go.
        self.in_progress: set[str] = set()


class PatternParser(ClassReader):
    """Parses the pattern of a rule, at depth 0, or that of an entry, at the depth of the group that names it."""

    def __init__(self, text: str, owner: str, ignore_case: bool, entries: Entries, depth: int) -> None:
        super().__init__(text, owner, ignore_case, depth)
        self.entries = entries
        self.dot_matches_lf = False  # The flag `s`.
        self.ignores_spaces = False  # The flag `x`.
        self.fence: Fence | None = None
        self.outer_items: list[Pattern] = []  # The atoms outside every group, each with its repeat.
        self.has_outer_bar = False

    def parse(self) -> Pattern:
        while self.peek() == "(" and (flags := FLAGS.match(self.text, self.at + 1)) and flags[3] == ")":
            self._set_flags(flags)
        pattern = self._alternatives()
        if self.peek():
            raise self.refusal(self.at, "8.9", "this ')' closes no group")
        if self.fence is not None:
            self._place_fence(self.fence)
        return pattern

    def _alternatives(self) -> Pattern:
        """8.1."""
        options = [self._sequence()]
        while self.take("|"):
            self.has_outer_bar |= self.depth == 0
            options.append(self._sequence())
        return options[0] if len(options) == 1 else Choice(options)

    def _sequence(self) -> Pattern:
        items: list[tuple[int, Pattern]] = []
        while self._next() not in ("", "|", ")"):
            start = self.at
            if (assertion := self._assertion()) is not None:
                items.append((start, assertion))
                continue
            items.append((start, self._checked(start, self._repeated(self._atom()))))
            if self.depth == 0:
                self.outer_items.append(items[-1][1])
        pattern = items.pop()[1] if items else Pattern()
        for start, item in reversed(items):
            pattern = self._checked(start, Pair(item, pattern))
        return pattern

    def _checked(self, start: int, pattern: Pattern) -> Pattern:
        if pattern.surprises:
            raise self.refusal(start, "8.8", LAZY_REPEAT_PROBLEM)
        return pattern

    def _next(self) -> str:
        """Passes over what is ignored (8.13), and gives the character after it."""
        if self.ignores_spaces or self.peek() == "(":
            ignored = (COMMENTS_AND_SPACES if self.ignores_spaces else COMMENTS).match(self.text, self.at)
            self.at = ignored.end() if ignored else self.at
        return self.peek()

    def _assertion(self) -> Pattern | None:
        """The one that stands here, if any (8.15, 8.16)."""
        start = self.at
        if self.text.startswith(ANCHORS, start):
            self.take("\\")
            self.at += 1
            return Anchor(self.text[self.at - 1])
        if not (self.take("(?=") or self.take("(?!")):
            return None
        self.depth += 1
        self.reach(start, self.depth)
        inside = self._group_body(start)
        self.depth -= 1
        if any(isinstance(node, LookAhead) for node in nodes_in([inside])):
            raise self.refusal(start, "8.16", "a look-ahead cannot hold another")
        if not 0 <= inside.longest <= MAX_LOOK_AHEAD:
            raise self.refusal(
                start, "8.16", f"a look-ahead takes at most {MAX_LOOK_AHEAD} characters; write {{0,8}} for *"
            )
        return LookAhead(inside, is_negative=self.text[start + 2] == "!")

    def _atom(self) -> Pattern:
        """8.2."""
        character = self.peek()
        if character == "(":
            return self._group()
        if character == "[":
            return Character(self.read_class(), CLASS_SCORE)
        if self.take("."):
            return Character(negate(NOTHING) if self.dot_matches_lf else NOT_LF, CLASS_SCORE)
        if self.at_class_escape():
            return Character(self.read_class_escape(), CLASS_SCORE)
        self._check_literal(character)
        return literal(self.read_character(in_class=False), self.ignore_case)

    def _check_literal(self, character: str) -> None:
        """Refuses a bare character that is no literal here, or that some dialect would not take for one."""
        if character in SHORT_REPEATS or self._at_counts():
            raise self.refusal(self.at, "8.3", f"this {character!r} has no atom to repeat")
        if character == "{" and FLEX_BRACES.match(self.text, self.at):
            raise self.refusal(
                self.at, "8.10", r"write \{ for a brace, (?&name) for an entry, or [a--b] for a difference"
            )
        if character == "]" and self.took_bare_bracket:
            raise self.refusal(self.at, "8.6", r"a class nests only beside && or --; write \[ and \] for brackets")
        if self.ignores_spaces and character in DOUBTFUL_SPACES:
            raise self.refusal(self.at, "8.13", f"with the flag x, write this character as \\u{ord(character):04X}")

    def _at_counts(self) -> bool:
        return self.peek() == "{" and COUNTS.match(self.text, self.at) is not None

    def _repeated(self, atom: Pattern) -> Pattern:
        """8.3."""
        if self._next() in SHORT_REPEATS:
            least, most = SHORT_REPEATS[self.peek()]
            self.at += 1
        elif self._at_counts():
            least, most = self._counts()
        else:
            return atom
        return Repeat(atom, least, most, is_lazy=self.take("?"))

    def _counts(self) -> tuple[int, int]:
        start = self.at
        self.at += 1
        least = most = self._count()
        if self.take(","):
            most = UNBOUNDED if self.peek() == "}" else self._count()
        if not self.take("}"):
            raise self.refusal(self.at, "8.3", "a repeat is {n}, {n,} or {n,m}, with no spaces")
        if most == 0 or UNBOUNDED < most < least:
            raise self.refusal(start, "8.3", "the upper count must be at least 1, and at least the lower count")
        return least, most

    def _count(self) -> int:
        start = self.at
        text = self.take_run(digits, len(self.text))
        count = int(text.lstrip("0")[:5] or "0")  # Five digits are too many already.
        if not text or count > MAX_COUNT:
            raise self.refusal(start, "8.3", f"a count from 0 to {MAX_COUNT} must stand here, as in {{0,2}}")
        return count

    def _group(self) -> Pattern:
        start = self.at
        self.at += 1
        self.depth += 1
        self.reach(start, self.depth)
        if self.take("?&"):
            pattern = self._entry(start, self._name(")"))
        elif self.take("?P<"):
            pattern = self._fence(start, self._name(">"))
        elif self.take("?:") or self.peek() != "?":
            pattern = self._group_body(start)
        elif flags := FLAGS.match(self.text, self.at):
            pattern = self._group_with_flags(start, flags)
        elif self.take("?<=") or self.take("?<!"):
            raise self.refusal(start, "8.9", "look-behind is not supported; a rule's `after` tests the token before it")
        elif self.take("?P="):
            raise self.refusal(start, "8.9", "back-references are not supported")
        else:
            raise self.refusal(start, "8.9", "no group starts like this")
        self.depth -= 1
        return pattern

    def _group_body(self, start: int) -> Pattern:
        pattern = self._alternatives()
        if not self.take(")"):
            raise self.refusal(start, "8.9", "the group is not closed")
        return pattern

    def _group_with_flags(self, start: int, flags: re.Match[str]) -> Pattern:
        if flags[3] == ")":
            raise self.refusal(start, "8.13", f"flags stand at the very start; for a part, write ({flags[0][:-1]}:...)")
        outside = (self.ignore_case, self.dot_matches_lf, self.ignores_spaces)
        self._set_flags(flags)
        pattern = self._group_body(start)
        self.ignore_case, self.dot_matches_lf, self.ignores_spaces = outside
        return pattern

    def _set_flags(self, flags: re.Match[str]) -> None:
        """8.13."""
        on, off = flags[1], flags[2] or ""
        if len(set(on + off)) < len(on + off):
            raise self.refusal(self.at, "8.13", "a flag is given twice")
        if "m" in off:
            raise self.refusal(
                self.at, "8.13", r"^ and $ hold at every line; write \A and \z for the ends of the source"
            )
        self.ignore_case = "i" in on or (self.ignore_case and "i" not in off)
        self.dot_matches_lf = "s" in on or (self.dot_matches_lf and "s" not in off)
        self.ignores_spaces = "x" in on or (self.ignores_spaces and "x" not in off)
        self.at = flags.end()

    def _name(self, closer: str) -> str:
        start = self.at
        name = self.take_through(closer, "8.9")
        if not is_ascii_name(name):
            raise self.refusal(start, "8.9", f"{name!r} is not a name")
        return name

    def _entry(self, start: int, name: str) -> Pattern:
        entries, key = self.entries, (name, self.ignore_case)
        if name not in entries.texts:
            raise self.refusal(start, "8.9", f"[patterns] has no entry {name!r}")
        if name in entries.in_progress:
            raise self.refusal(start, "8.9", f"the entry {name!r} names itself")
        if key not in entries.parsed:
            entries.in_progress.add(name)
            owner = f"{self.owner}, entry {name}"
            parser = PatternParser(entries.texts[name], owner, self.ignore_case, entries, self.depth)
            entries.parsed[key] = (parser.parse(), parser.deepest - self.depth)
            entries.in_progress.remove(name)
        pattern, height = entries.parsed[key]
        self.reach(start, self.depth + height)
        return pattern

    def _fence(self, start: int, name: str) -> Pattern:
        if self.depth > 1 or self.fence is not None:
            raise self.refusal(start, "12.9", "a named group cannot stand inside a group or an entry, or twice")
        self.fence = Fence(name, self._group_body(start), len(self.outer_items))
        return self.fence.pattern

    def _place_fence(self, fence: Fence) -> None:
        if self.has_outer_bar or self.outer_items[fence.index] is not fence.pattern:
            raise self.refusal(0, "12.9", "a named group cannot be repeated, or stand beside a '|' outside every group")
        for item in reversed(self.outer_items[: fence.index]):
            fence.before = Pair(item, fence.before)
        for item in reversed(self.outer_items[fence.index + 1 :]):
            fence.after = Pair(item, fence.after)
