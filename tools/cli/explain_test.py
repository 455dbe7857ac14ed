"""`gram explain`."""

import re
from pathlib import Path

import pytest

from gram import language_file
from gram.tools.cli.main import main

NAMES = 'symbols = ["(", ")", ":", "@"]\nidentifiers = {}\nstrings = {}\ncomments.line = ["#"]\n'


@pytest.fixture
def explain(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(language, *sources):
        (tmp_path / "my language.toml").write_text(language)
        files = [f"{index} é.txt" for index in range(len(sources))]
        for file, source in zip(files, sources, strict=True):
            (tmp_path / file).write_bytes(source)
        assert main(["explain", "my language.toml", *files]) == 0
        return capsys.readouterr().out

    return call


def with_rule(rule):
    return f"{NAMES}rule = [{{ {rule} }}]\n"


@pytest.mark.parametrize(
    "rule",
    [
        'name = "EOL", token = "\\n"',
        "name = 'SPACE', regex = '\\s+'",
        'name = "OPEN", token = "(", push = "main"',
        'name = "FIELD", regex = "if|else", after = ["\':\'"]',
        'name = "RAW", token = "`", until = "`", decode = "raw"',
        "name = 'NOTE', regex = '//.*', skip = true",
    ],
)
def test_a_fast_rule_is_not_named(explain, rule):
    assert explain(with_rule(rule)) == "No rule or option keeps text off the fast path.\n"


@pytest.mark.parametrize(
    ("rule", "what", "advice"),
    [
        ('name = "CALL", token = "$", callback = "f"', "the rule CALL ('$')", "calls its callback"),
        ("name = 'LONG', regex = '<(?P<f>=*)<', until = '>{f}>'", "the rule LONG", "a fixed `until`"),
        ("name = 'LABEL', regex = '[a-z]+:'", "unusual symbols", "joins one of its characters"),
        ("name = 'WORDS', regex = '[a-z]+ [a-z]+'", "the rule WORDS ([a-z]+ [a-z]+)", "Fast shapes"),
        ('name = "TEXT", regex = "[^`]+", modes = ["text"] }, { name = "TICK", token = "`", push = "text"',
         "the mode text", 'inherit = "main"'),
    ],
)  # fmt: skip
def test_a_slow_rule_is_named_with_what_to_do(explain, rule, what, advice):
    output = explain(with_rule(rule))
    assert f"\n{what}" in output
    assert advice in " ".join(output.split())


def test_indentation_without_crlf_is_named(explain):
    language = NAMES + 'line_ends = ["\\n"]\n[indentation]\n'
    assert "\n[indentation], as it is set up\n" in explain(language)
    assert "3 of 3 matches (100.0%)" in explain(language, b"a b c")


def test_shares_are_of_all_the_files_and_the_largest_comes_first(explain):
    language = with_rule("name = 'TAG', regex = '%[a-z]+'")
    lines = explain(language, b"a b c d\n%tag ? e f\n", b"a %other %more b\n").splitlines()
    # The first match of each file is not counted.
    assert lines[0] == "4 of 10 matches (40.0%) leave the fast path."
    assert lines[3:5] == [" 30.00%  41.67%  the rule TAG (%[a-z]+)", f"{'':17}first at 0 é.txt:2: %tag"]
    assert " 10.00%   2.78%  text that reports unexpected-character" in lines


def test_a_rule_that_loses_is_blamed_for_the_names_that_it_slows(explain):
    output = explain(with_rule("name = 'CALL', regex = '[a-z]+ *\\('"), b"a one " + b" " * 70 + b"two\n")
    assert "the rule CALL ([a-z]+ *\\(), where it loses" in output


def test_fast_text_and_no_text(explain):
    assert explain(NAMES, "a (b) 'é\\n' # c\nимя\n".encode()) == "All 5 matches stay on the fast path.\n"
    assert explain(NAMES, b"") == "All 0 matches stay on the fast path.\n"


def test_text_stays_text(explain):
    output = explain(with_rule('name = "BELL", regex = "\\u001B.*"'), b"a \x1b[2J\xff\n b\n")
    assert "BELL" in output
    assert "\x1b" not in output


@pytest.mark.parametrize("name", language_file.SHIPPED)
def test_every_shipped_language_is_fast_in_main(name, capsys):
    assert main(["explain", name]) == 0
    output = capsys.readouterr().out
    assert not any(it in output for it in ("the whole language", "[indentation],", "unusual words"))


def test_the_manuals_example(explain):
    page = (Path(__file__).parents[2] / "docs/speed.md").read_text("utf-8")
    language, source, output = re.search(r"(?s)```toml\n(.*?)```.*?printf '(.*?)' .*?\n(.*?)```", page).groups()
    assert explain(language, source.replace("\\n", "\n").encode()).replace("0 é.txt", "-") == output


def test_a_missing_file_is_one_line(capsys):
    assert main(["explain", "json", "no such file"]) == 2
    assert capsys.readouterr().err == "gram: no such file: No such file or directory\n"
