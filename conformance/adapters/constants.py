"""Finds the strings and regular expressions in a lexer's code, for the fuzzer.

Coverage gives no hint towards `word == "async"`, which is one branch.
"""

import ast
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import BuiltinMethodType
from typing import Any

_DEEPEST_TABLE = 4
_ELF_HEADER = struct.Struct("=40xQ10xHHH")  # Where the sections' headers start, their size and count, and the names'.
_ELF_SECTION = struct.Struct("=I20xQQ")  # Where its name is, where it starts, and its size.


def python_words(file: Path) -> Iterator[bytes]:
    with suppress(OSError, SyntaxError, ValueError):  # Not all code comes from a file.
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
                yield node.value.encode(errors="ignore") if isinstance(node.value, str) else node.value


def python_patterns(value: object, depth: int = 0) -> Iterator[re.Pattern[Any]]:
    """Those in a table, which may hold them as `re.compile("a").match`."""
    value = value.__self__ if isinstance(value, BuiltinMethodType) else value
    if isinstance(value, re.Pattern):
        yield value
    elif depth < _DEEPEST_TABLE and isinstance(value, list | tuple | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from python_patterns(inner, depth + 1)


def spelling(pattern: re.Pattern[Any]) -> str:
    text = pattern.pattern if isinstance(pattern.pattern, str) else pattern.pattern.decode("latin-1")
    return "(?x)" + text if pattern.flags & re.VERBOSE else text


def library_words(file: Path) -> Iterator[bytes]:
    """The C strings among a shared library's constants."""
    content = file.read_bytes()
    with suppress(struct.error, IndexError):  # A library needs no sections to be loaded.
        start, size, count, names = _ELF_HEADER.unpack_from(content)
        sections = [_ELF_SECTION.unpack_from(content, start + size * index) for index in range(count)]
        _, names_start, _ = sections[names]
        for name, start, size in sections:
            if content.startswith(b".rodata\0", names_start + name):
                texts = content[start : start + size].split(b"\0")
                yield from (text for text in texts if text.isascii() and text.decode().isprintable())
