"""Texts at which lexers go wrong in any language: the edges of numbers, escapes, UTF-8 and Unicode's ranges."""

import math
import sys
from collections.abc import Iterable
from decimal import Decimal, localcontext

from gram.fuzz.generate.grammar import Part

LINE_ENDS: list[Part] = ["\n", "\n", "\n", "\r\n", "\r"]
BLANKS: list[Part] = [" ", " ", " ", "\t", "\t", "\f", "\v"]

COMMON_WORDS = r"0x 0b 0o 1. .5 e+ e- p+ p- 1e308 \x41 \u00e9 \U0001F600 \uD83D \uDE00 \N{A} \0 \377 é 中 😀".split()  # noqa: SIM905

# Inside a token, these bring what follows them to the end of a block of the vector path, or just past it.
BLOCK_RUNS: list[Part] = ["x" * length for block in (16, 32, 64, 64, 64, 128) for length in range(block - 5, block + 2)]

ILL_FORMED = [
    bytes.fromhex(spelling)
    for spelling in """
        80 BF C0 C2 DF E0 EF F0 F4 F5 FF C080 C1BF E080 E09FBF E0A0 E282 ED9F EDA080 EDBFBF EFBB F08F F08FBFBF F090
        F09F98 F48FBF F490 F4908080 F5808080 F888808080 C3A9A9
    """.split()  # noqa: SIM905 - a list of these would fill a page.
]

# The ends of each length in UTF-8, spaces and line ends that are none, marks, and letters with surprising cases.
_ODD_CODES = (0, 1, 0x1F, 0x7F, 0x80, 0x85, 0xA0, 0xB7, 0xE9, 0xFF, 0x100, 0x130, 0x17F, 0x301, 0x7FF, 0x800, 0x2028)
_FAR_CODES = (0x212A, 0x4E2D, 0xD7FF, 0xE000, 0xFEFF, 0xFFFD, 0xFFFF, 0x10000, 0x1D400, 0x1F600, 0x10FFFF)
ODD_CHARACTERS: list[Part] = [chr(code) for code in _ODD_CODES + _FAR_CODES]

SURROGATE_EDGES = (0xD800, 0xDBFF, 0xDC00, 0xDFFF)
ESCAPED_CODES = (*_ODD_CODES, *_FAR_CODES, *SURROGATE_EDGES, 0x0A, 0x22, 0x41, 0x5C, 0x1FF, 0x110000, 2**32 - 1)


def _around(*centres: int) -> list[int]:
    return [centre + step for centre in centres for step in (-1, 0, 1)]


INTEGERS = _around(2**31, 2**32, 2**53, 2**63, 2**64, 10**19, 2**64 + 4, 2**65, 2**64 * 10)

# Of ten and of two: where exact powers end, and where binary64 does.
DECIMAL_EXPONENTS = _around(1, 16, 22, 38, 308, 324, 343, 2**31, 2**32, 2**64)
BINARY_EXPONENTS = _around(1, 53, 1023, 1075, 2**31, 2**32, 2**64)

HEX_MANTISSAS: list[Part] = [
    f"{whole}.{middle * 12}{last}"
    for whole, middle in (("1", "0"), ("1", "f"), ("0", "0"))
    for last in ("", "1", "f", "08", "18", "f7", "f8", "0800000001", "0800000000", "17ffffffff")
]


def hard_floats() -> list[Part]:
    """Decimals that lie halfway between two binary64 values, and just to each side: short ones, and exact ones."""
    floats: list[Part] = []
    for low in (0.0, 5e-324, math.nextafter(sys.float_info.min, 0), 0.1, 1.0, 2.0**53, 2.0**53 + 2, 1e23, 2.0**64):
        floats += _halfway(Decimal(low), Decimal(math.ulp(low)))
    return floats + _halfway(Decimal(sys.float_info.max), Decimal(math.ulp(sys.float_info.max)))


def _halfway(low: Decimal, gap: Decimal) -> list[Part]:
    with localcontext(prec=800):
        middle = low + gap / 2
        mantissa, _, exponent = f"{middle:e}".partition("e")
        nudged = [f"{mantissa}{tail}e{exponent}" for tail in ("", "1", "0" * 20 + "1")]
        return [*nudged, *(f"{middle:.{digits}e}" for digits in (15, 16, 17, 18, 19, 25))]


def range_edges(boundaries: Iterable[int]) -> list[int]:
    """The code points on both sides of each boundary, but for those that UTF-8 cannot hold."""
    codes = {code for boundary in boundaries for code in (boundary - 1, boundary)}
    return sorted(code for code in codes if 0 <= code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF)
