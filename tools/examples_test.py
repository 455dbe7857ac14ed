"""The examples of rules do what they say, from the command line with either lexer, and from C."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from gram.tools.cli.main import main

EXAMPLES = Path(__file__).parents[1] / "lexer" / "examples"


@pytest.fixture(params=["c", "reference"])
def lex(request, capsys):
    def tokens(language, source):
        assert main(["tokens", str(EXAMPLES / language), str(source), "--json", "--lexer", request.param]) == 0
        return [(it["kind"], it["text"]) for it in map(json.loads, capsys.readouterr().out.splitlines())]

    return tokens


def test_tokenizer_from_the_command_line(lex, tmp_path):
    source = tmp_path / "source"
    source.write_text("not a very fast tokenizer")
    assert lex("tokenizer.toml", source) == [
        ("Not", "not"),
        ("Identifier", "a"),
        ("Very", "very"),
        ("Identifier", "fast"),
        ("Tokenizer", "tokenizer"),
        ("EOF", ""),
    ]


def test_tokenizer_from_c():
    printed = subprocess.check_output([os.environ["TOKENIZER"], "not a very fast tokenizer"], text=True)
    assert printed.split() == ["Not", 'Identifier("a")', "Very", 'Identifier("fast")', "Tokenizer"]


def test_quill(lex):
    tokens = lex("quill.toml", EXAMPLES / "sample.quill")
    assert tokens[0] == ("KEYWORD", "FN")  # The nested comment is gone.
    assert [text for kind, text in tokens if kind == "KEYWORD"] == ["FN", "For", "IN", "let", "return"]
    assert [kind for kind, _ in tokens if kind.endswith("DENT") and kind != "IDENT"] == ["INDENT"] * 2 + ["DEDENT"] * 2
    assert [text for kind, text in tokens if kind == "NUMBER" or text == ".."] == ["1", "..", "2"]
    assert [text for kind, text in tokens if kind == "TEXT"] == ["Hi, ", "and ", "!"]
    assert [text for kind, text in tokens if kind == "IDENT"][-3:] == ["join", "names", "i"]
    assert ("RAW_STRING", 'r##"a "#raw"# string"##') in tokens


def test_here_documents_are_the_shells(lex):
    tokens = lex("shell.toml", EXAMPLES / "sample.sh")
    assert [kind for kind, _ in tokens[:10]] == [
        *("WORD", "HERE", "SYMBOL", "WORD", "HERE", "SYMBOL", "WORD", "NEWLINE"),
        *("DOCUMENT", "DOCUMENT"),
    ]
    # The script prints each document, without its closing line and the tabs that `<<-` strips.
    lines = [line.lstrip("\t") for kind, text in tokens if kind == "DOCUMENT" for line in text.splitlines()[:-1]]
    assert lines == subprocess.check_output(["sh", EXAMPLES / "sample.sh"], text=True).splitlines()
