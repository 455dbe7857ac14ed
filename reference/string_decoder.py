"""The body of a closed string: its literal, its flags and its diagnostics (7.6 to 7.18)."""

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
    LOWER_O,
    LOWER_U,
    LOWER_X,
    MAX_CODE_POINT,
    MINUS,
    NON_ASCII,
    NUL,
    OPEN_BRACE,
    PAST_SURROGATES,
    SPACE,
    UNDERSCORE,
    UPPER_N,
    UPPER_U,
    code_points,
    is_blank,
    is_digit,
    is_letter_or_digit,
    is_surrogate,
)
from gram.reference.scanner import Candidate, Detail
from gram.reference.text import Text

MAX_NUMERIC_ESCAPE: Final = 0xFFFFFFFF
NO_QUOTE: Final = -3  # Equal to no character.


class BodyOptions:
    """What `[strings]` says of a body, in the form that decoding reads."""

    def __init__(self, options: Strings) -> None:
        self.escapes = {ord(key): ord(text) for key, text in options.escapes.items()}
        self.escaped_newlines = options.escaped_newlines
        self.octal_escapes = options.octal_escapes
        self.hex_escapes: str = options.hex_escapes
        self.unicode_letters = {ord(letter) for letter in options.unicode_escapes}
        self.named_escapes = options.named_escapes
        self.surrogates: str = options.surrogates
        self.unknown_escapes: str = options.unknown_escapes
        self.control_characters = options.control_characters
        self.backslash = options.backslash
        self.decimal_escapes = options.decimal_escapes
        self.braced_letters = code_points(options.braced_escapes)
        self.braced_separator = options.braced_separator
        self.braced_limit = options.braced_limit
        self.skip_letters = code_points(options.skip_escapes)

    def letter_after(self, text: Text, backslash: int) -> int:
        """The character after a backslash, where LF stands for any line end that it takes."""
        char = text.chars[backslash + 1]
        return LF if self.escaped_newlines and text.source.is_line_end(char) else char

    def past_backslash(self, text: Text, backslash: int, is_raw: bool) -> int:
        """The end of what a backslash takes with it (7.4): one character, and after Lua's `\\z` all blanks (7.18)."""
        letter = self.letter_after(text, backslash)
        if letter == END or (letter == LF and not self.escaped_newlines):
            return backslash + 1
        at = backslash + 2
        if letter in self.skip_letters and not is_raw:
            while is_blank(text.chars[at]):
                at += 1
        return at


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

    def decode(self, at: int, doubled_quote: int) -> None:
        string, chars = self.string, self.text.chars
        while at < self.body_end:
            if chars[at] == BACKSLASH and self.options.backslash:
                at = self._raw_backslash(at) if string.flags & codes.RAW else self._escape(at)
            elif chars[at] == doubled_quote:  # 7.14
                string.flags |= codes.ESCAPED
                self._character(at)
                at += 2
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
        elif code_point > MAX_CODE_POINT:
            self.unrepresentable = True
        else:
            self.literal.extend(chr(code_point).encode("utf-8", "surrogatepass"))

    def _character(self, at: int) -> None:
        char = self.text.chars[at]
        if char == ILL_FORMED or (char == NUL and self.text.source.options.forbid_nul):
            self.malformed = True  # The lexer reports these, as in any match (10.3).
        if NUL <= char < SPACE and char != LF and not self.options.control_characters:  # 7.11
            self._fault(codes.CONTROL_CHARACTER, at, at + 1)
        if char >= NON_ASCII and self.is_bytes:
            self._fault(codes.NON_ASCII_BYTE, at, at + 1)
        if self.text.source.options.is_bytes:  # 1.10
            self.literal.append(char)
        else:
            self._emit(char)

    def _raw_backslash(self, at: int) -> int:
        """It stays, and so does what it took, even a quote that would otherwise start a pair."""
        end = self.options.past_backslash(self.text, at, is_raw=True)
        for place in range(at, end):
            self._character(place)
        return end

    def _escape(self, at: int) -> int:
        options = self.options
        self.string.flags |= codes.ESCAPED
        letter = options.letter_after(self.text, at)
        if letter in options.braced_letters and self._is_braced(at, letter):
            return self._braced_escape(at, letter)
        if letter in options.escapes:
            self._emit(options.escapes[letter])
            return at + 2
        if letter in options.skip_letters or (letter == LF and options.escaped_newlines):  # 7.6, 7.18
            return options.past_backslash(self.text, at, is_raw=False)
        radix = 8 if options.octal_escapes else 10
        if (options.octal_escapes or options.decimal_escapes) and is_digit(letter, radix):  # 7.7, 7.16
            end = self.text.digits_end(at + 1, radix, 3)
            return self._numeric_escape(at, end, int(self.text.spell(at + 1, end), radix))
        if letter == LOWER_X and options.hex_escapes != "none":
            return self._hex_escape(at)
        if letter in options.unicode_letters and not self.is_bytes:
            return self._unicode_escape(at, letter)
        if letter == UPPER_N and options.named_escapes and not self.is_bytes:
            return self._named_escape(at)
        return self._unknown_escape(at)

    def _hex_escape(self, at: int) -> int:
        wants_two = self.options.hex_escapes == "two"
        end = self.text.digits_end(at + 2, 16, 2 if wants_two else self.body_end)
        if end - (at + 2) < (2 if wants_two else 1):
            return self._fault(codes.BAD_ESCAPE, at, end)  # 7.9
        return self._numeric_escape(at, end, int(self.text.spell(at + 2, end), 16))

    def _numeric_escape(self, at: int, end: int, value: int) -> int:
        """`\\xe9` is one byte in a bytes or narrow string, and otherwise the code point U+00E9 (7.7)."""
        if self.is_bytes:
            self.literal.append(value & 0xFF)
        elif value > (0xFF if self.is_narrow else MAX_NUMERIC_ESCAPE):
            self._fault(codes.BAD_ESCAPE, at, end)
        elif self.is_narrow:
            self.literal.append(value)
        else:
            self._emit(value)
        return end

    def _unicode_escape(self, at: int, letter: int) -> int:
        """`\\u00e9` or `\\U0001F600`. With `surrogates = "join"`, `\\uD83D\\uDE00` is one code point (7.8)."""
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

    def _is_braced(self, at: int, letter: int) -> bool:
        has_brace = at + 2 < self.body_end and self.text.chars[at + 2] == OPEN_BRACE
        return has_brace and not (letter == LOWER_U and self.is_bytes)

    def _braced_escape(self, at: int, letter: int) -> int:
        """`\\u{1F600}`, `\\x{41}` or `\\o{101}` (7.17)."""
        chars, radix = self.text.chars, 8 if letter == LOWER_O else 16
        first = end = at + 3
        while end < self.body_end and (
            is_digit(chars[end], radix) or (chars[end] == UNDERSCORE and self.options.braced_separator and end > first)
        ):
            end += 1
        if end in (first, self.body_end) or chars[end] != CLOSE_BRACE:
            return self._fault(codes.BAD_ESCAPE, at, end)
        value = int(self.text.spell(first, end).replace("_", ""), radix)
        if letter != LOWER_U:
            return self._numeric_escape(at, end + 1, value)
        if value > self.options.braced_limit or (is_surrogate(value) and self.options.surrogates == "error"):
            return self._fault(codes.BAD_ESCAPE, at, end + 1)
        self._emit(value)
        return end + 1

    def _named_escape(self, at: int) -> int:
        """`\\N{EM DASH}` (7.9). A brace or a hyphen can be the closing quote, so this minds the end of the body."""
        chars = self.text.chars
        end = at + 3
        while end < self.body_end and (is_letter_or_digit(chars[end]) or chars[end] in (SPACE, MINUS)):
            end += 1
        if chars[at + 2] == OPEN_BRACE and at + 3 < end < self.body_end and chars[end] == CLOSE_BRACE:
            self.unrepresentable = True
            return end + 1
        return self._fault(codes.BAD_ESCAPE, at, at + 2)

    def _unknown_escape(self, at: int) -> int:
        """A backslash that no key explains, as in `\\q` (7.10)."""
        end = self.options.past_backslash(self.text, at, is_raw=False)
        if self.options.unknown_escapes == "error":
            self._fault(codes.BAD_ESCAPE, at, end)
        else:
            self.details.append((at, codes.UNKNOWN_ESCAPE, end))
        if self.options.unknown_escapes == "keep":
            self._emit(BACKSLASH)
        if end == at + 2:
            self._character(at + 1)
        return end
