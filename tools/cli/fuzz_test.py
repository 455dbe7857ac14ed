"""Whole campaigns, run as users run them, with things going wrong."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from gram import locations
from gram.conformance.store.corpus import Corpus
from gram.fuzz.campaign.pools import POOL_GROWTH
from gram.fuzz.campaign.processes import family_of
from gram.fuzz.campaign.state import Pool
from gram.tools.cli.main import main

GRAM = [sys.executable, "-P", "-m", "gram.tools.cli"]
PATIENCE = 240
ENDLESS = 10**12


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "mon projet é"
    folder.mkdir()
    shutil.copy(Path(__file__).parents[1] / "testdata" / "faulty.py", folder)
    monkeypatch.chdir(folder)
    seed("[1, 2]", '{"a": 1}')  # So that no test depends on what an engine happens to find.
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def seed(*sources):
    Path("seeds").mkdir(exist_ok=True)
    for source in sources:
        Path("seeds", source.encode().hex()).write_text(source)


def arguments(fault, *more, runs=300, engine="libfuzzer", corpus="corpus", out="out"):
    candidate = ["--candidate", f"python:faulty:{fault}"] if fault else []
    places = ["--corpus", corpus, "--out", out, "--seeds", "seeds"]
    return ["fuzz", "json", "--runs", str(runs), "--engine", engine, "--jobs", "1", *places, *candidate, *more]


def start(*args, **kwargs):
    return subprocess.Popen([*GRAM, *arguments(*args, **kwargs)], start_new_session=True)


def fuzz(*args, **kwargs):
    return start(*args, **kwargs).wait(PATIENCE)


def summary(out="out"):
    return json.loads(Path(out, "summary.json").read_text())


def filed(corpus="corpus"):
    """The divergences, after checking that the folder holds whole cases and nothing else."""
    store = Corpus(Path(corpus))
    cases = list(store.divergences())
    assert sorted(Path(corpus).glob("*/open/*")) == sorted(path for case in cases for path in store.files(case))
    assert all(len(store.files(case)) >= 5 for case in cases)
    return sorted((case.status, case.signature, case.trial.source) for case in cases)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def read_proc(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_bytes()
    except OSError:
        return b""


def descendants(pid):
    return [process.pid for process in family_of(pid)]


def harnesses(campaign):
    return [pid for pid in descendants(campaign.pid) if b"/differential_" in read_proc(pid, "cmdline").split(b"\0")[0]]


def all_ended(pids):
    return not any(read_proc(pid, "cmdline") for pid in pids)


def unfiled_findings():
    state = Path(os.environ["XDG_STATE_HOME"])
    return [*state.glob("gram/*/campaigns/*/*/job/findings/*.json"), *state.glob("gram/*/unfiled/*.json")]


COMMA = ("open", "value:SYMBOL", b",")


def test_a_clean_campaign_runs_both_engines_and_keeps_its_inputs_outside_the_corpus():
    assert fuzz(None, "--harness", "differential", engine="all") == 0
    assert summary()["divergences"] == []
    assert all(summary()["engines"][engine]["executions"] > 0 for engine in ("libfuzzer", "afl"))
    assert sorted(path.name for path in Path("corpus").iterdir()) == [".gitattributes", "FORMAT"]
    assert len(list(Path(os.environ["XDG_STATE_HOME"]).glob("gram/*/pools/json/differential/*"))) > 20


def test_a_known_divergence_hides_no_other_with_its_signature():
    assert fuzz("commas") == 1
    (divergence,) = summary()["divergences"]
    assert divergence["hits"] > 1
    assert main(["triage", "known", divergence["id"], "--reason", "for now", "--corpus", "corpus"]) == 0
    assert fuzz("commas") == 0
    assert summary()["excused"] > 0 == summary()["unexcused"]
    faulty = Path("faulty.py")
    faulty.write_text(faulty.read_text() + "\ncommas = commas_and_colons\n")
    assert fuzz("commas") == 1
    assert filed() == [("known", "value:SYMBOL", b","), ("open", "value:SYMBOL", b":")]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_a_crash_is_a_finding_and_the_campaign_goes_on(engine):
    seed("[[1]]")
    assert fuzz("crashes", engine=engine) == 1
    assert [source for *_, source in filed()] == [b"[[", b","]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_a_lexer_that_exits_on_a_seed_is_a_finding(engine):
    seed("[[1]]", "[{}]")
    assert fuzz("ends", engine=engine, runs=50) == 1
    assert filed() == [("open", "crash:candidate:exit-0", b"[["), ("open", "crash:candidate:exit-1", b"{}")]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_a_hang_is_a_finding_and_is_replayed_with_its_own_timeout(engine):
    seed("[[1]]")
    assert fuzz("dawdles", "--timeout", "1", engine=engine) == 1
    assert filed() == [("open", "hang:candidate", b"]]")]
    assert main(["conform", "--corpus", "corpus"]) == 1


def test_a_known_crash_that_lets_nothing_run_is_no_success():
    assert fuzz("crashes_on_nothing") == 1  # libFuzzer always starts with the empty input.
    assert main(["triage", "known", summary()["divergences"][0]["id"], "--reason", "rare", "--corpus", "corpus"]) == 0
    assert fuzz("crashes_on_nothing") == 2


def test_a_finding_that_does_not_reproduce_is_kept_and_marked():
    assert fuzz("only_in_a_harness") == 1
    assert {status for status, *_ in filed()} == {"unconfirmed"}


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_ctrl_c_reports_what_was_found_and_leaves_no_process(engine):
    campaign = start("commas", runs=ENDLESS, engine=engine)
    wait_for(lambda: list(Path("corpus").glob("*/open/*.in")))
    family = list(descendants(campaign.pid))
    os.killpg(campaign.pid, signal.SIGINT)
    assert campaign.wait(PATIENCE) == 1
    assert summary()["interrupted"]
    assert filed() == [COMMA]
    assert all_ended(family)


def test_a_campaign_whose_output_nobody_reads_still_leaves_its_summary():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*GRAM, *arguments("commas")], **pipes) as campaign:
        wait_for(lambda: campaign.stdout.readline().startswith(b"Fuzzing json for 300 inputs"))
        campaign.stdout.close()
    assert summary()["verdict"] == "diverged"


def test_a_killed_worker_is_replaced():
    campaign = start("commas", runs=ENDLESS)
    (first,) = wait_for(lambda: harnesses(campaign))
    wait_for(lambda: list(Path("corpus").glob("*/open/*.in")))
    os.kill(first, signal.SIGKILL)
    wait_for(lambda: set(harnesses(campaign)) - {first})
    campaign.terminate()
    assert campaign.wait(PATIENCE) == 1
    # The input that it was on is kept too, since a lexer that takes too much memory ends in the same way.
    assert [case for case in filed() if case[0] != "unconfirmed"] == [COMMA]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_a_killed_campaign_leaves_no_process_and_the_next_files_its_findings(engine):
    campaign = start("commas", runs=ENDLESS, engine=engine)
    wait_for(lambda: harnesses(campaign))
    campaign.send_signal(signal.SIGSTOP)  # The engine goes on finding, and nothing is filed.
    wait_for(unfiled_findings)
    family = list(descendants(campaign.pid))
    campaign.kill()
    campaign.wait()
    wait_for(lambda: all_ended(family))
    # The next campaign cannot find the fault again: its harness has none.
    with Path("faulty.py").open("a") as faulty:
        faulty.write('\nif "gram.fuzz.harness.differential" in sys.modules:\n    commas = right\n')
    assert fuzz("commas") == 1
    assert filed() == [COMMA]
    assert not unfiled_findings()


def test_a_full_disk_under_the_corpus_breaks_the_campaign_and_loses_nothing(monkeypatch):
    write_bytes = Path.write_bytes

    def fill_up(path, data):
        if "open" in path.parts and path.name == "2":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_bytes(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        assert main(arguments("commas")) == 2
    assert summary()["verdict"] == "broken"
    assert filed() == []
    assert unfiled_findings()
    assert fuzz("commas") == 1
    assert filed() == [COMMA]


def test_a_full_disk_under_the_engines_stops_the_campaign(monkeypatch):
    monkeypatch.setattr(
        shutil, "disk_usage", lambda _: SimpleNamespace(free=0 if any(Path().glob("corpus/*/open/*.in")) else 1 << 40)
    )
    assert main(arguments("commas", runs=ENDLESS)) == 2
    assert "is full" in summary()["problems"][0]
    assert filed() == [COMMA]


def test_two_campaigns_on_one_corpus_file_each_case_once():
    campaigns = [start("commas_and_colons", out=out) for out in ("one", "two")]
    assert [campaign.wait(PATIENCE) for campaign in campaigns] == [1, 1]
    assert filed() == [COMMA, ("open", "value:SYMBOL", b":")]
    assert sum(item["new"] for out in ("one", "two") for item in summary(out)["divergences"]) == 2


def test_a_harness_that_runs_nothing_is_never_clean(tmp_path, monkeypatch):
    (tmp_path / "differential_libfuzzer").symlink_to(shutil.which("true"))
    (tmp_path / "sanitized_python").symlink_to(locations.sanitized_python())
    monkeypatch.setenv("GRAM_PROGRAMS", str(tmp_path))
    assert fuzz(None, "--harness", "differential") == 2
    assert "ran nothing" in summary()["problems"][0]


def test_a_regression_next_to_a_known_case_is_red():
    seed(r'["x\by"]')
    assert fuzz("rejects_backspace", "--both-reject", "--max-len", "12") == 1
    for divergence in summary()["divergences"]:
        assert main(["triage", "known", divergence["id"], "--reason", "for now", "--corpus", "corpus"]) == 0
    with Path("faulty.py").open("a") as faulty:
        faulty.write("\nrejects_backspace = rejects_backspace_and_return\n")
    seed(r'["x\ry"]')
    assert fuzz("rejects_backspace", "--both-reject", "--max-len", "12") == 1
    assert ("open", "rejected:candidate:bad-escape", rb'"\r"') in filed()


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_two_lexers_that_both_stop_working_do_not_pass_for_agreeing(engine):
    assert fuzz("tires", "--reference", "python:faulty:tires", "--both-reject", engine=engine, runs=3000) == 2
    assert "both lexers stopped working" in summary()["problems"][0]
    assert summary()["rejected_by_both"] > summary()["compared"]


def test_a_language_that_only_one_lexer_can_take_breaks_the_campaign():
    Path("big.toml").write_text("rule = [{name = 'R', regex = '([ab]{1,40}){1,40}c'}]")
    command = [*GRAM, "fuzz", "json", "big.toml", "--timeout=200", "--corpus=corpus", "--out=out"]
    assert subprocess.call(command) == 2
    assert "big cannot be compared: for Gram's reference" in summary()["problems"][0]


@pytest.mark.parametrize(("engine", "options"), [("libfuzzer", ["--max-len", "16"]), ("afl", [])])
def test_a_large_pool_is_distilled_and_never_emptied(monkeypatch, engine, options):
    monkeypatch.setenv("LSAN_OPTIONS", "it's no option")
    pool = Pool(Path("job@2, it's (new)/pools/json/differential"))
    rare = b'\0\0["a rare and rather long input", -1.5e-3, "\\ud83d\\ude00", true]'
    pool.add([rare, *(b"\0\0[%d]" % (10**20 + number) for number in range(POOL_GROWTH))])
    (pool.folder / "notes.txt").write_text("mine")
    assert fuzz(None, "--harness", "differential", "--state", "job@2, it's (new)", *options, engine=engine) == 0
    assert pool.path(rare).exists() and (pool.folder / "notes.txt").exists()
    assert len(pool.inputs()) < POOL_GROWTH / 2


def test_a_report_is_replaced_only_by_another_and_only_if_it_is_grams():
    assert fuzz("right") == 0
    reports = {path: path.read_bytes() for path in Path("out").iterdir()}
    assert fuzz("right", "--state", "faulty.py") == 2
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == reports
    assert fuzz("commas") == 1
    Path("out/report.md").write_text("# My own report")
    assert fuzz("right") == 2
    assert Path("out/report.md").read_text() == "# My own report"
