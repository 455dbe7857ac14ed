"""Rules at work in one run: the best match, closers, callbacks and the mode stack (section 11). It counts in units."""

from collections.abc import Mapping
from typing import Final

from gram.callbacks import Action, Callback, Match
from gram.reference import codes
from gram.reference.longest_match import LongestMatch
from gram.reference.rules import MAIN, Mode, ParsedRule
from gram.reference.scanner import NO_TOKEN, Candidate, error
from gram.reference.source import Source

MAX_FENCE_BYTES: Final = 255
MAX_MODE_STACK: Final = 255


class RuleSet:
    """What every run needs of a language's rules."""

    def __init__(self, rules: list[ParsedRule], modes: dict[str, Mode], callbacks: Mapping[str, Callback]) -> None:
        self.modes = modes
        self.callbacks = dict(callbacks)
        self.kinds = dict.fromkeys(list(codes.BUILT_IN_KINDS) + [rule.name for rule in rules if not rule.skip])  # 2.1


class RuleMatcher:
    def __init__(self, rules: RuleSet, source: Source, context: object) -> None:
        self.rules = rules
        self.source = source
        self.context = context
        self.mode_name = MAIN  # 11.8
        self.mode = rules.modes.get(MAIN)
        self.stack: list[str] = []
        self.longest = LongestMatch(source.units)

    def best(self, mode: Mode, start: int) -> tuple[ParsedRule | None, int]:
        """The best rule, if any, and the end of its match (11.1)."""
        state, end = self.longest.find(mode.derivatives, start)
        return None if state is None else mode.winners[state.number], end

    def finish(self, rule: ParsedRule, start: int, end: int) -> Candidate:
        """Does all that follows when a rule has won."""
        if rule.until is not None:
            fence = self._fence(rule, start, end)
            if len(fence) > MAX_FENCE_BYTES:  # 11.5
                return error(codes.TOO_DEEP, end)
            closer = rule.until.encode()
            if rule.fence is not None:
                closer = closer.replace(rule.fence.placeholder.encode(), fence, 1)
            found = self.source.data.find(closer, self.source.offset(end))  # 11.4
            if found < 0:
                return error(codes.UNCLOSED_DELIMITER, self.source.length)
            end = self.source.unit_from(found + len(closer))
        match = Candidate(NO_TOKEN if rule.skip else rule.name, end)  # 11.3
        callback = None if rule.callback is None else self.rules.callbacks.get(rule.callback)
        if callback is not None and self._call(callback, rule, start, match) == Action.REJECT:
            return error(codes.REJECTED_TOKEN, match.end)  # 11.7
        match.flags = 0 if match.kind == codes.ERROR else codes.RULE  # 2.3
        self._change_mode(rule, match)
        return match

    def _fence(self, rule: ParsedRule, start: int, end: int) -> bytes:
        if rule.fence is None:
            return b""
        return self.source.slice(start + rule.fence.atoms_before, end - rule.fence.atoms_after)

    def _call(self, callback: Callback, rule: ParsedRule, start: int, match: Candidate) -> Action | None:
        """11.6."""
        source = self.source
        offset = source.offset(start)
        kind = codes.EOF if rule.skip else rule.name
        seen = Match(source.data, offset, source.offset(match.end) - offset, kind, 0, self.context)
        action = callback(seen)
        match.end = max(match.end, source.unit_from(offset + seen.length))
        match.value = seen.value & 0xFFFFFFFF
        if rule.skip or action == Action.SKIP:
            match.kind = NO_TOKEN
        elif seen.kind in self.rules.kinds and seen.kind != codes.EOF:
            match.kind = seen.kind
        return action

    def _change_mode(self, rule: ParsedRule, match: Candidate) -> None:
        """11.9."""
        if rule.pop and self.stack:
            self._enter(self.stack.pop())
        elif rule.pop:
            match.fault = codes.UNMATCHED_POP
        if rule.push is not None and len(self.stack) < MAX_MODE_STACK:
            self.stack.append(self.mode_name)
            self._enter(rule.push)
        elif rule.push is not None:
            match.fault = codes.TOO_DEEP

    def _enter(self, name: str) -> None:
        self.mode_name = name
        self.mode = self.rules.modes.get(name)
