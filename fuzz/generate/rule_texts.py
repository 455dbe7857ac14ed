"""Texts that a language's rules match, and that they just miss, from the reference's trees of their patterns."""

from gram.fuzz.generate import edges
from gram.fuzz.generate.grammar import Choice, Part, maybe, some, weighted
from gram.language import Language
from gram.reference import patterns
from gram.reference.charsets import CharSet, contains
from gram.reference.patterns import Pattern
from gram.reference.rules import ParsedRule, PatternBuilder, parse_rules

_MOST_EDGES = 64  # Of one class.


class RuleTexts:
    def __init__(self, language: Language) -> None:
        self.rules = parse_rules(language, PatternBuilder(language))
        self._parts: dict[int, Part] = {}  # By the id of a pattern, since named ones are shared.

    def examples(self) -> list[str]:
        """A short match of each rule, and the closer of each that has one."""
        closers = [_closer(rule) for rule in self.rules if rule.until]
        return [example(rule.pattern) for rule in self.rules] + closers

    def classes(self) -> set[CharSet]:
        """Each set of characters that some pattern names."""
        found, seen = set(), set()
        waiting = [rule.pattern for rule in self.rules]
        while waiting:
            for step in _steps(waiting.pop()):
                if isinstance(step, patterns.Character):
                    found.add(step.first)
                elif isinstance(step, patterns.Choice | patterns.Repeat) and step not in seen:
                    seen.add(step)
                    waiting += step.options if isinstance(step, patterns.Choice) else [step.atom]
        return found

    def tokens(self, stray: Part) -> list[Part]:
        return [self._token(rule, stray) for rule in self.rules]

    def nests(self) -> list[tuple[Part, Part]]:
        """Texts that push a mode, each with any text that pops one."""
        pops: list[Part] = [example(rule.pattern) for rule in self.rules if rule.pop]
        return [(example(rule.pattern), pops) for rule in self.rules if rule.push]

    def _token(self, rule: ParsedRule, stray: Part) -> Part:
        opener = self._part(rule.pattern)
        if rule.until is None:
            return opener
        closer = _closer(rule)
        body = some(weighted((2, "a"), (2, stray), (1, closer[:-1]), (1, closer[-1:])))
        return ([opener, example(rule.pattern)], maybe(body), weighted((5, closer), (1, "")))

    def _part(self, pattern: Pattern) -> Part:
        if id(pattern) not in self._parts:
            self._parts[id(pattern)] = Choice([tuple(map(self._step, _steps(pattern)))])
        return self._parts[id(pattern)]

    def _step(self, pattern: Pattern) -> Part:
        if isinstance(pattern, patterns.Character):
            codes = edges.range_edges(pattern.first)
            codes = codes[: _MOST_EDGES // 2] + codes[_MOST_EDGES // 2 :: len(codes) // _MOST_EDGES + 1]
            inside: list[Part] = [chr(code) for code in codes if contains(pattern.first, code)]
            return inside if len(inside) <= 2 else weighted((11, inside), (1, [chr(code) for code in codes]))
        if isinstance(pattern, patterns.Choice):
            return [self._part(option) for option in pattern.options]
        if isinstance(pattern, patterns.Repeat):
            atom = self._part(pattern.atom)
            if pattern.most == patterns.UNBOUNDED:
                return ((atom,) * pattern.least, maybe(some(atom, 3)))
            return [(atom,) * count for count in (pattern.least, pattern.most) * 3 + (pattern.most + 1,)]
        return ""


def example(pattern: Pattern, room: int = 64) -> str:
    """A short match, in which each repeat goes round at least once. It is cut off after `room` characters."""
    text = ""
    for step in _steps(pattern):
        if len(text) >= room:
            break
        if isinstance(step, patterns.Character):
            text += chr(next((code for code in b"a1 " if contains(step.first, code)), step.first[0]))
        elif isinstance(step, patterns.Choice):
            text += example(step.options[0], room - len(text))
        elif isinstance(step, patterns.Repeat):
            text += example(step.atom, room - len(text)) * max(step.least, 1)
    return text[:room]


def _steps(pattern: Pattern) -> list[Pattern]:
    """What a chain of pairs joins, in order. The chain may be deeper than Python's stack."""
    steps, waiting = [], [pattern]
    while waiting:
        if isinstance(step := waiting.pop(), patterns.Pair):
            waiting += (step.tail, step.head)
        else:
            steps.append(step)
    return steps


def _closer(rule: ParsedRule) -> str:
    """The one that goes with the example of the rule's pattern."""
    until = rule.until or ""
    return until.replace(rule.fence.placeholder, example(rule.fence.pattern), 1) if rule.fence else until
