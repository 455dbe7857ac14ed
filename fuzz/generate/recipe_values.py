"""The values that a recipe can give each option of a language.

They are few and overlap on purpose: faults lie where one scanner's text is part of another's. An option that is true
or false, or one of a few words, needs no line here. Any other does, or recipe.py cannot be imported.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Values(NamedTuple):
    """Of an option, or of its items if it is a list or a table."""

    usual: Sequence[Any]
    odd: Sequence[Any] = ()  # Most of these should be refused.


_TOO_LONG = "x" * 256
_NOT_PLAIN = ("", "a b", "\x7f", "a\0", _TOO_LONG)
_KEYWORDS = ("if", "in", "let", "u", "k", "sk", "él", "Ωmega", "eight888", "a_long_keyword_1", "a_long_keyword_2")
_ODD_KEYWORDS = (*_NOT_PLAIN, "IF", "ſ\u212a", "+", "k+", "+k", "<-", "1a", "\\u00e9", "$x", "x" * 255)
_SYMBOLS = (*"+-*/.<=#\\'\"→$au1", "..", "...", "->", "--", "<=", "<=>", "/*", "//", "/*/", "//=", "ab", "rem", "é!")
_MIXED_SYMBOLS = ("-.", ".5", "+a", "a+", "+1", "1+", "+é", "+\\", '+"', '"+', "+" * 9, "+" * 17)
_EXTRAS = Values(("$", "-", ".", "'", "#.", "*/", '"', "@?"), ("\\", "a", "é", " "))
_ODD_AFFIXES = ("1", "_", "é", "a" * 15, "a" * 16)
_SUFFIXES = Values(("u", "UL", "f", "f32", "e", "e1", "x", "b1", "p", "if"), (*_ODD_AFFIXES, ""))
_PREFIXES = Values(("r", "b", "br", "u8", "L", "if", "abcde", "abcdefg", ""), _ODD_AFFIXES)
_BRACKETS = Values((("(", ")"), ("[", "]"), ("<<", ">>")), (("?", ")"), ("|", "|")))
_BLOCKS = {"/*": "*/", "(*": "*)", "#|": "|#", "--[[": "]]", "|": "|", "«": "»", "aa": "aab", "/**": "/", "<": "<<"}
_MORE_BLOCKS = {"if": "fi", "*": "\\*", "<<=": "==", "/": "*/*"}
_CODES = ("unexpected-character", "invalid-utf8", "unknown-escape", "too-deep", "unmatched-pop", "unclosed-mode")
_SEVERITIES = ("debug", "info", "warn", "advice", "error", "fatal")

VALUES = {
    "whitespace": Values((" \n", " \t\r", "\t\n\v\f", " \n\v\x01", " ", "\n", ""), ("a", "\0")),
    "keywords": Values(_KEYWORDS, _ODD_KEYWORDS),
    "symbols": Values(_SYMBOLS + _MIXED_SYMBOLS, _NOT_PLAIN),
    "groups": Values(
        [(name, _KEYWORDS[start : start + 3]) for name in ("$A", "B") for start in (0, 2, 6, 99)],
        [("", ()), ("C", ("if", "if")), *(("C", (keyword,)) for keyword in _ODD_KEYWORDS)],
    ),
    "identifiers.extra_start": _EXTRAS,
    "identifiers.extra_continue": _EXTRAS,
    "numbers.separator": Values(("'", ""), (",", "__")),
    "numbers.integer_suffixes": _SUFFIXES,
    "numbers.float_suffixes": _SUFFIXES,
    "numbers.imaginary_suffixes": Values(("j", "i", "E"), ["f"]),
    "numbers.may_touch": _SUFFIXES,
    "strings.quotes": Values('"`-/.$', ("\\", "a", "''", "'")),
    "strings.character_quotes": Values("'#_", '"'),
    "strings.prefixes": _PREFIXES,
    "strings.raw_prefixes": _PREFIXES,
    "strings.bytes_prefixes": _PREFIXES,
    "strings.narrow_prefixes": _PREFIXES,
    "strings.escapes": Values(
        (("n", "\n"), ("\\", "\\"), ('"', '"'), ("z", "\0"), ("8", "8")),
        (("0", "\0"), ("x", "x"), ("u", "u"), ("N", "N"), ("nn", "n"), (" ", " "), ("e", "é"), ("e", "")),
    ),
    "strings.unicode_escapes": Values(("u", "U", ""), ("x", "uu")),
    "comments.line": Values(("#", "//", "--", "///", "..", "→", "rem", "'", "1"), (*_NOT_PLAIN, "/*")),
    "comments.block": Values([*(_BLOCKS | _MORE_BLOCKS).items()], [("{", text) for text in _NOT_PLAIN]),
    "indentation.tab_width": Values((4, 1, 2, 3, 64), (0, 65)),
    "indentation.max_depth": Values((2, 1), (0, 256)),
    "indentation.brackets": _BRACKETS,
    "indentation.continuation": Values(("\\", "...", "a", "_", "+", "→"), _NOT_PLAIN),
    "diagnostics.severity": Values([(code, level) for code in _CODES for level in _SEVERITIES], [("none", "warn")]),
    "rule.name": Values(
        ("R0", "IDENT", "SYMBOL", "NEWLINE", "COMMENT", "STRING", "NUMBER", "INDENT"), ("EOF", "ERROR", "", "1a", "é")
    ),
    "rule.token": Values([None], ("a", "")),
    "rule.priority": Values((None, 0, 2, 40), (-1, 10**6, 10**6 + 1)),
    "rule.until": Values(("*/", '"', "aab", "-->", "\n", "\n>", "é", "{n}"), ("", "a", _TOO_LONG)),
    "rule.callback": Values(["unbound"], ["1a"]),
    "rule.modes": Values(("inner", "deep", "main"), ["a b"]),
    "rule.push": Values(("main", "inner", "deep"), ["nowhere"]),
}

# What goes with an option, or with one of its values, so that most languages are accepted. A later clause may undo it.
NEEDS: dict[str, dict[str, Any]] = {
    "indentation.brackets": {"symbols": ("(", ")", "[", "]", "<<", ">>")},
    "strings.character_quotes='": {"strings.quotes": ['"']},  # A list replaces what is there; a tuple adds to it.
}

# Parts of a language such as people write. They take the vector path, and other clauses then bend them.
FAMILIAR_SCANNERS: list[dict[str, Any]] = [
    {"identifiers.unicode": "xid"},
    {"keywords": ("if", "let", "eight888", "a_long_word")},
    {"symbols": ("(", ")", ",", "+", "++", "-", "*", "/", "=")},
    {"symbols": (".", "...", "<", "<<=")},
    {"numbers.integer_suffixes": ("u", "UL"), "numbers.float_suffixes": ("f",), "numbers.imaginary_suffixes": ("j",)},
    {"strings.raw_prefixes": ("r",), "strings.bytes_prefixes": ("b",)},
    {"strings.quotes": ('"',), "strings.character_quotes": ("'",)},
    {"comments.line": ("//", "#"), "comments.block": (("/*", "*/"),)},
    {"indentation.continuation": "\\", "indentation.brackets": (("(", ")"),), "symbols": ("(", ")")},
]

# What a source is likely to hold once a table is there, besides the texts that its options name.
WORDS = {
    "identifiers": ("name", "\\u00e9", "中\u0301"),
    "numbers": ("1", "0", "07", "0x1", "0b1", "0o", "1.", ".5", "e+1", "p-1", "-", "_"),
    "strings": (
        '"',
        "'",
        '"""',
        '"a"',
        "'\\n\\z\\q'",
        '"\\xff\\777"',
        "\\ud83d\\ude00",
        "\\U0001F600",
        "\\N{A}\t",
        "u8",
    ),
    "indentation": ("\n  ", "\n\t", "\n \f", "\n\t ", "\n \t"),
}
