"""Fixtures that run commands in this process, against a C lexer with planted faults or against the real one."""

import os
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest

from gram import language_file, locations
from gram.conformance.compare.differences import signatures
from gram.conformance.execute import pool
from gram.conformance.execute.sandbox import Sandbox
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.trial import Setup, Trial
from gram.fuzz.faults.catalogue import built_programs, environment
from gram.tools.cli.main import main

FAULTY = environment(built_programs("faulty_sandbox"), ["marked-names", "lost-group"])


class LentSandbox(Sandbox):
    """Goes back on its shelf when it is closed, since starting one takes longer than most tests."""

    def __init__(self, shelf):
        super().__init__(locations.sanitized_python(), symbolize=False)
        self.shelf = shelf

    def close(self):
        self.shelf.append(self)


@pytest.fixture(scope="session")
def shelves():
    shelves = defaultdict(list)
    yield shelves
    for shelf in shelves.values():
        for sandbox in shelf:
            Sandbox.close(sandbox)


@pytest.fixture
def lexer(shelves, monkeypatch):
    """The C lexer of every pool. It has the faults of FAULTY (fuzz/faults/tests.toml) until `is_faulty` is cleared."""
    lexer = SimpleNamespace(is_faulty=True)

    def lend(_pair):
        shelf = shelves[lexer.is_faulty]
        with monkeypatch.context() as patch:
            for name, value in FAULTY.items() if lexer.is_faulty else ():
                patch.setenv(name, value)
            return shelf.pop() if shelf else LentSandbox(shelf)

    monkeypatch.setattr(pool, "open_sandbox", lend)
    return lexer


@pytest.fixture
def faulty_environment():
    return os.environ | FAULTY


@pytest.fixture
def gram(lexer, capsys):
    """Runs a command, checks its status, and gives all that it printed."""

    def run(*arguments, status=0):
        actual = main([str(argument) for argument in arguments])
        printed = "".join(capsys.readouterr())
        assert actual == status, printed
        assert "Traceback" not in printed
        return printed

    return run


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """An empty corpus, which commands use by default."""
    corpus = Corpus(tmp_path / "a córpus")
    monkeypatch.setattr(locations, "default_corpus", lambda: corpus.root)
    with corpus.editing():
        pass
    return corpus


@pytest.fixture
def divergence(lexer, corpus):
    """Files a source as a campaign would, and gives the case."""

    def file(source, *, into=corpus, language="gram", status="open", reason="", **settings):
        trial = Trial(Setup(language_file.load(language), **settings), source)
        with pool.Pool() as lexers:
            outcomes = lexers.run(trial)
        case = Case(trial.id, trial, status, "divergence", [*signatures(*outcomes), "failure"][0], reason)
        with into.editing():
            into.add_divergence(case, outcomes, trial.with_source(b"x " + source))
        return case

    return file


@pytest.fixture
def snapshot():
    def take(folder: Path):
        return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    return take
