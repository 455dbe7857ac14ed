"""Exhaustive sources: every short string over one byte from each class of a language, and every code point."""

import itertools
import string
import sys
from collections.abc import Iterator

from gram.fuzz.generate import vocabulary
from gram.fuzz.generate.rule_texts import RuleTexts
from gram.language import Language
from gram.reference.charsets import contains

MOST_STRINGS = 500_000  # Of one length. It decides how long they get: three bytes in the shipped languages.
LONGEST_STRING = 8
CODE_POINTS_PER_SOURCE = 64

# A trail byte from each half, and the lead of each length and each special case of UTF-8.
_BEYOND_ASCII = bytes.fromhex("80 A9 C3 E0 ED F0 F4 FF")


def sources(language: Language) -> Iterator[bytes]:
    """The short strings come first, each alone, since the end of the source is an edge of its own."""
    return itertools.chain(short_strings(byte_classes(language)), code_points())


def short_strings(alphabet: bytes) -> Iterator[bytes]:
    for length in range(LONGEST_STRING + 1):
        if len(alphabet) ** length > MOST_STRINGS:
            return
        yield from map(bytes, itertools.product(alphabet, repeat=length))


def code_points() -> Iterator[bytes]:
    """Each stands at the start of a token, and again after a letter."""
    characters = (chr(code) for code in range(0x80, sys.maxunicode + 1) if not 0xD800 <= code <= 0xDFFF)
    yield from (f"{character}a{character}".encode() for character in map(chr, range(0x80)))
    while packed := list(itertools.islice(characters, CODE_POINTS_PER_SOURCE)):
        yield " ".join(f"{character}a{character}" for character in packed).encode()


def byte_classes(language: Language) -> bytes:
    """One byte for each set of bytes that play the same parts in the language."""
    parts = _parts(language)
    classes = RuleTexts(language).classes()
    first: dict[tuple[bool, ...], int] = {}
    for byte in range(0x80):
        role = (*(chr(byte) in part for part in parts), *(contains(members, byte) for members in classes))
        first.setdefault(role, byte)
    return bytes(first.values()) + _BEYOND_ASCII


def _parts(language: Language) -> list[str]:
    """Each holds the characters that can play one part."""
    parts = [*"\0\t\n\r\f \\", "".join(map(chr, range(0x20))), language.whitespace or "", string.ascii_letters + "_"]
    parts.append("".join(symbol for symbol in language.symbols if len(symbol) == 1))
    parts += ["".join(symbol[at] for symbol in language.symbols if len(symbol) > 1) for at in (0, 1)]
    if names := language.identifiers:
        parts += [string.digits, names.extra_start, names.extra_continue]
    else:
        parts.append("".join(keyword[0] for keyword in language.keywords))
    if numbers := language.numbers:
        parts += [*"01.+-", "89", string.digits, string.hexdigits, "bB", "oO", "xX", "eE", "pP", numbers.separator]
        parts.append("".join(suffix[0] for suffix in vocabulary.suffixes(numbers)))
    if strings := language.strings:
        parts += [*strings.quotes, *strings.character_quotes, "".join(strings.escapes), "uU", "N"]
        parts += [strings.skip_escapes, strings.braced_escapes, "{" if strings.braced_escapes else ""]
        parts.append("".join(vocabulary.prefixes(strings)))
    if comments := language.comments:
        parts += "".join(comments.line + sum(comments.block, ()))
    parts += ["".join(pair[side] for mode in language.modes.values() for pair in mode.brackets) for side in (0, 1)]
    if layout := language.indentation:
        parts += [*layout.continuation, *("".join(pair[side] for pair in layout.brackets) for side in (0, 1))]
    return parts
