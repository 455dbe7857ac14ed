"""Reads a fuzzer's bytes as a language and a source in it. Any bytes will do, and most give an accepted language.

A recipe is a source and then clauses, each after a byte FF. A clause's first byte says which part of the language it
sets, and the rest are its decisions, so a mutation in one clause leaves the others alone. In the source a byte from
80 up stands for one of the language's own words.
"""

import random
import re
from collections.abc import Callable
from typing import Any, get_args

from gram import language as model
from gram.conformance.trial import CUSTOM
from gram.fuzz.generate.choices import Choices
from gram.fuzz.generate.recipe_patterns import ENTRY_NAMES, PatternMaker, Regex
from gram.language import Language, Rule

_CLAUSE = b"\xff"
_LONGEST_SOURCE = 4096
_MOST_RULES = 12

_TOO_LONG = "x" * 256
_NOT_PLAIN = ("", "a b", "\x7f", "a\0", _TOO_LONG)
_KEYWORDS = ("if", "in", "int", "let", "fn", "else", "is", "sk", "él", "Ωmega", "a_long_keyword_1", "a_long_keyword_2")
_ODD_KEYWORDS = (*_NOT_PLAIN, "IF", "ſ\u212a", "+", "1a", "\\u00e9", "$x", "x" * 255)
_BRACKETS = (("(", ")"), ("[", "]"), ("<<", ">>"))
_SYMBOLS = (*"+-*/.<=#\\'\"→$", "..", "...", "->", "--", "<=", "<=>", "/*", "//", "a", "ab", "1", "é!", ".5", "+" * 17)
_SUFFIXES = ("u", "L", "ul", "f", "f32", "e", "e1", "x", "b1", "p")
_PREFIXES = ("r", "b", "br", "u8", "L", "if", "")
_ODD_AFFIXES = ("1", "_", "é", "a" * 15, "a" * 16)
_MODES = ("main", "main", "main", "inner", "deep")
_CODES = ("unexpected-character", "invalid-utf8", "unknown-escape", "too-deep", "unmatched-pop", "unclosed-mode")
_COMMON_WORDS = (" ", "\n", "\n ", "\r\n", "\\\n", "a", "é", "\ufeff", "\udc80", "\udce2\udc82")


def read(recipe: bytes) -> tuple[Language, bytes]:
    source, *clauses = recipe.split(_CLAUSE)
    draft = _Draft()
    for clause in filter(None, clauses):
        _CLAUSES[clause[0] % len(_CLAUSES)](draft, Choices(clause[1:]))
    words = [word.encode(errors="surrogateescape") for word in (*draft.words, *_COMMON_WORDS)]

    def spell(code: re.Match[bytes]) -> bytes:
        return bytes([code[0][1] ^ 0x80]) if len(code[0]) == 2 else words[code[0][0] % len(words)]

    return draft.language(), re.sub(rb"\xfe[\0-\x7f]|[\x80-\xfe]", spell, source)[:_LONGEST_SOURCE]


def for_source(source: bytes) -> bytes:
    """The recipe of a source as it is, in the empty language. A byte from 80 up goes as FE and its low bits."""
    return re.sub(rb"[\x80-\xff]", lambda byte: bytes([0xFE, byte[0][0] ^ 0x80]), source)


def clause_starts() -> list[bytes]:
    return [_CLAUSE + bytes([number]) for number in range(len(_CLAUSES))]


def examples(count: int = 48) -> list[bytes]:
    """Recipes to start from. They are random, and the same every time."""
    dice = random.Random(0)

    def recipe() -> bytes:
        clauses = [start + dice.randbytes(24) for start in dice.sample(clause_starts(), dice.randint(2, 6))]
        return bytes(dice.randrange(0x80, 0xFE) for _ in range(16)) + b"".join(clauses)

    return [recipe() for _ in range(count)]


class _Draft:
    """A language under way, and the words that a source in it is likely to hold."""

    def __init__(self) -> None:
        self.fields: dict[str, Any] = {}
        self.rules: list[dict[str, Any]] = []
        self.entries: dict[str, Regex] = {}
        self.words: list[str] = []

    def language(self) -> Language:
        """Mends what would otherwise have most languages refused: a bracket or a mode that nothing declares."""
        layout = self.fields.get("indentation")
        brackets = [bracket for pair in layout.brackets for bracket in pair if bracket != "?"] if layout else []
        modes = {"main", "nowhere", *(mode for rule in self.rules for mode in rule["modes"])}
        for rule in self.rules:
            if rule["push"] not in modes:
                rule["push"] = None
        self.fields["symbols"] = (*self.fields.get("symbols", ()), *dict.fromkeys(brackets))
        patterns = {name: entry.pattern for name, entry in self.entries.items()}
        return Language(name=CUSTOM, rule=tuple(Rule(**rule) for rule in self.rules), patterns=patterns, **self.fields)

    def settings(self, choices: Choices) -> None:
        self.fields["whitespace"] = choices.pick((None, " \n", " \t\r", "\t\n\v\f", "\x01\n", " ", ""), ("a", "\0"))
        self.fields["splices"] = choices.one_in(4)
        self.fields["forbid_nul"] = choices.one_in(2)
        self.words += ["\0", "\\ \r\n"]

    def diagnostics(self, choices: Choices) -> None:
        severity = {code: choices.pick(get_args(model.Severity)) for code in choices.subset(_CODES, ["none"])}
        self.fields["diagnostics"] = model.Diagnostics(policy=choices.pick(get_args(model.Policy)), severity=severity)

    def keywords(self, choices: Choices) -> None:
        keywords = self.fields["keywords"] = choices.subset(_KEYWORDS, _ODD_KEYWORDS, most=8)
        self.fields["keywords_ignore_case"] = choices.one_in(2)
        groups = {name: choices.subset(_KEYWORDS, _ODD_KEYWORDS) for name in choices.subset(("$A", "B"), [""], most=2)}
        self.fields["groups"] = groups
        self.words += [*keywords, *(word.upper() for word in keywords[:2]), *sum(groups.values(), ())]

    def symbols(self, choices: Choices) -> None:
        self.fields["symbols"] = choices.subset(_SYMBOLS, _NOT_PLAIN, most=10)
        self.words += self.fields["symbols"]

    def identifiers(self, choices: Choices) -> None:
        start, rest = (choices.pick(("", "", "$", "-", "'", "#.", "@?"), ("\\", "a", "é", " ")) for _ in range(2))
        unicode = choices.pick(("xid", "c11", "none"))
        options: dict[str, Any] = {"unicode": unicode, "universal_names": choices.one_in(3)}
        self.fields["identifiers"] = model.Identifiers(extra_start=start, extra_continue=rest, **options)
        self.words += ["name", start + "x" + rest, "\\u00e9", "中\u0301"]

    def numbers(self, choices: Choices) -> None:
        options = _switches(model.Numbers(), choices)
        options["separator"] = choices.pick(("_", "'", ""), (",", "__"))
        options["leading_zeros"] = choices.pick(("decimal", "octal", "zeros", "never"))
        options["imaginary_suffixes"] = choices.subset(("j", "i", "E"), ["f"], most=2)
        for key in ("integer_suffixes", "float_suffixes", "may_touch"):
            options[key] = choices.subset(_SUFFIXES, (*_ODD_AFFIXES, ""), most=3)
            self.words += options[key]
        self.fields["numbers"] = model.Numbers(**options)
        self.words += ["1", "0", "07", "0x1", "0b1", "0o", "1.", ".5", "e+1", "p-1", "-", options["separator"], "j"]

    def strings(self, choices: Choices) -> None:
        options = _switches(model.Strings(), choices)
        options["quotes"] = choices.pick((('"',), ('"', "`"), ("/",), ("$", ".")), ((), ("\\",), ("a",), ("''",)))
        options["character_quotes"] = choices.pick(((), ("'",), ("_",)), [('"',)])
        for key in ("prefixes", "raw_prefixes", "bytes_prefixes", "narrow_prefixes"):
            options[key] = choices.subset(_PREFIXES, _ODD_AFFIXES, most=2)
            self.words += options[key]
        escapes = (("n", "\n"), ("\\", "\\"), ('"', '"'), ("z", "\0"), ("8", "8"))
        odd = (("0", "\0"), ("x", "x"), ("u", "u"), ("N", "N"), ("nn", "n"), (" ", " "), ("e", "é"), ("e", ""))
        options["escapes"] = dict(choices.subset(escapes, odd))
        options["hex_escapes"] = choices.pick(("two", "any", "none"))
        options["unicode_escapes"] = choices.pick(("uU", "u", "U", ""), ("x", "uu"))
        options["surrogates"] = choices.pick(("error", "keep", "join"))
        options["unknown_escapes"] = choices.pick(("error", "keep", "drop"))
        self.fields["strings"] = model.Strings(**options)
        insides = ("a", "\\n\\z\\q", "\\xff\\777", "\\ud83d\\ude00", "\\U0001F600é", "\\N{A}\t", "\\\n")
        for quote in options["quotes"] + options["character_quotes"]:
            self.words += [quote, quote * 3, *(quote + choices.pick(insides) + quote for _ in range(2))]

    def comments(self, choices: Choices) -> None:
        line = choices.subset(("#", "//", "--", "→", "rem", "'", "1"), (*_NOT_PLAIN, "/*"), most=2)
        pairs = (("/*", "*/"), ("(*", "*)"), ("#|", "|#"), ("--[[", "]]"), ("%", "%"), ("«", "»"), ("aa", "aab"))
        block = choices.subset(pairs, [("{", text) for text in _NOT_PLAIN], most=2)
        self.fields["comments"] = model.Comments(line=line, block=block, **_switches(model.Comments(), choices))
        self.words += [*line, *sum(block, ())]

    def indentation(self, choices: Choices) -> None:
        options = _switches(model.Indentation(), choices)
        options["mode"] = choices.pick(("spaces", "tabs", "mixed"))
        options["tab_width"] = choices.pick((8, 1, 2, 3, 64), (0, 65))
        options["max_depth"] = choices.pick((255, 1, 2), (0, 256))
        options["brackets"] = choices.subset(_BRACKETS, [("?", ")"), ("|", "|")], most=2)
        options["continuation"] = choices.pick(("", "\\", "...", "a", "→"), _NOT_PLAIN)
        self.fields["indentation"] = model.Indentation(**options)
        self.words += ["\n  ", "\n\t", "\n \f", options["continuation"] + "\n", *sum(options["brackets"], ())]

    def entry(self, choices: Choices) -> None:
        self.entries[choices.pick(ENTRY_NAMES)] = PatternMaker(choices, self.entries).pattern()

    def skip(self, choices: Choices) -> None:
        made = choices.pick((Regex("[ \\t]+", " "), Regex("#[^\\n]*", "# a"), Regex("\\s", "\n"), None))
        made = made or PatternMaker(choices, self.entries).pattern()
        self.fields["skip"] = (*self.fields.get("skip", ())[-1:], made.pattern)
        self.words.append(made.sample)

    def rule(self, choices: Choices) -> None:
        if len(self.rules) == _MOST_RULES:
            return
        number = len(self.rules)
        names = [f"R{number}"] * 4 + ["R0", "IDENT", "SYMBOL", "NEWLINE", "COMMENT", "STRING", "NUMBER", "INDENT"]
        rule: dict[str, Any] = {"name": choices.pick(names, ("EOF", "ERROR", "", "1a", "é"))}
        # Priorities of their own keep most rules from a tie.
        rule["priority"] = choices.pick((None, 30 + number, 30 - number), (0, -1, 10**6, 10**6 + 1))
        rule["modes"] = choices.pick([*zip(_MODES), ("main",), ("main", "inner")], ((), ("a b",), ("main", "main")))
        rule["push"] = choices.pick((None, None, *_MODES[2:]), ["nowhere"])
        rule |= {"pop": choices.one_in(5), "skip": choices.one_in(8), "ignore_case": choices.one_in(8)}
        rule["callback"] = choices.pick([None], ("unbound", "1a"))
        self.rules.append(rule | self._match(choices))

    def _match(self, choices: Choices) -> dict[str, str | None]:
        sort, maker = choices.below(8), PatternMaker(choices, self.entries)
        made = maker.fenced() if sort == 7 else maker.pattern()
        until = None
        if sort >= 6:
            closers = ('"{n}', "{n}a", "{n}{n}") if sort == 7 else ("*/", '"', "aab", "\n", "é", "{n}")
            until = choices.pick(closers, ("", "{n}", "a", _TOO_LONG))
            self.words += [until.replace("{n}", fence, 1) for fence in (made.sample[1:], made.sample[1:-1])]
        self.words += [made.sample, made.sample, made.sample[:-1], made.sample.swapcase()]
        texts = {"token": made.sample} if sort < 2 else {"regex": made.pattern}
        return {"until": until} | choices.pick([texts], ({}, {"token": ""}, {"token": "a", "regex": "a"}))


def _switches(defaults: object, choices: Choices) -> dict[str, Any]:
    """Sets each true-or-false option of a table, more often than not to its default."""
    return {key: value != choices.one_in(3) for key, value in vars(defaults).items() if isinstance(value, bool)}


_CLAUSES: tuple[Callable[[_Draft, Choices], None], ...] = (
    *[_Draft.rule] * 9,
    _Draft.entry,
    _Draft.skip,
    _Draft.settings,
    _Draft.diagnostics,
    _Draft.keywords,
    _Draft.symbols,
    _Draft.identifiers,
    _Draft.numbers,
    _Draft.strings,
    _Draft.comments,
    _Draft.indentation,
)
