"""The languages that are refused (section 12), as far as that shows without parsing a pattern."""

from collections.abc import Iterable
from dataclasses import is_dataclass, replace
from string import ascii_letters, punctuation
from typing import Final

from gram.language import Comments, Identifiers, Indentation, Language, Numbers, Strings
from gram.reference.codes import DEFAULT_SEVERITIES
from gram.reference.name_scanner import NameCharacters
from gram.reference.requirements import (
    CHARACTERS,
    COMMENTS,
    CONTEXT,
    ESCAPES,
    KEYWORDS,
    LAYOUT,
    NUMBERS,
    SOURCES,
    STRINGS,
    SYMBOLS,
    TEXTS,
    Clause,
    is_plain,
)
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
    SYMBOLS.check_markers("symbol", language.symbols)
    SYMBOLS.check_distinct("symbol", language.symbols)
    if language.comments is not None:
        _check_comments(language.comments)
    if language.numbers is not None:
        _check_numbers(language.numbers)
    if language.strings is not None:
        _check_quotes(language.strings, has_other_use=any(rule.decode for rule in language.rule))
        _check_escapes(language.strings)
    if language.indentation is not None:
        _check_indentation(language.indentation, language)
    if language.newline_after:
        _check_needs_line_ends(CONTEXT, "newline_after", language)
    check_rules_and_modes(language)
    for code in language.diagnostics.severity:
        TEXTS.require(code in DEFAULT_SEVERITIES, "diagnostics.severity", code, "is no diagnostic code")


def _check_suffixes(clause: Clause, what: str, texts: Iterable[str]) -> None:
    for text in texts:
        fits = text.isascii() and text.isalnum() and text[0] in ascii_letters and len(text) <= MAX_SUFFIX_LENGTH
        clause.require(fits, what, text, "is not an ASCII letter and then at most 14 ASCII letters and digits")


def _check_texts(language: Language) -> None:
    for text in _texts_in(language):
        TEXTS.require("\0" not in text, "the text", text, "holds U+0000")
        TEXTS.require(text.encode(errors="ignore").decode() == text, "the text", text, "holds a surrogate")
    if language.encoding == "bytes":
        for text in _texts_in((replace(language, name="", groups={}), tuple(language.groups.values()))):
            SOURCES.require(text.isascii(), "the text", text, "is not ASCII; in a pattern, write a byte as \\xE9")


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
        CHARACTERS.require(not " " < character < "\x80", "whitespace", character, "is an ASCII character past U+0020")
    if language.identifiers is not None:
        for character in language.identifiers.extra_start + language.identifiers.extra_continue:
            CHARACTERS.require(
                character in PUNCTUATION, "name character", character, "is a backslash or no ASCII punctuation"
            )


def _check_line_ends(language: Language) -> None:
    line_ends = language.line_ends
    for text in line_ends:
        SOURCES.require(text in LINE_ENDS, "line end", text, "is not LF, CRLF, CR, U+0085, U+2028 or U+2029")
        goes_with_rest = text.isascii() or not (language.splices or language.indentation)
        SOURCES.require(goes_with_rest, "line end", text, "does not go with splices or [indentation]")
    SOURCES.require("\n" in line_ends, "line_ends", line_ends, "lacks LF")
    SOURCES.require("\r" not in line_ends or "\r\n" in line_ends, "line_ends", line_ends, "holds CR without CRLF")


def _check_keywords(language: Language) -> None:
    words = list(language.keywords) + [member for members in language.groups.values() for member in members]
    KEYWORDS.check_markers("keyword", words)
    ignore_case = language.keywords_ignore_case
    KEYWORDS.check_distinct("keyword", [fold_text(word) if ignore_case else word for word in language.keywords])
    KEYWORDS.require("" not in language.groups, "group", "", "has no name")
    if language.identifiers is not None:
        _check_names(words, language.identifiers)


def _check_names(words: list[str], options: Identifiers) -> None:
    starts, continues = NameCharacters(options, start=True), NameCharacters(options, start=False)
    for word in words:
        is_name = starts.holds(ord(word[0])) and all(continues.holds(ord(character)) for character in word[1:])
        KEYWORDS.require(is_name, "keyword", word, "is not a name")


def _check_comments(comments: Comments) -> None:
    openers = list(comments.line) + [opener for opener, _ in comments.block]
    COMMENTS.check_markers("comment marker", openers + [closer for _, closer in comments.block])
    COMMENTS.check_distinct("comment opener", openers)


def _check_numbers(numbers: Numbers) -> None:
    NUMBERS.require(numbers.separator in ("", "_", "'"), "separator", numbers.separator, "is not empty, _ or '")
    real_suffixes = numbers.integer_suffixes + numbers.float_suffixes
    _check_suffixes(NUMBERS, "suffix", real_suffixes + numbers.imaginary_suffixes)
    _check_suffixes(NUMBERS, "may_touch", numbers.may_touch)
    for suffix in numbers.imaginary_suffixes:
        NUMBERS.require(suffix not in real_suffixes, "imaginary suffix", suffix, "is an integer or float suffix too")


def _check_quotes(strings: Strings, has_other_use: bool) -> None:
    quotes = strings.quotes + strings.character_quotes
    if not quotes and not has_other_use:
        raise STRINGS.refusal("[strings] has no quote")
    if strings.doubled_quotes and strings.triple:
        raise ESCAPES.refusal("doubled_quotes needs triple = false")
    for quote in quotes:
        STRINGS.require(
            quote in PUNCTUATION, "quote", quote, "is a backslash, or is not one ASCII punctuation character"
        )
        ESCAPES.require(not (strings.doubled_quotes and quote in "{}-_"), "quote", quote, "cannot be doubled")
    STRINGS.check_distinct("quote", quotes)
    _check_suffixes(STRINGS, "prefix", [prefix for prefix in all_prefixes(strings) if prefix])


def _check_escapes(strings: Strings) -> None:
    """What follows a backslash must have one meaning (12.6, 12.18)."""
    STRINGS.require(
        not strings.unicode_escapes.strip("uU"), "unicode_escapes", strings.unicode_escapes, "is not u and U"
    )
    ESCAPES.require(
        not strings.braced_escapes.strip("uxo"), "braced_escapes", strings.braced_escapes, "is not u, x and o"
    )
    limit = strings.braced_limit
    ESCAPES.require(0 <= limit <= MAX_BRACED_LIMIT, "braced_limit", limit, "is outside 0 to 0x7FFFFFFF")
    if strings.decimal_escapes and strings.octal_escapes:
        raise ESCAPES.refusal("decimal_escapes needs octal_escapes = false")
    taken = strings.unicode_escapes
    taken += "01234567" if strings.octal_escapes else ""
    taken += "x" if strings.hex_escapes != "none" else ""
    taken += "N" if strings.named_escapes else ""
    for key in [*strings.escapes, *strings.skip_escapes]:
        clause = STRINGS if key in strings.escapes else ESCAPES
        if key == "\n":
            ESCAPES.require(strings.escaped_newlines, "escape", key, "needs escaped_newlines")
            continue
        clause.require(
            len(key) == 1 and key.isascii() and is_plain(key), "escape", key, "is not one plain ASCII character"
        )
        clause.require(key not in taken, "escape", key, "starts an escape that is on")
        ESCAPES.require(not (strings.decimal_escapes and key.isdigit()), "escape", key, "starts a decimal escape")
    for key in strings.skip_escapes:
        is_free = key not in strings.escapes and key not in strings.braced_escapes
        ESCAPES.require(is_free, "skip_escapes", key, "starts an escape that is on")
    for key, text in strings.escapes.items():
        STRINGS.require(len(text) == 1 and text.isascii(), "escape", key, "must give one ASCII character")


def _check_needs_line_ends(clause: Clause, what: str, language: Language) -> None:
    """A language makes tokens of its line ends in one way at most, and they must be white space for that."""
    if language.splices:
        raise clause.refusal(f"{what} does not go with splices")
    if language.indentation is not None and language.newline_after:
        raise CONTEXT.refusal("newline_after does not go with [indentation]")
    if not WhiteSpace(language).has_line_ends:
        raise clause.refusal(f"whitespace lacks line ends, which {what} needs")


def _check_indentation(indentation: Indentation, language: Language) -> None:
    _check_needs_line_ends(LAYOUT, "[indentation]", language)
    LAYOUT.require(1 <= indentation.tab_width <= 64, "tab_width", indentation.tab_width, "is outside 1 to 64")
    LAYOUT.require(1 <= indentation.max_depth <= 255, "max_depth", indentation.max_depth, "is outside 1 to 255")
    LAYOUT.check_brackets(indentation.brackets, language.symbols)
    if indentation.continuation:
        LAYOUT.check_markers("continuation", [indentation.continuation])
