"""A pair of gram-pairs.toml: its cases, its causes, --since, and the reports for CI."""

import json
import subprocess
from xml.etree import ElementTree

import pytest

from gram.tools.testdata.own_project import Project

PAIRS = """\
# Mine.
[words]
reference = "python:lexers:right"
candidate = "python:lexers:fast"
seeds = "seeds"
"""
LEXERS = """\
import re

def lex(source, word):
    for it in re.finditer(word, source):
        yield {{"kind": "WORD", "start": it.start(), "length": len(it[0]), "line": source.count(b"\\n", 0, it.start())}}

def right(source):
    return lex(source, rb"[^ \\n]+")

def fast(source):
    return lex(source, rb"[^ \\n{separators}]+")

def no_tabs(source):
    return source.replace(b"\\t", b" ")
"""
TABS = "\n[[words.cause]]\nname = 'tabs'\nreason = 'A tab is a blank.'\nmatch = '\\t'\nreplace = ' '\n"
# Only the seeds and a few mutations of them run.
FUZZ = "fuzz --runs 50 --engine libfuzzer --jobs 1 --seed 1"


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    (project.folder / "seeds").mkdir()
    write(project, "seeds/tab", "one\ttwo")
    write(project, "seeds/comma", "one\ttwo, three")
    write(project, "gram-pairs.toml", PAIRS)
    split_at(project, r"\t")
    return project


def write(project, name, text):
    (project.folder / name).write_text(text, "utf-8")


def split_at(project, separators):
    """Has the candidate end a word at these too."""
    write(project, "lexers.py", LEXERS.format(separators=separators))


def listed(project, options=""):
    printed = project.gram(f"triage --json {options}")
    return json.loads(printed[printed.index("{") :])["divergences"]


def inputs(project, status, options=""):
    return [bytes.fromhex(it["input_hex"]) for it in listed(project, options) if it["status"] == status]


def mark_all_known(project, options=""):
    project.gram(f"triage known {' '.join(it['id'] for it in listed(project, options))} --reason tabs {options}")


def git(project, line):
    person = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *person, *line.split()], cwd=project.folder, check=True, capture_output=True)


def commit(project):
    for line in ("init", "add --all", "commit --message lexers"):
        git(project, line)


def test_a_cause_excuses_its_difference_and_no_other(project):
    project.gram(f"{FUZZ} --pair words", status=1)
    assert all(b"\t" in source for source in inputs(project, "open"))
    trial = r"triage cause --pair words --match '\t' --replace ' '"
    assert "Nothing is saved" in project.gram(trial)
    assert (project.folder / "gram-pairs.toml").read_text() == PAIRS
    project.gram(f"{trial} --save tabs --reason 'A tab is a blank.'")
    assert (project.folder / "gram-pairs.toml").read_text().startswith(PAIRS)
    assert inputs(project, "excused") and not inputs(project, "open")
    project.gram("conform")
    assert "excuse 2 files" in project.gram("compare --pair words seeds")
    project.gram(f"{FUZZ} --pair words --out out")
    summary = json.loads((project.folder / "out/summary.json").read_text())
    assert summary["verdict"] == "known" and 0 < summary["causes"][0]["share"] <= 1
    assert "A tab is a blank." in (project.folder / "out/report.html").read_text()

    split_at(project, r"\t,")  # The one seed that shows this holds a tab too.
    assert project.gram("minimize --pair words seeds/comma", status=1).count(",") >= 1
    project.gram(f"{FUZZ} --pair words --junit junit.xml", status=1)
    assert all(b"," in source and b"\t" not in source for source in inputs(project, "open"))
    suite = ElementTree.parse(project.folder / "junit.xml").getroot()
    assert int(suite.get("failures")) == 1 + len(inputs(project, "open")) > 1

    split_at(project, "")
    assert "It excused nothing" in project.gram(f"{FUZZ} --pair words")


def test_a_repair_may_be_a_function_and_the_file_may_lie_above(project):
    write(project, "gram-pairs.toml", PAIRS + "[[words.cause]]\nname='t'\nreason='r'\nrepair='lexers:no_tabs'")
    split_at(project, r"\t,")
    top, project.folder = project.folder, project.folder / "seeds"
    assert "excuse 1 file" in project.gram("compare --pair words tab")
    project.gram(f"{FUZZ} --pair words", status=1)
    assert list(top.glob("gram-corpus/words/open/*.in"))
    assert "OPEN words/" in project.gram("conform --junit junit.xml", status=1)
    assert ElementTree.parse(project.folder / "junit.xml").find(".//failure") is not None


def test_triage_outlives_a_change_of_options_and_the_naming_of_the_pair(project):
    flags = "--reference python:lexers:right --candidate python:lexers:fast"
    project.gram(f"{FUZZ} gram --seeds seeds {flags}", status=1)
    mark_all_known(project, flags)
    (project.folder / "seeds/comma").unlink()
    known = inputs(project, "known")
    for options in (f"gram {flags} --ignore line --map-kind WORD=W", "--pair words", "--pair words --ignore line"):
        assert "Known or excused cases" in project.gram(f"fuzz {options} --runs 1 --max-len 1 --engine libfuzzer")
        assert inputs(project, "known") == known and not inputs(project, "open")
    assert f"{len(known)} known" in project.gram("conform --pair words --map-kind WORD=W")


def test_bisecting_builds(project):
    write(project, "gram-pairs.toml", PAIRS + "build = 'cp next.py lexers.py'\n")
    write(project, "next.py", LEXERS.format(separators=""))
    project.gram("compare --bisect --pair words seeds/tab")
    (project.folder / "next.py").unlink()
    assert "the build `cp next.py lexers.py` failed" in project.gram("compare --bisect --pair words seeds", status=125)


def test_since_fails_only_for_what_is_worse(project):
    write(project, "gram-pairs.toml", PAIRS + TABS.replace("\\t", "[\\t,]"))  # It is too wide.
    commit(project)
    assert "Nothing is worse than at HEAD." in project.gram(f"{FUZZ} --pair words --since HEAD")
    assert not list(project.folder.glob("gram-corpus/*/open/*.in"))
    split_at(project, r"\t,")
    project.gram(f"{FUZZ} --pair words --since HEAD", status=1)
    assert all(b"," in it.read_bytes() for it in project.folder.glob("gram-corpus/words/open/*.in"))
    git(project, "commit --all --message worse")
    project.gram(f"{FUZZ} --pair words --since HEAD")  # The open cases are old too.
    assert "git does not know 'nope'" in project.gram(f"{FUZZ} --pair words --since nope", status=2)


def test_since_refuses_a_baseline_that_would_be_todays_lexers(project, tmp_path):
    write(project, "front.py", f"import sys\nsys.path.insert(0, {str(project.folder)!r})\nfrom lexers import *")
    commit(project)
    flags = "--reference python:front:right --candidate python:front:fast"
    assert "load today's" in project.gram(f"{FUZZ} gram {flags} --since HEAD", status=2)
    (project.folder / "lexers.py").rename(tmp_path / "elsewhere.py")
    project.environment["PYTHONPATH"] = f"{tmp_path}:{project.environment.get('PYTHONPATH', '')}"
    flags = flags.replace("front", "elsewhere")
    assert "neither lexer needs a file" in project.gram(f"{FUZZ} gram {flags} --since HEAD", status=2)
