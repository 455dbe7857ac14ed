"""Spells out whatever would not show, or would act, on a terminal or a page. All foreign text goes through here."""

import re
import unicodedata
from functools import lru_cache

# Not backslash escapes, which a source may well hold as text.
_NAMED = {"\0": "<NUL>", "\t": "<TAB>", "\n": "<LF>", "\r": "<CR>", "\x1b": "<ESC>", "\ufeff": "<BOM>"}
_NOT_PLAIN = re.compile(r"[^ -~]")
_REMEMBERED_CHARACTERS = 4096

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
    """Gives one printable line: <LF> or <U+202E> for a character, and <0xFF> for a byte that is not UTF-8."""
    return _NOT_PLAIN.sub(lambda match: spell(match[0]), decode(text) if isinstance(text, bytes) else text)


def visible_lines(text: str) -> str:
    """As `visible`, for a message or a report that is meant to have several lines."""
    return "\n".join(map(visible, text.split("\n")))


def decode(source: bytes) -> str:
    """Keeps each byte that is not UTF-8, as `spell` expects it."""
    return source.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


@lru_cache(_REMEMBERED_CHARACTERS)
def spell(character: str) -> str:
    code = ord(character)
    if character.isprintable() and not any(low <= code <= high for low, high in _BLANK_RANGES):
        return character
    if 0xDC80 <= code <= 0xDCFF:
        return f"<0x{code & 0xFF:02X}>"
    return _NAMED.get(character, f"<U+{code:04X}>")


def width(text: str) -> int:
    """How many cells of a terminal a printable text takes."""
    return len(text) if text.isascii() else sum(map(_cells, text))


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def clip(text: bytes, cells: int, *, keep_end: bool = False) -> str:
    """As `visible`, cut to about `cells` with an ellipsis. However long the text is, only that much is read."""
    if len(text) <= cells and (whole := visible(text)).isascii() and len(whole) <= cells:
        return whole  # The usual case, without a step for each character.
    enough = 4 * cells + 8  # A character cut in half lies beyond what is kept.
    characters = decode(text[-enough:])[::-1] if keep_end else decode(text[:enough])
    kept: list[str] = []
    for character in characters:
        spelled = spell(character)
        cells -= width(spelled) or 1
        if cells < 0:
            kept.append("…")
            break
        kept.append(spelled)
    return "".join(reversed(kept) if keep_end else kept)
