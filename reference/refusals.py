"""The languages that are refused (section 12), as far as that shows without parsing a pattern."""

from collections.abc import Iterable
from dataclasses import is_dataclass, replace
from string import ascii_letters, punctuation
from typing import Final

from gram.language import Comments, Identifiers, Indentation, Language, LanguageError, Numbers, Strings
from gram.reference.codes import DEFAULT_SEVERITIES
from gram.reference.name_scanner import NameCharacters
from gram.reference.requirements import check_brackets, check_distinct, check_markers, is_plain, require
from gram.reference.rule_refusals import check_rules_and_modes
from gram.reference.string_scanner import all_prefixes
from gram.reference.unicode import fold_text
from gram.reference.white_space import WhiteSpace

MAX_SUFFIX_LENGTH: Final = 15
MAX_BRACED_LIMIT: Final = 2**31 - 1
LINE_ENDS: Final = ("\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")
PUNCTUATION: Final = frozenset(punctuation) - {"\\"}


def check_language(language: Language) -> None:
    _check_texts(language)
    _check_characters(language)
    _check_line_ends(language)
    _check_keywords(language)
    check_markers("symbol", language.symbols)  # 12.2
    check_distinct("symbol", language.symbols)
    if language.comments is not None:
        _check_comments(language.comments)
    if language.numbers is not None:
        _check_numbers(language.numbers)
    if language.strings is not None:
        _check_quotes(language.strings, has_other_use=any(rule.decode for rule in language.rule))
        _check_escapes(language.strings)
    if language.indentation is not None:
        _check_indentation(language.indentation, language)
    if language.newline_after:  # 12.15
        _check_needs_line_ends("newline_after", language)
    check_rules_and_modes(language)
    for code in language.diagnostics.severity:  # 12.14
        require(code in DEFAULT_SEVERITIES, "diagnostics.severity", code, "is no diagnostic code")


def _check_suffixes(what: str, texts: Iterable[str]) -> None:
    for text in texts:
        fits = text.isascii() and text.isalnum() and text[0] in ascii_letters and len(text) <= MAX_SUFFIX_LENGTH
        require(fits, what, text, "is not an ASCII letter and then at most 14 ASCII letters and digits")


def _check_texts(language: Language) -> None:
    for text in _texts_in(language):  # 12.14
        require("\0" not in text, "the text", text, "holds U+0000")
        require(text.encode(errors="ignore").decode() == text, "the text", text, "holds a surrogate")
    if language.encoding == "bytes":  # 12.17
        for text in _texts_in((replace(language, name="", groups={}), tuple(language.groups.values()))):
            require(text.isascii(), "the text", text, "is not ASCII; in a pattern, write a byte as \\xE9")


def _texts_in(root: object) -> list[str]:
    """Every text, wherever it stands. Those of `escapes` have checks of their own."""
    texts: list[str] = []
    pending = [root]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            texts.append(value)
        elif isinstance(value, tuple):
            pending.extend(value)
        elif isinstance(value, dict):
            pending.extend(value.items())
        elif is_dataclass(value):
            pending.extend([part for key, part in vars(value).items() if key != "escapes"])
    return texts


def _check_characters(language: Language) -> None:
    for character in language.whitespace or "":
        require(not " " < character < "\x80", "whitespace", character, "is an ASCII character past U+0020")
    if language.identifiers is not None:
        for character in language.identifiers.extra_start + language.identifiers.extra_continue:
            require(character in PUNCTUATION, "name character", character, "is a backslash or no ASCII punctuation")


def _check_line_ends(language: Language) -> None:
    line_ends = language.line_ends
    for text in line_ends:  # 12.17
        require(text in LINE_ENDS, "line end", text, "is not LF, CRLF, CR, U+0085, U+2028 or U+2029")
        goes_with_rest = text.isascii() or not (language.splices or language.indentation)
        require(goes_with_rest, "line end", text, "does not go with splices or [indentation]")
    require("\n" in line_ends, "line_ends", line_ends, "lacks LF")
    require("\r" not in line_ends or "\r\n" in line_ends, "line_ends", line_ends, "holds CR without CRLF")


def _check_keywords(language: Language) -> None:
    words = list(language.keywords) + [member for members in language.groups.values() for member in members]
    check_markers("keyword", words)
    ignore_case = language.keywords_ignore_case
    check_distinct("keyword", [fold_text(word) if ignore_case else word for word in language.keywords])
    require("" not in language.groups, "group", "", "has no name")
    if language.identifiers is not None:
        _check_names(words, language.identifiers)


def _check_names(words: list[str], options: Identifiers) -> None:
    starts, continues = NameCharacters(options, start=True), NameCharacters(options, start=False)
    for word in words:
        is_name = starts.holds(ord(word[0])) and all(continues.holds(ord(character)) for character in word[1:])
        require(is_name, "keyword", word, "is not a name")


def _check_comments(comments: Comments) -> None:
    openers = list(comments.line) + [opener for opener, _ in comments.block]
    check_markers("comment marker", openers + [closer for _, closer in comments.block])
    check_distinct("comment opener", openers)


def _check_numbers(numbers: Numbers) -> None:
    require(numbers.separator in ("", "_", "'"), "separator", numbers.separator, "is not empty, _ or '")
    real_suffixes = numbers.integer_suffixes + numbers.float_suffixes
    _check_suffixes("suffix", real_suffixes + numbers.imaginary_suffixes)
    _check_suffixes("may_touch", numbers.may_touch)
    for suffix in numbers.imaginary_suffixes:
        require(suffix not in real_suffixes, "imaginary suffix", suffix, "is an integer or float suffix too")


def _check_quotes(strings: Strings, has_other_use: bool) -> None:
    quotes = strings.quotes + strings.character_quotes
    if not quotes and not has_other_use:  # 12.6
        raise LanguageError("[strings] has no quote")
    if strings.doubled_quotes and strings.triple:  # 12.18
        raise LanguageError("doubled_quotes needs triple = false")
    for quote in quotes:
        require(quote in PUNCTUATION, "quote", quote, "is a backslash, or is not one ASCII punctuation character")
        require(not (strings.doubled_quotes and quote in "{}-_"), "quote", quote, "cannot be doubled")
    check_distinct("quote", quotes)
    _check_suffixes("prefix", [prefix for prefix in all_prefixes(strings) if prefix])


def _check_escapes(strings: Strings) -> None:
    """What follows a backslash must have one meaning (12.6, 12.18)."""
    require(not strings.unicode_escapes.strip("uU"), "unicode_escapes", strings.unicode_escapes, "is not u and U")
    require(not strings.braced_escapes.strip("uxo"), "braced_escapes", strings.braced_escapes, "is not u, x and o")
    limit = strings.braced_limit
    require(0 <= limit <= MAX_BRACED_LIMIT, "braced_limit", limit, "is outside 0 to 0x7FFFFFFF")
    if strings.decimal_escapes and strings.octal_escapes:
        raise LanguageError("decimal_escapes needs octal_escapes = false")
    taken = strings.unicode_escapes
    taken += "01234567" if strings.octal_escapes else ""
    taken += "0123456789" if strings.decimal_escapes else ""
    taken += "x" if strings.hex_escapes != "none" else ""
    taken += "N" if strings.named_escapes else ""
    for key in [*strings.escapes, *strings.skip_escapes]:
        if key == "\n":
            require(strings.escaped_newlines, "escape", key, "needs escaped_newlines")
            continue
        require(len(key) == 1 and key.isascii() and is_plain(key), "escape", key, "is not one plain ASCII character")
        require(key not in taken, "escape", key, "starts an escape that is on")
    for key in strings.skip_escapes:
        is_free = key not in strings.escapes and key not in strings.braced_escapes
        require(is_free, "skip_escapes", key, "starts an escape that is on")
    for key, text in strings.escapes.items():
        require(len(text) == 1 and text.isascii(), "escape", key, "must give one ASCII character")


def _check_needs_line_ends(what: str, language: Language) -> None:
    """A language makes tokens of its line ends in one way at most, and they must be white space for that."""
    if language.splices:
        raise LanguageError(f"{what} does not go with splices")
    if language.indentation is not None and language.newline_after:
        raise LanguageError("newline_after does not go with [indentation]")
    if not WhiteSpace(language).has_line_ends:
        raise LanguageError(f"whitespace lacks line ends, which {what} needs")


def _check_indentation(indentation: Indentation, language: Language) -> None:
    _check_needs_line_ends("[indentation]", language)  # 12.7
    require(1 <= indentation.tab_width <= 64, "tab_width", indentation.tab_width, "is outside 1 to 64")
    require(1 <= indentation.max_depth <= 255, "max_depth", indentation.max_depth, "is outside 1 to 255")
    check_brackets(indentation.brackets, language.symbols)
    if indentation.continuation:
        check_markers("continuation", [indentation.continuation])
