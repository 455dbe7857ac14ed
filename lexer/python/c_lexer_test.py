"""The flat description, and the records that the C lexer gives."""

import dataclasses

import pytest

from gram import _native, language_file
from gram.c_lexer import compile_language
from gram.description import describe
from gram.language import Language, LanguageError, LanguageTooLargeError, Rule


def test_a_description_is_words_that_end_in_nul():
    words = describe(Language(name="é", keywords=("a", "b"), groups={"G": ("a",)})).decode().split("\0")
    assert words[:2] == ["name", "é"] and words[-2:] == ["", ""]
    assert "keywords 2 a b" in " ".join(words) and "groups 1 G 1 a" in " ".join(words)


def test_every_key_of_a_rule_is_understood():
    rule = Rule(name="A", token="<", priority=0, until=">", callback="f", push="main", pop=True, ignore_case=True)
    rules = (rule, dataclasses.replace(rule, name="B", token=None, regex="<", priority=1))
    tables = compile_language(Language(name="x", rule=rules))
    assert (tables.kinds[-2:], tables.dead_rules) == (("A", "B"), ["A"])


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ({"keywords": ["ok", "a\0b"]}, r"'a\\x00b' holds U\+0000"),
        ({"name": "\0"}, r"U\+0000"),
        ({"patterns": {"unused": "\udc80"}}, r"'\\udc80' holds a lone surrogate"),
        ({"strings": {"escapes": {"n": "ab"}}}, "'n'"),
        ({"strings": {"escapes": {"n": "é"}}}, "ASCII"),
        ({"rule": [{"name": "A", "token": "a", "priority": 2**64}]}, "priority"),
        ({"rule": [{"name": "A", "token": "a", "modes": []}]}, "mode"),
        ({"identifiers": {}, "indentation": {"tab_width": 2**32 + 8}}, "tab_width"),
        ({"identifiers": {}, "indentation": {"max_depth": -(2**70)}}, "max_depth"),
    ],
)
def test_a_refusal_names_its_cause(table, said):
    with pytest.raises(LanguageError, match=said) as refusal:
        compile_language(language_file.from_table({"name": "x"} | table))
    assert not isinstance(refusal.value, LanguageTooLargeError)


def test_too_large_is_told_apart():
    with pytest.raises(LanguageTooLargeError):
        compile_language(Language(name="x", rule=(Rule(name="A", regex="[ab]*a[ab]{40}"),)))


def test_an_escape_may_give_nul():
    language = language_file.from_table({"name": "x", "strings": {"escapes": {"z": "\0"}}})
    assert compile_language(language).records(rb'"\z"')[0][0][-1] == b"\0"


@pytest.mark.parametrize("path", [None, *_native.paths()])
@pytest.mark.parametrize("batch", [0, 1, 2, 256])
def test_records(batch, path):
    tokens, diagnostics = compile_language(language_file.load("json")).records(b'-12 0.5\n"\\n" ?', batch, path)
    assert tokens == [
        ("NUMBER", 0, 3, 1, 0, 0, 0, b"-12"),
        ("NUMBER", 4, 3, 1, 4, 1, 0, b"3fe0000000000000"),
        ("STRING", 8, 4, 2, 0, 0x400, 0, b"\n"),
        ("ERROR", 13, 1, 2, 5, 0, 0, None),
        ("EOF", 14, 0, 2, 6, 0, 0, None),
    ]
    assert diagnostics == [("unexpected-character", 13, 1, 2, 5, "error")]


@pytest.mark.parametrize("options", [{"batch": -1}, {"path": "abacus"}])
def test_records_refuses_a_bad_option(options):
    with pytest.raises(ValueError, match=r"-1|abacus"):
        compile_language(language_file.load("json")).records(b"", **options)
