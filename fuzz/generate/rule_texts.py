"""Texts that a language's rules match, and that they just miss, from the reference's trees of their patterns."""

from gram.fuzz.generate import edges
from gram.fuzz.generate.grammar import Choice, Part, maybe, some, weighted
from gram.language import Language, Rule
from gram.reference import patterns
from gram.reference.charsets import CharSet, contains
from gram.reference.pattern_parser import Entries, PatternParser
from gram.reference.patterns import Pattern, nodes_in
from gram.reference.rules import ParsedRule, PatternBuilder, parse_rules

_MOST_EDGES = 64  # Of one class.
_BUILT_IN_EXAMPLES = {"IDENT": "a", "NUMBER": "1", "STRING": '"a"', "NEWLINE": "\n", "ERROR": "\x01"}
_FENCE_LENGTHS = (0, 1, 1, 2, 2, 3, 16, 255, 256)


class RuleTexts:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.rules = parse_rules(language, PatternBuilder(language))
        self._parts: dict[Pattern, Part] = {}  # Named patterns are shared.

    def parse(self, text: str | None) -> Pattern:
        """A pattern that is no rule's own, such as a suffix."""
        return PatternParser(text or "", "", False, Entries(self.language.patterns), depth=0).parse()

    def matches(self, text: str | None) -> Part:
        return self._part(self.parse(text))

    def examples(self) -> list[str]:
        """A short match of each rule, and the closer of each that has one."""
        closers = [
            _closer(rule, example(rule.fence.pattern) if rule.fence else "") for rule in self.rules if rule.until
        ]
        return [example(rule.pattern) for rule in self.rules] + closers

    def classes(self) -> set[CharSet]:
        """Each set of characters that some pattern names."""
        nodes = nodes_in([rule.pattern for rule in self.rules])
        return {node.first for node in nodes if isinstance(node, patterns.Character)}

    def tokens(self, content: Part) -> list[Part]:
        """For each rule, its match, often after what enters its mode and a token that its guards name.

        `content` stands between delimiters.
        """
        tokens: list[Part] = []
        skips = [Rule(name="skip")] * len(self.language.skip)
        for rule, keys in zip(self.rules, [*self.language.rule, *skips], strict=True):
            match = self._delimited(rule, keys, content) if rule.until else self._part(rule.pattern)
            ways_in: list[Part] = [example(other.pattern) for other in self.rules if other.push in rule.modes]
            last_token = (self.last_tokens(keys.after + keys.not_after), maybe(" "))
            tokens.append((maybe(ways_in), maybe(last_token), match, maybe(self.matches(keys.suffix))))
        return tokens

    def last_tokens(self, entries: tuple[str, ...]) -> list[Part]:
        """Texts of what the entries of a guard name (13.2)."""
        texts: list[Part] = [example(rule.pattern) for rule in self.rules if {rule.name, rule.mark} & {*entries}]
        return texts + [
            entry[1:-1] if entry.startswith("'") else _BUILT_IN_EXAMPLES.get(entry, "") for entry in entries
        ]

    def nests(self) -> list[tuple[Part, Part]]:
        """Texts that push a mode, each with any text that pops one."""
        pops: list[Part] = [example(rule.pattern) for rule in self.rules if rule.pop]
        return [(example(rule.pattern), pops) for rule in self.rules if rule.push]

    def _delimited(self, rule: ParsedRule, keys: Rule, content: Part) -> Part:
        """An opener, and mostly the closer that has the same fence."""
        forms: list[Part] = []
        for opener, fence in _openers(rule):
            closer: Part = (text := _closer(rule, fence))
            if keys.until_line or keys.body:
                closer = (edges.LINE_ENDS, maybe(some(edges.BLANKS), 3), text, weighted((5, edges.LINE_ENDS), (1, "")))
            body = maybe(some(weighted((2, "a"), (3, content), (1, text[:-1]), (1, text[-1:]), (1, edges.LINE_ENDS))))
            rest = (body, weighted((5, closer), (1, text), (1, "")))
            start: Part = [opener, opener, self._part(rule.pattern)]
            forms.append((some(start), edges.LINE_ENDS, some(rest)) if keys.body else (start, rest))
        return forms

    def _part(self, pattern: Pattern) -> Part:
        if pattern not in self._parts:
            self._parts[pattern] = Choice([tuple(map(self._step, _steps(pattern)))])
        return self._parts[pattern]

    def _character(self, code: int) -> Part:
        return bytes([code]) if self.language.encoding == "bytes" and code <= 0xFF else chr(code)

    def _step(self, pattern: Pattern) -> Part:
        if isinstance(pattern, patterns.Character):
            codes = edges.range_edges(pattern.first)
            codes = codes[: _MOST_EDGES // 2] + codes[_MOST_EDGES // 2 :: len(codes) // _MOST_EDGES + 1]
            inside: list[Part] = [self._character(code) for code in codes if contains(pattern.first, code)]
            return inside if len(inside) <= 2 else weighted((11, inside), (1, [*map(self._character, codes)]))
        if isinstance(pattern, patterns.Choice):
            return [self._part(option) for option in pattern.options]
        if isinstance(pattern, patterns.Repeat):
            atom = self._part(pattern.atom)
            if pattern.most == patterns.UNBOUNDED:
                return ((atom,) * pattern.least, maybe(some(atom, 3)))
            return [(atom,) * count for count in (pattern.least, pattern.most) * 3 + (pattern.most + 1,)]
        if isinstance(pattern, patterns.LookAhead):
            return maybe(self._part(pattern.inside), 3 if pattern.is_negative else 2)
        return maybe(edges.LINE_ENDS) if isinstance(pattern, patterns.Anchor) and pattern.sign in "^$" else ""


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


def _openers(rule: ParsedRule) -> list[tuple[str, str]]:
    """Each with its fence, at lengths up to the limit and past it."""
    if (fence := rule.fence) is None:
        return [(example(rule.pattern), "")]
    texts = [(example(fence.pattern) * length)[:length] for length in _FENCE_LENGTHS] + [example(fence.pattern)]
    return [(example(fence.before) + text + example(fence.after), text) for text in texts]


def _closer(rule: ParsedRule, fence: str) -> str:
    until = rule.until or ""
    return until.replace(rule.fence.placeholder, fence, 1) if rule.fence else until
