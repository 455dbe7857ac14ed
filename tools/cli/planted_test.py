"""Whole campaigns on the faulty copy of the lexers. Longer and longer ones run, until they have found enough."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from gram import locations
from gram.conformance.minimize.shape import simplicity
from gram.conformance.store.corpus import Corpus
from gram.fuzz.faults.catalogue import built_programs, environment, load_faults
from gram.language_file import dumps

PROGRAMS = built_programs()
SHARD_SCRIPT = locations.IMPORT_ROOT / ".ci/fuzz-shard"
GRAM = [sys.executable, "-P", "-m", "gram.tools.cli"]
FAULTS = load_faults()
DURATIONS = (1, 2, 4, 8, 16, 32)  # The long ones are for a busy machine.

# By the name of a fault: the signature of its case, and the most bytes that it takes.
SORTS = {
    "kind": ("kind:NUMBER/ERROR", 3),
    "span": ("length:NEWLINE/NEWLINE", 3),
    "line": ("line", 2),
    "column": ("column", 3),
    "value": ("value:KEYWORD", 3),
    "over-read": ("crash:candidate:heap-buffer-overflow", 1),
    "signed-overflow": ("crash:candidate:signed-integer-overflow", 24),  # A 20-digit exponent, after 0e or 0xap.
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def run(command, faults=()):
    """Without faults it runs the real lexers. Gives the status, which is 0 or 1, and the output."""
    variables = os.environ | (environment(PROGRAMS, faults) if faults else {})
    result = subprocess.run(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert result.returncode in (0, 1) and "Traceback" not in result.stdout, result.stdout
    return result.returncode, result.stdout


def gram(line, faults=()):
    return run([*GRAM, *line.split(), "--corpus", "corpus"], faults)


def filed(corpus="corpus"):
    return list(Corpus(Path(corpus)).divergences())


def fuzz_until(is_enough, faults, options):
    for seconds in DURATIONS:
        status, _ = gram(f"fuzz {options} --time {seconds} --seed {seconds} --jobs 1", faults)
        if is_enough():
            return status
    pytest.fail(f"{faults} gave only {[(case.signature, case.trial.source) for case in filed()]}")


def cases_of(fault):
    """Those that still diverge with only this fault on."""
    _, report = gram("conform", [fault])
    return [case for case in filed() if re.search(rf"(?m)^(OPEN|KNOWN) {case.label}", report)]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
@pytest.mark.parametrize("fault", SORTS)
def test_each_sort_is_found_minimized_and_filed_once(fault, engine):
    options = f"{FAULTS[fault].setup['language']} --harness differential --engine {engine}"
    assert fuzz_until(filed, [fault], options) == 1
    signature, longest = SORTS[fault]
    assert [(case.status, case.signature) for case in filed()] == [("open", signature)], filed()
    assert len(filed()[0].trial.source) <= longest
    assert gram("conform", [fault])[0] == 1
    assert gram("conform")[0] == 0


def test_a_fault_in_the_minimizer_is_found_and_its_language_shrunk():
    fault = "minimizer-skips-first-block"
    fuzz_until(filed, [fault], "--harness language --engine libfuzzer")
    smallest = min((case.trial for case in filed()), key=simplicity)
    language = smallest.setup.base
    assert len(language.rule + language.skip) <= 2 and len(dumps(language)) <= 200, dumps(language)
    assert len(smallest.source) <= 16
    assert cases_of(fault) == filed()
    assert gram("conform")[0] == 0


def test_five_faults_make_few_cases_and_a_known_one_hides_no_other():
    twins = ["column", "astral-takes-two-columns"]
    faults = [*twins, "kind", "span", "crlf-decodes-twice"]
    options = "gram --harness differential --engine libfuzzer"
    cases = {}

    def all_are_found():
        cases.update((fault, cases_of(fault)) for fault in faults)
        return all(cases.values())

    fuzz_until(all_are_found, faults, options)
    assert len(filed()) <= 10
    known, other = (next(case for case in cases[fault] if case.signature == "column") for fault in twins)
    assert known != other

    for case in filed():
        if case != known:
            Corpus(Path("corpus")).remove(case)
    assert gram(f"triage known {known.name} --reason planted", faults)[0] == 0
    assert gram("conform", faults)[0] == 0
    assert fuzz_until(lambda: cases_of(twins[1]), twins, options) == 1
    assert [case.status for case in cases_of(twins[0])] == ["known"]
    assert {(case.status, case.signature) for case in cases_of(twins[1])} == {("open", "column")}


def test_three_shards_and_a_merge_give_one_case():
    Path("corpus").mkdir()
    Path("gram").write_text(f'#!/bin/sh\nexec {shlex.join(GRAM)} "$@"\n')
    Path("gram").chmod(0o755)
    shards = ["1", "2", "3"]
    for shard in shards:
        options = f"{shard} {shard} state-{shard} gram --harness differential --engine libfuzzer --jobs 1".split()
        assert any(run(["sh", SHARD_SCRIPT, str(seconds), *options], ["span"])[0] == 1 for seconds in DURATIONS)
        assert filed(f"{shard}/corpus")
    assert gram("corpus merge " + " ".join(f"{shard}/corpus" for shard in shards))[0] == 0
    assert [(case.signature, case.trial.source) for case in filed()] == [("length:NEWLINE/NEWLINE", b"a\r\n")]
