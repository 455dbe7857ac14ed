"""Each template of `gram init`, built and fuzzed as it is written, with pinned compilers."""

import subprocess

import pytest

from gram.conformance.adapters import library
from gram.tools.cli import init
from gram.tools.testdata.own_project import Project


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
    printed = started(project, language).gram("fuzz --pair lexer --runs 500 --jobs 1 --seed 1")
    assert "no coverage" not in printed and "No divergence" in printed
    assert not list(project.folder.glob("gram-corpus/**/*.in"))


def test_rust_guides_the_engines(project):
    slip = "    if source.len() > 2 && bytes[0] ^ 1 == b'P' && bytes[1] ^ 1 == b'{' && bytes[2] ^ 1 == b'J' { return; }\n"
    edit(started(project, "rust").folder / "src/lib.rs", "    while start <", slip + "    while start <")
    project.fuzz_until("fuzz --pair lexer --engine libfuzzer", "`QzK`")


def test_go_guides_afl_and_is_not_forked_into_a_stall(project):
    """A collection needs the threads that a fork would lose. After a panic, AFL++ forks again."""
    lexers = started(project, "go").folder / "lexers.go"
    edit(lexers, "package main\n", 'package main\nimport "runtime"\n')
    slip = """
        if len(source) < 2 { runtime.GC() }
        if string(source) == "7 * 7" { panic("seven") }
        if len(source) > 2 && source[0]^1 == 'P' && source[1]^1 == '{' && source[2]^1 == 'J' { return }
    """
    edit(lexers, "\tstart := 0\n", slip + "start := 0\n")
    (project.folder / "seeds/seven").write_text("7 * 7")
    printed = project.fuzz_until("fuzz --pair lexer --engine afl", "`QzK`")
    assert "crash:candidate:panic-at-lexers.go" in printed
    assert sorted(path.read_bytes() for path in project.folder.glob("gram-corpus/**/*.in")) == [b"7 * 7", b"QzK"]


@pytest.mark.parametrize(
    ("language", "build", "advice"),
    [
        ("rust", "rustc -Clinker=clang --crate-type=cdylib --edition=2021 src/lib.rs -o lexers.so", "RUSTFLAGS="),
        ("go", "rm coverage.c; CGO_ENABLED=1 CC=clang go build -buildmode=c-shared -o lexers.so", "`gram init go`"),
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
