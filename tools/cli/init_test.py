"""Each template of `gram init`, built and fuzzed as it is written, with pinned compilers."""

import json
import subprocess

import pytest

from gram.conformance.adapters import library
from gram.tools.cli import init
from gram.tools.testdata.own_project import Project

BRANCHES = 400  # Several times as many as a harness and a template have.


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def started(project, language):
    project.use_compiler(language)
    project.gram(f"init {language}")
    return project


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("language", init.TO_EDIT)
def test_a_template_is_green_under_both_engines(project, language):
    printed = started(project, language).gram("fuzz --pair lexer --runs 300 --jobs 1 --seed 1")
    assert "no coverage" not in printed and "No divergence" in printed
    assert not list(project.folder.glob("gram-corpus/**/*.in"))


def edges_by_engine(project, status):
    printed = project.gram("fuzz --pair lexer --runs 300 --jobs 1 --seed 1 --out out", status)
    summary = json.loads((project.folder / "out/summary.json").read_text())
    assert not summary["problems"], printed
    return {it["engine"]: it["edges"] for it in summary["harnesses"]}


def test_rust_guides_both_engines(project):
    branches = "".join(f"if std::hint::black_box(true) {{ std::hint::black_box({n}); }}\n" for n in range(BRANCHES))
    edit(started(project, "rust").folder / "src/lib.rs", "    while start <", branches + "while start <")
    edges = edges_by_engine(project, status=0)
    assert edges["libfuzzer"] > BRANCHES and edges["afl"] > BRANCHES


def test_go_guides_both_engines_and_is_not_forked_into_a_stall(project):
    """A collection needs the threads that a fork would lose. After a panic, AFL++ forks again."""
    lexers = started(project, "go").folder / "lexers.go"
    edit(lexers, "package main\n", 'package main\nimport "runtime"\nvar sum int\n')
    added = "".join(f"if len(source) != {9000 + n} {{ sum += {n} }}\n" for n in range(BRANCHES))
    added += 'if len(source) == 5 { runtime.GC() }\nif string(source) == "7 * 7" { panic("seven") }\n'
    edit(lexers, "\tstart := 0\n", added + "start := 0\n")
    (project.folder / "seeds/eight").write_text("8 * 8")
    (project.folder / "seeds/seven").write_text("7 * 7")
    edges = edges_by_engine(project, status=1)
    assert edges["libfuzzer"] > BRANCHES and edges["afl"] > BRANCHES
    (case,) = project.folder.glob("gram-corpus/**/*.in")
    assert case.read_text() == "7 * 7" and "panic-at-lexers.go" in case.with_suffix(".toml").read_text()


@pytest.mark.parametrize(
    ("language", "build", "advice"),
    [
        ("rust", "rustc -Clinker=clang --crate-type=cdylib --edition=2021 src/lib.rs -o lexers.so", "RUSTFLAGS="),
        ("go", "rm *.c *.go; echo 'package main; func main() {}' >a.go; go build -o lexers.so", "`gram init go`"),
    ],
)
def test_a_library_without_coverage_is_advised_in_its_language(project, language, build, advice):
    subprocess.run(build, shell=True, cwd=started(project, language).folder, env=project.environment, check=True)
    assert advice in library.coverage_advice(project.folder / "lexers.so")


def test_the_templates_have_the_flags_that_are_advised():
    c_flags = [flag for flag in library.BUILD_FLAGS if not flag.startswith("-I")]
    for language, flags in (("c", c_flags), ("rust", library.RUST_FLAGS), ("go", library.GO_FLAGS)):
        assert all(flag.encode() in init.template(language)["build.sh"] for flag in flags)


@pytest.mark.parametrize("mine", ["gram-pairs.toml", "seeds", ".github"])
def test_nothing_is_written_where_anything_is_in_the_way(project, mine):
    (project.folder / mine).symlink_to("nowhere")
    before = set(project.folder.iterdir())
    assert mine in project.gram("init python", status=2)
    assert set(project.folder.iterdir()) == before


def test_the_workflow_knows_its_folder_in_the_repository(project):
    (project.folder / ".git").mkdir()
    assert f"move it to {project.folder}/.github/workflows" in project.gram("init c 'fuzz/my: lexer'")
    assert 'PAIRS_FOLDER: "fuzz/my: lexer"\n' in (project.folder / "fuzz/my: lexer" / init.WORKFLOW).read_text()
