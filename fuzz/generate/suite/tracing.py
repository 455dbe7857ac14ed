"""Watches the reference lex a text, to learn where each match begins and in which state of the DFA."""

from collections import deque
from itertools import islice
from typing import NamedTuple

from gram import _native
from gram.conformance.proof.automata import BEFORE
from gram.conformance.proof.situations import situations
from gram.fuzz.generate.rule_texts import RuleTexts, example
from gram.fuzz.generate.suite.automaton import DEAD, Automaton
from gram.fuzz.generate.vocabulary import quotes
from gram.language import Comments, Language
from gram.reference.anchors import Anchors
from gram.reference.derivatives import Derivatives, State
from gram.reference.lexer import Lexer, Run
from gram.reference.longest_match import LongestMatch
from gram.reference.recorder import Recorder
from gram.reference.scanner import Candidate
from gram.reference.source import Source

MOST_PREFIXES = 6  # For one start. One may run into the text that follows it, and another not.
MOST_CLOSERS = 6


class Trace(NamedTuple):
    starts: list[tuple[int, int]]  # Each scan of rules or of a suffix: the character where it began, and its state.
    unclosed: dict[int, int]  # At each character where a step began: the modes, brackets and here-documents still open.
    is_valid: bool  # It has no diagnostic.
    context: object  # What decides, at the end, how more text would be lexed.


class _WatchedMatch(LongestMatch):
    def __init__(self, units: list[int]) -> None:
        super().__init__(units)
        self.searches: list[tuple[int, Derivatives]] = []

    def find(self, derivatives: Derivatives, start: int) -> tuple[State | None, int]:
        self.searches.append((start, derivatives))
        return super().find(derivatives, start)


class _WatchedRun(Run):
    def __init__(self, lexer: Lexer, recorder: Recorder) -> None:
        super().__init__(lexer, recorder, None)
        self.matcher.longest = self.watched = _WatchedMatch(recorder.source.units)
        self.unclosed: dict[int, int] = {}

    def _match(self, start: int) -> Candidate:
        self.unclosed[start] = len(self.modes.below) + len(self.actions.waiting) + self.modes.depth
        return super()._match(start)


class Tracer:
    def __init__(self, language: Language, tables: _native.Tables) -> None:
        self.language, self.lexer = language, Lexer(language)
        self.encoding = "latin-1" if language.encoding == "bytes" else "utf-8"
        has_automaton = language.rule or language.skip or self.lexer.string_suffix
        self.automaton = (
            Automaton(tables, 0x100 if language.encoding == "bytes" else 0x110000) if has_automaton else None
        )
        found = situations(language, self.lexer, tables) if has_automaton else ()
        self._start_states = {it.derivatives: it.start_states for it in found}
        self._anchors = Anchors(language.line_ends)
        comments, strings = language.comments or Comments(), language.strings
        self._closers = [closer for _, closer in comments.block] + (quotes(strings) if strings else [])
        self._closers += RuleTexts(language).examples()[len(self.lexer.rules) :]
        self._closers += [example(rule.pattern) for rule in self.lexer.rules if rule.pop]
        self._closers += [closer for mode in language.modes.values() for _, closer in mode.brackets]
        self._closers = list(dict.fromkeys(self._closers))

    def encode(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogateescape")

    def trace(self, text: str) -> Trace:
        recorder = Recorder(Source(self.encode(text), self.lexer.source_options), self.lexer.severities)
        run = _WatchedRun(self.lexer, recorder)
        run.take_steps()
        searches = run.watched.searches
        if rivals := run.modes.rivals(run.last_token):  # The scan that more text would get.
            searches.append((recorder.source.length, rivals.derivatives))
        befores = (BEFORE.index(self._anchors.kind_before(recorder.source.units[at - 1])) for at, _ in searches)
        starts = [(at, self._start_states[it][before]) for (at, it), before in zip(searches, befores, strict=True)]
        context = (run.modes.mode, run.modes.depth > 0, run.last_token, len(run.actions.waiting) > 0)
        return Trace(starts, run.unclosed, not recorder.diagnostics, context)

    def prefixes(self) -> dict[int, list[str]]:
        """For each start state that a source can reach, short texts after which a scan begins in it."""
        language, found = self.language, dict[int, list[str]]()
        words = ["a", "1", "\n", "\r", *language.symbols, *self.lexer.keywords]
        words += [f"{quote}a{quote}" for quote in (quotes(language.strings) if language.strings else ())]
        waiting, seen = deque([""]), {self.trace("").context: ""}
        while waiting:
            prefix = waiting.popleft()
            for text in (
                prefix + word + gap for word in ("", *self._matches_after(prefix), *words) for gap in (" ", "")
            ):
                trace = self.trace(text)
                for state in {state for at, state in trace.starts if at == len(text) and state != DEAD}:
                    found.setdefault(state, []).append(text)
                if trace.context not in seen and len(prefix) in trace.unclosed:
                    seen[trace.context] = text
                    waiting.append(text)
        earlier = [closed for text in seen.values() if (closed := self.closed(text))]
        return {state: self._best(state, texts, earlier) for state, texts in found.items()}

    def _best(self, state: int, prefixes: list[str], earlier: list[str]) -> list[str]:
        """Short prefixes. First come those that lead to the state after other text too, and so can share a source."""

        def is_sure(prefix: str) -> bool:
            return all((len(text + prefix), state) in self.trace(text + prefix).starts for text in earlier)

        prefixes = sorted(dict.fromkeys(prefixes), key=len)
        return list(dict.fromkeys([*islice(filter(is_sure, prefixes), MOST_PREFIXES), *prefixes[:MOST_PREFIXES]]))

    def _matches_after(self, prefix: str) -> list[str]:
        """A text for each state in which a rule wins. One that has a closer comes with each that the language has."""
        starts = [state for at, state in self.trace(prefix).starts if at == len(prefix)]
        automaton, matches = self.automaton, list[str]()
        for state, (_, text) in automaton.paths_from(starts).items() if automaton else ():
            if automaton and (winner := automaton.winners[state]) is not None:
                has_closer = winner < len(self.lexer.rules) and self.lexer.rules[winner].until
                matches += [text + closer for closer in self._closers] if has_closer else [text]
        return matches

    def closed(self, text: str) -> str | None:
        """The text, what closes all that it leaves open, and a line end; so that more can follow it unharmed."""
        unclosed, completion = self._left_open(text)
        for _ in range(MOST_CLOSERS):
            if unclosed == 0:
                return text + "\n"
            longer = [text + gap + closer for gap in ("", " ", "\n") for closer in (completion, *self._closers)]
            tried = ((*self._left_open(it), it) for it in longer)
            if (better := next((it for it in tried if it[0] < unclosed), None)) is None:
                break
            unclosed, completion, text = better
        return None

    def _left_open(self, text: str) -> tuple[float, str]:
        """How much is open after the text and a line end, and what would end a scan that runs on from there."""
        followed, end = f"{text}\na", len(text) + 1
        trace = self.trace(followed)
        for at, start in trace.starts:
            if self.automaton and at < end and (state := self.automaton.after(start, _as_units(followed[at:]))) != DEAD:
                return trace.unclosed.get(at, 0) + 0.5, "\na" + self.automaton.completions[state]
        return trace.unclosed.get(end, float("inf")), ""


def _as_units(text: str) -> str:
    """No rule matches an ill-formed byte, for which a surrogate stands."""
    return text.encode(errors="replace").decode()
