"""Spells out whatever would not show, or would act, on a terminal or a page. All foreign text goes through here."""

import re

_NAMED = {"\t": "\\t", "\n": "\\n", "\r": "\\r"}
_NOT_PLAIN = re.compile(r"[^ -~]")

# Python calls these printable, yet they draw nothing: joiners, fillers, variation selectors, the blank Braille cell.
_BLANK_RANGES = (
    (0x34F, 0x34F),
    (0x115F, 0x1160),
    (0x17B4, 0x17B5),
    (0x180B, 0x180F),
    (0x2800, 0x2800),
    (0x3164, 0x3164),
    (0xFE00, 0xFE0F),
    (0xFFA0, 0xFFA0),
    (0xE0100, 0xE01EF),
)


def visible(text: str | bytes) -> str:
    """Gives one printable line: `\\n`, `\\x1b` or `\\u{202e}` for a character, and `\\xff` for a byte that is not UTF-8."""
    return _NOT_PLAIN.sub(lambda match: spell(match[0]), decode(text) if isinstance(text, bytes) else text)


def visible_lines(text: str) -> str:
    """As `visible`, for a message or a report that is meant to have several lines."""
    return "\n".join(map(visible, text.split("\n")))


def decode(source: bytes) -> str:
    """Keeps each byte that is not UTF-8, as `spell` expects it."""
    return source.decode(errors="surrogateescape")


def spell(character: str) -> str:
    code = ord(character)
    if character.isprintable() and not any(low <= code <= high for low, high in _BLANK_RANGES):
        return character
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
        return _NAMED.get(character, f"\\x{code & 0xFF:02x}")
    return f"\\u{{{code:x}}}"
