"""Texts that are made from real ones, or at random, to try one thing each."""

import random
import re
from collections import Counter
from collections.abc import Callable

# The parts of C that the variants change.
C_COMMENT_OR_STRING = rb"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
C_NAME = rb"\b[A-Za-z_]\w*"


def with_non_ascii(c_source: bytes) -> bytes:
    """Turns the words of comments and strings into Cyrillic or Chinese, and puts an accent in some names."""
    alphabets = [{code: first + code % 32 for code in range(128)} for first in (0x430, 0x4E00)]

    def translate(match: re.Match[bytes]) -> bytes:
        if match["text"]:
            alphabet = alphabets[len(match[0]) % 2]
            return re.sub(rb"(?<= )[a-z]+", lambda word: word[0].decode().translate(alphabet).encode(), match[0])
        return match[0].replace(b"e", "é".encode(), 1) if len(match[0]) == 11 else match[0]

    return re.sub(b"(?P<text>%b)|%b" % (C_COMMENT_OR_STRING, C_NAME), translate, c_source, flags=re.DOTALL)


def with_errors(c_source: bytes) -> bytes:
    """Puts a stray character, a bad byte or a malformed number after each comma and semicolon."""
    choose = random.Random(1).choice

    def spoil(match: re.Match[bytes]) -> bytes:
        return match["text"] or match[0] + choose([b"@ ", b"`", b" \xff ", b" 12ab "])

    return re.sub(b"(?P<text>%b)|[,;]" % C_COMMENT_OR_STRING, spoil, c_source, flags=re.DOTALL)


def commonest_names(c_source: bytes) -> list[str]:
    code = re.sub(C_COMMENT_OR_STRING, b" ", c_source, flags=re.DOTALL)
    return [name.decode() for name, _ in Counter(re.findall(C_NAME, code)).most_common()]


def with_cyrillic_names(c_source: bytes, keywords: tuple[str, ...]) -> bytes:
    alphabet = {code: 0x430 + code % 32 for code in range(128) if chr(code).isalpha()}

    def translate(match: re.Match[bytes]) -> bytes:
        is_kept = match["text"] or match[0].decode() in keywords
        return match[0] if is_kept else match[0].decode().translate(alphabet).encode()

    return re.sub(b"(?P<text>%b)|%b" % (C_COMMENT_OR_STRING, C_NAME), translate, c_source, flags=re.DOTALL)


def table_of(item: Callable[[random.Random], str], size: int, seed: int) -> bytes:
    """About `size` bytes of items in brackets, six to a line, as C and JSON both write an array."""
    dice = random.Random(seed)
    lines = (", ".join(item(dice) for _ in range(6)) for _ in range(size // (6 * len(item(dice)) + 16)))
    return ("[\n    " + ",\n    ".join(lines) + "\n]\n").encode()
