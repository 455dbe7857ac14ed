"""The longest match of rules and of suffixes in one source (11.1, 14.3). It counts in units."""

from gram.reference import codes
from gram.reference.derivatives import Derivatives
from gram.reference.longest_match import LongestMatch
from gram.reference.rules import ParsedRule, Rivals
from gram.reference.scanner import Candidate
from gram.reference.source import Source


class RuleMatcher:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.longest = LongestMatch(source.units)

    def best(self, rivals: Rivals, start: int) -> tuple[ParsedRule | None, int]:
        """The best rule, if any, and the end of its match."""
        state, end = self.longest.find(rivals.derivatives, start)
        return None if state is None else rivals.winners[state.number], end

    def take_suffix(self, suffix: Derivatives | None, match: Candidate) -> None:
        if suffix is not None and (end := self.longest.find(suffix, match.end)[1]) > match.end:
            match.end = end
            match.flags |= codes.SUFFIXED
