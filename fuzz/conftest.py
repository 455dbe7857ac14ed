"""Fixtures for the tests that run a harness."""

import subprocess
from itertools import count

import pytest

from gram import language_file
from gram.conformance.trial import Setup
from gram.fuzz.harness.job import Job


@pytest.fixture
def make_job(tmp_path):
    numbers = count()

    def make(harness="differential", language="gram", **settings):
        language = language_file.load(language) if isinstance(language, str) else language
        return Job.create(tmp_path / f"job é {next(numbers)}", harness, Setup(language), **settings)

    return make


@pytest.fixture
def replay(tmp_path):
    """Runs a job's harness on some inputs, in one process."""

    def run(job, *inputs, engine="libfuzzer", **variables):
        paths = [tmp_path / f"input-{number}" for number in range(len(inputs))]
        for path, data in zip(paths, inputs, strict=True):
            path.write_bytes(data)
        variables = job.environment(engine) | {"ASAN_OPTIONS": "symbolize=0"} | variables
        # To look for a leak, libFuzzer would run some inputs twice.
        command = [job.binary(engine), *(["-detect_leaks=0"] if engine == "libfuzzer" else []), *paths]
        return subprocess.run(command, env=variables, cwd=tmp_path, capture_output=True, text=True, errors="replace")

    return run


@pytest.fixture
def switch_on(monkeypatch):
    """Has the test run the faulty copy of the lexers, with these faults on. Gives the variables that say so."""
    from gram.fuzz.faults.catalogue import built_programs, environment

    def switch(*faults):
        variables = environment(built_programs(), faults)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return variables

    return switch
