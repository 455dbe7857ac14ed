"""Every clause of the specification has a case in the corpus or, where no stored case can show it, a test here."""

import re
from pathlib import Path

import pytest

from gram import Session, language_file
from gram.c_lexer import compile_language
from gram.callbacks import Action
from gram.conformance.compare.records import Token
from gram.language import LanguageTooLargeError
from gram.reference import codes
from gram.reference.lexer import Lexer

ROOT = Path(__file__).parent.parent


@pytest.fixture(params=[Lexer, compile_language], ids=["reference", "c"])
def build(request):
    def build(*rules, callback=None, **keys):
        language = language_file.from_table({"name": "test", "whitespace": " ", "rule": list(rules)} | keys)
        return request.param(language, {"call": callback} if callback else {})

    return build


def lex(lexer, text, fields=("kind", "start", "length")):
    tokens, diagnostics = (lexer.lex if isinstance(lexer, Lexer) else lexer.records)(text.encode())
    indices = [Token._fields.index(field) for field in fields]
    return [tuple(token[index] for index in indices) for token in tokens[:-1]], [item[:3] for item in diagnostics]


def called(**keys):
    return {"name": "A", "token": "a", "callback": "call"} | keys


def setting(action=None, **fields):
    def callback(match):
        vars(match).update(fields)
        return action

    return callback


def test_every_clause_is_shown():
    clauses = set(re.findall(r"(?m)^- \*\*(\d+\.\d+)\*\*", (ROOT / "docs/spec.md").read_text(encoding="utf-8")))
    cases = {path.name.split("-")[0] for path in ROOT.glob("corpus/*/[0-9]*.[0-9]*-*.in")}
    tests = {".".join(name.split("_")[1:3]) for name in globals() if re.match(r"test_\d", name)}
    assert cases | tests == clauses


def test_1_1_a_source_past_the_limit():
    # These zeros are never touched, so they take no memory. The C lexer's own tests show its side.
    assert Lexer(language_file.load("gram")).lex(bytes(2**32 - 1)) == (
        [("EOF", 0, 0, 1, 0, codes.STOPPED, 0, None)],
        [("source-too-large", 0, 0, 1, 0, "fatal")],
    )


def test_11_6_a_callback_sees_each_match_once(build):
    seen = []
    lexer = build(called(until="!"), callback=lambda match: seen.append((match.kind, match.start, match.text)))
    lex(lexer, "aé! a! a")
    assert seen == [("A", 0, "aé!"), ("A", 5, "a!")]


def test_11_6_the_callback_of_a_rule_that_skips_sees_eof(build):
    kinds = []
    lex(build(called(skip=True), callback=lambda match: kinds.append(match.kind)), "a")
    assert kinds == ["EOF"]


@pytest.mark.parametrize(
    ("kind", "given", "flags"),
    [
        ("B", "B", codes.RULE),
        ("NUMBER", "NUMBER", codes.RULE),
        ("ERROR", "ERROR", 0),
        ("EOF", "A", codes.RULE),
        ("SKIPPED", "A", codes.RULE),
    ],
)
def test_11_6_a_callback_sets_kind_and_value(build, kind, given, flags):
    others = ({"name": "B", "token": "b"}, {"name": "SKIPPED", "token": "c", "skip": True})
    lexer = build(called(), *others, callback=setting(kind=kind, value=2**32 + 7))
    assert lex(lexer, "a", ("kind", "flags", "value")) == ([(given, flags, 7)], [])


@pytest.mark.parametrize(("asked", "given"), [(0, 1), (2, 4), (4, 4), (5, 5), (99, 5)])
def test_11_6_a_callback_makes_the_match_longer(build, asked, given):
    tokens, _ = lex(build(called(), callback=setting(length=asked)), "a語.")
    assert tokens[0] == ("A", 0, given)


@pytest.mark.parametrize(
    ("action", "skip", "tokens", "diagnostics"),
    [
        (Action.ACCEPT, False, [("A", 2, 7)], [("unclosed-mode", 0, 2)]),
        (Action.ACCEPT, True, [], [("unclosed-mode", 0, 2)]),
        (Action.SKIP, False, [], [("unclosed-mode", 0, 2)]),
        (Action.REJECT, False, [("ERROR", 2, 0)], [("rejected-token", 0, 2)]),
        (Action.REJECT, True, [("ERROR", 2, 0)], [("rejected-token", 0, 2)]),
    ],
)
def test_11_7_a_callback_accepts_skips_or_rejects(build, action, skip, tokens, diagnostics):
    lexer = build(called(push="main", skip=skip), callback=setting(action, length=2, value=7))
    assert lex(lexer, "a.", ("kind", "length", "value")) == (tokens, diagnostics)


@pytest.mark.parametrize(("encoding", "length"), [("bytes", 3), ("utf-8", 4)])
def test_11_6_only_a_language_of_bytes_lets_a_match_end_inside_a_character(build, encoding, length):
    tokens, _ = lex(build(called(token="1:"), encoding=encoding, callback=setting(length=3)), "1:é")
    assert tokens[0] == ("A", 0, length)


def test_11_12_a_callback_finds_the_id(build):
    values = []
    lexer = build(called(name="SYMBOL"), symbols=["+", "a"], callback=lambda match: values.append(match.value))
    assert lex(lexer, "a", ("kind", "value")) == ([("SYMBOL", 1)], []) and values == [1]


def test_13_1_the_last_token_is_the_one_that_a_callback_gave(build):
    guarded = {"name": "B", "token": "b", "after": ["'+'"]}
    lexer = build(called(), guarded, symbols=["-", "+"], callback=setting(kind="SYMBOL", value=1))
    assert lex(lexer, "ab", ("kind",)) == ([("SYMBOL",), ("B",)], [])


def test_14_3_a_callback_sees_the_suffix(build):
    seen = []
    lex(build(called(suffix="b+"), callback=lambda match: seen.append(match.text)), "abb a")
    assert seen == ["abb", "a"]


@pytest.mark.parametrize("rule", [{"suffix": "a*!"}, {"regex": "a(a*!)?", "token": None, "not_after": ["ERROR"]}])
def test_14_3_time_is_linear_with_suffixes_and_guards(build, rule):
    tokens, _ = lex(build({"name": "A", "token": "a"} | rule), "a" * 100_000)
    assert len(tokens) == 100_000


@pytest.mark.parametrize(("size", "kind", "value"), [(65_535, "A", 65_535 << 16), (65_536, "ERROR", 0)])
def test_14_6_a_long_way_from_the_content_to_the_end(build, size, kind, value):
    lexer = build({"name": "A", "token": "a", "suffix": "b+", "decode": "raw"})
    assert lex(lexer, "a" + "b" * size, ("kind", "length", "value"))[0] == [(kind, 1 + size, value)]


def test_11_10_time_is_linear(build):
    # A lexer that looked for the `!` anew from each `z` would take twenty billion steps.
    tokens, _ = lex(build({"name": "Z", "regex": "z([a-z]*!)?"}), "z" * 200_000)
    assert len(tokens) == 200_000


def test_12_12_rules_that_never_win_are_reported(build):
    lexer = build(
        {"name": "DEAD", "regex": "[ab]", "priority": 0},
        {"name": "WINS_ELSEWHERE", "token": "a", "priority": 1, "modes": ["main", "other"]},
        {"name": "A", "token": "a"},
        {"name": "B", "token": "b"},
    )
    assert lexer.dead_rules == ["DEAD"]


def test_12_22_likely_mistakes_are_reported():
    rules = [{"name": "LONG", "token": "--[[", "until": "]]"}, {"name": "A", "token": "a", "modes": ["typo"]}]
    language = language_file.from_table({"name": "test", "comments": {"line": ["--"]}, "rule": rules})
    unused, outrun = Session.from_language(language).warnings
    assert "mode typo" in unused and "rule LONG" in outrun


def test_12_13_a_language_that_is_too_large(build):
    with pytest.raises(LanguageTooLargeError, match="HUGE"):
        build({"name": "SMALL", "token": "a"}, {"name": "HUGE", "regex": "[01]*1[01]{40}"})
