"""The reference lexer: the specification in a form that runs. This file holds its steps (section 2).

It is written to be plainly right, and it shares no logic with the C lexer. Numbers in comments are clauses of
docs/spec.md. For fuzzing it is compiled by mypyc, which is why what a run reads is kept in plain classes and ints.
"""

from collections.abc import Mapping
from typing import Final

from gram.callbacks import Callback
from gram.language import Language
from gram.records import Output
from gram.reference import codes
from gram.reference.characters import ILL_FORMED, NON_ASCII, SPACE
from gram.reference.comment_scanner import CommentScanner
from gram.reference.context import LastTokens
from gram.reference.derivatives import DEFAULT_BUDGET
from gram.reference.keywords import Keywords, KeywordScanner
from gram.reference.layout import ContinuationScanner, Layout, LayoutOptions
from gram.reference.modes import Mode, ModeBuilder, ModeStack
from gram.reference.name_scanner import NameScanner
from gram.reference.number_scanner import NumberScanner
from gram.reference.recorder import Recorder, Severities
from gram.reference.refusals import check_language
from gram.reference.requirements import HIDDEN_KEYWORDS, LAYOUT
from gram.reference.rule_actions import ActionOptions, RuleActions
from gram.reference.rule_matcher import RuleMatcher
from gram.reference.rules import MAIN, PatternBuilder, all_kinds, parse_rules
from gram.reference.scanner import BLOCK_COMMENT, LINE_END, NO_FAULT, NO_TOKEN, Candidate, Scanner, error
from gram.reference.source import Source, SourceOptions
from gram.reference.string_scanner import StringScanner
from gram.reference.symbol_scanner import SymbolScanner
from gram.reference.text import Text, read_text
from gram.reference.trivia import keeping_comments, with_gaps_filled
from gram.reference.white_space import WhiteSpace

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
        self.has_trivia = language.trivia
        if self.has_trivia:
            language = keeping_comments(language)
        keywords, patterns = Keywords(language), PatternBuilder(language, budget)
        rules = parse_rules(language, patterns)
        self.kinds = all_kinds(language)
        self.last_tokens = LastTokens(language, self.kinds, keywords)
        self.modes = ModeBuilder(language, rules, self.last_tokens.classes, patterns).build()
        _check_shadowing(self.modes[MAIN], keywords.declared, language.indentation is not None)
        self.keywords = keywords.declared
        self.groups = keywords.groups
        self.rules = rules
        self.dead_rules = [rule.name for rule in rules if not rule.can_win]
        self.splices = language.splices
        self.source_options = SourceOptions(language)
        self.severities = Severities(language.diagnostics)
        self.actions = ActionOptions(language, self.kinds, keywords, callbacks or {})
        self.scanners_at = _by_first_character(_scanners(language, keywords))
        suffix = None if language.strings is None else language.strings.suffix
        self.string_suffix = patterns.suffix(suffix, "strings.suffix", ignore_case=False)
        self.white_space = WhiteSpace(language)
        indentation = language.indentation
        self.layout = None if indentation is None else LayoutOptions(indentation, self.white_space.ascii)

    def lex(self, source: bytes, context: object = None) -> Output:
        """Gives the tokens and the diagnostics. Callbacks see `context`."""
        if len(source) > MAX_SOURCE_BYTES:  # 1.1
            recorder = Recorder(Source(b"", self.source_options), self.severities)
            recorder.report(codes.SOURCE_TOO_LARGE, 0, 0)
            recorder.give(codes.EOF, 0, 0, codes.STOPPED)
        else:
            recorder = Recorder(Source(source, self.source_options), self.severities)
            Run(self, recorder, context).take_steps()
        if self.has_trivia:
            return with_gaps_filled(recorder.tokens, recorder.source), recorder.diagnostics
        return recorder.tokens, recorder.diagnostics


class Run:
    """The lexing of one source. It counts in units."""

    def __init__(self, lexer: Lexer, recorder: Recorder, context: object) -> None:
        self.lexer = lexer
        self.recorder = recorder
        self.source = recorder.source
        self.text = read_text(recorder.source, lexer.splices)
        self.matcher = RuleMatcher(recorder.source)
        self.modes = ModeStack(lexer.modes)
        self.actions = RuleActions(lexer.actions, self.matcher, self.modes, context)
        self.last_token = lexer.last_tokens.start  # Its class.
        self.layout = None if lexer.layout is None else Layout(lexer.layout, recorder)
        self.faulty_units = recorder.source.faulty[::-1]  # Those still ahead, the nearest last.

    def take_steps(self) -> None:
        at = 0 if self.layout is None else self.layout.read_indent(0)
        while not self.recorder.stopped and (start := self.text.skip_splices(at)) < self.source.length:  # 1.8
            bodies_wait = len(self.actions.waiting) > 0
            at = self._take_step(start)
            if bodies_wait and start < at == self.source.line_end(start):
                at = self._take_bodies(at)
        if self.recorder.stopped:  # 10.4
            self.recorder.give(codes.EOF, at, at, codes.STOPPED)
        else:
            self._take_last_step(self.source.length)

    def _take_step(self, start: int) -> int:
        """Takes one match: the layout before it, its diagnostics and its token (2.4). Tells where lexing goes on."""
        given = len(self.recorder.tokens)
        match = self._match(start)
        at = match.end if self.layout is None else self.layout.see(match, start, len(self.modes.below) > 0)
        if self.lexer.last_tokens.ends_line[self.last_token]:
            self._give_newline(match, start)
        self._give(match, start)
        if self.lexer.last_tokens.is_used:
            self._note_last_token(match, given)
        return match.end if self.recorder.stopped else at

    def _take_bodies(self, at: int) -> int:
        """The bodies of a line's here-documents follow its line end, one after another (14.4)."""
        while self.actions.waiting and at < self.source.length and not self.recorder.stopped:
            body = self.actions.take_body(at)
            self._give(body, at)
            at = body.end
        return at

    def _take_last_step(self, end: int) -> None:
        """Reports what was left open, and gives the closing layout and EOF (2.8)."""
        recorder = self.recorder
        if self.layout is not None:
            self.layout.close(end)
        if self.actions.waiting:
            recorder.report(codes.UNCLOSED_DELIMITER, end, end)
        if self.modes.below:
            recorder.report(codes.UNCLOSED_MODE, *self.modes.opener)
        if self.lexer.last_tokens.ends_line[self.last_token]:
            recorder.give(codes.NEWLINE, end, end)
        recorder.give(codes.EOF, end, end, codes.STOPPED if recorder.stopped else 0)

    def _match(self, start: int) -> Candidate:
        """The longest candidate wins, and at equal length a rule (2.5). A rule that preempts always does (11.11)."""
        rivals = self.modes.rivals(self.last_token)
        rule, end = (None, start) if rivals is None else self.matcher.best(rivals, start)
        preempted = rule is not None and rule.preempt
        built_in = self._built_in_candidate(start) if self.modes.mode.has_scanners and not preempted else None
        if rule is not None and (built_in is None or end >= built_in.end):
            return self.actions.finish(rule, start, end)
        if built_in is None:
            return self._without_candidate(start)
        if built_in.kind == codes.SYMBOL:
            self.modes.count_symbol(built_in.value)  # 13.6
        elif built_in.kind == codes.STRING:
            self.matcher.take_suffix(self.lexer.string_suffix, built_in)  # 7.19
        return built_in

    def _without_candidate(self, start: int) -> Candidate:
        mode = self.modes.mode
        if mode.pops_otherwise and self.source.units[start] != ILL_FORMED:  # 13.7
            self.modes.pop()
            match = Candidate(NO_TOKEN, start)
            match.fault = mode.otherwise_fault
            return match
        return error(NO_FAULT if self._has_faulty_unit(start + 1) else codes.UNEXPECTED_CHARACTER, start + 1)  # 2.6

    def _built_in_candidate(self, start: int) -> Candidate | None:
        unit = self.source.units[start]
        if unit <= SPACE:  # Only white space can start so.
            return self.lexer.white_space.scan(self.source, start)
        text = self.text
        place = text.place_of(start)
        best: Candidate | None = None
        for scanner in self.lexer.scanners_at[min(unit, NON_ASCII)]:
            candidate = scanner.scan(text, place)
            if candidate is not None and (best is None or candidate.end > best.end):
                best = candidate
        if best is None:
            return self.lexer.white_space.scan(self.source, start)
        _count_in_units(best, text, place)
        return best

    def _give_newline(self, match: Candidate, start: int) -> None:
        """After a token of `newline_after` a line end counts, even one inside a block comment, as in Go (13.4)."""
        if match.role not in (LINE_END, BLOCK_COMMENT):
            return
        for at in range(start, match.end):
            if (end := self.source.line_end(at)) > at:
                self.recorder.give(codes.NEWLINE, *((at, end) if match.kind == NO_TOKEN else (start, start)))
                return

    def _note_last_token(self, match: Candidate, given: int) -> None:
        """A mark stands in for the step's tokens, which start at the index `given`. A comment is passed over (13.1)."""
        last_tokens = self.lexer.last_tokens
        for token in self.recorder.tokens[given:]:
            if token[0] != codes.COMMENT:
                self.last_token = last_tokens.of_token(token[0], token[6])
        if match.mark is not None:
            self.last_token = last_tokens.by_mark[match.mark]

    def _give(self, match: Candidate, start: int) -> None:
        self._report(match, start)
        if match.kind != NO_TOKEN:
            self.recorder.give(match.kind, start, match.end, match.flags, match.value, match.literal)

    def _has_faulty_unit(self, end: int) -> bool:
        return len(self.faulty_units) > 0 and self.faulty_units[-1] < end

    def _report(self, match: Candidate, start: int) -> None:
        """First what is said of the whole match, then of its escapes and units, from left to right (10.2)."""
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
    for rivals in dict.fromkeys(main.at_depth_zero + main.in_brackets):
        if rivals is None:
            continue
        for keyword in keywords:
            for rule in rivals.matching(keyword):
                if rule.name != codes.KEYWORD and not (rule.after or rule.not_after):
                    raise HIDDEN_KEYWORDS.refusal(
                        f"rule {rule.name} matches the keyword {keyword!r}, and would hide it"
                    )
        if has_layout and (rules := rivals.matching("\n")):
            raise LAYOUT.refusal(f"rule {rules[0].name} matches a line end, which [indentation] needs")


def _scanners(language: Language, keywords: Keywords) -> list[Scanner]:
    """Those that are on, in the order that settles equal lengths (2.5)."""
    indentation = language.indentation
    scanners: list[Scanner] = []
    if language.comments is not None:
        scanners.append(CommentScanner(language.comments))
    if language.strings is not None:
        scanners.append(StringScanner(language.strings))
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
