"""The adapters and the options of a pair, through the commands that need no engine."""

import json
import re
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from gram import language_file, locations
from gram.conformance.pair import Pair
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.trial import Setup, Trial
from gram.tools.testdata.own_project import EXAMPLES, HERE, Project

COMMAND = f"cmd:{sys.executable} -S own_lexers.py"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.parametrize(
    ("candidate", "why"),
    [
        ("rust", "is none of c, reference, python:"),
        ("python:nowhere:lex", "there is no module 'nowhere'"),
        ("python:broken:lex", "raised ZeroDivisionError at"),
        ("py:nothing", "has no function 'nothing'"),
        ("py:no_length", "length is required"),
        ("py:no_tokens", "it returned NoneType"),
        ("lib:missing.so", "No such file"),
        ("cmd:./missing", "not found"),
        ("server:./missing", "not found"),
        ("cmd:echo hello", "line 1 is not JSON"),
    ],
)
def test_a_broken_adapter_says_which_and_why(project, candidate, why):
    (project.folder / "broken.py").write_text("1 / 0")
    printed = project.compare(f"--reference py:words --candidate '{candidate}'", b"a", status=2)
    assert f"the candidate {candidate.replace('py:', 'python:own_lexers:')} " in printed
    assert why in printed


def test_a_fault_on_one_input_is_a_finding_and_the_run_goes_on(project):
    sources = b"exit", b"abort", b"index", b"endless", b"reject", b"fine"
    printed = project.compare("--reference py:frugal --candidate py:faulty", *sources, status=1)
    for finding in ("(SystemExit)", "candidate crashes", "(IndexError)", "hangs (endless-output)", "(ValueError)"):
        assert finding in printed
    assert "differ on 5 of 6 files" in printed


def test_tokens_that_turn_malformed_later_stop_the_run(project):
    printed = project.compare("--reference py:words --candidate py:faulty", b"malformed", status=2)
    assert "malformed tokens for b'malformed': token 1: start must be an integer" in printed


def test_a_field_of_one_side_must_be_named(project):
    pair = "--reference py:full --candidate py:words"
    assert "add: --ignore line,literal,text" in project.compare(pair, b"a", status=2)
    printed = project.compare(f"{pair} --ignore line,text --ignore literal", b"a")
    assert "Comparing kind, start, length, diagnostics, severity." in printed
    assert "start is required" in project.compare(f"{pair} --ignore start", b"a", status=2)
    assert "no field 'lien'" in project.compare(f"{pair} --ignore lien", b"a", status=2)


def test_a_field_that_goes_missing_later_is_a_divergence(project):
    sources = b"kind", b"line", b"literal", b"text_hex", b"nothing"
    printed = project.compare("--reference py:full --candidate py:forgetful", *sources, status=1)
    assert all(f"{field} differs" in printed for field in ("kind", "line", "literal", "text"))
    assert "differ on 4 of 5 files" in printed
    assert "text differs" in project.compare("--reference py:full --candidate py:misspelling", b"fault", status=1)


def test_kinds_are_mapped_and_dropped(project):
    pair = "--reference py:words --candidate py:decorated"
    assert "gives colour, which the JSON form lacks" in project.compare(pair, b"a", status=2)
    pair += " --ignore colour --ignore-kind BEGIN"
    assert "reference WORD, candidate NAME" in project.compare(pair, b"a", status=1)
    assert "Only one side gives EOF" in project.compare(f"{pair} --map-kind NAME=WORD", b"a")


def test_code_points_become_bytes(project):
    pair, source = "--reference py:words --candidate py:counting_characters", "é 😀 a".encode()
    project.compare(pair, source, status=1)
    assert "source-1 is not valid UTF-8" in project.compare(f"{pair} --code-points candidate", source, b"\xff")


def test_minimize_writes_through_a_link(project):
    (project.folder / "big").write_text("one two three")
    (project.folder / "link").symlink_to("small")
    project.gram("minimize json big -o link --reference py:words --candidate py:decorated --ignore colour", status=1)
    assert (project.folder / "small").read_text() == "a"


def test_both_may_reject_but_not_one_and_not_by_a_fault(project):
    sources = b"reject", b"rejected", b"index", b"rejectword"
    printed = project.compare("--reference py:strict --candidate py:faulty --both-reject", *sources, status=1)
    assert "source-0" not in printed
    assert "source-1: candidate rejects the source (unexpected-word)" in printed
    assert "source-3: candidate rejects the source (unexpected-word)" in printed
    assert "(IndexError)" in printed


def test_a_field_that_only_some_tokens_have_is_compared(project):
    pair = "--reference py:floats --candidate py:rounded_floats"
    printed = project.compare(pair, b"0.5", b"0.25", status=1)
    assert 'source-1: literal differs at line 1, column 0: reference "0.25", candidate "0.2"' in printed
    assert "differ on 1 of 2 files" in printed
    assert "literal differs" in project.compare("--reference py:floats --candidate py:words", b"0.5", status=1)
    project.compare(f"{pair} --ignore literal", b"0.25")


def test_rare_fields_are_stored_but_make_no_other_pair_or_case():
    released = Pair("c", "cmd:x", ("start", "length"))
    pair = released.with_options(rare_fields=("literal", "status"))
    assert Pair.from_table(pair.to_table()).rare_fields == ("literal", "status")
    old, new = (Trial(Setup(language_file.load("json"), pair=it), b"a") for it in (released, pair))
    assert (old, old.id) == (new, new.id)


def test_an_exit_status_that_only_one_side_gives_is_a_difference(project):
    fine, failing = f"'{COMMAND} strict'", f"'cmd:sleep 60 & {COMMAND[4:]} strict; exit 1'"
    project.compare(f"--reference {failing} --candidate {failing}", b"a b", b"reject")
    printed = project.compare(f"--reference {fine} --candidate {failing}", b"a b", b"reject", status=1)
    assert "exit-1" in printed and "differ on 2 of 2 files" in printed
    project.compare(f"--reference {fine} --candidate {failing} --ignore status", b"a b")
    # A function has no status, so a command's counts only where its output shows no error.
    printed = project.compare(f"--reference py:strict --candidate {failing}", b"a b", b"reject", status=1)
    assert "source-0" in printed and "differ on 1 of 2 files" in printed


def test_a_sanitizer_behind_a_command_is_a_crash_though_it_exits_1(project):
    (project.folder / "lexer.c").write_text(
        """#include <stdio.h>
        int main(void) {
            char word[4];
            puts("{\\"start\\": 0, \\"length\\": 1}");
            fflush(stdout);
            return getchar() == '!' && scanf("%s", word) < 0;
        }"""
    )
    subprocess.run(["clang", "-fsanitize=address", "lexer.c", "-o", "lexer"], cwd=project.folder, check=True)
    pair = """--reference 'cmd:./lexer </dev/null' --candidate cmd:./lexer --both-reject"""
    assert "candidate crashes (stack-buffer-overflow)" in project.compare(pair, b"!too-long", status=1)


def test_each_way_to_end_is_a_crash_in_a_replay(project):
    printed = project.compare("--reference py:words --candidate py:ending", b"exit", b"_exit", b"kill", status=1)
    assert re.findall(r"candidate crashes \((.*)\)", printed) == ["exit-1", "exit-0", "signal-9"]


def test_two_rust_panics_are_two_crashes_with_their_messages(project):
    build = ["rustc", "--crate-type=cdylib", "--edition=2021", HERE / "own_lexers.rs", "-o", "rust.so"]
    project.use_compiler("rust")
    subprocess.run([*build, "-Clinker=clang"], cwd=project.folder, env=project.environment, check=True)
    printed = project.compare("--reference lib:rust.so --candidate lib:rust.so", b"first", b"second", status=1)
    assert "candidate crashes (panic-at-own_lexers.rs:10:5)" in printed and "the first is wrong" in printed
    assert "candidate crashes (panic-at-own_lexers.rs:11:5)" in printed and "the second is wrong" in printed


def test_a_node_server(project):
    project.use_compiler("node")
    server = "server:node own_lexers.js"
    project.compare(f"--reference py:words --candidate '{server} inText'", "é 😀 → a".encode(), b"", b"a" * 200_000)
    sources = b"exit", b"null", b"reject", b"fine"
    printed = project.compare(f"--reference py:words --candidate '{server} faulty' --both-reject", *sources, status=1)
    assert re.findall(r"source-\d: candidate (.*)", printed) == [
        "crashes (exit-1)",
        "crashes (TypeError)",
        "rejects the source (unexpected-word)",
    ]
    assert "own_lexers.js:17" in printed


def test_a_folder_of_programs_that_lacks_one_is_an_error(project):
    project.environment["GRAM_PROGRAMS"] = "mistyped"
    assert "GRAM_PROGRAMS is mistyped, which has no program" in project.compare("", b"1", status=2)


def test_a_command_that_aborts_or_never_ends_is_a_finding(project):
    printed = project.compare(f"--reference py:words --candidate '{COMMAND} faulty'", b"abort", b"endless", status=1)
    assert "candidate crashes" in printed
    assert "endless-output" in printed


def test_a_command_that_hangs_does_not_outlive_a_kill(project):
    (project.folder / "source").write_text("hang")
    (project.folder / "lexer.sh").write_text(
        """if grep -q hang; then setsid sleep 600 & touch hanging; wait; fi; echo '{"start": 0, "length": 1}'"""
    )
    with project.start("compare json source --reference 'cmd:sh lexer.sh' --candidate 'cmd:sh lexer.sh'") as gram:
        wait_for((project.folder / "hanging").exists)
        family = psutil.Process(gram.pid).children(recursive=True)
        gram.kill()
    wait_for(lambda: not any(map(is_alive, family)))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_library_runs_under_the_sanitizers(project):
    project.build("words.so", HERE / "own_lexers.c", "-DREADS_PAST_THE_END")
    printed = project.compare("--reference py:words --candidate lib:words.so", b"a bc", b"/abc", status=1)
    assert "source-1: candidate crashes (heap-buffer-overflow)" in printed
    assert "differ on 1 of 2 files" in printed


def test_an_export_behind_the_entry_point_passes_the_corpus(project):
    project.gram("export json lexer")
    sources = [EXAMPLES / "exported_adapter.c", *project.folder.glob("lexer/*.c")]
    project.build("json.so", "-O0", "-fno-sanitize=all", "-Ilexer", *sources)
    conform = f"--corpus {locations.shipped_corpus()} --candidate lib:json.so"
    assert "flags, value, literal, text, diagnostics" in project.gram(f"conform json {conform}")
    project.gram(f"conform c {conform}", status=1)


def file_case(project, pair):
    corpus = Corpus(project.folder / "theirs")
    trial = Trial(Setup(language_file.load("json"), pair=pair), b"a")
    with corpus.editing():
        corpus.add_divergence(Case("case", trial, "open", "divergence", "kind:A/B"), (([], []), ([], [])), trial)


def test_a_corpus_from_elsewhere_runs_nothing(project):
    file_case(project, Pair.of(candidate="cmd:touch ran", fields=("start", "length")))
    for line in ("conform --corpus theirs", "triage --corpus theirs", "minimize json theirs/json/open/case.in"):
        assert "cmd:touch ran, which you have not named" in project.gram(line, status=2)
    assert not (project.folder / "ran").exists()


def test_a_lexer_is_trusted_only_in_the_folder_where_it_was_named(project):
    file_case(project, Pair.of(candidate="python:own_lexers:words", fields=("start", "length")))
    project.gram("conform --corpus theirs --candidate py:words", status=1)
    assert "OPEN json/case" in project.gram("conform --corpus theirs", status=1)
    project.folder = shutil.copytree(project.folder, project.folder.with_name("elsewhere"))
    assert "you have not named" in project.gram("conform --corpus theirs", status=2)


def test_a_pair_survives_its_table():
    pair = Pair("c", "cmd:x", ("start", "length"), (("A", "B"),), ("EOF",), True, ("candidate",), True)
    assert Pair.from_table(json.loads(json.dumps(pair.to_table()))) == pair
    for table in ({"fields": ["colour"]}, {"fields": "kind"}, {"candidate": 1}, {"map_kinds": {"A": 1}}, {"x": 1}):
        with pytest.raises(ValueError, match=r"pair\."):
            Pair.from_table(table)
