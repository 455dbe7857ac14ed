"""The kinds and flags of tokens (2.1, 2.3), and the codes of diagnostics (10.1)."""

from typing import Final

EOF: Final = "EOF"
NEWLINE: Final = "NEWLINE"
INDENT: Final = "INDENT"
DEDENT: Final = "DEDENT"
COMMENT: Final = "COMMENT"
IDENT: Final = "IDENT"
KEYWORD: Final = "KEYWORD"
NUMBER: Final = "NUMBER"
STRING: Final = "STRING"
SYMBOL: Final = "SYMBOL"
ERROR: Final = "ERROR"
TRIVIA: Final = "TRIVIA"  # Only in a language with `trivia`.
BUILT_IN_KINDS: Final = (EOF, NEWLINE, INDENT, DEDENT, COMMENT, IDENT, KEYWORD, NUMBER, STRING, SYMBOL, ERROR)

FLOAT: Final = 0x1
BINARY: Final = 0x2
OCTAL: Final = 0x4
HEX: Final = 0x8
SUFFIXED: Final = 0x10
IMAGINARY: Final = 0x20
PREFIXED: Final = 0x40
TRIPLE: Final = 0x80
RAW: Final = 0x100
BYTES: Final = 0x200
ESCAPED: Final = 0x400
MALFORMED: Final = 0x800
UNREPRESENTABLE: Final = 0x1000
SPLICED: Final = 0x2000
RULE: Final = 0x4000
STOPPED: Final = 0x8000
AS_NUMBER: Final = 0x10000
AS_STRING: Final = 0x20000

UNEXPECTED_CHARACTER: Final = 0
INVALID_UTF8: Final = 1
NUL_BYTE: Final = 2
UNCLOSED_COMMENT: Final = 3
MALFORMED_NUMBER: Final = 4
UNCLOSED_STRING: Final = 5
EMPTY_CHARACTER: Final = 6
BAD_ESCAPE: Final = 7
UNKNOWN_ESCAPE: Final = 8
CONTROL_CHARACTER: Final = 9
NON_ASCII_BYTE: Final = 10
WRONG_INDENT: Final = 11
BAD_DEDENT: Final = 12
INCONSISTENT_TABS: Final = 13
UNMATCHED_BRACKET: Final = 14
UNCLOSED_BRACKET: Final = 15
DANGLING_CONTINUATION: Final = 16
UNCLOSED_DELIMITER: Final = 17
REJECTED_TOKEN: Final = 18
UNMATCHED_POP: Final = 19
UNCLOSED_MODE: Final = 20
TOO_DEEP: Final = 21
SOURCE_TOO_LARGE: Final = 22

# In the order of the codes above.
DEFAULT_SEVERITIES: Final = {
    "unexpected-character": "error",
    "invalid-utf8": "error",
    "nul-byte": "error",
    "unclosed-comment": "error",
    "malformed-number": "error",
    "unclosed-string": "error",
    "empty-character": "error",
    "bad-escape": "error",
    "unknown-escape": "warn",
    "control-character": "error",
    "non-ascii-byte": "error",
    "wrong-indent": "error",
    "bad-dedent": "error",
    "inconsistent-tabs": "error",
    "unmatched-bracket": "error",
    "unclosed-bracket": "error",
    "dangling-continuation": "error",
    "unclosed-delimiter": "error",
    "rejected-token": "error",
    "unmatched-pop": "error",
    "unclosed-mode": "error",
    "too-deep": "fatal",
    "source-too-large": "fatal",
}
DIAGNOSTIC_NAMES: Final = list(DEFAULT_SEVERITIES)
BY_NAME: Final = {name: code for code, name in enumerate(DIAGNOSTIC_NAMES)}
