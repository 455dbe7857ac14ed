"""The harnesses that hold only C, on the faults of faults/tests.toml: each check can fail, and can then be a case."""

import subprocess

import pytest

from gram.conformance.compare.differences import signatures
from gram.conformance.execute.sandbox import open_sandbox
from gram.conformance.pair import OWN_PAIR
from gram.conformance.trial import Trial
from gram.fuzz.faults.catalogue import load_faults

FAULTS = load_faults()


def replayed(trial):
    with open_sandbox(OWN_PAIR, symbolize=False) as sandbox:
        return signatures(*sandbox.run(trial))


@pytest.mark.parametrize(
    ("harness", "fault", "report", "signature"),
    [
        ("consistency", "batch-differs", "a batch differs from single tokens", None),
        ("consistency", "token-lost", "a token is lost", None),
        ("consistency", "column-off", "a wrong line or column", None),
        ("consistency", "short-buffer", "a short buffer changes a string's status or length", None),
        ("consistency", "language-leaks", "memory leak", "check:memory-leak"),
        ("vector", "path-differs", "a vector path differs from the scalar one", None),
        ("vector", "unseen-over-read", "SEGV", "crash:candidate:SEGV"),
        ("stream", "cut-line-end", "a stream gives another token", None),
        ("stream", "state-forgets-brackets", "a restored state gives another token", None),
        ("edits", "restart-too-late", "a document holds other tokens", None),
        ("edits", "states-always-agree", "a document holds other tokens", None),
        ("regex", "language-leaks", "memory leak", "check:memory-leak"),
    ],
)
def test_a_fault_fails_its_check_on_both_engines_and_in_a_replay(
    make_job, replay, switch_on, harness, fault, report, signature
):
    job = make_job(harness, FAULTS[fault].setup["language"])
    data = job.encode(FAULTS[fault].trigger)
    for engine in ("libfuzzer", "afl"):
        assert replay(job, data, engine=engine, **switch_on()).returncode == 0
        result = replay(job, data, engine=engine, **switch_on(fault))
        assert result.returncode != 0
        assert (report if report == "SEGV" else f"Assertion failure: {report}") in result.stderr

    assert replayed(job.decode(data)) == [signature or "check:" + report.replace(" ", "-").replace("'", "")]
    switch_on()
    assert replayed(job.decode(data)) == []


@pytest.mark.parametrize("harness", ["consistency", "vector"])
def test_a_stretched_source_is_reached_and_replayed(make_job, switch_on, tmp_path, monkeypatch, harness):
    job = make_job(harness, guided=False)
    environment = job.environment("libfuzzer") | switch_on("far-token") | {"ASAN_OPTIONS": "symbolize=0"}
    monkeypatch.setattr("gram.fuzz.generate.sweep.sources", lambda _: [b"?%d" % number for number in range(60_000)])
    job.start_sweep()

    command = [job.binary("libfuzzer"), "-runs=60000", "-len_control=0", "-entropic=0", "-exact_artifact_path=crash"]
    subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True)

    trial = job.decode((tmp_path / "crash").read_bytes())
    assert replayed(trial) == replayed(Trial(trial.setup, b"?")) == ["crash:candidate:ABRT"]
    assert replayed(trial.with_setup(check=None)) == []
