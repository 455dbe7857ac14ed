"""A source as units, and their positions (section 1). The reference counts in units, and in bytes only for output."""

from bisect import bisect_right
from typing import Final

from gram.language import Language
from gram.reference.characters import CR, END, ILL_FORMED, LF, NON_ASCII, NUL

BYTE_ORDER_MARK: Final = b"\xef\xbb\xbf"


class SourceOptions:
    """How a language reads its sources."""

    def __init__(self, language: Language) -> None:
        self.is_bytes = language.encoding == "bytes"  # 1.10
        self.codec = "latin-1" if self.is_bytes else "utf-8"
        self.forbid_nul = language.forbid_nul
        self.crlf_ends_lines = "\r\n" in language.line_ends  # 1.9
        self.cr_ends_lines = "\r" in language.line_ends
        self.non_ascii_line_ends = [ord(text) for text in language.line_ends if not text.isascii()]


class Source:
    def __init__(self, data: bytes, options: SourceOptions, skips_mark: bool = True) -> None:
        self.data = data
        self.options = options
        self.units = list(data + b"\0")  # The last is for END.
        # From each of these units on, each unit is one byte, up to the next. With them are their offsets.
        self.runs, self.run_offsets = [0], [0]
        self.run = 0  # The last that was asked for.
        self.line_starts = [0]
        self.faulty: list[int] = []  # The units that 10.3 reports, in order.
        start = len(BYTE_ORDER_MARK) if skips_mark and data.startswith(BYTE_ORDER_MARK) else 0  # 1.3
        self.length = len(data)
        if start > 0 or not (options.is_bytes or data.isascii()):
            self._decode(start)
        self.units[self.length] = END
        self._survey()

    def offset(self, at: int) -> int:
        self.run = run = last_up_to(self.runs, at, self.run)
        return self.run_offsets[run] + at - self.runs[run]

    def unit_from(self, offset: int) -> int:
        """The first unit that starts at or after a byte offset, or the end of the source."""
        run = bisect_right(self.run_offsets, offset) - 1
        if run < 0:
            return 0
        limit = self.runs[run + 1] if run + 1 < len(self.runs) else self.length
        return min(self.runs[run] + offset - self.run_offsets[run], limit)

    def slice(self, start: int, end: int) -> bytes:
        return self.data[self.offset(start) : self.offset(end)]

    def line_end(self, at: int) -> int:
        """Where the line end that stands here ends, or `at` if none does (1.4, 1.9)."""
        unit, options = self.units[at], self.options
        if unit != CR:
            return at + 1 if self.is_line_end(unit) else at
        if options.crlf_ends_lines and self.units[at + 1] == LF:
            return at + 2
        return at + 1 if options.cr_ends_lines else at

    def is_line_end(self, char: int) -> bool:
        """Whether a character other than CR ends a line. For a CR that depends on what follows."""
        return char == LF or (char >= NON_ASCII and char in self.options.non_ascii_line_ends)

    def _decode(self, offset: int) -> None:
        """Writes the units over the bytes, of which there are no fewer."""
        data, at = self.data, 0
        self.run_offsets[0] = offset
        while offset < len(data):
            byte = data[offset]
            if byte < NON_ASCII or self.options.is_bytes:
                self.units[at] = byte
                offset += 1
            else:
                self.units[at], offset = _decode_sequence(data, offset)
                self.runs.append(at + 1)
                self.run_offsets.append(offset)
            at += 1
        self.length = at
        del self.units[at + 1 :]

    def _survey(self) -> None:
        for at, unit in enumerate(self.units):
            if CR < unit < NON_ASCII:
                continue
            if self.line_end(at) == at + 1:
                self.line_starts.append(at + 1)
            elif unit == ILL_FORMED or (unit == NUL and self.options.forbid_nul):
                self.faulty.append(at)


def last_up_to(rising: list[int], value: int, guess: int) -> int:
    """The index of the last item that is not above `value`. A right guess saves the search."""
    if rising[guess] <= value and (guess + 1 == len(rising) or value < rising[guess + 1]):
        return guess
    return bisect_right(rising, value) - 1


def _decode_sequence(data: bytes, offset: int) -> tuple[int, int]:
    """The non-ASCII unit at an offset, and its end, by the Unicode Standard's table of well-formed sequences."""
    lead = data[offset]
    if not 0xC2 <= lead <= 0xF4:
        return ILL_FORMED, offset + 1
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    low = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    high = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
    code_point = lead & (0x7F >> size)
    for at in range(offset + 1, offset + size):
        if at == len(data) or not low <= data[at] <= high:
            return ILL_FORMED, at
        code_point = code_point << 6 | data[at] & 0x3F
        low, high = 0x80, 0xBF
    return code_point, offset + size
