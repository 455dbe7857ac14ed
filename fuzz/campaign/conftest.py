"""A model campaign: all of Gram's own code, around toy lexers and an engine that runs a given list of inputs."""

import os
from pathlib import Path

import pytest

from gram import language_file
from gram.conformance.pair import Pair
from gram.conformance.store import triage
from gram.conformance.store.corpus import Corpus, read_repeats
from gram.conformance.store.finding import Finding
from gram.conformance.store.status import judge
from gram.conformance.testdata.toy_sandbox import ToySandbox
from gram.conformance.trial import Setup, Trial
from gram.fuzz.campaign import campaign, filing, stint
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.campaign.state import open_state
from gram.fuzz.harness.inputs import SourceInputs
from gram.fuzz.harness.judge import History, Judge

SETUP = Setup(language_file.load("json"), pair=Pair("python:toy:right", "python:toy:wrong"))
ORDINARY = [b"word %d" % number for number in range(20)]


class Model:
    def __init__(self, folder):
        self.folder = folder
        self.corpus = Corpus(folder / "corpus")
        self.state = folder / "state"
        self.sandbox = ToySandbox()
        self.setup = SETUP
        self.inputs = []
        self.on_saved = lambda source: None

    def fuzz(self, *inputs, seconds=86_400):
        self.inputs = [*ORDINARY, *inputs]
        settings = Settings(
            languages=(SETUP.base,),
            harnesses=("differential",),
            engines=("libfuzzer",),
            pair=SETUP.pair,
            seconds=seconds,
            runs=1,
            jobs=1,
            seed=1,
            max_length=None,
            timeout=10.0,
            seeds=(),
            state=self.state,
        )
        return campaign.run_campaign(settings, self.corpus)

    def run_stint(self, running):
        """Does what an engine and a harness would."""
        job, launch = running.job, running.folder / "libfuzzer-1"
        launch.mkdir()
        judging = Judge(job, History.load(job.folder))
        for number, source in enumerate(self.inputs):
            trial = Trial(SETUP, source)
            outcomes = self.sandbox.run(trial)
            saved = set(job.findings.glob("*.json"))
            if getattr(outcomes[1], "kind", "") in ("crash", "check"):
                (launch / f"failed-{number}").write_bytes(job.encode(source))
                self.on_saved(source)
            else:
                judging.weigh(lambda trial=trial: trial, outcomes, self.sandbox.run)
            for path in set(job.findings.glob("*.json")) - saved:
                self.on_saved(Finding.load(path).trial.source)
        with (job.folder / "statistics").open("r+b") as file:
            file.write(len(self.inputs).to_bytes(8, "little") * 2)

    def leave_waiting(self, *findings):
        with open_state(self.state) as state:
            state.unfiled.add(finding.dumps() for finding in findings)

    def finding(self, source, signature="value:WORD"):
        return Finding(Trial(SETUP, source), signature, 0, len(source))

    def mark_known(self, case):
        triage.mark_known(self.corpus, [judge(self.corpus, case, self.sandbox.run)], "on purpose")

    def cases(self):
        return sorted((case.status, case.trial.source) for case in self.corpus.divergences())

    def repeats(self):
        return sorted(it.trial.source for path in self.corpus.repeats_paths() for it in read_repeats(path))

    def waiting(self):
        return list((self.state / "unfiled").glob("*.json"))


@pytest.fixture
def model(tmp_path, monkeypatch):
    model = Model(Path(os.path.realpath(tmp_path)))
    for module in (filing, triage):
        monkeypatch.setattr(module, "open_sandbox", lambda *_, **__: model.sandbox)
    monkeypatch.setattr(stint.Stint, "run", lambda running, *_: model.run_stint(running))
    monkeypatch.setattr(SourceInputs, "files", lambda *_: {"variants.json": b"[]"})
    monkeypatch.setattr(campaign, "_prepare", lambda *_: None)
    return model
