"""The Language model: a language as plain data, field for field as in a language file.

Both lexers start from this and share nothing else. It holds no lexical logic and judges nothing: each lexer
decides on its own whether it accepts a language (section 12 of the specification).
"""

from dataclasses import dataclass, field
from typing import Literal

Severity = Literal["debug", "info", "warn", "advice", "error", "fatal"]
Policy = Literal["recover", "stop-on-error", "stop-on-fatal"]
UnicodeNames = Literal["none", "xid", "c11", "xid-14.0", "xid-15.0", "xid-15.1", "xid-16.0", "xid-17.0", "xid-18.0"]

USUAL_ESCAPES = {
    "a": "\a",
    "b": "\b",
    "f": "\f",
    "n": "\n",
    "r": "\r",
    "t": "\t",
    "v": "\v",
    "\\": "\\",
    "'": "'",
    '"': '"',
}


class LanguageError(ValueError):
    """A language is refused. The message names the cause."""


class LanguageTooLargeError(LanguageError):
    """A language is past one lexer's limits, which says nothing of whether it is valid."""


@dataclass(frozen=True, kw_only=True)
class Identifiers:
    unicode: UnicodeNames = "xid"
    extra_start: str = ""
    extra_continue: str = ""
    universal_names: bool = False
    universal_braces: bool = False
    universal_ascii: bool = False
    unicode_start: str | None = None
    unicode_continue: str | None = None


@dataclass(frozen=True, kw_only=True)
class Numbers:
    binary: bool = True
    octal: bool = True
    hex: bool = True
    floats: bool = True
    hex_floats: bool = True
    leading_point: bool = True
    trailing_point: bool = True
    minus: bool = False
    preprocessing: bool = False
    separator: str = "_"
    leading_zeros: Literal["decimal", "octal", "zeros", "never"] = "decimal"
    integer_suffixes: tuple[str, ...] = ()
    float_suffixes: tuple[str, ...] = ()
    imaginary_suffixes: tuple[str, ...] = ()
    may_touch: tuple[str, ...] = ()
    any_suffix: bool = False
    keep_malformed: bool = False


@dataclass(frozen=True, kw_only=True)
class Strings:
    quotes: tuple[str, ...] = ('"', "'")
    character_quotes: tuple[str, ...] = ()
    triple: bool = True
    prefixes: tuple[str, ...] = ("L", "u", "U", "u8")
    raw_prefixes: tuple[str, ...] = ()
    bytes_prefixes: tuple[str, ...] = ()
    narrow_prefixes: tuple[str, ...] = ()
    escapes: dict[str, str] = field(default_factory=USUAL_ESCAPES.copy)
    escaped_newlines: bool = True
    octal_escapes: bool = True
    hex_escapes: Literal["none", "two", "any"] = "two"
    unicode_escapes: str = "uU"
    named_escapes: bool = False
    surrogates: Literal["error", "keep", "join"] = "error"
    unknown_escapes: Literal["error", "keep", "drop"] = "error"
    control_characters: bool = True
    long_character_prefixes: bool = False
    multiline: bool = False
    doubled_quotes: bool = False
    backslash: bool = True
    decimal_escapes: bool = False
    braced_escapes: str = ""
    braced_separator: bool = False
    braced_limit: int = 0x10FFFF
    skip_escapes: str = ""
    suffix: str | None = None


@dataclass(frozen=True, kw_only=True)
class Comments:
    line: tuple[str, ...] = ()
    block: tuple[tuple[str, str], ...] = ()
    nested: bool = False
    keep: bool = False
    closed_by_end: bool = False


@dataclass(frozen=True, kw_only=True)
class Indentation:
    mode: Literal["spaces", "tabs", "mixed"] = "spaces"
    tab_width: int = 8
    consistent_tabs: bool = False
    max_depth: int = 255
    brackets: tuple[tuple[str, str], ...] = ()
    continuation: str = ""


@dataclass(frozen=True, kw_only=True)
class Diagnostics:
    policy: Policy = "recover"
    severity: dict[str, Severity] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Rule:
    name: str
    token: str | None = None
    regex: str | None = None
    priority: int | None = None
    ignore_case: bool = False
    skip: bool = False
    until: str | None = None
    callback: str | None = None
    modes: tuple[str, ...] = ("main",)
    push: str | None = None
    pop: bool = False
    preempt: bool = False
    error: str | None = None
    after: tuple[str, ...] = ()
    not_after: tuple[str, ...] = ()
    at_depth_zero: bool = False
    mark: str | None = None
    suffix: str | None = None
    until_line: bool = False
    until_indent: str = ""
    body: str | None = None
    decode: Literal["number", "string", "raw", "bytes"] | None = None
    trim: tuple[int, int] = (0, 0)


@dataclass(frozen=True, kw_only=True)
class Mode:
    inherit: str | None = None
    brackets: tuple[tuple[str, str], ...] = ()
    otherwise: str | None = None


@dataclass(frozen=True, kw_only=True)
class Language:
    """A built-in scanner is on when its table is not None, or its list is not empty."""

    name: str
    multiplicity: Literal["Many", "Some"] = "Many"  # For a parser; it changes no token.
    encoding: Literal["utf-8", "bytes"] = "utf-8"
    line_ends: tuple[str, ...] = ("\n", "\r\n", "\r")
    whitespace: str | None = None
    splices: bool = False
    forbid_nul: bool = False
    trivia: bool = False
    keywords: tuple[str, ...] = ()
    keywords_ignore_case: bool = False
    symbols: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    newline_after: tuple[str, ...] = ()
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)
    identifiers: Identifiers | None = None
    numbers: Numbers | None = None
    strings: Strings | None = None
    comments: Comments | None = None
    indentation: Indentation | None = None
    diagnostics: Diagnostics = field(default_factory=Diagnostics)
    patterns: dict[str, str] = field(default_factory=dict)
    modes: dict[str, Mode] = field(default_factory=dict)
    rule: tuple[Rule, ...] = ()
