"""A language's rules, parsed, sorted into modes and ranked (11.1, 11.2, 12.9 to 12.12)."""

from typing import Final

from gram.language import Language, LanguageError, Rule
from gram.reference.derivatives import Budget, Derivatives, State
from gram.reference.pattern_parser import Entries, PatternParser, exact_text
from gram.reference.patterns import Fence, Pattern

MAIN: Final = "main"


class ParsedRule:
    def __init__(self, rule: Rule, entries: Entries) -> None:
        self.name = rule.name
        self.owner = f"rule {rule.name}"
        self.skip = rule.skip
        self.until = rule.until
        self.callback = rule.callback
        self.modes = rule.modes
        self.push = rule.push
        self.pop = rule.pop
        self.can_win = False
        self.pattern, self.fence = _parse(rule, self.owner, entries)
        self.priority = self.pattern.score if rule.priority is None else rule.priority  # 11.2


def _parse(rule: Rule, owner: str, entries: Entries) -> tuple[Pattern, Fence | None]:
    if rule.regex is None:
        pattern, fence = exact_text(rule.token or "", rule.ignore_case), None
    else:
        parser = PatternParser(rule.regex, owner, rule.ignore_case, entries, depth=0)
        pattern, fence = parser.parse(), parser.fence
    if pattern.matches_empty:  # 12.8
        raise LanguageError(f"{owner} matches the empty text")
    if fence is not None and fence.placeholder not in (rule.until or ""):  # 12.9
        raise LanguageError(f"{owner} has a named group, so its `until` must hold {fence.placeholder}")
    if fence is not None and fence.placeholder == rule.until and fence.pattern.matches_empty:
        raise LanguageError(f"{owner}: the named group can be empty, and the closer with it")
    return pattern, fence


class Mode:
    def __init__(self, rules: list[ParsedRule], budget: Budget) -> None:
        self.rules = rules
        self.derivatives = Derivatives([rule.pattern for rule in rules], [rule.owner for rule in rules], budget)
        self.winners = [self._winner(state) for state in self.derivatives.states]

    def rule_matching(self, text: str) -> ParsedRule | None:
        matched = self.derivatives.matching(text)
        return self.rules[matched[0]] if matched else None

    def _winner(self, state: State) -> ParsedRule | None:
        if not state.matched:
            return None
        rules = [self.rules[index] for index in state.matched]
        top = max([rule.priority for rule in rules])
        best = [rule for rule in rules if rule.priority == top]
        if len(best) > 1:  # 12.10
            raise LanguageError(
                f"rules {best[0].name} and {best[1].name} both match {state.example()!r} with priority {top}; "
                "give one a higher `priority`"
            )
        best[0].can_win = True  # 12.12
        return best[0]


def parse_rules(language: Language) -> list[ParsedRule]:
    skips = [Rule(name=f"skip[{index}]", regex=regex, skip=True) for index, regex in enumerate(language.skip)]  # 11.1
    entries = Entries(language.patterns)
    return [ParsedRule(rule, entries) for rule in list(language.rule) + skips]


def build_modes(rules: list[ParsedRule], budget: Budget) -> dict[str, Mode]:
    """Gives the modes that have a rule, which `main` may not."""
    members: dict[str, list[ParsedRule]] = {}
    for rule in rules:
        for name in dict.fromkeys(rule.modes):
            members.setdefault(name, []).append(rule)
    return {name: Mode(mode_rules, budget) for name, mode_rules in members.items()}
