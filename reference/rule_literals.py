"""The literal of a rule's token, made from the content of its match (14.6 to 14.8)."""

import re
from typing import Final

from gram.language import Strings
from gram.reference import codes
from gram.reference.number_scanner import decode_number
from gram.reference.scanner import Candidate, error
from gram.reference.source import Source
from gram.reference.string_decoder import NO_QUOTE, BodyOptions, StringDecoder
from gram.reference.text import read_text

MAX_MARGIN_BYTES: Final = 0xFFFF  # Before the content, and after it.

STRING_FLAGS: Final = {"string": 0, "raw": codes.RAW, "bytes": codes.BYTES}

# The first form that fits gives the flags.
NUMBER_FORMS: Final = [
    (re.compile(rb"\d+"), 0),
    (re.compile(rb"0b[01]+"), codes.BINARY),
    (re.compile(rb"0o[0-7]+"), codes.OCTAL),
    (re.compile(rb"0x[\da-f]+"), codes.HEX),
    (re.compile(rb"(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?"), codes.FLOAT),
    (re.compile(rb"0x([\da-f]+(\.[\da-f]*)?|\.[\da-f]+)(p[+-]?\d+)?"), codes.FLOAT | codes.HEX),
]


class RuleDecoder:
    def __init__(self, strings: Strings) -> None:
        self.body_options = BodyOptions(strings)
        self.is_narrow = "" in strings.narrow_prefixes

    def decode(self, how: str, source: Source, match: Candidate, start: int, content: tuple[int, int]) -> Candidate:
        """Gives the match with its literal, or the ERROR that it becomes."""
        first, last = content
        before, after = source.offset(first) - source.offset(start), source.offset(match.end) - source.offset(last)
        if max(before, after) > MAX_MARGIN_BYTES:
            return error(codes.TOO_DEEP, match.end)
        match.value = before | after << 16
        if how == "number":
            return _as_number(match, source.slice(first, last))
        match.flags |= codes.AS_STRING | STRING_FLAGS[how]
        text = read_text(Source(source.slice(first, last), source.options, skips_mark=False), splices=False)
        StringDecoder(self.body_options, text, len(text.chars) - 1, match, self.is_narrow).decode(0, NO_QUOTE)
        match.details = [
            (first + text.start_unit(at), code, first + text.end_unit(end)) for at, code, end in match.details or []
        ]
        return match


def _as_number(match: Candidate, content: bytes) -> Candidate:
    signed = content.translate(None, b"_'").lower()
    body = signed[1:] if signed.startswith((b"-", b"+")) else signed
    for form, flags in NUMBER_FORMS:
        if form.fullmatch(body):
            decode_number(match, body.decode(), flags | codes.AS_NUMBER, negative=signed.startswith(b"-"))
            return match
    return error(codes.MALFORMED_NUMBER, match.end)
