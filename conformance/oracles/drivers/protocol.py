"""What the drivers in Python share."""

import json
import math
import struct
import sys
from collections.abc import Callable, Iterable
from typing import TypeAlias

BYTE_ORDER_MARK = b"\xef\xbb\xbf"

Token: TypeAlias = dict[str, str | int]


class RejectedError(Exception):
    """The outside lexer does not take this source, so it has nothing to say of it."""


def serve(lex: Callable[[bytes], Iterable[Token]]) -> None:
    while header := sys.stdin.buffer.read(4):
        source = sys.stdin.buffer.read(int.from_bytes(header, "little"))
        try:
            items = list(lex(source))
        except RejectedError:
            items = [{"diagnostic": "rejected", "severity": "error", "start": 0, "length": 0}]
        print("".join(f"{json.dumps(item)}\n" for item in items), flush=True)


def column(source: bytes, line_start: int, offset: int) -> int:
    """Gram's columns count code points, and a byte order mark takes none."""
    return len(source[line_start:offset].decode("utf-8" if line_start else "utf-8-sig", "replace"))


def number_literal(value: float) -> bytes | None:
    """The literal that Gram must give for a number of this value (6.13, 6.14)."""
    if isinstance(value, int):
        return b"%d" % value if abs(value) < 2**64 else None
    return None if math.isinf(value) else struct.pack(">d", value).hex().encode()
