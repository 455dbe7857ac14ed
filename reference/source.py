"""A source as units, and their positions (section 1). The reference counts in units, and in bytes only for output."""

from bisect import bisect_left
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
        self.units: list[int] = []
        self.offsets: list[int] = []  # Stays empty where each byte is a unit.
        self.line_starts = [0]
        self.faulty: list[int] = []  # The units that 10.3 reports, in order.
        start = len(BYTE_ORDER_MARK) if skips_mark and data.startswith(BYTE_ORDER_MARK) else 0  # 1.3
        if start == 0 and (options.is_bytes or data.isascii()):
            self.units = list(data)
        else:
            self._decode(start)
        self.length = len(self.units)
        self.units.append(END)
        self._survey()

    def offset(self, at: int) -> int:
        return self.offsets[at] if self.offsets else at

    def unit_from(self, offset: int) -> int:
        """The first unit that starts at or after a byte offset, or the end of the source."""
        return min(bisect_left(self.offsets, offset) if self.offsets else offset, self.length)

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
        data = self.data
        while offset < len(data):
            self.offsets.append(offset)
            byte = data[offset]
            if byte < NON_ASCII or self.options.is_bytes:
                self.units.append(byte)
                offset += 1
            else:
                unit, offset = _decode_sequence(data, offset)
                self.units.append(unit)
        self.offsets.append(offset)

    def _survey(self) -> None:
        for at, unit in enumerate(self.units):
            if CR < unit < NON_ASCII:
                continue
            if self.line_end(at) == at + 1:
                self.line_starts.append(at + 1)
            elif unit == ILL_FORMED or (unit == NUL and self.options.forbid_nul):
                self.faulty.append(at)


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
