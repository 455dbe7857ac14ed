"""A language's rules, parsed, and ranked against their rivals (11.1, 11.2, 12.9 to 12.12)."""

from typing import Final

from gram.language import Language, Rule
from gram.reference import codes
from gram.reference.context import Names
from gram.reference.delimiters import Delimiter
from gram.reference.derivatives import DEFAULT_BUDGET, Budget, Derivatives, State
from gram.reference.pattern_parser import Entries, PatternParser, exact_text
from gram.reference.patterns import Anchor, Fence, LookAhead, Pattern, nodes_in
from gram.reference.requirements import DELIMITERS, FENCES, RULES, TIES
from gram.reference.scanner import NO_FAULT

MAIN: Final = "main"


class PatternBuilder:
    """Holds what all the patterns of one language share."""

    def __init__(self, language: Language, steps: int = DEFAULT_BUDGET) -> None:
        self.entries = Entries(language.patterns)
        self.line_ends = language.line_ends
        self.budget = Budget(steps)

    def explore(self, patterns: list[Pattern], owners: list[str]) -> Derivatives:
        return Derivatives(patterns, owners, self.budget, self.line_ends)

    def suffix(self, text: str | None, owner: str, ignore_case: bool) -> Derivatives | None:
        if text is None:
            return None
        parser = PatternParser(text, owner, ignore_case, self.entries, depth=0)
        pattern = parser.parse()
        if parser.fence is not None:
            raise DELIMITERS.refusal(f"{owner} has a named group")
        return self.explore([pattern], [owner])


class ParsedRule:
    def __init__(self, rule: Rule, builder: PatternBuilder) -> None:
        self.name = rule.name
        self.owner = f"rule {rule.name}"
        self.skip = rule.skip
        self.until = rule.until
        self.callback = rule.callback
        self.modes = rule.modes
        self.push = rule.push
        self.pop = rule.pop
        self.preempt = rule.preempt
        self.fault = codes.BY_NAME.get(rule.error or "", NO_FAULT)
        self.after = rule.after
        self.not_after = rule.not_after
        self.at_depth_zero = rule.at_depth_zero
        self.mark = rule.mark
        self.body = rule.body
        self.decode: str | None = rule.decode
        self.trim_start, self.trim_end = rule.trim
        self.can_win = False
        self.pattern, self.fence = _parse(rule, self.owner, builder.entries)
        self.delimiter = None if rule.until is None else Delimiter(rule, self.fence, self.owner, builder.budget)
        self.suffix = builder.suffix(rule.suffix, f"{self.owner}, suffix", rule.ignore_case)
        self.priority = self.pattern.score if rule.priority is None else rule.priority  # 11.2

    def guards_hold(self, last_token: Names, in_brackets: bool) -> bool:
        if self.after and last_token.isdisjoint(self.after):  # 13.3
            return False
        return last_token.isdisjoint(self.not_after) and not (self.at_depth_zero and in_brackets)


def _parse(rule: Rule, owner: str, entries: Entries) -> tuple[Pattern, Fence | None]:
    if rule.regex is None:
        pattern, fence = exact_text(rule.token or "", rule.ignore_case), None
    else:
        parser = PatternParser(rule.regex, owner, rule.ignore_case, entries, depth=0)
        pattern, fence = parser.parse(), parser.fence
    if pattern.matches_empty:
        raise RULES.refusal(f"{owner} matches the empty text")
    if fence is not None and fence.placeholder not in (rule.until or ""):
        raise FENCES.refusal(f"{owner} has a named group, so its `until` must hold {fence.placeholder}")
    if fence is not None and fence.placeholder == rule.until and fence.pattern.matches_empty:
        raise FENCES.refusal(f"{owner}: the named group can be empty, and the closer with it")
    if fence is not None and any(isinstance(node, Anchor | LookAhead) for node in nodes_in([pattern])):
        raise FENCES.refusal(f"{owner} has a named group, so it can have no anchor or look-ahead")
    return pattern, fence


class Rivals:
    """The rules that compete in one situation: those of a mode whose guards hold."""

    def __init__(self, rules: list[ParsedRule], builder: PatternBuilder) -> None:
        self.rules = rules
        self.derivatives = builder.explore([rule.pattern for rule in rules], [rule.owner for rule in rules])
        self.winners = [self._winner(state) for state in self.derivatives.states]

    def matching(self, text: str) -> list[ParsedRule]:
        return [self.rules[index] for index in self.derivatives.matching(text)]

    def _winner(self, state: State) -> ParsedRule | None:
        if not state.matched:
            return None
        rules = [self.rules[index] for index in state.matched]
        top = max([rule.priority for rule in rules])
        best = [rule for rule in rules if rule.priority == top]
        if len(best) > 1:
            raise TIES.refusal(
                f"rules {best[0].name} and {best[1].name} both match {state.example()!r} with priority {top}; "
                "give one a higher `priority`"
            )
        best[0].can_win = True  # 12.12
        return best[0]


def parse_rules(language: Language, builder: PatternBuilder) -> list[ParsedRule]:
    skips = [Rule(name=f"skip[{index}]", regex=regex, skip=True) for index, regex in enumerate(language.skip)]  # 11.1
    return [ParsedRule(rule, builder) for rule in list(language.rule) + skips]


def all_kinds(language: Language) -> list[str]:
    """In the order that numbers them (2.1)."""
    names = [name for rule in language.rule for name in (None if rule.skip else rule.name, rule.body) if name]
    return list(dict.fromkeys(list(codes.BUILT_IN_KINDS) + names + ([codes.TRIVIA] if language.trivia else [])))
