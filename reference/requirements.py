"""How a language is refused (section 12), and what several clauses ask of a text or a list."""

from collections.abc import Iterable
from typing import Final

from gram.language import LanguageError

MAX_TEXT_BYTES: Final = 255


def is_plain(text: str) -> bool:
    return text != "" and min(text) > " " and "\x7f" not in text


class Clause:
    """A clause that refuses languages. Its messages end with its number."""

    def __init__(self, number: str) -> None:
        self.number = number

    def refusal(self, message: str) -> LanguageError:
        return LanguageError(f"{message} (spec {self.number})")

    def require(self, holds: bool, what: str, value: object, problem: str) -> None:
        if not holds:
            raise self.refusal(f"{what} {value!r} {problem}")

    def check_markers(self, what: str, texts: Iterable[str]) -> None:
        for text in texts:
            self.require(is_plain(text), what, text, "is empty, or holds a space or a control character")
            self.require(len(text.encode()) <= MAX_TEXT_BYTES, what, text, "is over 255 bytes")

    def check_distinct(self, what: str, texts: Iterable[str]) -> None:
        seen: set[str] = set()
        for text in texts:
            self.require(text not in seen, what, text, "is given twice")
            seen.add(text)

    def check_brackets(self, pairs: tuple[tuple[str, str], ...], symbols: tuple[str, ...]) -> None:
        brackets = [opener for opener, _ in pairs] + [closer for _, closer in pairs]
        for bracket in brackets:
            self.require(bracket in symbols, "bracket", bracket, "is not a symbol")
        self.check_distinct("bracket", brackets)


KEYWORDS: Final = Clause("12.1")
SYMBOLS: Final = Clause("12.2")
CHARACTERS: Final = Clause("12.3")
COMMENTS: Final = Clause("12.4")
NUMBERS: Final = Clause("12.5")
STRINGS: Final = Clause("12.6")
LAYOUT: Final = Clause("12.7")
RULES: Final = Clause("12.8")
FENCES: Final = Clause("12.9")
TIES: Final = Clause("12.10")
HIDDEN_KEYWORDS: Final = Clause("12.11")
TEXTS: Final = Clause("12.14")
CONTEXT: Final = Clause("12.15")
MODES: Final = Clause("12.16")
SOURCES: Final = Clause("12.17")
ESCAPES: Final = Clause("12.18")
PLAIN_CLOSERS: Final = Clause("12.19")
DELIMITERS: Final = Clause("12.20")
LITERALS: Final = Clause("12.21")
