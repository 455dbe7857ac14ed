"""What follows once a rule has won: its closer, suffix, literal or callback, and change of mode. It counts in units."""

from collections.abc import Mapping
from typing import Final

from gram.callbacks import Action, Callback, Match
from gram.language import Language, Strings
from gram.reference import codes
from gram.reference.delimiters import MAX_FENCE_BYTES, Delimiter
from gram.reference.keywords import Keywords
from gram.reference.modes import ModeStack
from gram.reference.rule_literals import RuleDecoder
from gram.reference.rule_matcher import RuleMatcher
from gram.reference.rules import ParsedRule
from gram.reference.scanner import NO_TOKEN, Candidate, error

MAX_WAITING_CLOSERS: Final = 16


class ActionOptions:
    """What the rules of every run need of a language."""

    def __init__(
        self, language: Language, kinds: list[str], keywords: Keywords, callbacks: Mapping[str, Callback]
    ) -> None:
        self.kinds = set(kinds)
        self.keywords = keywords
        self.symbols = {symbol: index for index, symbol in enumerate(language.symbols)}
        self.callbacks = dict(callbacks)
        self.decoder = RuleDecoder(language.strings or Strings())


class HereDocument:
    """One whose opener has been read, and whose body has not."""

    def __init__(self, kind: str, decode: str | None, delimiter: Delimiter, fence: bytes) -> None:
        self.kind = kind
        self.decode = decode
        self.delimiter = delimiter
        self.fence = fence


class RuleActions:
    def __init__(self, options: ActionOptions, matcher: RuleMatcher, modes: ModeStack, context: object) -> None:
        self.options = options
        self.matcher = matcher
        self.source = matcher.source
        self.modes = modes
        self.context = context
        self.waiting: list[HereDocument] = []

    def finish(self, rule: ParsedRule, start: int, end: int) -> Candidate:
        """Gives the whole match of a rule whose pattern matched up to `end`. One that fails changes no mode."""
        match = Candidate(NO_TOKEN if rule.skip else rule.name, end)  # 11.3
        match.flags = codes.RULE
        match.fault = rule.fault  # 11.13
        match.value = self._id(rule.name, start, end)
        first = min(start + rule.trim_start, end)
        content = (first, max(first, end - rule.trim_end))  # 14.6
        if rule.delimiter is not None:
            fence = rule.delimiter.fence(self.source, start, end)
            if len(fence) > MAX_FENCE_BYTES or (rule.body is not None and not self._can_wait(fence)):  # 11.5
                return error(codes.TOO_DEEP, end)
            if rule.body is not None:
                self.waiting.append(HereDocument(rule.body, rule.decode, rule.delimiter, fence))
            elif (found := rule.delimiter.find_closer(self.source, fence, end)) is None:  # 11.4
                return error(codes.UNCLOSED_DELIMITER, self.source.length)
            else:
                content, match.end = (end, found[0]), found[1]
        self.matcher.take_suffix(rule.suffix, match)
        outcome = self._interpret(rule, match, start, content)
        if outcome is match:
            self._conclude(rule, match, start)
        return outcome

    def take_body(self, start: int) -> Candidate:
        """The body of the here-document that has waited longest, through the end of its closer's line (14.4)."""
        source, document = self.source, self.waiting.pop(0)
        found = document.delimiter.find_closer(source, document.fence, start)
        if found is None:
            return error(codes.UNCLOSED_DELIMITER, source.length)
        body = Candidate(document.kind, source.line_end(found[1]))
        body.flags = codes.RULE
        if document.decode is None:
            return body
        return self.options.decoder.decode(document.decode, source, body, start, (start, found[0]))

    def _id(self, kind: str, start: int, end: int) -> int:
        """A rule's keyword or symbol has its place in the language's list, or else the place after the last (11.12)."""
        if kind not in (codes.KEYWORD, codes.SYMBOL):
            return 0
        text = self.source.slice(start, end).decode(self.source.options.codec)
        keywords, symbols = self.options.keywords, self.options.symbols
        if kind == codes.SYMBOL:
            return symbols.get(text, len(symbols))
        return keywords.ids.get(keywords.spelling(text), len(keywords.declared))

    def _can_wait(self, fence: bytes) -> bool:
        fence_bytes = len(fence) + sum([len(document.fence) for document in self.waiting])
        return len(self.waiting) < MAX_WAITING_CLOSERS and fence_bytes <= MAX_FENCE_BYTES  # 14.5

    def _interpret(self, rule: ParsedRule, match: Candidate, start: int, content: tuple[int, int]) -> Candidate:
        """Decodes the match or calls back. Gives the match, or the ERROR that it becomes."""
        if rule.decode is not None and rule.body is None:
            return self.options.decoder.decode(rule.decode, self.source, match, start, content)
        callback = None if rule.callback is None else self.options.callbacks.get(rule.callback)
        if callback is not None and self._call(callback, rule, start, match) == Action.REJECT:
            return error(codes.REJECTED_TOKEN, match.end)  # 11.7
        return match

    def _call(self, callback: Callback, rule: ParsedRule, start: int, match: Candidate) -> Action | None:
        """A callback may set the kind and value, and make the match longer, by whole units (11.6)."""
        source = self.source
        offset = source.offset(start)
        kind = codes.EOF if rule.skip else rule.name
        seen = Match(source.data, offset, source.offset(match.end) - offset, kind, match.value, self.context)
        action = callback(seen)
        match.end = max(match.end, source.unit_from(offset + seen.length))
        match.value = seen.value & 0xFFFFFFFF
        if rule.skip or action == Action.SKIP:
            match.kind = NO_TOKEN
        elif seen.kind in self.options.kinds and seen.kind != codes.EOF:
            match.kind = seen.kind
        return action

    def _conclude(self, rule: ParsedRule, match: Candidate, start: int) -> None:
        """The pop comes before the push, so a rule with both switches modes (11.9)."""
        if match.kind == codes.ERROR:
            match.flags = 0  # 2.3
        match.mark = rule.mark
        if rule.pop and not self.modes.pop():
            match.fault = codes.UNMATCHED_POP
        if rule.push is not None and not self.modes.push(rule.push, start, match.end):
            match.fault = codes.TOO_DEEP
