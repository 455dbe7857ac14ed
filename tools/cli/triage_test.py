"""`gram triage`."""

import itertools
import re
import shlex
from pathlib import Path

import pytest

from gram.conformance.compare import json_form
from gram.conformance.store.corpus import Corpus


def test_list_puts_crashes_first_and_recognizes_what_is_fixed(gram, lexer, divergence):
    assert "No divergences" in gram("triage")
    cases = [divergence(b"boom"), divergence(b"bug"), divergence(b"odd", status="known")]
    rows = [line.split()[:2] for line in gram("triage", "list").splitlines()[1:4]]
    assert rows == [[case.name, case.status] for case in cases]
    lexer.is_faulty = False
    assert "3 divergences: 3 fixed" in gram("triage")
    assert "When it was filed, length differs" in gram("triage", "show", cases[1].name)


@pytest.mark.parametrize("language", ["gram", "own"])
def test_show_spells_out_the_source_and_its_command_reproduces_it(gram, divergence, tmp_path, language):
    (tmp_path / "own.toml").write_text("[identifiers]")
    source = b"\x1b[2J\xff\xe2\x80\xae single"
    case = divergence(source, language=tmp_path / "own.toml" if language == "own" else language, batch=0)
    printed = gram("triage", "show", case.name[:4])
    assert "<ESC>[2J<0xFF><U+202E> single" in printed
    assert "value differs" in printed
    assert all(line.isprintable() for line in printed.splitlines())
    command = shlex.split(re.search("reproduce +gram (.*)", printed)[1])
    assert "value differs" in gram(*command, status=1)


def test_a_suggested_command_names_the_corpus(gram, lexer, divergence, tmp_path):
    other = Corpus(tmp_path / "an other")
    divergence(b"bug", into=other)
    lexer.is_faulty = False
    assert f"show ID --corpus '{other.root}'" in gram("triage", "--corpus", other.root)
    suggestion = re.search("`gram (.*)`", gram("conform", "--corpus", other.root))[1]
    assert "Accepted" in gram(*shlex.split(suggestion))


def test_an_id_must_mean_one_divergence(gram, divergence):
    names = sorted(divergence(b"bug%d" % number).name for number in range(17))
    shared = next(one[0] for one, other in itertools.pairwise(names) if one[0] == other[0])
    assert "could be any of" in gram("triage", "show", shared, status=2)
    for key in ("zz", "", "*"):
        assert "no divergence" in gram("triage", "show", key, status=2)


def test_an_accepted_case_fails_until_the_lexer_is_fixed(gram, lexer, corpus, divergence):
    case = divergence(b"single", batch=0)
    assert "still diverges" in gram("triage", "accept", case.name, status=2)
    assert "fix the candidate" in gram("triage", "accept", case.name, "--side", "reference", "--name", "1.2-née")
    assert [(it.label, it.trial) for it in corpus.accepted()] == [("gram/1.2-née", case.trial)]
    assert not list((corpus.root / "gram/open").iterdir())
    gram("conform", status=1)
    lexer.is_faulty = False
    gram("conform")


def test_several_fixed_ones_need_no_side(gram, lexer, corpus, divergence):
    names = [divergence(source).name for source in (b"bug", b"boom")]
    lexer.is_faulty = False
    gram("triage", "--corpus", corpus.root, "accept", *names)
    assert [case.name for case in corpus.accepted()] == [
        f"crash-candidate-signal-6-{names[1]}",
        f"length-ident-ident-{names[0]}",
    ]


def test_a_crash_is_never_accepted_and_then_nothing_is(gram, corpus, divergence, snapshot):
    names = [divergence(source).name for source in (b"bug", b"boom")]
    before = snapshot(corpus.root)
    assert "no case may expect" in gram("triage", "accept", *names, "--side", "candidate", status=2)
    assert snapshot(corpus.root) == before


def test_an_output_of_ones_own(gram, corpus, divergence, tmp_path):
    case, output = divergence(b"bug"), tmp_path / "mine.jsonl"
    token = '{"kind": "ERROR", "start": 0, "length": 3, "line": 1, "column": 0, "flags": 0, "value": 0}'
    bad = {"": "no token", "[": "line 1", token.replace("3", "4"): "outside", '{"failure": "hang"}': "no case may"}
    bad[token.replace("}", ', "text": "bu"}')] = "not what it spans"
    for text, complaint in bad.items():
        output.write_text(text)
        assert complaint in gram("triage", "accept", case.name, "--output", output, status=2)
    output.write_text(token)
    assert "the reference and the candidate" in gram("triage", "accept", case.name, "--output", output)
    assert corpus.outcome(next(corpus.accepted())) == json_form.loads(token)


@pytest.mark.parametrize("name", ["../up", "/tmp/x", "open/x", ".hidden", "", "a\n", "x" * 300, "a.reference", "taken"])
def test_a_name_can_neither_escape_nor_overwrite(gram, corpus, divergence, snapshot, name):
    gram("triage", "accept", divergence(b"odd").name, "--side", "reference", "--name", "taken")
    case = divergence(b"bug")
    before = snapshot(corpus.root.parent)
    gram("triage", "accept", case.name, "--side", "reference", "--name", name, status=2)
    assert snapshot(corpus.root.parent) == before


@pytest.mark.parametrize("suffix", [".toml", ".jsonl", ".original"])
def test_a_name_never_replaces_a_file_that_is_no_case(gram, corpus, divergence, suffix):
    case, own = divergence(b"single", batch=0), corpus.root / f"gram/amp{suffix}"
    own.write_text("# mine")
    assert "in the way" in gram("triage", "accept", case.name, "--side", "reference", "--name", "amp", status=2)
    assert (own.read_text(), list(corpus.divergences())) == ("# mine", [case])


def test_known_and_back(gram, lexer, corpus, divergence, snapshot):
    case = divergence(b"bug")
    before = snapshot(corpus.root)
    gram("triage", "known", case.name, "--reason", " ", status=2)
    gram("triage", "known", case.name, "--reason", "on purpose")
    assert gram("conform") == "1 case: 1 known\n"
    assert "on purpose" in gram("triage", "show", case.name)
    gram("triage", "reopen", case.name)
    assert snapshot(corpus.root) == before
    lexer.is_faulty = False
    assert "does not diverge" in gram("triage", "known", case.name, "--reason", "too late", status=2)


def test_reopen_takes_back_an_accepted_divergence_but_no_written_case(gram, corpus, divergence):
    case = divergence(b"bug")
    gram("triage", "accept", case.name, "--side", "candidate", "--name", "hasty")
    (corpus.root / "gram/written.in").write_text("x")
    gram("triage", "reopen", "written", status=2)
    gram("triage", "reopen", "hasty")
    assert (list(corpus.divergences()), [it.name for it in corpus.accepted()]) == ([case], ["written"])


@pytest.mark.parametrize("action", ["accept", "reopen"])
def test_a_kill_at_any_step_loses_nothing(gram, corpus, divergence, monkeypatch, tmp_path, action):
    for steps in itertools.count():
        into = Corpus(tmp_path / str(steps))
        case = divergence(b"bug", into=into)
        accept = ["triage", "accept", case.name, "--side", "reference", "--corpus", into.root]
        command = accept if action == "accept" else ["triage", "reopen", case.name, "--corpus", into.root]
        if action == "reopen":
            gram(*accept)
        if not dies_after(steps, monkeypatch, lambda command=command: gram(*command)):
            break
        assert {it.trial.id for it in (*into.accepted(), *into.divergences())} == {case.name}
        assert "length differs" in gram("conform", "--corpus", into.root, status=1)
        if any(into.divergences() if action == "accept" else into.accepted()):
            gram(*command)
        assert [any(into.accepted()), any(into.divergences())] == [action == "accept", action == "reopen"]
    assert steps > 5


class Killed(BaseException):
    pass


def dies_after(steps, monkeypatch, command):
    """Lets a command move or remove only so many files."""
    taken = itertools.count()

    def mortal(method):
        def step(*arguments):
            if next(taken) >= steps:
                raise Killed
            return method(*arguments)

        return step

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", mortal(Path.replace))
        patch.setattr(Path, "unlink", mortal(Path.unlink))
        try:
            command()
        except Killed:
            return True
    return False
