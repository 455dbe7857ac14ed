"""Spells out whatever would not show, or would act, on a terminal or a page. All foreign text goes through here."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

# Not backslash escapes, which a source may well hold as text.
_NAMED = {"\0": "<NUL>", "\t": "<TAB>", "\n": "<LF>", "\r": "<CR>", "\x1b": "<ESC>", "\ufeff": "<BOM>"}
_NOT_PLAIN = re.compile(r"[^ -~]")
_REMEMBERED_CHARACTERS = 4096

_LONGEST_UNIT = 16  # The most characters that a run repeats.
_SHORTEST_RUN = 24  # In characters. A shorter one is easier to read as it is.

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


def condense(text: bytes, cells: int = 100) -> str:
    """As `clip`, with each long run as a count: `"x = " "(" × 256 "1"`. A text without one gets no quotes."""
    pieces = list(islice(_runs(decode(text), cells), cells))
    if all(count == 1 for _, count in pieces):
        return clip(text, cells)
    quoted = (f'"{clip(encode(unit), cells // 2)}"' + (f" × {count:,}" if count > 1 else "") for unit, count in pieces)
    return clip(encode(" ".join(quoted)), cells)


def _runs(text: str, reach: int) -> Iterator[tuple[str, int]]:
    """Cuts "a(((b" into ("a", 1), ("(", 3), ("b", 1). It gives up after `reach` characters without a long run."""
    done = start = 0
    while start < min(len(text), done + reach):
        if unit := _repeated_unit(text, start):
            if done < start:
                yield text[done:start], 1
            done = start
            while text.startswith(unit, done):
                done += len(unit)
            yield unit, (done - start) // len(unit)
        start = max(done, start + 1)
    if done < len(text):
        yield text[done:], 1


def _repeated_unit(text: str, start: int) -> str | None:
    """The shortest text that a long run repeats from `start`, at least three times."""
    units = (text[start : start + length] for length in range(1, _LONGEST_UNIT + 1))
    return next((it for it in units if text.startswith(it * max(3, -(-_SHORTEST_RUN // len(it))), start)), None)
