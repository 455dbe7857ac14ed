"""`gram corpus generate`."""

import re
from dataclasses import replace

import pytest

from gram import language_file
from gram.c_lexer import compile_language
from gram.fuzz.generate.suite import generate, options
from gram.tools.cli import generate as command

CALC = r"""
name = "calc"
skip = ['[ \n]+']
rule = [
    { name = "NUMBER", regex = '[0-9]+(\.[0-9]+)?' },
    { name = "POINT", regex = '\.(?!\.\.)' },
    { name = "SIGN", token = "-", not_after = ["NUMBER"] },
    { name = "OPEN", token = '"', push = "text" },
    { name = "TEXT", regex = '[a-f\u0100-\u017F]+', modes = ["text"] },
    { name = "CLOSE", token = '"', modes = ["text"], pop = true, suffix = 'k?m' },
]
"""


@pytest.fixture(autouse=True)
def few_draws(monkeypatch):
    monkeypatch.setattr(options, "DRAWS", 2000)


@pytest.fixture
def calc(tmp_path):
    (tmp_path / "calc.toml").write_text(CALC)
    return tmp_path / "calc.toml"


def is_caught(sources, language, changed):
    right, wrong = compile_language(language), compile_language(changed)
    return any(right.records(source) != wrong.records(source) for source in sources)


def test_a_suite_passes_and_is_the_same_each_time(gram, lexer, calc, tmp_path, snapshot):
    lexer.is_faulty = False
    printed = gram("corpus", "generate", calc, "--corpus", tmp_path / "suite")
    assert "no more states fails" in printed
    first = snapshot(tmp_path / "suite")
    assert gram("corpus", "generate", calc, "--corpus", tmp_path / "suite") == printed
    assert snapshot(tmp_path / "suite") == first
    count = re.match(r"(\d+) cases", printed)[1]
    assert f"{count} cases: {count} passed" in gram("conform", calc, "--corpus", tmp_path / "suite")


def test_only_what_it_wrote_is_replaced(gram, calc, tmp_path):
    folder = tmp_path / "suite" / "calc"
    gram("corpus", "generate", calc, "--corpus", folder.parent, "--texts", 0)
    edited, stale = sorted(folder.glob("*.in"), key=lambda path: -path.stat().st_size)[:2]
    edited.write_bytes(b"mine")
    assert "is in the way" in gram("corpus", "generate", calc, "--corpus", folder.parent, "--texts", 0, status=2)
    calc.write_text(CALC.replace("0-9", "1-8").replace("a-f", "b-g"))
    gram("corpus", "generate", calc, "--corpus", folder.parent)
    assert edited.read_bytes() == b"mine"
    assert not stale.exists()
    assert (folder / f"{command._name_of(b'')}.in").exists()


def test_the_first_level_catches_slips_in_every_situation(calc):
    language = language_file.load(str(calc))
    suite = generate(language, most_texts=0)
    assert len(suite.guarantees) == 1
    for old, new in [
        ("[0-9]+(", "[0-:]+("),
        (r"\.[0-9]+)?", r"\.[0-9]*)?"),
        (r"\.[0-9]+)?", r"\.[0-9])?"),
        (r"(?!\.\.)", r"(?!\.)"),
        (r"\u017F", r"\u0180"),
        ("k?m", "k*m"),
        (', not_after = ["NUMBER"]', ""),
        (", pop = true", ""),
    ]:
        calc.write_text(CALC.replace(old, new))
        assert is_caught(suite.sources, language, language_file.load(str(calc))), new


def test_each_option_of_the_built_in_scanners_is_shown():
    json = language_file.load("json")
    suite = generate(json)
    assert {"numbers.minus = False", "strings.surrogates = 'keep'", "keywords without 'null'"} <= set(suite.shown)
    assert "numbers.hex = True" in suite.shown
    assert is_caught(suite.sources, json, replace(json, strings=replace(json.strings, control_characters=True)))
    assert "strings.long_character_prefixes = True" in suite.not_shown
