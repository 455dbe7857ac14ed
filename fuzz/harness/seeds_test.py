"""Replays the seeds of the harness that GRAM_HARNESS names, on both engines. Every harness has this test."""

import os

import pytest

from gram.fuzz.harness.job import HARNESSES
from gram.language_file import SHIPPED

NAMES = [os.environ["GRAM_HARNESS"]] if "GRAM_HARNESS" in os.environ else list(HARNESSES)
JOBS = [(name, language) for name in NAMES for language in (SHIPPED if HARNESSES[name].per_language else ["gram"])]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
@pytest.mark.parametrize(("harness", "language"), JOBS)
def test_seeds_run_clean(make_job, replay, harness, language, engine):
    job = make_job(harness, language)

    result = replay(job, *job.seeds(), engine=engine)

    assert result.returncode == 0, result.stderr
    statistics = job.statistics()
    assert statistics.executions >= len(job.seeds())
    assert statistics.compared > len(job.seeds()) / 2
    assert "EOF" in statistics.reached
    assert not statistics.hits
