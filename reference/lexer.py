"""The reference lexer: the specification in a form that runs. This file holds its steps (section 2).

It is written to be plainly right, and it shares no logic with the C lexer. Numbers in comments are clauses of
docs/spec.md. For fuzzing it is compiled by mypyc, which is why what a run reads is kept in plain classes and ints.
"""

from collections.abc import Mapping
from typing import Final

from gram.callbacks import Callback
from gram.language import Language, LanguageError
from gram.records import Output
from gram.reference import codes
from gram.reference.characters import CR, ILL_FORMED, LF, NON_ASCII
from gram.reference.comment_scanner import CommentScanner
from gram.reference.derivatives import DEFAULT_BUDGET, Budget
from gram.reference.keywords import Keywords, KeywordScanner
from gram.reference.layout import ContinuationScanner, Layout, LayoutOptions
from gram.reference.name_scanner import NameScanner
from gram.reference.number_scanner import NumberScanner
from gram.reference.recorder import Recorder, Severities
from gram.reference.refusals import check_language
from gram.reference.rule_matcher import RuleMatcher, RuleSet
from gram.reference.rules import MAIN, Mode, build_modes, parse_rules
from gram.reference.scanner import LINE_END, NO_FAULT, NO_TOKEN, Candidate, Scanner, error
from gram.reference.source import Source
from gram.reference.string_scanner import StringScanner
from gram.reference.symbol_scanner import SymbolScanner
from gram.reference.text import Text, read_text

MAX_SOURCE_BYTES: Final = 0xFFFFFFFE


class Lexer:
    """Lexes any number of sources in one language.

    Raises LanguageError for a language that is refused, and LanguageTooLargeError when exploring its patterns takes
    more than `budget` steps.
    """

    def __init__(
        self, language: Language, callbacks: Mapping[str, Callback] | None = None, budget: int = DEFAULT_BUDGET
    ) -> None:
        check_language(language)
        keywords = Keywords(language)
        rules = parse_rules(language)
        modes = build_modes(rules, Budget(budget))
        if MAIN in modes:
            _check_shadowing(modes[MAIN], keywords.declared, language.indentation is not None)
        self.keywords = keywords.declared
        self.groups = keywords.groups
        self.dead_rules = [rule.name for rule in rules if not rule.can_win]
        self.splices = language.splices
        self.forbid_nul = language.forbid_nul
        self.severities = Severities(language.diagnostics)
        self.rules = RuleSet(rules, modes, callbacks or {})
        self.kinds = list(self.rules.kinds)
        self.scanners_at = _by_first_character(_scanners(language, keywords))
        self.whitespace = _whitespace(language)
        self.layout = None if language.indentation is None else LayoutOptions(language.indentation, self.whitespace)

    def lex(self, source: bytes, context: object = None) -> Output:
        """Gives the tokens and the diagnostics. Callbacks see `context`."""
        if len(source) > MAX_SOURCE_BYTES:  # 1.1
            recorder = Recorder(Source(b"", False), self.severities)
            recorder.report(codes.SOURCE_TOO_LARGE, 0, 0)
            recorder.give(codes.EOF, 0, 0, codes.STOPPED)
        else:
            recorder = Recorder(Source(source, self.forbid_nul), self.severities)
            Run(self, recorder, context).take_steps()
        return recorder.tokens, recorder.diagnostics


class Run:
    """The lexing of one source. It counts in units."""

    def __init__(self, lexer: Lexer, recorder: Recorder, context: object) -> None:
        self.lexer = lexer
        self.recorder = recorder
        self.source = recorder.source
        self.text = read_text(recorder.source, lexer.splices)
        self.rules = RuleMatcher(lexer.rules, recorder.source, context)
        self.layout = None if lexer.layout is None else Layout(lexer.layout, recorder)
        self.faulty_units = recorder.source.faulty[::-1]  # Those still ahead, the nearest last.

    def take_steps(self) -> None:
        """2.4."""
        recorder, layout = self.recorder, self.layout
        at = 0 if layout is None else layout.read_indent(0)
        while (start := self.text.skip_splices(at)) < self.source.length:  # 1.8
            match = self._match(start)
            at = match.end if layout is None else layout.see(match, start, len(self.rules.stack) > 0)
            self._report(match, start)
            if match.kind != NO_TOKEN:
                recorder.give(match.kind, start, match.end, match.flags, match.value, match.literal)
            if recorder.stopped:  # 10.4
                recorder.give(codes.EOF, match.end, match.end, codes.STOPPED)
                return
        self._take_last_step(self.source.length)

    def _take_last_step(self, end: int) -> None:
        """2.8."""
        if self.layout is not None:
            self.layout.close(end)
        if self.rules.stack:
            self.recorder.report(codes.UNCLOSED_MODE, end, end)
        self.recorder.give(codes.EOF, end, end, codes.STOPPED if self.recorder.stopped else 0)

    def _match(self, start: int) -> Candidate:
        """2.5."""
        rules = self.rules
        built_in = self._built_in_candidate(start) if rules.mode_name == MAIN else None  # 11.8
        if rules.mode is not None:
            rule, end = rules.best(rules.mode, start)
            if rule is not None and (built_in is None or end >= built_in.end):
                return rules.finish(rule, start, end)
        if built_in is not None:
            return built_in
        return error(NO_FAULT if self._has_faulty_unit(start + 1) else codes.UNEXPECTED_CHARACTER, start + 1)  # 2.6

    def _built_in_candidate(self, start: int) -> Candidate | None:
        unit = self.source.units[start]
        if unit == ILL_FORMED:
            return None
        if unit < NON_ASCII and self.lexer.whitespace[unit]:  # No other candidate can start with white space.
            return self._white_space(start)
        text = self.text
        place = text.place_of(start)
        best: Candidate | None = None
        for scanner in self.lexer.scanners_at[min(unit, NON_ASCII)]:
            candidate = scanner.scan(text, place)
            if candidate is not None and (best is None or candidate.end > best.end):
                best = candidate
        if best is not None:
            _count_in_units(best, text, place)
        return best

    def _white_space(self, start: int) -> Candidate:
        """2.7."""
        line_end = self.source.line_end(start)
        if line_end == start:
            return Candidate(NO_TOKEN, start + 1)
        candidate = Candidate(NO_TOKEN, line_end)
        candidate.role = LINE_END
        return candidate

    def _has_faulty_unit(self, end: int) -> bool:
        return len(self.faulty_units) > 0 and self.faulty_units[-1] < end

    def _report(self, match: Candidate, start: int) -> None:
        """10.2."""
        if match.fault != NO_FAULT:
            self.recorder.report(match.fault, start, match.end)
        if match.details or self._has_faulty_unit(match.end):
            details = match.details or []
            while self._has_faulty_unit(match.end):  # 10.3
                at = self.faulty_units.pop()
                code = codes.INVALID_UTF8 if self.source.units[at] == ILL_FORMED else codes.NUL_BYTE
                details.append((at, code, at + 1))
            for at, code, end in sorted(details):
                self.recorder.report(code, at, end)


def _count_in_units(candidate: Candidate, text: Text, start: int) -> None:
    """Turns a scanner's places in the text into units of the source (1.8)."""
    if text.has_splice(start, candidate.end) and candidate.kind != codes.ERROR:
        candidate.flags |= codes.SPLICED
    candidate.end = text.end_unit(candidate.end)
    if candidate.details:
        candidate.details = [(text.start_unit(at), code, text.end_unit(end)) for at, code, end in candidate.details]


def _check_shadowing(main: Mode, keywords: list[str], has_layout: bool) -> None:
    for keyword in keywords:  # 12.11
        if (rule := main.rule_matching(keyword)) is not None:
            raise LanguageError(f"rule {rule.name} matches the keyword {keyword!r}, and would hide it")
    if has_layout and (rule := main.rule_matching("\n")) is not None:  # 12.7
        raise LanguageError(f"rule {rule.name} matches a line end, which [indentation] needs")


def _scanners(language: Language, keywords: Keywords) -> list[Scanner]:
    """Those that are on, in the order that settles equal lengths (2.5)."""
    indentation = language.indentation
    scanners: list[Scanner] = []
    if language.comments is not None:
        scanners.append(CommentScanner(language.comments))
    if language.strings is not None:
        scanners.append(StringScanner(language.strings, language.forbid_nul))
    if language.numbers is not None:
        scanners.append(NumberScanner(language.numbers, language.identifiers, ".." in language.symbols))
    if language.identifiers is not None:
        scanners.append(NameScanner(language.identifiers, keywords))
    elif keywords.declared:
        scanners.append(KeywordScanner(keywords))
    if indentation is not None and indentation.continuation:
        scanners.append(ContinuationScanner(indentation.continuation))
    scanners.append(SymbolScanner(language.symbols, () if indentation is None else indentation.brackets))
    return scanners


def _by_first_character(scanners: list[Scanner]) -> list[list[Scanner]]:
    """The scanners to try at each ASCII character, and last those to try at any other."""
    table: list[list[Scanner]] = [[] for _ in range(NON_ASCII + 1)]
    for scanner in scanners:
        for char in {min(char, NON_ASCII) for char in scanner.first_characters()}:
            table[char].append(scanner)
    return table


def _whitespace(language: Language) -> list[bool]:
    """For each ASCII character, whether it is white space (2.7)."""
    characters = language.whitespace
    if characters is None:
        lists = (language.keywords, language.groups, language.symbols)
        tables = (language.identifiers, language.numbers, language.strings, language.comments, language.indentation)
        characters = " \t\f\n" if any(lists) or any(tables) else ""
    table = [False] * NON_ASCII
    for character in characters:
        table[ord(character)] = True
    table[LF] = table[CR] = table[LF] or table[CR]
    return table
