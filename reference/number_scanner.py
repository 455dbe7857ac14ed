"""Numbers (section 6). Every way to read the text as a number is tried, and the best one is kept."""

import math
import struct
from string import digits
from typing import Final

from gram.language import Identifiers, Numbers
from gram.reference import codes
from gram.reference.characters import (
    LOWER_B,
    LOWER_E,
    LOWER_O,
    LOWER_P,
    LOWER_X,
    MINUS,
    PLUS,
    POINT,
    ZERO,
    code_points,
    is_digit,
    lower,
)
from gram.reference.name_scanner import NameCharacters
from gram.reference.scanner import Candidate, Scanner, Trie, build_trie, error
from gram.reference.text import Text

NO_SEPARATOR: Final = -3  # Equal to no character.
INTEGER_BITS: Final = 64


class Reading:
    """The best reading so far: the longest (6.8), and then the one with the shorter suffix (6.11)."""

    def __init__(self, chars: list[int]) -> None:
        self.chars = chars
        self.body_end = 0  # Where the suffix starts.
        self.end = 0
        self.flags = 0
        self.bare_end = 0  # These two describe the longest reading that has no suffix.
        self.bare_flags = 0

    def offer(self, body_end: int, flags: int, suffixes: Trie) -> None:
        if body_end > self.bare_end:
            self.bare_end, self.bare_flags = body_end, flags
        self._keep_if_better(body_end, body_end, flags)
        self.offer_suffixed(body_end, flags, suffixes)

    def offer_suffixed(self, body_end: int, flags: int, suffixes: Trie) -> None:
        suffix = suffixes.longest(self.chars, body_end)
        if suffix is not None:
            self._keep_if_better(body_end, body_end + suffix.length, flags | codes.SUFFIXED)

    def take_rest_as_suffix(self, end: int) -> None:
        self.body_end, self.end, self.flags = self.bare_end, end, self.bare_flags | codes.SUFFIXED

    def _keep_if_better(self, body_end: int, end: int, flags: int) -> None:
        if end > self.end or (end == self.end and body_end > self.body_end):
            self.body_end, self.end, self.flags = body_end, end, flags


class NumberScanner(Scanner):
    def __init__(self, options: Numbers, identifiers: Identifiers | None, has_range_symbol: bool) -> None:
        self.binary = options.binary
        self.octal = options.octal
        self.hex = options.hex
        self.floats = options.floats
        self.hex_floats = options.hex_floats
        self.leading_point = options.floats and options.leading_point
        self.trailing_point = options.trailing_point
        self.minus = options.minus
        self.preprocessing = options.preprocessing
        self.separator_text = options.separator
        self.separator = ord(options.separator) if options.separator else NO_SEPARATOR
        self.leading_zeros: str = options.leading_zeros
        self.integer_suffixes = build_trie(options.integer_suffixes)
        self.float_suffixes = build_trie(options.float_suffixes)
        self.imaginary_suffixes = build_trie(options.imaginary_suffixes)
        self.may_touch = build_trie(options.may_touch)
        self.any_suffix = options.any_suffix
        self.keep_malformed = options.keep_malformed
        self.has_range_symbol = has_range_symbol
        self.word_characters = NameCharacters(identifiers or Identifiers(unicode="none"), start=False)  # 6.8

    def first_characters(self) -> list[int]:
        return code_points(digits + ".-" if self.minus else digits + ".")

    def scan(self, text: Text, start: int) -> Candidate | None:
        chars = text.chars
        first = start + 1 if chars[start] == MINUS else start
        starts_with_point = self.leading_point and chars[first] == POINT and is_digit(chars[first + 1], 10)
        if not (starts_with_point or is_digit(chars[first], 10)):  # 6.1
            return None
        reading = Reading(chars)
        self._read_decimal(reading, first)
        if chars[first] == ZERO:
            self._read_prefixed(reading, first)
        end = self._preprocessing_end(text, first) if self.preprocessing else self._tail_end(text, first, reading.end)
        if end > reading.end:
            if not (self.any_suffix and self._is_suffix(text, reading.bare_end, end)):
                return self._malformed(end)
            reading.take_rest_as_suffix(end)
        body = text.spell(first, reading.body_end).replace(self.separator_text, "")
        return self._judge(body, reading, negative=first > start)

    def _is_suffix(self, text: Text, start: int, end: int) -> bool:
        """With `any_suffix`, `10_km` ends in a suffix, and `0b12` and `1_km.5` do not (6.15)."""
        return not is_digit(text.chars[start], 10) and self.word_characters.skip_all(text, start) == end

    def _malformed(self, end: int) -> Candidate:
        number = error(codes.MALFORMED_NUMBER, end)  # 6.12
        if self.keep_malformed:  # 6.16
            number.kind, number.flags = codes.NUMBER, codes.MALFORMED
        return number

    def _digits_end(self, chars: list[int], start: int, radix: int) -> int:
        """Digits with single separators between them, as in `1_000` (6.2). Gives `start` if no digit is there."""
        at = start
        while is_digit(chars[at], radix):
            at = self._skip_separator(chars, at + 1, radix)
        return at

    def _skip_separator(self, chars: list[int], at: int, radix: int) -> int:
        return at + 1 if chars[at] == self.separator and is_digit(chars[at + 1], radix) else at

    def _exponent_end(self, chars: list[int], start: int, letter: int) -> int:
        """Gives `start` if no exponent is there."""
        if lower(chars[start]) != letter:
            return start
        at = start + 2 if chars[start + 1] in (PLUS, MINUS) else start + 1
        end = self._digits_end(chars, at, 10)
        return end if end > at else start

    def _is_point(self, chars: list[int], at: int) -> bool:
        return chars[at] == POINT and not (self.has_range_symbol and chars[at + 1] == POINT)  # 6.7

    def _read_decimal(self, reading: Reading, first: int) -> None:
        chars = reading.chars
        at = self._digits_end(chars, first, 10)
        if at > first:
            reading.offer(at, 0, self.integer_suffixes)  # 6.3
            reading.offer_suffixed(at, codes.FLOAT | codes.IMAGINARY, self.imaginary_suffixes)  # 6.6
        if not self.floats:
            return
        if self._is_point(chars, at) and (self.trailing_point or is_digit(chars[at + 1], 10)):  # 6.4
            at = self._digits_end(chars, at + 1, 10)
            self._offer_decimal_float(reading, at)
        end = self._exponent_end(chars, at, LOWER_E)
        if end > at:
            self._offer_decimal_float(reading, end)

    def _offer_decimal_float(self, reading: Reading, body_end: int) -> None:
        reading.offer(body_end, codes.FLOAT, self.float_suffixes)
        reading.offer_suffixed(body_end, codes.FLOAT | codes.IMAGINARY, self.imaginary_suffixes)

    def _read_prefixed(self, reading: Reading, zero: int) -> None:
        letter = lower(reading.chars[zero + 1])
        if letter == LOWER_B and self.binary:
            self._read_integer(reading, zero + 2, 2, codes.BINARY)
        if letter == LOWER_O and self.octal:
            self._read_integer(reading, zero + 2, 8, codes.OCTAL)
        if letter == LOWER_X and self.hex:
            self._read_integer(reading, zero + 2, 16, codes.HEX)
        if letter == LOWER_X and self.hex_floats:
            self._read_hex_float(reading, zero + 2)

    def _read_integer(self, reading: Reading, at: int, radix: int, flags: int) -> None:
        """It may end after any digit, since a suffix can start with a hex digit, as in `0x1f32` (6.3)."""
        chars = reading.chars
        at = self._skip_separator(chars, at, radix)
        while is_digit(chars[at], radix):
            reading.offer(at + 1, flags, self.integer_suffixes)
            at = self._skip_separator(chars, at + 1, radix)

    def _read_hex_float(self, reading: Reading, start: int) -> None:
        """What follows the `0x` of `0x1.8p3`. The exponent must be there (6.5)."""
        chars = reading.chars
        at = self._digits_end(chars, self._skip_separator(chars, start, 16), 16)
        has_digit = at > start
        if chars[at] == POINT:
            has_digit = has_digit or is_digit(chars[at + 1], 16)
            at = self._digits_end(chars, at + 1, 16)
        end = self._exponent_end(chars, at, LOWER_P)
        if has_digit and end > at:
            reading.offer(end, codes.FLOAT | codes.HEX, self.float_suffixes)

    def _tail_end(self, text: Text, first: int, end: int) -> int:
        """Word characters that touch a number spoil it, as in `1x`, unless `may_touch` allows `1if` (6.8, 6.9)."""
        chars = text.chars
        lacks_digits = end == first + 1 and chars[first] == ZERO and self._is_radix_letter(lower(chars[end]))
        if not lacks_digits and self.may_touch.longest(chars, end) is not None:
            return end
        return self.word_characters.skip_all(text, end)

    def _is_radix_letter(self, letter: int) -> bool:
        if letter == LOWER_X:
            return self.hex or self.hex_floats
        return (letter == LOWER_B and self.binary) or (letter == LOWER_O and self.octal)

    def _preprocessing_end(self, text: Text, at: int) -> int:
        """How far C's preprocessor reads, valid or not: all of `0xe+1` and of `1.2.3` (6.10)."""
        chars, words = text.chars, self.word_characters
        while True:
            if lower(chars[at]) in (LOWER_E, LOWER_P) and chars[at + 1] in (PLUS, MINUS):
                at += 2
            elif (end := words.skip_one(text, at)) > at:
                at = end
            elif self._is_point(chars, at) or (chars[at] == self.separator and words.skip_one(text, at + 1) > at + 1):
                at += 1
            else:
                return at

    def _judge(self, body: str, reading: Reading, negative: bool) -> Candidate:
        """Judges leading zeros (6.11) and decodes. The body has no sign, separator or suffix."""
        flags = reading.flags
        is_float = flags & codes.FLOAT != 0
        if body.startswith("0") and body[1:2].isdigit():
            if not self._takes_leading_zeros(body, is_float):
                return self._malformed(reading.end)
            if self.leading_zeros == "octal" and not is_float:
                flags |= codes.OCTAL
                body = "0o" + body
        number = Candidate(codes.NUMBER, reading.end)
        decode_number(number, body, flags, negative)
        return number

    def _takes_leading_zeros(self, body: str, is_float: bool) -> bool:
        if self.leading_zeros == "octal":
            return is_float or ("8" not in body and "9" not in body)
        if self.leading_zeros == "zeros":
            return is_float or not body.strip("0")
        return self.leading_zeros == "decimal"


def decode_number(token: Candidate, body: str, flags: int, negative: bool) -> None:
    """Gives a token a number's flags and literal. The body has no sign, separator or suffix."""
    is_float = flags & codes.FLOAT != 0
    token.literal = _float_literal(body, flags, negative) if is_float else _integer_literal(body, flags, negative)
    token.flags |= flags | codes.UNREPRESENTABLE if token.literal is None else flags


def _integer_literal(body: str, flags: int, negative: bool) -> bytes | None:
    """The value in decimal, if its magnitude fits 64 bits (6.13)."""
    radix = 16 if flags & codes.HEX else 8 if flags & codes.OCTAL else 2 if flags & codes.BINARY else 10
    significant = (body if radix == 10 else body[2:]).lstrip("0")
    if len(significant) > INTEGER_BITS:  # Too large in any radix, and int() refuses thousands of digits.
        return None
    magnitude = int(significant or "0", radix)
    if magnitude.bit_length() > INTEGER_BITS:
        return None
    return str(-magnitude if negative else magnitude).encode()


def _float_literal(body: str, flags: int, negative: bool) -> bytes | None:
    """The bits of the nearest binary64 in hex, if it is finite (6.14)."""
    try:
        magnitude = float.fromhex(body) if flags & codes.HEX else float(body)
    except OverflowError:
        return None
    if math.isinf(magnitude):
        return None
    return struct.pack(">d", -magnitude if negative else magnitude).hex().encode()
