"""The benchmark's languages as rules, from which both peers are generated.

Patterns are in re2c's syntax, over bytes; at equal length the earlier rule wins. The peers know the forms that ordinary
files hold, and are spared the rest of Gram's work: they check neither UTF-8 nor escapes, and report nothing.
"""

import json
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Literal, NamedTuple

from gram.flags import Flag
from gram.language import Language

Kind = IntEnum("Kind", "EOF NEWLINE INDENT DEDENT COMMENT IDENT KEYWORD NUMBER STRING SYMBOL ERROR", start=0)

Action = Literal[
    "token",  # ASCII, within one line
    "wide_token",  # may hold line ends and non-ASCII text, so the position is counted over it
    "name",  # a token that is looked up among the keywords
    "skip",
    "wide_skip",
    "line_end",
    "logical_line_end",  # with the next line's indent
    "block_comment",  # the opener alone
    "f_string",  # the opener alone; its value is the number of its Text
    "colon",  # a token, unless its first byte starts the format of an f-string's field
    "closing_brace",  # a token, which may close such a field
]


class Rule(NamedTuple):
    pattern: str
    action: Action = "token"
    kind: int = 0
    flags: int = 0
    value: int = 0
    brackets: int = 0
    ends_statement: bool = False  # A line end after it is a NEWLINE, as in Go.


class Text(NamedTuple):
    """One sort of f-string."""

    closer: str
    is_raw: bool


class Grammar(NamedTuple):
    rules: list[Rule]
    has_layout: bool = False
    hashed_keywords: tuple[str, ...] = ()
    inserts_newlines: bool = False
    texts: tuple[Text, ...] = ()
    symbols: tuple[str, ...] = ()


LINE_END = r'("\r\n" | [\r\n])'
WIDE = r"[\xC2-\xF4] [\x80-\xBF]+"


def one_of(texts: Iterable[str]) -> str:
    return "(" + " | ".join(map(json.dumps, texts)) + ")"


def fixed_texts(keywords: Iterable[str], language: Language) -> Iterator[Rule]:
    pairs = language.indentation.brackets if language.indentation else ()
    brackets = {text: change for pair in pairs for text, change in zip(pair, (1, -1), strict=True)}
    for index, text in enumerate(keywords):
        yield Rule(json.dumps(text), kind=Kind.KEYWORD, value=index)
    for index, text in enumerate(language.symbols):
        yield Rule(json.dumps(text), kind=Kind.SYMBOL, value=index, brackets=brackets.get(text, 0))


def names(letters: str, action: Action = "token") -> Iterator[Rule]:
    yield Rule(f"[{letters}] [{letters}0-9]*", action, Kind.IDENT)
    yield Rule(f"([{letters}] | {WIDE}) ([{letters}0-9] | {WIDE})*", "wide_token", Kind.IDENT)


def strings(prefix: str, quote: str, flags: int) -> Iterator[Rule]:
    """Four rules, so that the automaton itself tells whether a string is ASCII and whether it has escapes."""
    escaped = flags if flags & Flag.RAW else flags | Flag.ESCAPED
    forms: list[tuple[str, Action, int]] = [
        (rf"[^{quote}\\\r\n\x00\x80-\xFF]", "token", flags),
        (rf"[^{quote}\\\r\n\x00\x80-\xFF] | [\\] [\x20-\x7E]", "token", escaped),
        (rf"[^{quote}\\\r\n\x00]", "wide_token", flags),
        (rf'[^{quote}\\\r\n\x00] | [\\] ([^\x00] | "\r\n")', "wide_token", escaped),
    ]
    for part, action, form_flags in forms:
        yield Rule(f"{prefix} [{quote}] ({part})* [{quote}]", action, Kind.STRING, form_flags)


def triple_strings(prefix: str, quote: str, flags: int) -> Iterator[Rule]:
    escaped = flags if flags & Flag.RAW else flags | Flag.ESCAPED
    plain, triple = rf"[^{quote}\\\x00]", json.dumps(quote * 3)
    for part, form_flags in (plain, flags), (rf"{plain} | [\\] [^\x00]", escaped):
        pattern = f"{prefix} {triple} ([{quote}]? [{quote}]? ({part}))* {triple}"
        yield Rule(pattern, "wide_token", Kind.STRING, form_flags | Flag.TRIPLE)


def c_numbers(language: Language) -> Iterator[Rule]:
    assert language.numbers
    integer, real = one_of(language.numbers.integer_suffixes), one_of(language.numbers.float_suffixes)
    exponent, hex_digit = "[+-]? [0-9]+", "[0-9a-fA-F]"
    for pattern, suffixes, flags in (
        ('("0" | [1-9] [0-9]*)', integer, 0),
        ('"0" [0-7]+', integer, Flag.OCTAL),
        ('"0" [bB] [01]+', integer, Flag.BINARY),
        (f'"0" [xX] {hex_digit}+', integer, Flag.HEX),
        (f'(([0-9]+ "." [0-9]* | "." [0-9]+) ([eE] {exponent})? | [0-9]+ [eE] {exponent})', real, Flag.FLOAT),
        (f'"0" [xX] {hex_digit}+ ("." {hex_digit}*)? [pP] {exponent}', real, Flag.HEX | Flag.FLOAT),
    ):
        yield Rule(pattern, kind=Kind.NUMBER, flags=flags)
        yield Rule(f"{pattern} {suffixes}", kind=Kind.NUMBER, flags=flags | Flag.SUFFIXED)
    yield Rule('"."? [0-9] ([0-9a-zA-Z_$.] | [eEpP] [+-])*', kind=Kind.NUMBER, flags=Flag.MALFORMED)


def c_grammar(language: Language) -> Grammar:
    # An automaton for thousands of keywords is too large to compile or to cache; an expert hashes them.
    hashed = language.keywords if len(language.keywords) > 500 else ()
    rules = [
        Rule(r"[ \t\v\f]+", "skip"),
        Rule(rf"([\\] [ \t]*)? {LINE_END}", "line_end"),
        Rule(r'"//" [^\r\n\x00]*', "skip"),
        Rule('"/*"', "block_comment"),
        *fixed_texts(() if hashed else language.keywords, language),
        *names("a-zA-Z_$", "name" if hashed else "token"),
        *c_numbers(language),
    ]
    for quote in "\"'":
        rules += [*strings("", quote, 0), *strings('([LuU] | "u8")', quote, Flag.PREFIXED)]
    return Grammar(rules, hashed_keywords=hashed)


def separated_numbers(imaginary: str) -> Iterator[Rule]:
    """Those of Python and Go."""
    digits = '[0-9] ("_"? [0-9])*'
    exponent = f"[eE] [+-]? {digits}"
    real = f'(({digits} "." ({digits})? | "." {digits}) ({exponent})? | {digits} {exponent})'
    for pattern, flags in (
        (digits, 0),
        ('"0" [bB] ("_"? [01])+', Flag.BINARY),
        ('"0" [oO] ("_"? [0-7])+', Flag.OCTAL),
        ('"0" [xX] ("_"? [0-9a-fA-F])+', Flag.HEX),
        (real, Flag.FLOAT),
        (f"({real} | {digits}) [{imaginary}]", Flag.FLOAT | Flag.SUFFIXED | Flag.IMAGINARY),
    ):
        yield Rule(pattern, kind=Kind.NUMBER, flags=flags)


def python_grammar(language: Language) -> Grammar:
    has_fields = bool(language.rule)  # Before Python 3.12, an f-string is one token.
    in_fields: dict[str, Action] = {'":"': "colon", '":="': "colon", '"}"': "closing_brace"} if has_fields else {}
    rules = [
        Rule("[ ]+", "skip"),
        Rule(f"{LINE_END} [ ]*", "logical_line_end"),
        Rule(rf"[\\] {LINE_END}", "line_end"),
        Rule(r'"#" [^\r\n\x00\x80-\xFF]*', "skip"),
        Rule(r'"#" [^\r\n\x00]*', "wide_skip"),
        *(it._replace(action=in_fields.get(it.pattern, "token")) for it in fixed_texts(language.keywords, language)),
        *names("a-zA-Z_"),
        *separated_numbers("jJ"),
    ]
    for prefix, flags in (
        ("", 0),
        ("[uU]" if has_fields else "[uUfF]", Flag.PREFIXED),
        ("[bB]", Flag.PREFIXED | Flag.BYTES),
        ("[rR]" if has_fields else "([fF]? [rR] | [rR] [fF])", Flag.PREFIXED | Flag.RAW),
        ("([bB] [rR] | [rR] [bB])", Flag.PREFIXED | Flag.RAW | Flag.BYTES),
    ):
        for quote in "\"'":
            rules += [*strings(prefix, quote, flags), *triple_strings(prefix, quote, flags)]
    texts = [Text(closer, is_raw) for closer in ("'", '"', "'''", '"""') for is_raw in (False, True) if has_fields]
    for number, text in enumerate(texts):
        prefix = "([fFtT] [rR] | [rR] [fFtT])" if text.is_raw else "[fFtT]"
        rules.append(Rule(f"{prefix} {json.dumps(text.closer)}", "f_string", value=number))
    return Grammar(rules, has_layout=True, texts=tuple(texts), symbols=language.symbols)


def go_grammar(language: Language) -> Grammar:
    hex_digits = '("_"? [0-9a-fA-F])+'
    rules = [
        Rule(r"[ \t]+", "skip"),
        Rule(r"[\n]", "line_end"),
        Rule(r'"//" [^\n\x00\x80-\xFF]*', "skip"),
        Rule(r'"//" [^\n\x00]*', "wide_skip"),
        Rule('"/*"', "block_comment"),
        *fixed_texts(language.keywords, language),
        *names("a-zA-Z_"),
        Rule('"0" ("_"? [0-7])+', kind=Kind.NUMBER, flags=Flag.OCTAL),
        *separated_numbers("i"),
        Rule(
            f'"0" [xX] {hex_digits} ("." ({hex_digits})?)? [pP] [+-]? [0-9]+',
            kind=Kind.NUMBER,
            flags=Flag.HEX | Flag.FLOAT,
        ),
        *strings("", '"', 0),
        *strings("", "'", 0),
        Rule(r"[`] [^`\x00]* [`]", "wide_token", Kind.STRING, Flag.RULE | Flag.AS_STRING | Flag.RAW, 1 | 1 << 16),
    ]

    def ends_statement(rule: Rule) -> bool:
        is_fixed = rule.kind in (Kind.KEYWORD, Kind.SYMBOL)
        return (f"'{json.loads(rule.pattern)}'" if is_fixed else Kind(rule.kind).name) in language.newline_after

    return Grammar([rule._replace(ends_statement=ends_statement(rule)) for rule in rules], inserts_newlines=True)


def json_grammar(language: Language) -> Grammar:
    integer = '"-"? ("0" | [1-9] [0-9]*)'
    return Grammar(
        [
            Rule(r"[ \t]+", "skip"),
            Rule(LINE_END, "line_end"),
            *fixed_texts(language.keywords, language),
            *strings("", '"', 0),
            Rule(integer, kind=Kind.NUMBER),
            Rule(f'{integer} ("." [0-9]+)? ([eE] [+-]? [0-9]+)?', kind=Kind.NUMBER, flags=Flag.FLOAT),
        ]
    )


def rules_grammar(language: Language) -> Grammar:
    kinds = {rule.name: kind for kind, rule in enumerate(language.rule, len(Kind))}
    return Grammar(
        [
            Rule(r"[ \t\f]+", "skip"),
            Rule(r"[\n]", "line_end"),
            *(Rule(json.dumps(it.token), "token", kinds[it.name], Flag.RULE) for it in language.rule if it.token),
            Rule("[a-zA-Z_$] [a-zA-Z0-9_$]*", "token", kinds["IDENTIFIER"], Flag.RULE),
            Rule(r'["] ([^"\\\r\n\x00\x80-\xFF] | [\\] [tun"])* ["]', "token", kinds["TEXT"], Flag.RULE),
            Rule(r'["] ([^"\\\x00] | [\\] [tun"])* ["]', "wide_token", kinds["TEXT"], Flag.RULE),
        ]
    )


def grammar_of(language: Language) -> Grammar:
    writers = {
        "c": c_grammar,
        "python": python_grammar,
        "python3.11": python_grammar,
        "go": go_grammar,
        "json": json_grammar,
        "rules": rules_grammar,
    }
    return writers[language.name](language)
