"""Modes: what each inherits, which rules compete in each situation, and the stack of a run (11.8, 11.9, 13.5, 13.6)."""

from typing import Final

from gram.language import Language
from gram.language import Mode as ModeOptions
from gram.reference import codes
from gram.reference.context import Names
from gram.reference.requirements import MODES
from gram.reference.rules import MAIN, ParsedRule, PatternBuilder, Rivals
from gram.reference.scanner import NO_FAULT

MAX_MODE_STACK: Final = 255


class Mode:
    def __init__(self, name: str, options: ModeOptions, has_scanners: bool, symbols: tuple[str, ...]) -> None:
        if options.brackets and not has_scanners:
            raise MODES.refusal(f"mode {name} has `brackets`, so it must inherit the symbols of main")
        self.has_scanners = has_scanners
        self.pops_otherwise = options.otherwise is not None
        self.otherwise_fault = codes.BY_NAME.get(options.otherwise or "", NO_FAULT)
        self.depth_changes = {symbols.index(opener): 1 for opener, _ in options.brackets}  # By symbol.
        self.depth_changes.update({symbols.index(closer): -1 for _, closer in options.brackets})
        # By the class of the last token. None stands for no rule.
        self.at_depth_zero: list[Rivals | None] = []
        self.in_brackets: list[Rivals | None] = []


class ModeBuilder:
    def __init__(
        self, language: Language, rules: list[ParsedRule], last_tokens: list[Names], patterns: PatternBuilder
    ) -> None:
        self.language = language
        self.last_tokens = last_tokens
        self.patterns = patterns
        self.own_rules: dict[str, list[ParsedRule]] = {name: [] for name in [MAIN, *language.modes]}
        for rule in rules:
            for name in rule.modes:
                self.own_rules.setdefault(name, []).append(rule)
        self.rivals: dict[tuple[ParsedRule, ...], Rivals] = {}  # Many situations have the same rules.

    def build(self) -> dict[str, Mode]:
        return {name: self._mode(name) for name in self.own_rules}

    def _options(self, name: str) -> ModeOptions:
        return self.language.modes.get(name) or ModeOptions()

    def _mode(self, name: str) -> Mode:
        lineage = self._lineage(name)
        rules = list(dict.fromkeys([rule for ancestor in lineage for rule in self.own_rules[ancestor]]))
        mode = Mode(name, self._options(name), lineage[-1] == MAIN, self.language.symbols)
        self.patterns.budget.spend(len(lineage) + len(rules) * len(self.last_tokens), f"mode {name}")
        mode.at_depth_zero = [self._rivals(rules, names, in_brackets=False) for names in self.last_tokens]
        if mode.depth_changes:
            mode.in_brackets = [self._rivals(rules, names, in_brackets=True) for names in self.last_tokens]
        return mode

    def _lineage(self, name: str) -> list[str]:
        """The mode, the one that it inherits, and so on."""
        lineage = {name: None}
        while (parent := self._options(name).inherit) is not None:
            if parent in lineage:
                raise MODES.refusal(f"mode {parent} inherits itself")
            lineage[parent] = None
            name = parent
        return list(lineage)

    def _rivals(self, rules: list[ParsedRule], last_token: Names, in_brackets: bool) -> Rivals | None:
        working = tuple([rule for rule in rules if rule.guards_hold(last_token, in_brackets)])
        if working and working not in self.rivals:
            self.rivals[working] = Rivals(list(working), self.patterns)
        return self.rivals.get(working)


class ModeStack:
    """The current mode of a run and its depth, above those that a pop returns to."""

    def __init__(self, modes: dict[str, Mode]) -> None:
        self.modes = modes
        self.mode = modes[MAIN]
        self.depth = 0
        self.below: list[tuple[Mode, int]] = []
        self.opener = (0, 0)  # The span of the last match that pushed onto an empty stack (10.6).

    def rivals(self, last_token: int) -> Rivals | None:
        return self.mode.in_brackets[last_token] if self.depth > 0 else self.mode.at_depth_zero[last_token]

    def count_symbol(self, index: int) -> None:
        self.depth = max(0, self.depth + self.mode.depth_changes.get(index, 0))

    def pop(self) -> bool:
        if not self.below:
            return False
        self.mode, self.depth = self.below.pop()
        return True

    def push(self, name: str, start: int, end: int) -> bool:
        if len(self.below) == MAX_MODE_STACK:
            return False
        if not self.below:
            self.opener = (start, end)
        self.below.append((self.mode, self.depth))
        self.mode, self.depth = self.modes[name], 0
        return True
