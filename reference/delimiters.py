"""Rules with `until`: the fence in an opener, and the search for the closer (11.4, 11.5, 14.1, 14.2).

In Rust's `r##"a"#b"##` the opener is `r##"`, its fence is `##`, the closer is `"##`, and the content is `a"#b`.
"""

from bisect import bisect_left
from typing import Final

from gram.language import Rule
from gram.reference.characters import END, code_points
from gram.reference.charsets import CharSet, overlap, union
from gram.reference.derivatives import Budget, Derivatives
from gram.reference.patterns import Fence, Pair, Pattern
from gram.reference.requirements import FENCES
from gram.reference.source import Source

MAX_FENCE_BYTES: Final = 255


class Part:
    """What stands before a fence, the fence's own group, or what stands after it."""

    def __init__(self, pattern: Pattern, owner: str, budget: Budget) -> None:
        self.derivatives = Derivatives([pattern], [owner], budget)

    def longest(self, units: list[int], start: int, limit: int) -> int:
        state, end = self.derivatives.states[0], start
        for at in range(start, limit):
            after = self.derivatives.after(state, units[at])
            if after is None:
                break
            state, end = after, at + 1 if after.matched else end
        return end

    def goes_on_with(self) -> CharSet:
        """What can make a whole match longer: `#` for `r#*`, and `b` for `a|abc`."""
        matched = [state for state in self.derivatives.states if state.matched]
        return union([term.pattern.first for state in matched for term in state.terms])

    def fixed_length(self) -> int | None:
        """How many code points its texts have, if that is the same for all."""
        states = self.derivatives.states
        lengths = {0: 0}  # By state. They come breadth first.
        for state in states:
            for after in state.derivatives.values():
                if lengths.setdefault(after.number, lengths[state.number] + 1) != lengths[state.number] + 1:
                    return None
        whole = {lengths[state.number] for state in states if state.matched}
        return whole.pop() if len(whole) == 1 else None


class FenceFinder:
    """Cuts an opener into its three parts from left to right, which is right since no other cut is possible."""

    def __init__(self, fence: Fence, owner: str, budget: Budget) -> None:
        self.before = Part(fence.before, owner, budget)
        self.group = Part(fence.pattern, owner, budget)
        self.after_length = Part(fence.after, owner, budget).fixed_length()
        if overlap(self.before.goes_on_with(), Pair(fence.pattern, fence.after).first):
            raise FENCES.refusal(f"{owner}: the start of the named group is ambiguous, as in `a*(?P<name>a*)`")
        if self.after_length is None and overlap(self.group.goes_on_with(), fence.after.first):
            raise FENCES.refusal(f"{owner}: the end of the named group is ambiguous, as in `(?P<name>a*)a*`")

    def find(self, source: Source, opener: int, opener_end: int) -> bytes:
        start = self.before.longest(source.units, opener, opener_end)
        if self.after_length is not None:
            return source.slice(start, opener_end - self.after_length)
        return source.slice(start, self.group.longest(source.units, start, opener_end))


class Delimiter:
    """How a rule's match finds its end."""

    def __init__(self, rule: Rule, fence: Fence | None, owner: str, budget: Budget) -> None:
        until = rule.until or ""
        head, _, tail = (until, "", "") if fence is None else until.partition(fence.placeholder)
        self.head = head.encode()
        self.tail = tail.encode()
        self.finder = None if fence is None else FenceFinder(fence, owner, budget)
        self.fills_line = rule.until_line or rule.body is not None
        self.indent = code_points(rule.until_indent)

    def fence(self, source: Source, opener: int, opener_end: int) -> bytes:
        return b"" if self.finder is None else self.finder.find(source, opener, opener_end)

    def find_closer(self, source: Source, fence: bytes, at: int) -> tuple[int, int] | None:
        """The end of the content and the end of the closer, if there is one from here on."""
        closer = self.head + fence + self.tail
        if self.fills_line:
            return self._find_line(source, closer, at)
        found = source.data.find(closer, source.offset(at))
        return None if found < 0 else (source.unit_from(found), source.unit_from(found + len(closer)))

    def _find_line(self, source: Source, closer: bytes, at: int) -> tuple[int, int] | None:
        for line in range(bisect_left(source.line_starts, at), len(source.line_starts)):
            at = source.line_starts[line]
            while source.units[at] in self.indent:
                at += 1
            if source.data.startswith(closer, source.offset(at)):
                end = source.unit_from(source.offset(at) + len(closer))
                if source.units[end] == END or source.line_end(end) > end:
                    return source.line_starts[line], end
        return None
