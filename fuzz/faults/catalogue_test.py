"""Each fault is real, and only when it is switched on."""

import subprocess
from functools import cache

import pytest

from gram.conformance.compare.differences import differences
from gram.conformance.execute.sandbox import open_sandbox
from gram.conformance.pair import OWN_PAIR
from gram.conformance.trial import Setup, Trial
from gram.fuzz.faults.catalogue import built_programs, environment, load_faults
from gram.fuzz.harness.job import Job

# The tests that use a fault of tests.toml show that it is real.
FAULTS = {name: fault for name, fault in load_faults().items() if fault.set != "tests"}
PROGRAMS = built_programs()


def trigger_of(fault):
    return Trial(Setup.from_table(fault.setup), fault.trigger)


@pytest.fixture(scope="module")
def seeds_of(tmp_path_factory):
    @cache
    def seeds(harness, language):
        job = Job.create(tmp_path_factory.mktemp("job"), harness, Setup.from_table({"language": language}))
        return [job.inputs.trial(seed) for seed in job.seeds()]

    return lambda fault: seeds(fault.harness, fault.setup["language"] if fault.harness == "differential" else "gram")


def test_no_trigger_diverges_while_its_fault_is_off(switch_on):
    switch_on()
    with open_sandbox(OWN_PAIR) as sandbox:
        assert [name for name, fault in FAULTS.items() if differences(*sandbox.run(trigger_of(fault)))] == []


@pytest.mark.parametrize("name", FAULTS)
def test_the_trigger_diverges_and_no_seed_does(name, switch_on, seeds_of):
    switch_on(name)
    with open_sandbox(OWN_PAIR, symbolize=False) as sandbox:
        assert differences(*sandbox.run(trigger_of(FAULTS[name])))
        for seed in seeds_of(FAULTS[name]):  # The proof of automata needs no trigger, only a language.
            assert {it.signature for it in differences(*sandbox.run(seed))} <= {"check:automata"}, seed.source


@pytest.mark.parametrize("names", [[], ["negative-zero-integer"]])
def test_a_fault_reaches_the_compiled_reference(names, switch_on, tmp_path):
    switch_on(*names)
    job = Job.create(tmp_path / "job", "differential", Setup.from_table({"language": "json"}))
    (tmp_path / "input").write_bytes(job.encode(b"-0"))
    variables = environment(PROGRAMS, names) | job.environment("libfuzzer")
    subprocess.run([job.binary("libfuzzer"), "input"], cwd=tmp_path, env=variables, check=True)
    assert len(job.statistics().hits) == len(names)


def test_a_second_crash_is_reported_like_the_first(switch_on):
    switch_on("signed-overflow")
    with open_sandbox(OWN_PAIR, symbolize=False) as sandbox:
        first, second = (sandbox.run_side(trigger_of(FAULTS["signed-overflow"]), 1) for _ in range(2))
    assert "runtime error" in first.detail and second.detail == first.detail


def test_an_unknown_name_is_refused():
    variables = environment(PROGRAMS, ["kind", "kin"])
    result = subprocess.run([PROGRAMS / "sanitized_python"], env=variables, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (2, 'GRAM_FAULTS: no fault is named "kin"\n')


def test_at_least_half_of_each_measured_set_is_rare():
    for name in {fault.set for fault in FAULTS.values()} - {"sorts"}:
        rare = [fault.rare for fault in FAULTS.values() if fault.set == name]
        assert 2 * sum(rare) >= len(rare)
