"""The structure of a pattern: alternatives, repeats, groups, named entries and the fence (section 8, 12.9)."""

from string import digits
from typing import Final

from gram.reference.characters import is_ascii_name
from gram.reference.pattern_reader import PatternReader, literal
from gram.reference.patterns import UNBOUNDED, Choice, Fence, Pair, Pattern, Repeat

MAX_COUNT: Final = 1000
MAX_DEPTH: Final = 100
SHORT_REPEATS: Final = {"*": (0, UNBOUNDED), "+": (1, UNBOUNDED), "?": (0, 1)}
LOOK_AROUND: Final = ("?=", "?!", "?<=", "?<!")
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


class PatternParser(PatternReader):
    """Parses the pattern of a rule, at depth 0, or that of an entry, at the depth of the group that names it."""

    def __init__(self, text: str, owner: str, ignore_case: bool, entries: Entries, depth: int) -> None:
        super().__init__(text, owner, ignore_case)
        self.entries = entries
        self.depth = depth
        self.deepest = depth
        self.fence: Fence | None = None
        self.outer_items: list[Pattern] = []  # The atoms outside every group, each with its repeat.
        self.has_outer_bar = False

    def parse(self) -> Pattern:
        if self.take("(?i)"):  # 8.7
            self.ignore_case = True
        pattern = self._alternatives()
        if self.peek():
            raise self.refusal(self.at, "this ')' closes no group")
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
        while self.peek() not in ("", "|", ")"):
            start = self.at
            items.append((start, self._checked(start, self._repeated(self._atom()))))
            if self.depth == 0:
                self.outer_items.append(items[-1][1])
        pattern = items.pop()[1] if items else Pattern()
        for start, item in reversed(items):
            pattern = self._checked(start, Pair(item, pattern))
        return pattern

    def _checked(self, start: int, pattern: Pattern) -> Pattern:
        if pattern.surprises:  # 8.8
            raise self.refusal(start, LAZY_REPEAT_PROBLEM)
        return pattern

    def _atom(self) -> Pattern:
        """8.2."""
        character = self.peek()
        if character == "(":
            return self._group()
        if character in "*+?{":
            raise self.refusal(self.at, f"this {character!r} has no atom to repeat")
        if character in "^$":  # 8.9
            raise self.refusal(self.at, f"the anchor {character} is not supported")
        return self.read_character_atom()

    def _repeated(self, atom: Pattern) -> Pattern:
        """8.3."""
        if self.peek() in SHORT_REPEATS:
            least, most = SHORT_REPEATS[self.peek()]
            self.at += 1
        elif self.peek() == "{":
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
            raise self.refusal(self.at, "'}' is missing")
        if most == 0 or UNBOUNDED < most < least:
            raise self.refusal(start, "the upper count must be at least 1, and at least the lower count")
        return least, most

    def _count(self) -> int:
        start = self.at
        text = self.take_run(digits, len(self.text))
        count = int(text.lstrip("0")[:5] or "0")  # Five digits are too many already.
        if not text or count > MAX_COUNT:
            raise self.refusal(start, f"a count from 0 to {MAX_COUNT} must stand here")
        return count

    def _group(self) -> Pattern:
        start = self.at
        self.at += 1
        self.depth += 1
        self._reach(start, self.depth)
        if self.take("?&"):
            pattern = self._entry(start, self._name(")"))
        elif self.take("?P<"):
            pattern = self._fence(start, self._name(">"))
        elif self.take("?i:"):
            pattern = self._group_body(start, ignore_case=True)
        elif self.take("?:") or self.peek() != "?":
            pattern = self._group_body(start, self.ignore_case)
        elif self.text.startswith(LOOK_AROUND, self.at):  # 8.9
            raise self.refusal(start, "look-around is not supported")
        elif self.take("?P="):
            raise self.refusal(start, "back-references are not supported")
        else:
            raise self.refusal(start, "no group starts like this")
        self.depth -= 1
        return pattern

    def _group_body(self, start: int, ignore_case: bool) -> Pattern:
        outside = self.ignore_case
        self.ignore_case = ignore_case
        pattern = self._alternatives()
        self.ignore_case = outside
        if not self.take(")"):
            raise self.refusal(start, "the group is not closed")
        return pattern

    def _reach(self, start: int, depth: int) -> None:
        if depth > MAX_DEPTH:  # 8.9
            raise self.refusal(start, f"groups are more than {MAX_DEPTH} deep")
        self.deepest = max(self.deepest, depth)

    def _name(self, closer: str) -> str:
        start = self.at
        name = self.take_through(closer)
        if not is_ascii_name(name):
            raise self.refusal(start, f"{name!r} is not a name")
        return name

    def _entry(self, start: int, name: str) -> Pattern:
        entries, key = self.entries, (name, self.ignore_case)
        if name not in entries.texts:
            raise self.refusal(start, f"[patterns] has no entry {name!r}")
        if name in entries.in_progress:
            raise self.refusal(start, f"the entry {name!r} names itself")
        if key not in entries.parsed:
            entries.in_progress.add(name)
            owner = f"{self.owner}, entry {name}"
            parser = PatternParser(entries.texts[name], owner, self.ignore_case, entries, self.depth)
            entries.parsed[key] = (parser.parse(), parser.deepest - self.depth)
            entries.in_progress.remove(name)
        pattern, height = entries.parsed[key]
        self._reach(start, self.depth + height)
        return pattern

    def _fence(self, start: int, name: str) -> Pattern:
        if self.depth > 1 or self.fence is not None:
            raise self.refusal(start, "a named group cannot stand inside a group or an entry, or twice")
        self.fence = Fence(name, self._group_body(start, self.ignore_case), len(self.outer_items))
        return self.fence.pattern

    def _place_fence(self, fence: Fence) -> None:
        if self.has_outer_bar or self.outer_items[fence.index] is not fence.pattern:
            raise self.refusal(0, "a named group cannot be repeated, or stand beside a '|' that is outside every group")
        for item in reversed(self.outer_items[: fence.index]):
            fence.before = Pair(item, fence.before)
        for item in reversed(self.outer_items[fence.index + 1 :]):
            fence.after = Pair(item, fence.after)
