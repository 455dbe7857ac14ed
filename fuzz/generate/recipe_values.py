"""The values that a recipe can give each option of a language.

They are few and overlap on purpose: faults lie where one scanner's text is part of another's. An option that is true
or false, or one of a few words, needs no line here. Any other does, or recipe.py cannot be imported.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Values(NamedTuple):
    """Of an option, or of its items if it is a list or a table. But a Python list is a whole value."""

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
_LAST_TOKENS = Values(
    ("IDENT", "NUMBER", "STRING", "SYMBOL", "KEYWORD", "NEWLINE", "ERROR", "DEDENT", "^", "'if'", "')'", "'+'", "M"),
    ("EOF", "COMMENT", "R0", "R1", "BODY", "'nothing'", "''", "'", "'IF'", ""),
)
_NAME_CLASSES = Values(
    (r"[\x80-\xFF]", "[é中\u0301]", r"\p{Greek}", r"\S", "[a$]"), ("é", ".", "[é]+", "([é])", "(?i)[é]", "[")
)
_SUFFIX_PATTERNS = Values((r"[a-z]\w*", r"_\w*|é", "a?", r"(ab)+\b", "[^ ](?!a)", "(?s).{2}$"), ("", "(", "(?P<n>a)"))

VALUES = {
    "line_ends": Values(
        (["\n"], ["\n", "\r\n"], ["\r\n", "\n", "\x85"], ["\n", "\r\n", "\r", "\u2028", "\u2029"], ["\u2028", "\n"]),
        ([], ["\r\n"], ["\n", "\r"], ["\n", "\n"], ["\n", "\f"], ["\n", "\n\r"]),
    ),
    "newline_after": _LAST_TOKENS,
    "whitespace": Values(
        (" \n\xa0\ufeff", " \u2028é😀", " \n", " \t\r", "\t\n\v\f", " \n\v\x01", " ", "\n", ""), ("a", "\0")
    ),
    "keywords": Values(_KEYWORDS, _ODD_KEYWORDS),
    "symbols": Values(_SYMBOLS + _MIXED_SYMBOLS, _NOT_PLAIN),
    "groups": Values(
        [(name, _KEYWORDS[start : start + 3]) for name in ("$A", "B") for start in (0, 2, 6, 99)],
        [("", ()), ("C", ("if", "if")), *(("C", (keyword,)) for keyword in _ODD_KEYWORDS)],
    ),
    "identifiers.extra_start": _EXTRAS,
    "identifiers.extra_continue": _EXTRAS,
    "identifiers.unicode_start": _NAME_CLASSES,
    "identifiers.unicode_continue": _NAME_CLASSES,
    "numbers.separator": Values(("'", ""), (",", "__")),
    "numbers.integer_suffixes": _SUFFIXES,
    "numbers.float_suffixes": _SUFFIXES,
    "numbers.imaginary_suffixes": Values(("j", "i", "E"), ["f"]),
    "numbers.may_touch": _SUFFIXES,
    "strings.quotes": Values('"`-/.$', ("\\", "a", "''", "'")),
    "strings.character_quotes": Values("'''#_", '"'),
    "strings.prefixes": _PREFIXES,
    "strings.raw_prefixes": _PREFIXES,
    "strings.bytes_prefixes": _PREFIXES,
    "strings.narrow_prefixes": _PREFIXES,
    "strings.escapes": Values(
        (("n", "\n"), ("\\", "\\"), ('"', '"'), ("z", "\0"), ("8", "8"), ("\n", "\n")),
        (("0", "\0"), ("x", "x"), ("u", "u"), ("N", "N"), ("nn", "n"), (" ", " "), ("e", "é"), ("e", "")),
    ),
    "strings.unicode_escapes": Values(("u", "U", ""), ("x", "uu")),
    "strings.braced_escapes": Values(("u", "x", "o", "uxo"), ("U", "uu")),
    "strings.braced_limit": Values((0xFF, 0, 2**31 - 1), (-1, 2**31)),
    "strings.skip_escapes": Values(("z", "\n", "z\n", "!"), ("n", "u", "0", " ", "é", "zz")),
    "strings.suffix": _SUFFIX_PATTERNS,
    "comments.line": Values(("#", "//", "--", "///", "..", "→", "rem", "'", "1"), (*_NOT_PLAIN, "/*")),
    "comments.block": Values([*(_BLOCKS | _MORE_BLOCKS).items()], [("{", text) for text in _NOT_PLAIN]),
    "indentation.tab_width": Values((4, 1, 2, 3, 64), (0, 65)),
    "indentation.max_depth": Values((2, 1), (0, 256)),
    "indentation.brackets": _BRACKETS,
    "indentation.continuation": Values(("\\", "...", "a", "_", "+", "→"), _NOT_PLAIN),
    "diagnostics.severity": Values([(code, level) for code in _CODES for level in _SEVERITIES], [("none", "warn")]),
    "rule.name": Values(
        ("R0", "IDENT", "SYMBOL", "NEWLINE", "COMMENT", "STRING", "NUMBER", "INDENT", "KEYWORD"),
        ("EOF", "ERROR", "", "1a", "é"),
    ),
    "rule.token": Values(("a", "<!", "é", "if"), ("", None)),
    "rule.priority": Values((None, 0, 2, 40), (-1, 10**6, 10**6 + 1)),
    "rule.until": Values(("*/", '"', "aab", "-->", "\n", "\n>", "é", "{n}"), ("", "a", "\\n", _TOO_LONG)),
    "rule.error": Values(_CODES, ("none", "source-too-large")),
    "rule.after": _LAST_TOKENS,
    "rule.not_after": _LAST_TOKENS,
    "rule.mark": Values(["M"], ("IDENT", "R0", "1a", "")),
    "rule.suffix": _SUFFIX_PATTERNS,
    "rule.until_indent": Values(("\t", " ", " \t"), ("a", "\n", "  ")),
    "rule.body": Values(("BODY", "STRING", "COMMENT", "R0", "NEWLINE"), ("EOF", "ERROR", "KEYWORD", "SYMBOL", "1a")),
    "rule.trim": Values(([1, 1], [1, 0], [0, 1], [2, 3], [255, 0]), ([-1, 0], [0, 256])),
    "modes.inherit": Values(("main", "main", None, "deep"), ("inner", "nowhere")),
    "modes.brackets": _BRACKETS,
    "modes.otherwise": Values(("pop", "pop", "unclosed-string", "too-deep"), ("none", "source-too-large", "")),
    "rule.callback": Values(["unbound"], ["1a"]),
    "rule.modes": Values(("inner", "deep", "main"), ["a b"]),
    "rule.push": Values(("main", "inner", "deep"), ["nowhere"]),
}

_BRACKET_SYMBOLS = {"symbols": ("(", ")", "[", "]", "<<", ">>")}

# What goes with a table, an option or an entry of a guard, so that most languages are accepted. An odd byte omits it.
NEEDS: dict[str, dict[str, Any]] = {
    "splices": {"indentation": None, "newline_after": []},
    "newline_after": {"indentation": None, "splices": False},
    "indentation": {"splices": False, "newline_after": []},
    "indentation.brackets": _BRACKET_SYMBOLS,
    "modes.brackets": _BRACKET_SYMBOLS,
    "'if'": {"keywords": ("if",)},
    "')'": {"symbols": (")",)},
    "'+'": {"symbols": ("+",)},
    "M": {"rule.mark": "M"},
    "identifiers.universal_braces": {"identifiers.universal_names": True},
    "identifiers.universal_ascii": {"identifiers.universal_names": True},
    "strings.doubled_quotes": {"strings.triple": False},
    "strings.decimal_escapes": {"strings.octal_escapes": False},
    "strings.braced_separator": {"strings.braced_escapes": "uxo"},
    "strings.braced_limit": {"strings.braced_escapes": "u"},
    "rule.token": {"rule.regex": None},
    "rule.until_line": {"rule.until": "{n}"},
    "rule.until_indent": {"rule.until": "{n}", "rule.until_line": True},
    "rule.body": {
        "rule.until": "{n}",
        "rule.suffix": None,
        "rule.callback": None,
        "whitespace": " \n",
        "indentation": None,
    },
    "rule.callback": {"rule.decode": None, "rule.body": None, "rule.trim": [0, 0]},
    "rule.decode": {"rule.callback": None, "rule.skip": False, "rule.name": "LITERAL"},
    "rule.trim": {"rule.decode": "string", "rule.name": "LITERAL", "rule.until": None},
    "strings.character_quotes": {"strings.quotes": ['"']},  # A list replaces what is there; a tuple adds to it.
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


class Construct(NamedTuple):
    """Rules and options that work only together, and texts that use them."""

    rules: Sequence[dict[str, Any]]
    words: Sequence[str]
    options: dict[str, Any] = {}  # noqa: RUF012 - nothing changes it.


_FIELD = {"modes.inherit": "main", "modes.brackets": (("{", "}"),), "symbols": ("{", "}")}
CONSTRUCTS = [
    Construct([{"token": "{", "push": "main"}, {"token": "}", "pop": True}], "{}"),
    Construct([{"token": "`", "push": "inner"}, {"token": "`", "pop": True, "modes": ["inner"]}], "`"),
    Construct(
        [{"token": "${", "push": "inner"}, {"token": "}", "pop": True, "modes": ["inner"], "at_depth_zero": True}],
        ("${", "${{}}"),
        _FIELD,
    ),
    Construct(
        [{"token": "@", "push": "inner"}, {"regex": "[a-z]+", "modes": ["inner"]}],
        ("@", "@a"),
        {"modes.inherit": None, "modes.otherwise": "pop"},
    ),
    Construct(
        [{"regex": "/[^/*]+/", "not_after": ["IDENT", "NUMBER", "STRING"]}], ("/a/", "a", "1"), {"symbols": ("/",)}
    ),
    Construct(
        [],
        ("a\n", "/*\n*/", "//"),
        {
            "newline_after": ("IDENT",),
            "indentation": None,
            "identifiers.unicode": "xid",
            "comments.block": (("/*", "*/"),),
        },
    ),
    Construct(
        [{"regex": r"--\[(?P<n>=*)\[", "until": "]{n}]", "preempt": True}],
        ("--[=[", "]=]", "]]"),
        {"comments.line": ("--",)},
    ),
    Construct(
        [{"regex": r'(u8)?R"(?P<n>\w*)\(', "until": '){n}"', "suffix": r"_\w*", "decode": "raw"}], ('R"a(', ')a"', "_a")
    ),
    Construct(
        [{"regex": "<<'?(?P<n>[A-Z]+)'?", "until": "{n}", "body": "BODY", "until_indent": "\t", "decode": "string"}],
        ("<<A", "<<'AB'", "<<A" * 8, "<<" + "A" * 128, "\nA\n", "\n\tAB", "A"),
        {"whitespace": " \n", "indentation": None},
    ),
    Construct([{"regex": "=(?P<n>[a-z]+)", "until": "={n}", "until_line": True}], ("=a", "\n=a\n", "\n =a")),
    Construct(
        [{"regex": r"#[-+\w.']+", "decode": "number", "trim": [1, 0]}],
        ("#", "#1", "#-0x1.8", "#+1e3", "'", "_", "p4", "9" * 20),
    ),
    Construct(
        [{"regex": r"\|[^|]*\|", "decode": "bytes", "trim": [1, 1]}], ("|", "|a|", "\\", "\\n", "\\xff", "\\u00e9")
    ),
    Construct(
        [
            {"name": "KEYWORD", "regex": "if|let|IF"},
            {"name": "SYMBOL", "regex": r"[+~](?!\+)"},
            {"name": "ERROR", "token": "?", "error": "rejected-token"},
        ],
        ("IF", "let", "~", "?"),
        {"keywords": ("if",), "symbols": ("+", "++")},
    ),
]

# What a source is likely to hold once a table or option is there, besides the texts that the options name.
WORDS = {
    "identifiers.universal_braces": ("\\u{e9}", "\\u{", "}", "\\u{0000061}", "\\u{110000}"),
    "identifiers.universal_ascii": ("\\u0061", "\\u0031", "\\u0024"),
    "numbers.any_suffix": ("10_km", "1ex", "0b12"),
    "strings.control_characters": ('"\t"', '"\\\x01"'),
    "strings.bytes_prefixes": ('b"é"', 'br"é"'),
    "strings.doubled_quotes": ('""', "''''"),
    "strings.decimal_escapes": ('"\\255\\256"', "\\9", "\\0651"),
    "strings.braced_escapes": (
        '"\\u{e9}\\x{100}\\o{17}"',
        "\\u{",
        "}",
        "1_0",
        "\\u{d800}",
        "\\u{110000}",
        "\\x{7FFFFFFFF}",
    ),
    "strings.skip_escapes": ('"\\z \n\t a"', "\\z", "\\!"),
    "rule.until_line": ("\n{n}\n", "\n\t{n}"),
    "rule.body": ("\n{n}\n", "\n\t{n}"),
    "strings.character_quotes": ("''", "'a'"),
    "indentation.continuation": ("\\\n", "...\n"),
    "splices": ("a\\\na", "1\\\n1"),
    "rule.decode": ("\\n", "\\x41", "\\"),
    "identifiers": ("name", "α", "\\u00e9", "中\u0301"),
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
