"""Symbols (5.1), of which some are brackets (9.11)."""

from gram.reference.codes import SYMBOL
from gram.reference.scanner import CLOSING_BRACKET, OPENING_BRACKET, ORDINARY, Candidate, Scanner, build_trie
from gram.reference.text import Text


class SymbolScanner(Scanner):
    def __init__(self, symbols: tuple[str, ...], brackets: tuple[tuple[str, str], ...]) -> None:
        self.symbols = build_trie(symbols)
        self.roles = [ORDINARY] * len(symbols)
        for opener, closer in brackets:
            self.roles[symbols.index(opener)] = OPENING_BRACKET
            self.roles[symbols.index(closer)] = CLOSING_BRACKET

    def first_characters(self) -> list[int]:
        return list(self.symbols.children)

    def scan(self, text: Text, start: int) -> Candidate | None:
        symbol = self.symbols.longest(text.chars, start)
        if symbol is None:
            return None
        candidate = Candidate(SYMBOL, start + symbol.length)
        candidate.value = symbol.index
        candidate.role = self.roles[symbol.index]
        return candidate
