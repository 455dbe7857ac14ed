"""Clang's raw lexer, through libclang's `clang_tokenize`. Usage: clang.py LIBRARY STANDARD

It gives comments too. It has no diagnostics and no literals, and rejects no source.
"""

import ctypes
import re
import sys
from collections.abc import Iterator
from ctypes import POINTER, Structure, byref, c_char_p, c_uint, c_ulong, c_void_p
from typing import Any

from gram.conformance.oracles.drivers.protocol import Token, column, serve

# Clang counts a splice at either end as part of a token, and Gram does not (1.8).
SPLICE = rb"\\[ \t\v\f]*(?:\r\n|\r|\n)"
WITHIN_SPLICES = re.compile(rb"(?s)(?:%s)*(.*?)(?:%s)*" % (SPLICE, SPLICE))

# libclang calls punctuation whatever is nothing else, such as `@` or an unclosed quote.
PUNCTUATOR = re.compile(rb"[][(){}.&*+~!/%<>=^|?:;,#-]{1,4}")

# Clang has many keywords of its own, such as `__attribute__` and `_Nonnull`. These are the standard's.
RESERVED_KEYWORD = re.compile(
    rb"_(Alignas|Alignof|Atomic|BitInt|Bool|Complex|Decimal\d+|Generic|Imaginary|Noreturn|Static_assert|Thread_local)"
)

# Only a translation unit can be tokenized. This one's parse ends at once, on a bracket too deep, before the source.
PRELUDE = b"int end = ((0));"
OPTIONS = (b"-fno-trigraphs", b"-nostdinc", b"-fbracket-depth=1", b"-include", b"/prelude")


class UnsavedFile(Structure):
    _fields_ = (("name", c_char_p), ("contents", c_char_p), ("length", c_ulong))


class Location(Structure):
    _fields_ = (("pointers", c_void_p * 2), ("number", c_uint))


class Range(Structure):
    _fields_ = (("pointers", c_void_p * 2), ("numbers", c_uint * 2))


class ClangToken(Structure):
    _fields_ = (("numbers", c_uint * 4), ("pointer", c_void_p))


RESULTS = {
    "createIndex": c_void_p,
    "parseTranslationUnit": c_void_p,
    "getFile": c_void_p,
    "getLocationForOffset": Location,
    "getRangeStart": Location,
    "getRangeEnd": Location,
    "getRange": Range,
    "getTokenExtent": Range,
}


class RawLexer:
    def __init__(self, library: str, standard: str) -> None:
        self.clang: Any = ctypes.CDLL(library)
        for name, result in RESULTS.items():
            getattr(self.clang, f"clang_{name}").restype = result
        self.index = c_void_p(self.clang.clang_createIndex(0, 0))
        self.is_cpp = "++" in standard
        self.options = (b"-xc++" if self.is_cpp else b"-xc", b"-std=" + standard.encode(), *OPTIONS)

    def lex(self, source: bytes) -> Iterator[Token]:
        clang, unit = self.clang, self._parse(source)
        file = c_void_p(clang.clang_getFile(unit, b"/source"))
        ends = [clang.clang_getLocationForOffset(unit, file, offset) for offset in (0, len(source))]
        tokens, count = POINTER(ClangToken)(), c_uint()
        clang.clang_tokenize(unit, clang.clang_getRange(*ends), byref(tokens), byref(count))
        for token in tokens[: count.value]:
            extent = clang.clang_getTokenExtent(unit, token)
            start, line, width = self._place(clang.clang_getRangeStart(extent))
            text = source[start : self._place(clang.clang_getRangeEnd(extent))[0]]
            if b"\\" in text and (within := WITHIN_SPLICES.fullmatch(text)):
                start, line, width = self._place(clang.clang_getLocationForOffset(unit, file, start + within.start(1)))
                text = within[1]
            place = {"start": start, "length": len(text), "line": line, "column": column(source, start - width, start)}
            yield {"kind": self._kind(clang.clang_getTokenKind(token), re.sub(SPLICE, b"", text)), **place}
        clang.clang_disposeTokens(unit, tokens, count)
        clang.clang_disposeTranslationUnit(unit)

    def _parse(self, source: bytes) -> c_void_p:
        main, prelude = UnsavedFile(b"/source", source, len(source)), UnsavedFile(b"/prelude", PRELUDE, len(PRELUDE))
        files = (UnsavedFile * 2)(main, prelude)
        options = (c_char_p * len(self.options))(*self.options)
        unit = self.clang.clang_parseTranslationUnit(self.index, b"/source", options, len(options), files, 2, 0)
        if not unit:
            raise RuntimeError("libclang made no translation unit")
        return c_void_p(unit)

    def _place(self, location: Location) -> tuple[int, int, int]:
        """The offset, the line, and the bytes before it on that line."""
        line, byte_column, offset = c_uint(), c_uint(), c_uint()
        self.clang.clang_getFileLocation(location, None, byref(line), byref(byte_column), byref(offset))
        return offset.value, line.value, byte_column.value - 1

    def _kind(self, number: int, text: bytes) -> str:
        kind = ("SYMBOL", "KEYWORD", "IDENT", "LITERAL", "COMMENT")[number]
        if kind == "LITERAL":
            return "NUMBER" if text[0] in b".0123456789" else "STRING"
        if kind == "SYMBOL" and not PUNCTUATOR.fullmatch(text):
            return "ERROR"
        if kind == "KEYWORD" and text.startswith(b"_"):
            return "KEYWORD" if not self.is_cpp and RESERVED_KEYWORD.fullmatch(text) else "IDENT"
        return kind


if __name__ == "__main__":
    serve(RawLexer(*sys.argv[1:]).lex)
