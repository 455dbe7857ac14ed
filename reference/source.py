"""A source as units, and their positions (1.2 to 1.6). The reference counts in units, and in bytes only for output."""

from bisect import bisect_left
from typing import Final

from gram.reference.characters import CR, END, ILL_FORMED, LF, NON_ASCII, NUL

BYTE_ORDER_MARK: Final = b"\xef\xbb\xbf"


class Source:
    def __init__(self, data: bytes, forbid_nul: bool) -> None:
        self.data = data
        self.units: list[int] = []
        self.offsets: list[int] = []  # Stays empty for ASCII, where each byte is a unit.
        self.line_starts = [0]
        self.faulty: list[int] = []  # The units that 10.3 reports, in order.
        if data.isascii():
            self.units = list(data)
        else:
            self._decode()
        self.length = len(self.units)
        self.units.append(END)
        self._survey(forbid_nul)

    def offset(self, at: int) -> int:
        return self.offsets[at] if self.offsets else at

    def unit_from(self, offset: int) -> int:
        """The first unit that starts at or after a byte offset, or the end of the source."""
        return min(bisect_left(self.offsets, offset) if self.offsets else offset, self.length)

    def slice(self, start: int, end: int) -> bytes:
        return self.data[self.offset(start) : self.offset(end)]

    def line_end(self, at: int) -> int:
        """Where the line end that stands here ends, or `at` if none does (1.4)."""
        unit = self.units[at]
        if unit == CR and self.units[at + 1] == LF:
            return at + 2
        return at + 1 if unit in (LF, CR) else at

    def _decode(self) -> None:
        data = self.data
        offset = len(BYTE_ORDER_MARK) if data.startswith(BYTE_ORDER_MARK) else 0  # 1.3
        while offset < len(data):
            self.offsets.append(offset)
            byte = data[offset]
            if byte < NON_ASCII:
                self.units.append(byte)
                offset += 1
            else:
                unit, offset = _decode_sequence(data, offset)
                self.units.append(unit)
        self.offsets.append(offset)

    def _survey(self, forbid_nul: bool) -> None:
        for at, unit in enumerate(self.units):
            if unit > CR:
                continue
            if self.line_end(at) == at + 1:
                self.line_starts.append(at + 1)
            elif unit == ILL_FORMED or (unit == NUL and forbid_nul):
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
