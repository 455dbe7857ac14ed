"""What users stored with release 0.1.0 still opens. That release wrote every file in testdata/release-0.1.0.

Never update those files: a test that fails here means that users need a migration. docs_test.py runs its examples.
"""

import json
import shutil
import subprocess

import pytest

from gram import Session, locations
from gram.tools.cli.main import main

RELEASE = locations.IMPORT_ROOT / "tools/testdata/release-0.1.0"
PAIR = [
    "--reference",
    "python:adapter:slow",
    "--candidate",
    "python:adapter:fast",
    "--code-points=both",
    "--both-reject",
]


@pytest.fixture
def gram(tmp_path, monkeypatch, capsys):
    """Runs a command in a copy of the release's files."""
    shutil.copytree(RELEASE, tmp_path / "release")
    monkeypatch.chdir(tmp_path / "release")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))

    def run(*arguments, status=0):
        found = main(arguments)
        printed = capsys.readouterr()
        assert found == status, printed
        return printed.out

    return run


def test_its_corpus_passes(gram):
    count = len(list(RELEASE.glob("corpus/*/*.in")))
    assert count >= 10 and f"{count} cases: {count} passed" in gram("conform", "--corpus", "corpus")


def test_the_corpus_of_a_pair_keeps_its_verdicts(gram, tmp_path, monkeypatch):
    monkeypatch.chdir("pair")
    assert "known" in gram("triage", "show", "3779e58d28", *PAIR)
    assert "gram/comma" in gram("conform", "--corpus", "gram-corpus", status=1)

    lexers = tmp_path / "release/pair/calc.py"
    lexers.write_text(lexers.read_text().replace("[*+-/()]", r"[*+\-/()]"))
    assert "2 cases: 1 passed, 1 known" in gram("conform", "--corpus", "gram-corpus")


@pytest.mark.parametrize(("name", "status"), [("quill", 0), ("saved", 1)])
@pytest.mark.parametrize("lexer", ["c", "reference"])
def test_a_language_file_gives_the_same_tokens(gram, name, status, lexer):
    def without_messages(text):
        return [json.loads(line) | {"message": None} for line in text.splitlines()]

    files = f"languages/{name}.toml", f"languages/sample.{name}"
    printed = gram("tokens", *files, "--json", "--lexer", lexer, status=status)
    assert without_messages(printed) == without_messages((RELEASE / f"languages/{name}.jsonl").read_text("utf-8"))


def test_a_session_loads_what_it_saved():
    session = Session.load(RELEASE / "languages/saved.toml")
    assert (session.keywords, session.groups) == (["let", "int", "float"], {"$TYPES": [1, 2]})


def test_an_export_says_that_it_is_stale_and_is_replaced_without_force(gram):
    said = gram("export", "--check", "languages/saved.toml", "export", status=1)
    assert "stale" in said and "edited" not in said and "missing" not in said
    compile_it = ["clang", "-fsyntax-only", *locations.include_flags(), "export/gram_lexer_language.c"]
    assert "export again" in subprocess.run(compile_it, capture_output=True, text=True).stderr

    gram("export", "languages/saved.toml", "export", "--prefix", "saved", "--no-runtime")
    gram("export", "--check", "languages/saved.toml", "export")
    subprocess.run(compile_it, check=True)
