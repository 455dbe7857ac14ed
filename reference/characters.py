"""ASCII characters by name and by sort. A character is an int: a code point, ILL_FORMED or END."""

from typing import Final

END: Final = -2  # Follows the last character, so that looking one ahead needs no test of the length.
ILL_FORMED: Final = -1

NUL: Final = 0x00
TAB: Final = 0x09
LF: Final = 0x0A
VERTICAL_TAB: Final = 0x0B
FORM_FEED: Final = 0x0C
CR: Final = 0x0D
SPACE: Final = 0x20
PLUS: Final = 0x2B
MINUS: Final = 0x2D
POINT: Final = 0x2E
ZERO: Final = 0x30
UPPER_N: Final = 0x4E
UPPER_U: Final = 0x55
BACKSLASH: Final = 0x5C
UNDERSCORE: Final = 0x5F
LOWER_B: Final = 0x62
LOWER_E: Final = 0x65
LOWER_O: Final = 0x6F
LOWER_P: Final = 0x70
LOWER_U: Final = 0x75
LOWER_X: Final = 0x78
OPEN_BRACE: Final = 0x7B
CLOSE_BRACE: Final = 0x7D
NON_ASCII: Final = 0x80
HIGH_SURROGATES: Final = 0xD800
LOW_SURROGATES: Final = 0xDC00
PAST_SURROGATES: Final = 0xE000
MAX_CODE_POINT: Final = 0x10FFFF


def code_points(text: str) -> list[int]:
    return [ord(character) for character in text]


def lower(char: int) -> int:
    return char + 0x20 if 0x41 <= char <= 0x5A else char


def is_letter(char: int) -> bool:
    return 0x61 <= char <= 0x7A or 0x41 <= char <= 0x5A


def is_digit(char: int, radix: int) -> bool:
    if radix == 16:
        return ZERO <= char < ZERO + 10 or 0x61 <= lower(char) <= 0x66
    return ZERO <= char < ZERO + radix


def is_letter_or_digit(char: int) -> bool:
    return is_letter(char) or is_digit(char, 10)


def is_blank(char: int) -> bool:
    """A space, tab, LF, vertical tab, form feed or CR."""
    return char == SPACE or TAB <= char <= CR


def is_surrogate(char: int) -> bool:
    return HIGH_SURROGATES <= char < PAST_SURROGATES


def is_ascii_name(text: str) -> bool:
    """A name in the sense of 8.9: what rules, modes, callbacks and patterns are called."""
    return text.isascii() and text.isidentifier()
