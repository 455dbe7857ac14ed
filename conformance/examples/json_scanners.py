"""The two scanners of Python's `json` module: the pure one, and the one in C that replaces it where it is built."""

import json
import json.scanner
from collections.abc import Callable, Iterator
from typing import Any

_decoder: Any = json.JSONDecoder()
_decoder.parse_string = json.decoder.py_scanstring  # type: ignore[attr-defined]
_pure = json.scanner.py_make_scanner(_decoder)  # type: ignore[attr-defined]
_compiled = json.scanner.c_make_scanner(json.JSONDecoder())  # type: ignore[attr-defined]


def pure(source: bytes) -> Iterator[dict[str, object]]:
    return _tokens(source.decode(), _pure)


def compiled(source: bytes) -> Iterator[dict[str, object]]:
    return _tokens(source.decode(), _compiled)


def _tokens(text: str, scan: Callable[[str, int], tuple[object, int]]) -> Iterator[dict[str, object]]:
    """Takes the punctuation itself, so that the scanner gives one value at a time. Offsets count code points."""
    start = 0
    while start < len(text):
        if text[start] in " \t\n\r[]{},:":
            start += 1
            continue
        try:
            value, end = scan(text, start)
        except StopIteration:
            raise ValueError("expected a value") from None
        yield {"kind": type(value).__name__, "start": start, "length": end - start, "literal": str(value)}
        start = end
