"""Jobs, and the differential harnesses that run them."""

import re
import shutil
import subprocess

import pytest

from gram import checkout, language_file
from gram.conformance.trial import Setup, Trial
from gram.fuzz.campaign import run
from gram.fuzz.harness import header
from gram.fuzz.harness.findings import Finding
from gram.fuzz.harness.job import HARNESSES, STOPPED_STATUS, Job
from gram.language import Indentation, Language, LanguageError, Rule

_LOG_FORKS = """
import os as _os
_log = open({log!r}, "ab", buffering=0)
_os.register_at_fork(before=lambda: _log.write(b"before "), after_in_child=lambda: _log.write(b"after "))
"""


@pytest.fixture(scope="module")
def faulty(tmp_path_factory, misdescribe):
    """The environment of a harness whose lexers disagree. It has no interpreted reference to fall back on."""
    root = tmp_path_factory.mktemp("faulty")
    checkout.stage(root, checkout.package_files())
    misdescribe(root)
    for module in (root / "gram/reference").glob("*.py"):
        if module.stem != "__init__":
            module.unlink()
    return {"GRAM_PYTHON_PATH": str(root)}


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_job_opens_as_it_was_made(make_job, harness):
    job = make_job(harness, "python", guided=False)
    assert Job.open(job.folder) == job
    assert job.statistics().executions == 0
    assert job.error() is None
    assert re.fullmatch(r'("(\\x[0-9a-f]{2}){1,64}"\n)+', job.dictionary.read_text())


@pytest.mark.parametrize("harness", ["differential", "language"])
def test_decode_undoes_encode(make_job, harness):
    job, source = make_job(harness), bytes(range(256))
    trial = job.decode(job.encode(source))
    assert (trial.source, trial.setup.options, trial.setup.batch, trial.setup.path) == (source, {}, 256, None)


def test_the_header_reaches_every_option_batch_and_path(make_job):
    job = make_job()
    setups = [job.decode(bytes([byte, byte])).setup for byte in range(256)]
    assert sum(not setup.options for setup in setups) >= 128
    assert {setup.language.indentation.mode for setup in setups} == {"spaces", "tabs", "mixed"}
    assert len({setup.language.diagnostics.policy for setup in setups}) == 3
    assert {setup.path for setup in setups} == {None, "scalar", "portable"}
    assert {0, 1, 256} < {setup.batch for setup in setups}
    assert job.decode(b"") == Trial(job.setup, b"")


def test_a_variant_that_is_refused_is_left_out(make_job):
    job = make_job(language=Language(name="cases", keywords=("if", "IF")))
    assert not any(variant.language.keywords_ignore_case for variant in job.inputs.variants)
    assert len(job.inputs.variants) > 1


def test_a_variant_keeps_the_options_of_its_setup(tmp_path):
    setup = Setup(language_file.load("gram"), {"indentation": {"continuation": "~~"}})
    job = Job.create(tmp_path, "differential", setup)
    assert {variant.language.indentation.continuation for variant in job.inputs.variants} == {"~~"}


def test_a_refused_language_makes_no_job(make_job):
    with pytest.raises(LanguageError, match="tab_width"):
        make_job(language=Language(name="wide", indentation=Indentation(tab_width=99)))


def test_the_harness_goes_on_past_a_divergence_and_records_its_setup(make_job, replay, faulty):
    job = make_job()
    inputs = [b"\x81\x13fn", job.encode("×".encode()), job.encode(b"fn"), job.encode(b"1")]

    assert replay(job, *inputs, **faulty).returncode == 0

    first, second = (Finding.load(job.findings / name) for name in ("0.json", "1.json"))
    assert (first.signature, second.signature) == ("value:KEYWORD", "kind:SYMBOL/ERROR")
    assert first.trial == job.decode(inputs[0])
    assert first.trial.setup.options
    assert (first.trial.setup.batch, first.trial.setup.path) == (2, "scalar")
    statistics = job.statistics()
    assert statistics.hits == {"0.json": 2, "1.json": 1}
    assert statistics.executions == statistics.compared == 4
    assert statistics.reached == {"KEYWORD", "SYMBOL", "NUMBER", "NEWLINE", "EOF"}


def test_a_restart_neither_overwrites_nor_repeats_a_finding(make_job, replay, faulty):
    job = make_job()
    replay(job, job.encode(b"fn"), **faulty)
    saved = (job.findings / "0.json").read_bytes()

    replay(job, job.encode("×".encode()), job.encode(b"fn"), engine="afl", **faulty)

    assert (job.findings / "0.json").read_bytes() == saved
    assert Job.open(job.folder).statistics().hits == {"0.json": 2, "1.json": 1}


def test_a_finding_that_cannot_be_saved_stops_the_harness(make_job, replay, faulty):
    job = make_job()
    shutil.rmtree(job.findings)
    job.findings.touch()

    result = replay(job, job.encode(b"fn"), job.encode(b"1"), **faulty)

    assert result.returncode == STOPPED_STATUS
    assert job.error().startswith("a finding could not be saved")
    assert job.statistics().executions == 1


def test_a_harness_without_a_job_says_so(make_job, replay, tmp_path):
    result = replay(make_job(), b"x", GRAM_JOB=str(tmp_path))
    assert result.returncode == STOPPED_STATUS
    assert "no job" in result.stderr


def test_the_language_harness_reports_what_only_one_side_accepts(make_job, replay, faulty):
    job = make_job("language")
    replay(job, *job.seeds(), **faulty)
    findings = [Finding.load(path) for path in job.findings.iterdir()]
    assert "refused:candidate" in {finding.signature for finding in findings}
    assert {finding.trial.setup.base.name for finding in findings} == {"custom"}


def test_libfuzzer_and_the_mutator_reach_every_kind_and_diagnostic_of_a_language(make_job, tmp_path):
    job = make_job(language="c")
    run.write_seeds(job, tmp_path / "seeds")
    flags = [f"-{name}={value}" for name, value in job.libfuzzer_options().items()]
    command = [job.binary("libfuzzer"), *flags, "-seed=1", "-runs=6000", "-max_len=300", tmp_path / "seeds"]

    subprocess.run(command, env=job.environment("libfuzzer"), cwd=tmp_path, capture_output=True, check=True)

    assert not job.statistics().hits
    assert job.statistics().reached == {
        *("EOF", "COMMENT", "IDENT", "KEYWORD", "NUMBER", "STRING", "SYMBOL", "ERROR", "unexpected-character"),
        *("invalid-utf8", "nul-byte", "unclosed-comment", "malformed-number", "unclosed-string", "empty-character"),
        *("bad-escape", "unknown-escape"),
    }


def test_afl_sees_coverage_and_uses_the_mutator(make_job):
    rules = (Rule(name="LONG", regex="needle_[0-9]{12}_in_hay"), Rule(name="OTHER", regex="[a-z]"))
    job = make_job("consistency", Language(name="hay", rule=rules))

    result = run.fuzz(job, "afl", 1, subprocess.PIPE)

    assert result.returncode == 0, result.stdout
    assert any(job.folder.glob("afl/default/queue/*afl_mutator*"))


def test_python_hears_of_both_halves_of_a_fork_by_afl(make_job, tmp_path, monkeypatch):
    """From Python 3.13 on, the second half alone is fatal."""
    root, log = tmp_path / "root", tmp_path / "forks"
    checkout.stage(root, checkout.package_files())
    module = root / "gram/fuzz/harness/differential.py"
    module.chmod(0o644)
    module.write_text(module.read_text() + _LOG_FORKS.format(log=str(log)))
    monkeypatch.setattr("gram.locations.IMPORT_ROOT", root)

    result = run.fuzz(make_job(language="json"), "afl", 1, subprocess.PIPE)

    assert result.returncode == 0, result.stdout
    assert log.read_text().startswith("before after ")


def test_the_sweep_runs_to_its_end_across_restarts(make_job, tmp_path, monkeypatch):
    job = make_job("consistency")
    monkeypatch.setattr("gram.fuzz.generate.sweep.sources", lambda _: [b" " * (n % 9) for n in range(300)] + [b"/*"])
    job.start_sweep()

    for is_last in (False, True):
        assert "unclosed-comment" not in job.statistics().reached
        command = [job.binary("libfuzzer"), "-runs=200", f"-max_len={header.SIZE + 8}"]
        subprocess.run(command, env=job.environment("libfuzzer"), cwd=tmp_path, capture_output=True, check=True)
        assert job.is_swept() == is_last

    assert "unclosed-comment" in job.statistics().reached
