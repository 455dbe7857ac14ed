"""What users stored with release 0.1.0 still opens. That release wrote every file in testdata/release-0.1.0.

Never update those files: a test that fails here means that users need a migration. docs_test.py runs its examples.
"""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from gram import Session, locations
from gram.conformance.execute.pool import Pool
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.store.finding import Finding
from gram.conformance.trial import Setup, Trial
from gram.language import Language
from gram.language_file import load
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


def test_its_corpus_passes_but_for_a_language_that_is_no_longer_refused(gram):
    count = len(list(RELEASE.glob("corpus/*/*.in")))
    printed = gram("conform", "--corpus", "corpus", status=1)
    assert count >= 10 and f"{count - 1} passed, 1 failed" in printed and "FAILED custom/12.9-repeat-before" in printed
    gram("conform", "custom", "--update", "--corpus", "corpus")  # As the changelog says.
    assert f"{count} cases: {count} passed" in gram("conform", "--corpus", "corpus")


def test_the_corpus_of_a_pair_keeps_its_verdicts(gram, tmp_path, monkeypatch):
    monkeypatch.chdir("pair")
    assert "known" in gram("triage", "show", "3779e58d28", *PAIR)
    assert "gram/comma" in gram("conform", "--corpus", "gram-corpus", status=1)

    lexers = tmp_path / "release/pair/calc.py"
    lexers.write_text(lexers.read_text().replace("[*+-/()]", r"[*+\-/()]"))
    assert "2 cases: 1 passed, 1 known" in gram("conform", "--corpus", "gram-corpus")


def test_a_state_folder_gives_up_its_unfiled_findings_and_its_pool(gram, monkeypatch):
    """That release was killed with five findings in a stint. Today's engine runs only sources of one byte."""
    monkeypatch.chdir("pair")
    shutil.rmtree("gram-corpus")
    (pool,) = Path("state/pools").glob("*/differential")
    before = set(pool.iterdir())
    printed = gram("fuzz", "gram", "--runs=1", "--max-len=1", "--engine=libfuzzer", "--state=state", *PAIR, status=1)
    assert "`²`" in printed and "`,`" in printed and "Set aside" not in printed
    assert not any(Path("state/campaigns").iterdir())
    assert set(pool.iterdir()) > before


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


def test_its_cases_of_python_and_c_keep_their_languages(gram):
    before = {path: path.read_bytes() for path in Path("corpus").rglob("*") if path.is_file()}
    assert "2 cases: 2 passed" in gram("conform", "c11", "--corpus", "corpus")
    assert "1 case: 1 passed" in gram("conform", "python3.11/7.11-non-ascii-bytes", "--corpus", "corpus")
    gram("conform", "python", "--corpus", "corpus", status=2)
    assert before == {path: path.read_bytes() for path in Path("corpus").rglob("*") if path.is_file()}


@pytest.mark.parametrize("has_format", [True, False])
def test_its_corpus_takes_new_cases_and_merges_into_a_new_one(gram, has_format):
    if not has_format:
        Path("corpus/FORMAT").unlink()
    corpus = Corpus(Path("corpus"))
    languages = {"new": load("python"), "old": load("python3.11"), "own": Language(name="python", symbols=("!",))}
    with corpus.editing(), Pool() as pool:
        for name, language in languages.items():
            trial = Trial(Setup(language), b'f"{a!r}"')
            corpus.add_accepted(Case(name, trial), pool.run(trial)[0])

    gram("corpus", "merge", "corpus", "--corpus", "merged")
    assert Path("merged/FORMAT").read_text() == "2\n"
    for root in ("corpus", "merged"):
        assert "7 cases: 7 passed" in gram("conform", "python", "python3.11", "c11", "--corpus", root)
        found = {case.name: case.trial.setup.base for case in Corpus(Path(root)).accepted()}
        assert found.items() >= languages.items()


def test_its_findings_keep_their_languages():
    stored = b'{"setup": {"language": "c"}, "source_hex": "61", "signature": "", "start": 0, "end": 0, "log": ""}'
    finding = Finding.loads(stored)
    assert finding.trial.setup.base == load("c11") and Finding.loads(finding.dumps()) == finding
    today = Finding(Trial(Setup(load("c")), b"a"))
    assert Finding.loads(today.dumps()) == today


def test_a_language_file_keeps_its_cases_under_a_name_that_is_now_shipped(gram):
    Path("go.toml").write_text('symbols = ["go"]')
    Path("corpus/go").mkdir()
    Path("corpus/go/word.in").write_text("go")
    gram("conform", "go.toml", "--update", "--corpus", "corpus")
    assert '"SYMBOL"' in Path("corpus/go/word.jsonl").read_text()
    assert "1 passed" in gram("conform", "go.toml", "--corpus", "corpus")
