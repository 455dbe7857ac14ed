"""What several refusals (section 12) ask of a text or a list."""

from collections.abc import Iterable
from typing import Final

from gram.language import LanguageError

MAX_TEXT_BYTES: Final = 255


def require(holds: bool, what: str, value: object, problem: str) -> None:
    if not holds:
        raise LanguageError(f"{what} {value!r} {problem}")


def is_plain(text: str) -> bool:
    return text != "" and min(text) > " " and "\x7f" not in text


def check_markers(what: str, texts: Iterable[str]) -> None:
    for text in texts:
        require(is_plain(text), what, text, "is empty, or holds a space or a control character")
        require(len(text.encode()) <= MAX_TEXT_BYTES, what, text, "is over 255 bytes")


def check_distinct(what: str, texts: Iterable[str]) -> None:
    seen: set[str] = set()
    for text in texts:
        require(text not in seen, what, text, "is given twice")
        seen.add(text)


def check_brackets(pairs: tuple[tuple[str, str], ...], symbols: tuple[str, ...]) -> None:
    brackets = [opener for opener, _ in pairs] + [closer for _, closer in pairs]
    for bracket in brackets:
        require(bracket in symbols, "bracket", bracket, "is not a symbol")
    check_distinct("bracket", brackets)
