"""The languages that are refused (section 12), as far as that shows without parsing a pattern."""

from collections.abc import Iterable
from dataclasses import is_dataclass
from string import ascii_letters, punctuation
from typing import Final

from gram.language import Comments, Identifiers, Indentation, Language, LanguageError, Numbers, Rule, Strings
from gram.reference.characters import is_ascii_name
from gram.reference.codes import DEFAULT_SEVERITIES, EOF, ERROR
from gram.reference.name_scanner import NameCharacters
from gram.reference.rules import MAIN
from gram.reference.string_scanner import all_prefixes
from gram.reference.unicode import fold_text

MAX_TEXT_BYTES: Final = 255
MAX_SUFFIX_LENGTH: Final = 15
MAX_PRIORITY: Final = 1_000_000
PUNCTUATION: Final = frozenset(punctuation) - {"\\"}


def check_language(language: Language) -> None:
    _check_texts(language)
    _check_characters(language)
    _check_keywords(language)
    _check_markers("symbol", language.symbols)  # 12.2
    _check_distinct("symbol", language.symbols)
    if language.comments is not None:
        _check_comments(language.comments)
    if language.numbers is not None:
        _check_numbers(language.numbers)
    if language.strings is not None:
        _check_strings(language.strings)
    if language.indentation is not None:
        _check_indentation(language.indentation, language)
    modes = {MAIN} | {mode for rule in language.rule for mode in rule.modes}
    for rule in language.rule:
        _check_rule(rule, modes)
    for code in language.diagnostics.severity:  # 12.14
        _require(code in DEFAULT_SEVERITIES, "diagnostics.severity", code, "is no diagnostic code")


def _require(holds: bool, what: str, value: object, problem: str) -> None:
    if not holds:
        raise LanguageError(f"{what} {value!r} {problem}")


def _is_plain(text: str) -> bool:
    return text != "" and min(text) > " " and "\x7f" not in text


def _check_markers(what: str, texts: Iterable[str]) -> None:
    for text in texts:
        _require(_is_plain(text), what, text, "is empty, or holds a space or a control character")
        _require(len(text.encode()) <= MAX_TEXT_BYTES, what, text, "is over 255 bytes")


def _check_distinct(what: str, texts: Iterable[str]) -> None:
    seen: set[str] = set()
    for text in texts:
        _require(text not in seen, what, text, "is given twice")
        seen.add(text)


def _check_suffixes(what: str, texts: Iterable[str]) -> None:
    for text in texts:
        fits = text.isascii() and text.isalnum() and text[0] in ascii_letters and len(text) <= MAX_SUFFIX_LENGTH
        _require(fits, what, text, "is not an ASCII letter and then at most 14 ASCII letters and digits")


def _check_texts(language: Language) -> None:
    """12.14, for every text of the language, wherever it stands."""
    pending: list[object] = [language]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            _require("\0" not in value, "the text", value, "holds U+0000")
            _require(value.encode(errors="ignore").decode() == value, "the text", value, "holds a surrogate")
        elif isinstance(value, tuple):
            pending.extend(value)
        elif isinstance(value, dict):
            pending.extend(value.items())
        elif is_dataclass(value):
            pending.extend([part for key, part in vars(value).items() if key != "escapes"])


def _check_characters(language: Language) -> None:
    """12.3."""
    _require(max(language.whitespace or " ") <= " ", "whitespace", language.whitespace, "goes past U+0020")
    if language.identifiers is not None:
        for character in language.identifiers.extra_start + language.identifiers.extra_continue:
            _require(character in PUNCTUATION, "name character", character, "is a backslash or no ASCII punctuation")


def _check_keywords(language: Language) -> None:
    """12.1."""
    words = list(language.keywords) + [member for members in language.groups.values() for member in members]
    _check_markers("keyword", words)
    ignore_case = language.keywords_ignore_case
    _check_distinct("keyword", [fold_text(word) if ignore_case else word for word in language.keywords])
    _require("" not in language.groups, "group", "", "has no name")
    if language.identifiers is not None:
        _check_names(words, language.identifiers)


def _check_names(words: list[str], options: Identifiers) -> None:
    starts, continues = NameCharacters(options, start=True), NameCharacters(options, start=False)
    for word in words:
        is_name = starts.holds(ord(word[0])) and all(continues.holds(ord(character)) for character in word[1:])
        _require(is_name, "keyword", word, "is not a name")


def _check_comments(comments: Comments) -> None:
    """12.4."""
    openers = list(comments.line) + [opener for opener, _ in comments.block]
    _check_markers("comment marker", openers + [closer for _, closer in comments.block])
    _check_distinct("comment opener", openers)


def _check_numbers(numbers: Numbers) -> None:
    """12.5."""
    _require(numbers.separator in ("", "_", "'"), "separator", numbers.separator, "is not empty, _ or '")
    real_suffixes = numbers.integer_suffixes + numbers.float_suffixes
    _check_suffixes("suffix", real_suffixes + numbers.imaginary_suffixes)
    _check_suffixes("may_touch", numbers.may_touch)
    for suffix in numbers.imaginary_suffixes:
        _require(suffix not in real_suffixes, "imaginary suffix", suffix, "is an integer or float suffix too")


def _check_strings(strings: Strings) -> None:
    """12.6."""
    quotes = strings.quotes + strings.character_quotes
    if not quotes:
        raise LanguageError("[strings] has no quote")
    for quote in quotes:
        _require(quote in PUNCTUATION, "quote", quote, "is a backslash, or is not one ASCII punctuation character")
    _check_distinct("quote", quotes)
    _check_suffixes("prefix", [prefix for prefix in all_prefixes(strings) if prefix])
    _require(not strings.unicode_escapes.strip("uU"), "unicode_escapes", strings.unicode_escapes, "is not u and U")
    taken = strings.unicode_escapes
    taken += "01234567" if strings.octal_escapes else ""
    taken += "x" if strings.hex_escapes != "none" else ""
    taken += "N" if strings.named_escapes else ""
    for key, text in strings.escapes.items():
        _require(len(key) == 1 and key.isascii() and _is_plain(key), "escape", key, "is not one plain ASCII character")
        _require(key not in taken, "escape", key, "starts an escape that is on")
        _require(len(text) == 1 and text.isascii(), "escape", key, "must give one ASCII character")


def _check_indentation(indentation: Indentation, language: Language) -> None:
    """12.7."""
    if language.splices:
        raise LanguageError("[indentation] does not go with splices")
    if language.whitespace is not None:
        has_line_ends = "\n" in language.whitespace or "\r" in language.whitespace
        _require(has_line_ends, "whitespace", language.whitespace, "lacks line ends, which [indentation] needs")
    _require(1 <= indentation.tab_width <= 64, "tab_width", indentation.tab_width, "is outside 1 to 64")
    _require(1 <= indentation.max_depth <= 255, "max_depth", indentation.max_depth, "is outside 1 to 255")
    brackets = [opener for opener, _ in indentation.brackets] + [closer for _, closer in indentation.brackets]
    for bracket in brackets:
        _require(bracket in language.symbols, "bracket", bracket, "is not a symbol")
    _check_distinct("bracket", brackets)
    if indentation.continuation:
        _check_markers("continuation", [indentation.continuation])


def _check_rule(rule: Rule, modes: set[str]) -> None:
    """12.8."""
    name, owner = rule.name, f"rule {rule.name}:"
    _require(is_ascii_name(name), "rule", name, "is not a name")
    _require(name not in (EOF, ERROR), "rule", name, "has a reserved name")
    _require((rule.token is None) != (rule.regex is None), "rule", name, "needs exactly one of `token` and `regex`")
    _require(0 <= (rule.priority or 0) <= MAX_PRIORITY, owner + " priority", rule.priority, "is outside 0 to 1,000,000")
    _require(len(rule.modes) > 0, "rule", name, "has no mode")
    for mode in rule.modes:
        _require(is_ascii_name(mode), owner + " mode", mode, "is not a name")
    _require(rule.push is None or rule.push in modes, owner + " the pushed mode", rule.push, "has no rule")
    _require(rule.callback is None or is_ascii_name(rule.callback), owner + " callback", rule.callback, "is not a name")
    if rule.until is not None:
        fits = 1 <= len(rule.until.encode()) <= MAX_TEXT_BYTES
        _require(fits, owner + " until", rule.until, "is empty or over 255 bytes")
