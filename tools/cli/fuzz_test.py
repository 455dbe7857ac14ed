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
from gram.fuzz.campaign.processes import descendants
from gram.tools.cli.main import main

GRAM = [sys.executable, "-P", "-m", "gram.tools.cli"]
PATIENCE = 120


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "mon projet é"
    folder.mkdir()
    shutil.copy(Path(__file__).parents[1] / "testdata" / "faulty.py", folder)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def arguments(fault, *more, seconds=1, engine="libfuzzer", corpus="corpus", out="out"):
    candidate = ["--candidate", f"python:faulty:{fault}"] if fault else []
    places = ["--corpus", corpus, "--out", out]
    return ["fuzz", "json", "--time", str(seconds), "--engine", engine, "--jobs", "1", *places, *candidate, *more]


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


def harnesses(campaign):
    return [pid for pid in descendants(campaign.pid) if b"/differential_" in read_proc(pid, "cmdline").split(b"\0")[0]]


def all_ended(pids):
    return not any(read_proc(pid, "cmdline") for pid in pids)


def unfiled_findings():
    return list(Path(os.environ["XDG_STATE_HOME"]).glob("gram/*/campaigns/*/*/job/findings/*.json"))


COMMA = ("open", "value:SYMBOL", b",")


def test_a_clean_campaign_runs_both_engines_and_keeps_its_inputs_outside_the_corpus():
    assert fuzz(None, "--harness", "differential", seconds=2, engine="all") == 0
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
    faulty = Path("faulty.py")
    faulty.write_text(faulty.read_text() + "\ncommas = commas_and_colons\n")
    assert fuzz("commas") == 1
    assert filed() == [("known", "value:SYMBOL", b","), ("open", "value:SYMBOL", b":")]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_a_crash_is_a_finding_and_the_campaign_goes_on(engine):
    Path("seeds").mkdir()
    Path("seeds", "nested.json").write_text("[[1]]")
    assert fuzz("crashes", "--seeds", "seeds", engine=engine, seconds=2) == 1
    assert [source for *_, source in filed()] == [b"[[", b","]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_a_hang_is_a_finding_and_is_replayed_with_its_own_timeout(engine):
    Path("seeds").mkdir()
    Path("seeds", "nested.json").write_text("[[1]]")
    assert fuzz("dawdles", "--seeds", "seeds", "--timeout", "1", engine=engine) == 1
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
def test_ctrl_c_files_what_was_found_and_leaves_no_process(engine):
    campaign = start("commas", seconds=600, engine=engine)
    wait_for(unfiled_findings)
    family = list(descendants(campaign.pid))
    os.killpg(campaign.pid, signal.SIGINT)
    assert campaign.wait(PATIENCE) == 1
    assert summary()["interrupted"]
    assert filed() == [COMMA]
    assert all_ended(family)


def test_a_campaign_whose_output_nobody_reads_still_leaves_its_summary():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*GRAM, *arguments("commas", seconds=2)], **pipes) as campaign:
        wait_for(lambda: campaign.stdout.readline().startswith(b"Fuzzing json for 2 s"))
        campaign.stdout.close()
    assert summary()["verdict"] == "diverged"


def test_a_killed_worker_is_replaced():
    campaign = start("commas", seconds=600)
    (first,) = wait_for(lambda: harnesses(campaign))
    wait_for(unfiled_findings)
    os.kill(first, signal.SIGKILL)
    wait_for(lambda: set(harnesses(campaign)) - {first})
    campaign.terminate()
    assert campaign.wait(PATIENCE) == 1
    assert filed() == [COMMA]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_a_killed_campaign_leaves_no_process_and_the_next_files_its_findings(engine):
    campaign = start("commas", seconds=600, engine=engine)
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
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0 if unfiled_findings() else 1 << 40))
    assert main(arguments("commas", seconds=600)) == 2
    assert "is full" in summary()["problems"][0]
    assert filed() == [COMMA]


def test_two_campaigns_on_one_corpus_file_each_case_once():
    campaigns = [start("commas_and_colons", seconds=2, out=out) for out in ("one", "two")]
    assert [campaign.wait(PATIENCE) for campaign in campaigns] == [1, 1]
    assert filed() == [COMMA, ("open", "value:SYMBOL", b":")]
    assert sum(item["new"] for out in ("one", "two") for item in summary(out)["divergences"]) == 2


def test_a_harness_that_runs_nothing_is_never_clean(tmp_path, monkeypatch):
    (tmp_path / "differential_libfuzzer").symlink_to(shutil.which("true"))
    (tmp_path / "sanitized_python").symlink_to(locations.sanitized_python())
    monkeypatch.setenv("GRAM_PROGRAMS", str(tmp_path))
    assert fuzz(None, "--harness", "differential") == 2
    assert "ran nothing" in summary()["problems"][0]
