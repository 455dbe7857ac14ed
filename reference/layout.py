"""Logical lines and indentation (section 9)."""

from gram.language import Indentation
from gram.reference import codes
from gram.reference.characters import FORM_FEED, LF, SPACE, TAB, code_points
from gram.reference.recorder import Recorder
from gram.reference.scanner import (
    CLOSING_BRACKET,
    CONTINUATION,
    LINE_END,
    NO_TOKEN,
    OPENING_BRACKET,
    Candidate,
    Scanner,
)
from gram.reference.text import Text


class ContinuationScanner(Scanner):
    """A marker and a line end, such as Python's backslash, which join a line to the next (9.12)."""

    def __init__(self, continuation: str) -> None:
        self.marker = [*code_points(continuation), LF]

    def first_characters(self) -> list[int]:
        return self.marker[:1]

    def scan(self, text: Text, start: int) -> Candidate | None:
        if not text.starts_with(self.marker, start):
            return None
        candidate = Candidate(NO_TOKEN, start + len(self.marker))
        candidate.role = CONTINUATION
        return candidate


class LayoutOptions:
    """What `[indentation]` says, in the form that a Layout reads."""

    def __init__(self, options: Indentation, whitespace: list[bool]) -> None:
        self.whitespace = whitespace
        self.takes_spaces = options.mode != "tabs"
        self.takes_tabs = options.mode != "spaces"
        self.tab_width = options.tab_width
        self.consistent_tabs = options.consistent_tabs
        self.max_depth = options.max_depth


class Indent:
    def __init__(self) -> None:
        self.width = 0
        self.plain_width = 0
        self.is_wrong = False  # 9.6


class Layout:
    """The layout of one run. It counts in units."""

    def __init__(self, options: LayoutOptions, recorder: Recorder) -> None:
        self.options = options
        self.recorder = recorder
        self.indent = Indent()
        self.levels = [Indent()]
        self.open_brackets = 0
        self.outermost_bracket = (0, 0)  # Its span, while one is open.
        self.line_is_significant = False
        self.continuation_dangles = False

    def read_indent(self, at: int) -> int:
        """Measures the indent that starts here, and gives its end (9.3, 9.4)."""
        options, units = self.options, self.recorder.source.units
        indent = Indent()
        while (unit := units[at]) in (SPACE, TAB, FORM_FEED) and options.whitespace[unit]:
            if unit == FORM_FEED:
                indent = Indent()
            else:
                indent.width += 1 if unit == SPACE else options.tab_width - indent.width % options.tab_width
                indent.plain_width += 1
                indent.is_wrong |= not (options.takes_spaces if unit == SPACE else options.takes_tabs)
            at += 1
        self.indent = indent
        return at

    def see(self, match: Candidate, start: int, in_mode: bool) -> int:
        """Gives what is due before a match, and tells where the next match is to be tried."""
        if match.role == LINE_END:
            return match.end if in_mode or self.open_brackets else self._end_line(start, match.end)  # 9.1
        if match.role == CONTINUATION:
            return self._continue_line(match.end)
        if not self.line_is_significant and match.kind not in (NO_TOKEN, codes.COMMENT):  # 9.2
            self.line_is_significant = True
            self._judge_indent(start)  # 9.5
        if match.role == OPENING_BRACKET:  # 9.11
            if not self.open_brackets:
                self.outermost_bracket = (start, match.end)
            self.open_brackets += 1
        elif match.role == CLOSING_BRACKET and self.open_brackets:
            self.open_brackets -= 1
        elif match.role == CLOSING_BRACKET:
            match.fault = codes.UNMATCHED_BRACKET
        return match.end

    def close(self, end: int) -> None:
        """The layout's part of the last step (2.8, 9.10)."""
        if self.continuation_dangles:
            self.recorder.report(codes.DANGLING_CONTINUATION, end, end)
        if self.open_brackets:
            self.recorder.report(codes.UNCLOSED_BRACKET, *self.outermost_bracket)  # 10.6
        if self.line_is_significant:
            self.recorder.give(codes.NEWLINE, end, end)
        for _ in range(len(self.levels) - 1):
            self.recorder.give(codes.DEDENT, end, end)

    def _end_line(self, start: int, end: int) -> int:
        if self.line_is_significant:  # 9.2
            self.recorder.give(codes.NEWLINE, start, end)
        self.line_is_significant = False
        return self.read_indent(end)

    def _continue_line(self, end: int) -> int:
        """Before a line's first token, an empty indent is read anew after the continuation (9.12)."""
        self.continuation_dangles = end == self.recorder.source.length
        if self.line_is_significant:
            return end
        self.indent.plain_width = self.indent.width
        return end if self.indent.width else self.read_indent(end)

    def _judge_indent(self, at: int) -> None:
        if self.indent.is_wrong:
            self.recorder.report(codes.WRONG_INDENT, at, at)
        if self.indent.width > self.levels[-1].width:
            self._open_level(at)
        else:
            self._close_levels(at)

    def _open_level(self, at: int) -> None:
        """A wider indent gives INDENT (9.7)."""
        if len(self.levels) - 1 == self.options.max_depth:
            self.recorder.report(codes.TOO_DEEP, at, at)
            return
        if self.options.consistent_tabs and self.indent.plain_width <= self.levels[-1].plain_width:  # 9.9
            self.recorder.report(codes.INCONSISTENT_TABS, at, at)
        self.levels.append(self.indent)
        self.recorder.give(codes.INDENT, at, at)

    def _close_levels(self, at: int) -> None:
        """Each wider level gives DEDENT, and the indent must come to a level of its own width (9.8)."""
        indent, levels = self.indent, self.levels
        while levels[-1].width > indent.width:
            levels.pop()
            if levels[-1].width < indent.width:
                self.recorder.report(codes.BAD_DEDENT, at, at)
                levels.append(indent)
            else:
                self.recorder.give(codes.DEDENT, at, at)
        if self.options.consistent_tabs and indent.plain_width != levels[-1].plain_width:  # 9.9
            self.recorder.report(codes.INCONSISTENT_TABS, at, at)
