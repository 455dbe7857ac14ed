"""What a differential harness does with an input on which the lexers did not simply give the same tokens."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from gram.conformance.compare.differences import Difference, agree, differences
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.store.explain import Explainer
from gram.conformance.store.finding import Finding
from gram.conformance.trial import Trial
from gram.fuzz.harness import statistics
from gram.fuzz.harness.job import Job
from gram.fuzz.harness.sieve import Sieve

_HISTORY = "history.pickle"


class Divergence(Exception):
    """Ends a strict harness. The message is the key that findings are grouped by."""


@dataclass
class History:
    """What a campaign tells a harness before it starts."""

    explainer: Explainer = field(default_factory=Explainer)
    repeats: list[Finding] = field(default_factory=list)  # Those that open cases hold.
    samples: dict[bytes, Outcome] = field(default_factory=dict)  # What both lexers gave as the campaign began.

    def save(self, folder: Path) -> None:
        (folder / _HISTORY).write_bytes(pickle.dumps(self))

    @staticmethod
    def load(folder: Path) -> "History":
        history: History = pickle.loads((folder / _HISTORY).read_bytes()) if (folder / _HISTORY).exists() else History()
        return history


class Judge:
    """Counts every input that is not excused, which keeps the verdict red. The sieve only picks those worth saving."""

    def __init__(self, job: Job, history: History) -> None:
        self._job = job
        self._history = history
        self._sieve = Sieve()
        self._numbers: dict[int, int] = {}  # From the sieve's number to the file's.
        self._counts: statistics.Counts | None = None

    def weigh(
        self,
        trial: Callable[[], Trial],
        outcomes: tuple[Outcome, Outcome],
        run: Callable[[Trial], tuple[Outcome, Outcome]],
    ) -> None:
        """`run` runs a repaired trial. Most inputs need no `trial`, which takes time to make."""
        found = differences(*outcomes)
        if self._job.strict:
            if found:
                raise Divergence(f"divergence {found[0].signature}")
            return
        counts = self._counts = self._counts or self._resume()
        if not found:
            if isinstance(outcomes[0], Failure) and agree(*outcomes):
                counts.add(statistics.REJECTED_BY_BOTH)
            return
        explainer = self._history.explainer
        explanation = explainer.explain(trial(), found, lambda it: differences(*run(it)))
        counts.add(statistics.EXCUSED if explanation.is_excused else statistics.UNEXCUSED)
        for repair in explanation.repairs:
            counts.add(statistics.FIRST_REPAIR + explainer.repairs.index(repair))
        for difference in explanation.unexplained:
            self._sift(counts, explanation.trial, difference, _complaint(outcomes))

    def _sift(self, counts: statistics.Counts, trial: Trial, difference: Difference, complaint: bytes) -> None:
        kept, is_new = self._sieve.sift(complaint or trial.source, difference)
        if is_new:
            self._numbers[kept] = counts.new_finding()
            span = (0, len(trial.source)) if difference.stream == "outcome" else (difference.lead, difference.end)
            path = self._job.findings / statistics.finding_name(self._numbers[kept])
            Finding(trial, difference.signature, *span).save(path)
        if kept in self._numbers:
            counts.add_hit(self._numbers[kept])

    def _resume(self) -> statistics.Counts:
        """Shows the sieve what is saved already. AFL++ forks each process from a parent that has seen nothing."""
        for finding in self._history.repeats:
            self._remember(finding)
        for number, path in sorted((int(path.stem), path) for path in self._job.findings.glob("[0-9]*.json")):
            self._numbers.setdefault(self._remember(Finding.load(path)), number)
        return statistics.Counts(self._job.folder)

    def _remember(self, finding: Finding) -> int:
        difference = Difference(finding.signature, "", "tokens", end=finding.end, lead=finding.start)
        return self._sieve.sift(finding.trial.source, difference)[0]


def _complaint(outcomes: tuple[Outcome, Outcome]) -> bytes:
    """Why one side refused the language. That tells two such faults apart, where the source says nothing."""
    refusals = (outcome for outcome in outcomes if isinstance(outcome, Failure) and outcome.kind == "refused")
    return "".join(refusal.detail for refusal in refusals).encode(errors="replace")
