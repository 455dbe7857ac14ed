"""The longest match of rules and of suffixes in one source (11.1, 14.3). It counts in units."""

from gram.reference import codes
from gram.reference.derivatives import Derivatives, State
from gram.reference.rules import ParsedRule, Rivals
from gram.reference.scanner import Candidate
from gram.reference.source import Source


class RuleMatcher:
    def __init__(self, source: Source) -> None:
        self.source = source
        # Nothing more matches from these states at these units. Stopping there keeps time linear (11.10).
        self.hopeless: set[tuple[State, int]] = set()

    def best(self, rivals: Rivals, start: int) -> tuple[ParsedRule | None, int]:
        """The best rule, if any, and the end of its match."""
        state, end = self._longest(rivals.derivatives, start)
        return None if state is None else rivals.winners[state.number], end

    def take_suffix(self, suffix: Derivatives | None, match: Candidate) -> None:
        if suffix is not None and (end := self._longest(suffix, match.end)[1]) > match.end:
            match.end = end
            match.flags |= codes.SUFFIXED

    def _longest(self, derivatives: Derivatives, start: int) -> tuple[State | None, int]:
        units = self.source.units
        best: State | None = None
        end = at = start
        since_match: list[tuple[State, int]] = []
        state = derivatives.after(derivatives.states[0], units[at])
        while state is not None:
            at += 1
            if state.matched:
                best, end = state, at
                since_match.clear()
            elif (state, at) in self.hopeless:
                break
            else:
                since_match.append((state, at))
            state = derivatives.after(state, units[at])
        if since_match:
            self.hopeless.update(since_match)
        return best, end
