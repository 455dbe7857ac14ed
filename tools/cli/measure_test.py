"""Distilling and coverage, on corpora of a few cases."""

import importlib.util
import itertools
import re
import shutil

import pytest

from gram import language_file
from gram.conformance.execute.lexers import LoadedPair
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.trial import Setup, Trial
from gram.fuzz.campaign.state import open_state
from gram.fuzz.harness import header
from gram.fuzz.measure import distill, features, probes
from gram.fuzz.measure.features import Measure
from gram.fuzz.measure.lexer_copy import LexerCopy, copy_lexers
from gram.tools.cli.main import main

JSON = Setup(language_file.load("json"))


@pytest.fixture(scope="module")
def copy():
    with copy_lexers() as copy:
        features.prepare(copy)
        yield copy


@pytest.fixture
def corpus(tmp_path):
    corpus = Corpus(tmp_path / "a córpus")
    add(corpus, "written", b"[1]")
    return corpus


def add(corpus, name, source, origin="written", like=None):
    with corpus.editing():
        corpus.add_accepted(Case(name, Trial(JSON, source), origin=origin), LoadedPair(JSON).run(0, like or source))


def offer(*sources):
    return [(Trial(JSON, source), repr(source)) for source in sources]


def sources(corpus):
    return sorted((case.origin, case.trial.source) for case in corpus.accepted())


def test_distilling_keeps_what_adds_and_removes_only_generated_cases(corpus, copy):
    add(corpus, "twin", b"[1]", "divergence")
    add(corpus, "needless", b"[1]", "generated")
    add(corpus, "outdone", b"[2]", "generated")
    add(corpus, "better", b"[2]")
    (corpus.root / "json/0123456789.jsonl").write_text("no proof that Gram made it")
    offered = offer(b"[1]", b'"a\\n"', b"1.5")
    result = distill.distill(corpus, offered, copy)
    assert not result.disputed
    assert (corpus.root / "json/0123456789.jsonl").read_text() == "no proof that Gram made it"
    assert sources(corpus) == [
        ("divergence", b"[1]"),
        ("generated", b'"a\\n"'),
        ("generated", b"1.5"),
        ("written", b"[1]"),
        ("written", b"[2]"),
    ]
    assert all(case.name == case.trial.id for case in result.added)
    again = distill.distill(corpus, offered[::-1], copy)
    assert (again.added, again.removed, again.kept) == ([], [], result.added)


def test_disputed_inputs_are_named_and_never_filed_or_removed(corpus, copy, tmp_path):
    faulty = LexerCopy(shutil.copytree(copy.folder, tmp_path / "faulty"))
    with (faulty.folder / "reference/lexer.py").open("a") as file:
        file.write(
            "\nimport os\nright = Lexer.lex\n"
            "Lexer.lex = lambda self, text: os._exit(3) if text == b'1' else right(self, text.replace(b'2', b'3'))\n"
        )
    add(corpus, "stale", b"[4]", "generated", like=b"[5]")
    result = distill.distill(corpus, offer(b"1", b"2", b"true"), faulty)
    assert result.disputed == [str(corpus.root / "json/stale.in"), "b'1'", "b'2'"]
    assert sources(corpus) == [("generated", b"[4]"), ("generated", b"true"), ("written", b"[1]")]


def test_pools_are_read_as_their_harness_reads_them(tmp_path):
    with open_state(tmp_path) as state:
        state.pool("vector", JSON).add([header.PLAIN + b"[]"])
        state.pool("regex", Setup(language_file.from_table({"name": "custom"}))).add([b"a+"])
    source, pattern = (trial for trial, _ in distill.pool_trials(tmp_path, {"json": JSON.base}))
    assert source == Trial(JSON, b"[]")
    assert pattern.setup.language.rule[0].regex == "a+"


def test_the_cover_takes_the_small_the_needed_and_branches_first():
    output = probes.OUTPUT << probes.SORT_SHIFT
    offered = {"large": ({1, 2}, 9000), "small": ({1, 2}, 10), "part": ({1}, 5), "other": ({output}, 5)}
    measures = {name: Measure(frozenset(it), size, 0) for name, (it, size) in offered.items()}
    assert sorted(distill.choose(measures, 9, 10**6)) == ["other", "small"]
    assert distill.choose(measures, 1, 10**6) == ["small"]
    assert distill.choose(measures, 9, 5) == ["part"]


def test_probes_tell_the_sides_of_a_bound_apart_and_change_no_answer():
    module = {}
    exec(probes.instrument("def small(n): return 'yes' if 0 <= n < 10 else 'no'", itertools.count()), module)
    answers = {}
    for number in (5, 6, 9, 10, 11):
        probes.seen.clear()
        answers[number] = module["small"](number), frozenset(probes.seen)
    assert [answer for answer, _ in answers.values()] == ["yes", "yes", "yes", "no", "no"]
    assert answers[5] == answers[6]
    assert len(set(answers.values())) == 4


@pytest.mark.skipif(not importlib.util.find_spec("coverage"), reason="coverage.py is missing; ./gram test installs it")
def test_coverage_shows_what_was_taken_and_what_failed(corpus, tmp_path, capsys):
    add(corpus, "wrong", b"[2]", like=b"[3]")
    assert main(["coverage", "json", "--corpus", str(corpus.root), "--html", str(tmp_path / "html")]) == 1
    printed = capsys.readouterr().out
    rows = {name: (int(taken), int(of)) for name, taken, of in re.findall(r"(?m)^(\w\S+) +(\d+) +(\d+)", printed)}
    assert all(0 < rows[part][0] < rows[part][1] for part in ("Scanner", "Reference"))
    assert rows["lexer/runtime/scan/gram_comments.c"][0] == 0 < rows["lexer/runtime/vector/gram_vector_portable.c"][0]
    assert "FAILED json/wrong" in printed
    links = re.findall('href="(.*?)"', (tmp_path / "html/index.html").read_text())
    assert len(links) > 50
    assert all((tmp_path / "html" / link).is_file() for link in links)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["coverage"], "needs clang"),
        (["coverage", "c"], "no accepted case"),
        (["corpus", "distill", "--state=."], "no pools"),
    ],
)
def test_a_bad_call_names_its_cause(command, message, corpus, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert main([*command, "--corpus", str(corpus.root)]) == 2
    assert message in capsys.readouterr().err
