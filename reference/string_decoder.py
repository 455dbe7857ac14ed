"""The body of a closed string: its literal, its flags and its diagnostics (7.6 to 7.12)."""

from typing import Final

from gram.language import Strings
from gram.reference import codes
from gram.reference.characters import (
    BACKSLASH,
    CLOSE_BRACE,
    END,
    HIGH_SURROGATES,
    ILL_FORMED,
    LF,
    LOW_SURROGATES,
    LOWER_U,
    LOWER_X,
    MAX_CODE_POINT,
    MINUS,
    NON_ASCII,
    NUL,
    OPEN_BRACE,
    PAST_SURROGATES,
    SPACE,
    UPPER_N,
    UPPER_U,
    is_digit,
    is_letter_or_digit,
    is_surrogate,
)
from gram.reference.scanner import Candidate, Detail
from gram.reference.text import Text

MAX_NUMERIC_ESCAPE: Final = 0xFFFFFFFF


class BodyOptions:
    """What `[strings]` says of a body, in the form that decoding reads."""

    def __init__(self, options: Strings, forbid_nul: bool) -> None:
        self.escapes = {ord(key): ord(text) for key, text in options.escapes.items()}
        self.escaped_newlines = options.escaped_newlines
        self.octal_escapes = options.octal_escapes
        self.hex_escapes: str = options.hex_escapes
        self.unicode_letters = {ord(letter) for letter in options.unicode_escapes}
        self.named_escapes = options.named_escapes
        self.surrogates: str = options.surrogates
        self.unknown_escapes: str = options.unknown_escapes
        self.control_characters = options.control_characters
        self.forbid_nul = forbid_nul

    def backslash_takes(self, char: int) -> bool:
        return char != END and (char != LF or self.escaped_newlines)  # 7.4


class StringDecoder:
    """Fills in one string. Each method for an escape takes the place of its backslash, and gives its end."""

    def __init__(self, options: BodyOptions, text: Text, body_end: int, string: Candidate, is_narrow: bool) -> None:
        self.options = options
        self.text = text
        self.body_end = body_end
        self.string = string
        self.is_narrow = is_narrow
        self.is_bytes = string.flags & codes.BYTES != 0
        self.literal: list[int] = []
        self.details: list[Detail] = []
        self.malformed = False
        self.unrepresentable = False

    def decode(self, at: int) -> None:
        string, chars = self.string, self.text.chars
        while at < self.body_end:
            if chars[at] == BACKSLASH and not string.flags & codes.RAW:
                string.flags |= codes.ESCAPED
                at = self._escape(at)
            else:
                self._character(at)
                at += 1
        string.details = self.details
        if self.malformed:  # 7.12
            string.flags |= codes.MALFORMED
        elif self.unrepresentable:
            string.flags |= codes.UNREPRESENTABLE
        else:
            string.literal = bytes(self.literal)

    def _fault(self, code: int, start: int, end: int) -> int:
        self.details.append((start, code, end))
        self.malformed = True
        return end

    def _emit(self, code_point: int) -> None:
        if code_point < NON_ASCII:
            self.literal.append(code_point)
        else:
            self.literal.extend(chr(code_point).encode("utf-8", "surrogatepass"))

    def _character(self, at: int) -> None:
        char = self.text.chars[at]
        if char == ILL_FORMED or (char == NUL and self.options.forbid_nul):
            self.malformed = True  # The lexer reports these, as in any match (10.3).
        if NUL <= char < SPACE and char != LF and not self.options.control_characters:  # 7.11
            self._fault(codes.CONTROL_CHARACTER, at, at + 1)
        if char >= NON_ASCII and self.is_bytes:
            self._fault(codes.NON_ASCII_BYTE, at, at + 1)
        self._emit(char)

    def _escape(self, at: int) -> int:
        options = self.options
        letter = self.text.chars[at + 1]
        if letter == LF and options.escaped_newlines:  # 7.6
            return at + 2
        if letter in options.escapes:
            self._emit(options.escapes[letter])
            return at + 2
        if is_digit(letter, 8) and options.octal_escapes:  # 7.7
            end = self.text.digits_end(at + 1, 8, 3)
            return self._numeric_escape(at, end, int(self.text.spell(at + 1, end), 8))
        if letter == LOWER_X and options.hex_escapes != "none":
            return self._hex_escape(at)
        if letter in options.unicode_letters and not self.is_bytes:
            return self._unicode_escape(at, letter)
        if letter == UPPER_N and options.named_escapes and not self.is_bytes:
            return self._named_escape(at)
        return self._unknown_escape(at, letter)

    def _hex_escape(self, at: int) -> int:
        wants_two = self.options.hex_escapes == "two"
        end = self.text.digits_end(at + 2, 16, 2 if wants_two else self.body_end)
        if end - (at + 2) < (2 if wants_two else 1):
            return self._fault(codes.BAD_ESCAPE, at, end)  # 7.9
        return self._numeric_escape(at, end, int(self.text.spell(at + 2, end), 16))

    def _numeric_escape(self, at: int, end: int, value: int) -> int:
        """7.7."""
        if self.is_bytes:
            self.literal.append(value & 0xFF)
        elif value > (0xFF if self.is_narrow else MAX_NUMERIC_ESCAPE):
            self._fault(codes.BAD_ESCAPE, at, end)
        elif self.is_narrow:
            self.literal.append(value)
        elif value > MAX_CODE_POINT:
            self.unrepresentable = True
        else:
            self._emit(value)
        return end

    def _unicode_escape(self, at: int, letter: int) -> int:
        """7.8."""
        count = 8 if letter == UPPER_U else 4
        end = self.text.digits_end(at + 2, 16, count)
        if end < at + 2 + count:
            return self._fault(codes.BAD_ESCAPE, at, end)  # 7.9
        value = int(self.text.spell(at + 2, end), 16)
        if value > MAX_CODE_POINT or (is_surrogate(value) and self.options.surrogates == "error"):
            return self._fault(codes.BAD_ESCAPE, at, end)
        if HIGH_SURROGATES <= value < LOW_SURROGATES and letter == LOWER_U and self.options.surrogates == "join":
            low = self._short_unicode_escape(end)
            if LOW_SURROGATES <= low < PAST_SURROGATES:
                value = 0x10000 + (value - HIGH_SURROGATES) * 0x400 + (low - LOW_SURROGATES)
                end += 6
        self._emit(value)
        return end

    def _short_unicode_escape(self, at: int) -> int:
        """The value of the four-digit escape that stands here, or -1."""
        if self.text.starts_with([BACKSLASH, LOWER_U], at) and self.text.digits_end(at + 2, 16, 4) == at + 6:
            return int(self.text.spell(at + 2, at + 6), 16)
        return -1

    def _named_escape(self, at: int) -> int:
        """7.9. A brace or a hyphen can be the closing quote, so this minds the end of the body."""
        chars = self.text.chars
        end = at + 3
        while end < self.body_end and (is_letter_or_digit(chars[end]) or chars[end] in (SPACE, MINUS)):
            end += 1
        if chars[at + 2] == OPEN_BRACE and at + 3 < end < self.body_end and chars[end] == CLOSE_BRACE:
            self.unrepresentable = True
            return end + 1
        return self._fault(codes.BAD_ESCAPE, at, at + 2)

    def _unknown_escape(self, at: int, letter: int) -> int:
        """7.10."""
        end = at + 2 if self.options.backslash_takes(letter) else at + 1
        if self.options.unknown_escapes == "error":
            self._fault(codes.BAD_ESCAPE, at, end)
        else:
            self.details.append((at, codes.UNKNOWN_ESCAPE, end))
        if self.options.unknown_escapes == "keep":
            self._emit(BACKSLASH)
        if end == at + 2:
            self._character(at + 1)
        return end
