"""Replays the seeds of the harness that GRAM_HARNESS names, on both engines. Every harness has this test."""

import os
import subprocess

import pytest

from gram.conformance.trial import Setup
from gram.fuzz import run
from gram.fuzz.job import HARNESSES, Job
from gram.reference import language_file

NAMES = [os.environ["GRAM_HARNESS"]] if "GRAM_HARNESS" in os.environ else list(HARNESSES)
JOBS = [(name, language) for name in NAMES for language in language_file.SHIPPED[: 4 if HARNESSES[name].per_language else 1]]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
@pytest.mark.parametrize(("harness", "language"), JOBS)
def test_seeds_run_clean(tmp_path, harness, language, engine):
    job = Job.create(tmp_path / "job", harness, Setup(language_file.load(language)))
    seeds = run.write_seeds(job, tmp_path / "seeds")

    result = subprocess.run([job.binary(engine), *seeds], env=job.environment(engine), cwd=tmp_path, capture_output=True)

    assert result.returncode == 0, result.stderr.decode(errors="replace")
    statistics = job.statistics()
    assert statistics.executions >= len(seeds)
    assert statistics.compared > len(seeds) / 2
    assert "EOF" in statistics.reached
    assert not statistics.hits
