"""What the differential harnesses do with each input. harness/differential.c calls `start`, then what it returns."""

import gc
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gram.conformance.adapters.adapter import Guidance
from gram.conformance.execute.lexers import CLexer, Failure, LoadedPair, Outcome
from gram.conformance.pair import as_utf8
from gram.conformance.trial import Trial
from gram.errors import GramError
from gram.fuzz.harness import header
from gram.fuzz.harness.inputs import SourceInputs
from gram.fuzz.harness.job import Job
from gram.fuzz.harness.judge import History, Judge
from gram.records import Output
from gram.visible import visible

ENDING = "ending"  # A campaign makes this file in the job before it ends a stint. The harness answers by removing it.
SECONDS_BETWEEN_LOOKS = 0.02

# Has the reference read its Unicode data before the first input, whose coverage would differ from a second run's.
_WARM_UP = "é aé 1é É".encode()


def start(folder: str) -> Callable[[bytes], Output | None]:
    """Gives the function that runs one input, and returns the reference's output if both lexers gave one."""
    job = Job.open(Path(folder))
    runner = SourceRunner(job, job.inputs) if isinstance(job.inputs, SourceInputs) else Runner(job)
    gc.freeze()
    gc.set_threshold(50_000)  # An input makes thousands of tuples, and next to no cycles.
    return runner.run


class Runner:
    """Takes each input for a language and a source."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.history = History.load(job.folder)
        self.judge = Judge(job, self.history)
        self._next_look = 0.0

    def run(self, data: bytes) -> Output | None:
        loaded, (reference, candidate) = self.lex(data)
        if type(reference) is not tuple or reference != candidate:
            self.weigh(partial(self.job.inputs.trial, data), loaded, (reference, candidate))
        if time.monotonic() > self._next_look:
            self._answer_the_campaign()
        return None if isinstance(reference, Failure) or isinstance(candidate, Failure) else reference

    def lex(self, data: bytes) -> tuple[LoadedPair, tuple[Outcome, Outcome]]:
        trial = self.job.inputs.trial(data)
        loaded = LoadedPair(trial.setup)
        return loaded, loaded.outcomes(trial.source)

    def weigh(self, trial: Callable[[], Trial], loaded: LoadedPair, outcomes: tuple[Outcome, Outcome]) -> None:
        Guidance.is_paused = True
        try:
            self.judge.weigh(trial, outcomes, lambda repaired: loaded.outcomes(repaired.source))
        except OSError as error:
            raise GramError(f"a finding could not be saved in {self.job.findings}: {error.strerror}") from None
        finally:
            Guidance.is_paused = False

    def check_samples(self) -> None:
        """Made-up languages have none. Each has lexers of its own, which no earlier input can have spoiled."""

    def _answer_the_campaign(self) -> None:
        if (self.job.folder / ENDING).exists():
            self.check_samples()
            (self.job.folder / ENDING).unlink()
        self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS


class SourceRunner(Runner):
    """Takes each input for a header and a source."""

    def __init__(self, job: Job, inputs: SourceInputs) -> None:
        super().__init__(job)
        loaded_pairs = [LoadedPair(variant) for variant in inputs.variants]
        for loaded in loaded_pairs:
            for side in (0, 1):
                loaded.lexer(side)
            if loaded.setup.pair.reference == "reference":
                loaded.run(0, _WARM_UP)
        choices = [(it, [side for side in map(it.lexer, (0, 1)) if isinstance(side, CLexer)]) for it in loaded_pairs]
        self.choices = [choices[header.variant_of(byte, len(choices))] for byte in range(256)]

    def lex(self, data: bytes) -> tuple[LoadedPair, tuple[Outcome, Outcome]]:
        if len(data) < header.SIZE:
            data = (data + header.PLAIN)[: header.SIZE]
        loaded, c_lexers = self.choices[data[0]]
        for lexer in c_lexers:
            lexer.batch, lexer.path = header.WAYS[data[1]]
        source = as_utf8(data[header.SIZE :]) if loaded.setup.pair.utf8_only else data[header.SIZE :]
        return loaded, (loaded.run(0, source), loaded.run(1, source))

    def check_samples(self) -> None:
        """If one side has changed, that is a finding. If both have, their agreeing has meant nothing."""
        for source, expected in self.history.samples.items():
            loaded, outcomes = self.lex(self.job.encode(source))
            if expected not in outcomes:
                now = (
                    outcomes[0].detail.strip().rpartition("\n")[2]
                    if isinstance(outcomes[0], Failure)
                    else "other tokens"
                )
                raise GramError(
                    f"both lexers stopped working: they agreed on `{visible(source[:60])}` as the campaign began, "
                    f"and after {self.job.statistics().executions:,} inputs neither gives the same tokens ({now})"
                )
            self.weigh(partial(Trial, loaded.setup, source), loaded, outcomes)
