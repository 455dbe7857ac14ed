"""A user's lexer, and ports of it with one fault each. As a script it is a command: `own_lexers.py FUNCTION`."""

import ctypes
import itertools
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Tokens = Iterator[dict[str, Any]]


def words(source: bytes) -> Tokens:
    for match in re.finditer(rb"[^ \n]+", source):
        yield {"kind": "WORD", "start": match.start(), "length": len(match[0])}


def full(source: bytes) -> Tokens:
    for token in words(source):
        text = source[token["start"] :][: token["length"]]
        yield token | {"line": 1, "text_hex": text.hex(), "literal": "x"}


def forgetful(source: bytes) -> Tokens:
    """Leaves out, on each token, the field that the source names."""
    for token in full(source):
        yield {key: value for key, value in token.items() if key.encode() != source}


def misspelling(source: bytes) -> Tokens:
    return (token | {"text_hex": "21"} if source == b"fault" else token for token in full(source))


def floats(source: bytes, parse: Any = float) -> Tokens:
    """Only a float has a literal, and no ordinary source holds one."""
    for token in words(source):
        text = source[token["start"] :][: token["length"]]
        yield token | ({"literal": str(parse(text))} if re.fullmatch(rb"\d\.\d+", text) else {})


def rounded_floats(source: bytes) -> Tokens:
    return floats(source, lambda text: round(float(text), 1))


def ending(source: bytes) -> Tokens:
    """Ends its process in the way that the source names."""
    if source == b"exit":
        ctypes.CDLL(None).exit(1)
    if source == b"_exit":
        os._exit(0)
    if source == b"_Exit":  # Nothing can catch this one, which is how Go exits.
        ctypes.CDLL(None)._Exit(0)
    if source == b"kill":
        os.kill(os.getpid(), 9)
    return words(source)


def decorated(source: bytes) -> Tokens:
    yield {"kind": "BEGIN", "start": 0, "length": 0}
    yield from (token | {"kind": "NAME", "colour": 1.5} for token in words(source))
    yield {"kind": "EOF", "start": len(source), "length": 0}


def counting_characters(source: bytes) -> Tokens:
    for match in re.finditer(r"[^ \n]+", source.decode()):
        yield {"kind": "WORD", "start": match.start(), "length": len(match[0])}


def frugal(source: bytes) -> Tokens:
    """Prints, reads a file by a relative path, and yields one dict again and again."""
    print(Path("own_lexers.py").read_text()[:20])
    shared: dict[str, Any] = {}
    for token in words(source):
        shared.update(token)
        yield shared


def faulty(source: bytes) -> Tokens:
    if source == b"exit":
        sys.exit(0)
    if source == b"abort":
        os.abort()
    if source == b"index":
        raise IndexError
    if source == b"endless":
        yield from itertools.cycle(words(source))
    if source == b"malformed":
        yield {"start": "0", "length": 1}
    if source.startswith(b"reject"):
        raise ValueError(f"unexpected word {source.decode()} at 0")
    yield from words(source)


def strict(source: bytes) -> Tokens:
    if source in (b"reject", b"index"):
        yield {"diagnostic": "no-way", "start": 0, "length": 1}
    yield from words(source)


def no_length(_source: bytes) -> Tokens:
    yield {"start": 0}


def no_tokens(_source: bytes) -> None:
    pass


def chained(source: bytes) -> Tokens:
    """Blind search would take 2**40 tries, and the source spells no word that would help."""
    s = source.ljust(5)
    return words(b"" if s[0] == 0x51 and s[1] == 0x7A and s[2] == 0x4B and s[3] == 0x77 and s[4] == 0x4A else source)


def with_a_magic_word(source: bytes) -> Tokens:
    return words(source.replace(b"xyzzy-plugh", b" "))


def quoted(source: bytes, last_escape: int = 0x1B) -> Tokens:
    """One string in backticks, where a caret starts an escape. No shipped language has either, and no branch tells."""
    if len(source) < 2 or not source[0] == source[-1] == 0x60:
        raise ValueError("no string")
    escapes = {0x6E: 0x0A, 0x74: 0x09, 0x65: last_escape}
    first, *others = source[1:-1].split(bytes([0x5E]))
    if not all(part and part[0] in escapes for part in others):
        raise ValueError("unknown escape")
    literal = first + b"".join(bytes([escapes[part[0]]]) + part[1:] for part in others)
    yield {"start": 0, "length": len(source), "literal_hex": literal.hex()}


def quoted_with_a_slip(source: bytes) -> Tokens:
    return quoted(source, 0x1C)


if __name__ == "__main__":
    for item in globals()[sys.argv[1]](sys.stdin.buffer.read()):
        print(json.dumps(item))
