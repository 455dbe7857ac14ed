"""White space (2.7). It counts in units."""

from gram.language import Language
from gram.reference.characters import NON_ASCII, code_points
from gram.reference.scanner import LINE_END, NO_TOKEN, Candidate
from gram.reference.source import Source


class WhiteSpace:
    def __init__(self, language: Language) -> None:
        characters = _default(language) if language.whitespace is None else language.whitespace
        self.has_line_ends = "\n" in characters or ("\r" in characters and "\r" in language.line_ends)
        self.members = set(code_points(characters))
        self.ascii = [char in self.members for char in range(NON_ASCII)]

    def scan(self, source: Source, start: int) -> Candidate | None:
        line_end = source.line_end(start)
        is_member = source.units[start] in self.members
        if line_end > start and (self.has_line_ends or (is_member and line_end == start + 1)):
            candidate = Candidate(NO_TOKEN, line_end)
            candidate.role = LINE_END
            return candidate
        return Candidate(NO_TOKEN, start + 1) if is_member else None


def _default(language: Language) -> str:
    """A language of rules alone has none."""
    lists = (language.keywords, language.groups, language.symbols)
    tables = (language.identifiers, language.numbers, language.strings, language.comments, language.indentation)
    return " \t\f\n" if any(lists) or any(tables) else ""
