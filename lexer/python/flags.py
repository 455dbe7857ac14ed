"""The flags of a token, by name."""

from enum import IntFlag

from gram.reference import codes


class Flag(IntFlag):
    """Clause 2.3 of the specification says when each is set."""

    FLOAT = codes.FLOAT
    BINARY = codes.BINARY
    OCTAL = codes.OCTAL
    HEX = codes.HEX
    SUFFIXED = codes.SUFFIXED
    IMAGINARY = codes.IMAGINARY
    PREFIXED = codes.PREFIXED
    TRIPLE = codes.TRIPLE
    RAW = codes.RAW
    BYTES = codes.BYTES
    ESCAPED = codes.ESCAPED
    MALFORMED = codes.MALFORMED
    UNREPRESENTABLE = codes.UNREPRESENTABLE
    SPLICED = codes.SPLICED
    RULE = codes.RULE
    STOPPED = codes.STOPPED
    AS_NUMBER = codes.AS_NUMBER
    AS_STRING = codes.AS_STRING
