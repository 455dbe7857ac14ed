"""Campaigns on a user's pair: guidance, the life of a finding, the worked examples and the tutorial."""

import re
import shutil
import subprocess
import sys

import pytest

from gram import locations
from gram.tools.testdata.own_project import EXAMPLES, HERE, Project

MANUAL = (locations.IMPORT_ROOT / "docs" / "your-own-lexer.md").read_text("utf-8")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
@pytest.mark.parametrize("candidate", ["py:chained", "lib:words.so"])
def test_coverage_leads_through_a_chain_of_comparisons(project, engine, candidate):
    project.build("words.so", HERE / "own_lexers.c")
    printed = project.fuzz_until(f"fuzz json --engine {engine} --reference py:words --candidate {candidate}", "`QzKwJ`")
    assert "no coverage" not in printed


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_an_escape_is_learned_that_neither_the_language_nor_a_seed_has(project, engine):
    (project.folder / "seeds").mkdir()
    (project.folder / "seeds" / "string").write_text("`a`")
    pair = "--reference py:quoted --candidate py:quoted_with_a_slip --both-reject"
    project.fuzz_until(f"fuzz json --engine {engine} --seeds seeds {pair}", "`^e`")


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
@pytest.mark.parametrize(("port", "wanted"), [("chained", "`QzKwJ`"), ("withAMagicWord", "`xyzzy-plugh`")])
def test_a_node_server_guides_the_engines(project, engine, port, wanted):
    project.use_compiler("node")
    pair = f"--reference py:words --candidate 'server:node own_lexers.js {port}'"
    project.fuzz_until(f"fuzz json --engine {engine} {pair}", wanted)


def test_a_finding_is_replayed_and_settled_with_no_more_options(project):
    project.fuzz_until(
        "fuzz json --reference py:frugal --candidate py:with_a_magic_word", "kind:WORD/none  `xyzzy-plugh`"
    )
    (case,) = (it for it in project.folder.glob("gram-corpus/json/open/*.in") if it.read_bytes() == b"xyzzy-plugh")
    assert case.with_suffix(".reference.jsonl").read_text() == '{"kind": "WORD", "start": 0, "length": 11}\n'
    assert case.stem in project.gram("triage")
    assert case.stem not in project.gram("triage list --candidate py:words")
    project.gram(f"triage accept {case.stem} --side reference --name magic")
    project.gram("conform json/magic --corpus gram-corpus", status=1)
    project.gram("conform json/magic --corpus gram-corpus --candidate py:words")
    (project.folder / "own_lexers.py").write_text((HERE / "own_lexers.py").read_text().replace("xyzzy", "fixed now"))
    project.gram("conform --corpus gram-corpus")


def test_a_library_without_coverage_is_told_the_flags(project):
    project.build("words.so", HERE / "own_lexers.c", "-fno-sanitize=all")
    printed = project.gram("fuzz json --time 1 --engine libfuzzer --reference lib:words.so --candidate lib:words.so")
    assert f"build it with: clang {project.gram('cflags').strip()}" in printed


@pytest.mark.parametrize(
    ("pair", "seeds", "wanted"),
    [("tokenize", "python", "`0a`"), ("json", "json", "rejected:candidate:expected-value"), ("stb", "c", "`.0`")],
)
def test_an_example_finds_a_real_divergence_from_seeds_that_hold_none(project, pair, seeds, wanted):
    if pair != "stb" and sys.version_info[:2] != (3, 11):
        pytest.skip("the example is about Python 3.11")
    shutil.copytree(EXAMPLES, project.folder, dirs_exist_ok=True)
    project.put_gram_on_path()
    project.gram(f"compare --pair {pair} seeds/{seeds}")
    project.fuzz_until(f"fuzz --pair {pair}", wanted)


def test_the_tutorial(project):
    tutorial = MANUAL.partition("\n## Adapters")[0]
    project.gram(re.search(r"^gram (init \w+)", tutorial, re.MULTILINE)[1])
    subprocess.run(re.search(r"^sed .*", tutorial, re.MULTILINE)[0], shell=True, cwd=project.folder, check=True)
    project.fuzz_until("fuzz --pair lexer", re.search(r"^open .*", tutorial, re.MULTILINE)[0])
    show, accept, conform = re.findall(r"^gram ((?:triage|conform) [^#\n]+)", tutorial, re.MULTILINE)
    assert "reference rejects the source" in project.gram(show)
    project.gram(accept)
    project.gram(conform, status=1)
