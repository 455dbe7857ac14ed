"""The harnesses that hold only C, linked with testdata/misbehave.c: their checks must be able to fail."""

import os
import subprocess
from pathlib import Path

import pytest

from gram.fuzz.harness.job import Job

pytestmark = pytest.mark.skipif("MISBEHAVING" not in os.environ, reason="Bazel builds the misbehaving harnesses")


@pytest.fixture(autouse=True)
def misbehaving_programs(monkeypatch):
    programs = {Path(path).name: Path(path).absolute() for path in os.environ["MISBEHAVING"].split()}
    monkeypatch.setattr(Job, "binary", lambda job, engine: programs[f"{job.harness.name}_{engine}"])


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
@pytest.mark.parametrize(
    ("harness", "fault", "report"),
    [
        ("consistency", "batch", "Assertion failure: a batch differs from single tokens"),
        ("consistency", "lost", "Assertion failure: a token is lost"),
        ("consistency", "column", "Assertion failure: a wrong line or column"),
        ("consistency", "leak", "Assertion failure: memory leak"),
        ("vector", "path", "Assertion failure: a vector path differs from the scalar one"),
        ("vector", "over-read", "SEGV"),
        ("regex", "leak", "Assertion failure: memory leak"),
    ],
)
def test_a_fault_fails_its_check(make_job, replay, engine, harness, fault, report):
    job = make_job(harness)
    data = job.encode(b"a? 1 b")
    assert replay(job, data, engine=engine).returncode == 0

    result = replay(job, data, engine=engine, MISBEHAVE=fault)

    assert result.returncode != 0
    assert report in result.stderr


@pytest.mark.parametrize(("harness", "length"), [("consistency", 128 * 1024), ("vector", 64 * 1024)])
def test_a_stretched_source_is_reached_and_decoded(make_job, tmp_path, monkeypatch, harness, length):
    job = make_job(harness, guided=False)
    environment = job.environment("libfuzzer") | {"MISBEHAVE": "far", "ASAN_OPTIONS": "symbolize=0"}
    monkeypatch.setattr(Job, "environment", lambda *_: environment)
    monkeypatch.setattr("gram.fuzz.generate.sweep.sources", lambda _: [b"?%d" % number for number in range(60_000)])
    job.start_sweep()

    command = [job.binary("libfuzzer"), "-runs=60000", "-len_control=0", "-entropic=0", "-exact_artifact_path=crash"]
    subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True)

    trial = job.decode((tmp_path / "crash").read_bytes())
    assert (trial.setup.check, trial.source[:1]) == (harness, b"?")
