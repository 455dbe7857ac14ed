"""Whole campaigns on the faulty copy of the lexers. Each search is bounded by inputs, never by the clock."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gram import locations
from gram.conformance.minimize.shape import simplicity
from gram.conformance.pair import OWN_PAIR
from gram.conformance.store.corpus import Corpus
from gram.conformance.store.finding import Finding
from gram.conformance.trial import Setup, Trial
from gram.fuzz.campaign.filing import Filer
from gram.fuzz.faults.catalogue import built_programs, environment, load_faults
from gram.language_file import dumps

PROGRAMS = built_programs()
SHARD_SCRIPT = locations.IMPORT_ROOT / ".ci/fuzz-shard"
GRAM = [sys.executable, "-P", "-m", "gram.tools.cli"]
FAULTS = load_faults()
MOST_INPUTS = 500_000  # Each fault takes a few thousand.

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


def fuzz_until_a_case(faults, options):
    command = [*GRAM, "fuzz", *options.split(), "--runs", str(MOST_INPUTS), "--seed=1", "--jobs=1", "--corpus=corpus"]
    variables = os.environ | environment(PROGRAMS, faults)
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as campaign:
        if any(line.startswith("open ") for line in campaign.stderr):
            campaign.send_signal(signal.SIGINT)
        assert "Traceback" not in campaign.stderr.read()
    assert campaign.returncode == 1 and any(case.status == "open" for case in filed()), f"{faults} gave no case"


def file_triggers(faults, monkeypatch):
    """Files each fault's trigger in several surroundings, as a campaign would."""
    with monkeypatch.context() as patch:
        for name, value in environment(PROGRAMS, faults).items():
            patch.setenv(name, value)
        with Filer(Corpus(Path("corpus")), OWN_PAIR, 60) as filer:
            for fault in map(FAULTS.get, faults):
                texts = (b"%s", b"x = 1\n%s", b"%s + f(y)\n", b"if z: %s # note")
                for trial in (Trial(Setup.from_table(fault.setup), text % fault.trigger) for text in texts):
                    for it in filer.minimizer.differences(trial):
                        filer.carry_out(filer.decide(Finding(trial, it.signature, it.lead, it.end), 1000))


def cases_of(fault):
    """Those that still diverge with only this fault on."""
    listed = json.loads(gram("triage --json", [fault])[1])["divergences"]
    return [case for case in filed() if any(it["id"] == case.name and it["status"] != "fixed" for it in listed)]


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
@pytest.mark.parametrize("fault", SORTS)
def test_each_sort_is_found(fault, engine):
    fuzz_until_a_case([fault], f"{FAULTS[fault].setup['language']} --harness differential --engine {engine}")
    assert gram("conform", [fault])[0] == 1
    assert gram("conform")[0] == 0


@pytest.mark.parametrize("fault", SORTS)
def test_each_sort_is_minimized_and_filed_once(fault, monkeypatch):
    file_triggers([fault], monkeypatch)
    signature, longest = SORTS[fault]
    assert [(case.status, case.signature) for case in filed()] == [("open", signature)], filed()
    assert len(filed()[0].trial.source) <= longest


def test_a_fault_in_the_minimizer_is_found_and_its_language_shrunk(monkeypatch):
    fault = "minimizer-skips-first-block"
    fuzz_until_a_case([fault], "--harness language --engine libfuzzer")
    assert cases_of(fault) == filed()
    shutil.rmtree("corpus")
    file_triggers([fault], monkeypatch)
    smallest = min((case.trial for case in filed()), key=simplicity)
    language = smallest.setup.base
    assert len(language.rule + language.skip) <= 2 and len(dumps(language)) <= 200, dumps(language)
    assert len(smallest.source) <= 16
    assert cases_of(fault) == filed()
    assert gram("conform")[0] == 0


@pytest.mark.parametrize("fault", ["language-leaks", "short-buffer"])
def test_a_failed_check_becomes_a_case_that_fails_until_it_is_fixed(fault):
    fuzz_until_a_case([fault], f"{FAULTS[fault].setup['language']} --harness consistency --engine libfuzzer")
    case = next(case for case in filed() if case.status == "open")
    assert case.trial.setup.check == "consistency" and case.signature.startswith("check:")
    assert gram("conform", [fault])[0] == 1
    assert gram(f"triage accept {case.name} --name checked")[0] == 0
    assert gram(f"conform {case.folder}/checked")[0] == 0
    assert gram(f"conform {case.folder}/checked", [fault])[0] == 1


def test_five_faults_make_few_cases_and_a_known_one_hides_no_other(monkeypatch):
    twins = ["column", "astral-takes-two-columns"]
    faults = [*twins, "kind", "span", "crlf-decodes-twice"]
    file_triggers(faults, monkeypatch)
    cases = {fault: cases_of(fault) for fault in faults}
    assert all(cases.values()) and len(filed()) <= 10
    known, other = (next(case for case in cases[fault] if case.signature == "column") for fault in twins)
    assert known != other

    for case in filed():
        if case != known:
            Corpus(Path("corpus")).remove(case)
    assert gram(f"triage known {known.name} --reason planted", faults)[0] == 0
    assert gram("conform", faults)[0] == 0
    file_triggers(twins, monkeypatch)
    assert [case.status for case in cases_of(twins[0])] == ["known"]
    assert {(case.status, case.signature) for case in cases_of(twins[1])} == {("open", "column")}


def test_three_shards_and_a_merge_give_one_case():
    Path("corpus").mkdir()
    Path("gram").write_text(f'#!/bin/sh\nexec {shlex.join(GRAM)} "$@"\n')
    Path("gram").chmod(0o755)
    Path("seeds").mkdir()
    Path("seeds/crlf").write_bytes(b"x = 1\r\ny = 2\r\n")
    shards = ["1", "2", "3"]
    for shard in shards:
        options = f"{shard} {shard} state-{shard} gram --harness differential --engine libfuzzer --jobs 1"
        bounds = "--seeds seeds --runs 100 --max-len 16"
        assert run(["sh", SHARD_SCRIPT, "3600", *options.split(), *bounds.split()], ["span"])[0] == 1
        assert filed(f"{shard}/corpus")
    assert gram("corpus merge " + " ".join(f"{shard}/corpus" for shard in shards))[0] == 0
    assert [(case.signature, case.trial.source) for case in filed()] == [("length:NEWLINE/NEWLINE", b"a\r\n")]
