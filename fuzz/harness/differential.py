"""What the differential harnesses do with each input. harness/differential.c calls `start`, then what it returns."""

import gc
from collections.abc import Callable
from pathlib import Path

from gram.conformance.compare.differences import Difference, differences
from gram.conformance.execute.lexers import CLexer, Failure, LoadedPair, Outcome
from gram.conformance.pair import as_utf8
from gram.errors import GramError
from gram.fuzz.harness import header, statistics
from gram.fuzz.harness.findings import Finding, Sieve
from gram.fuzz.harness.inputs import SourceInputs
from gram.fuzz.harness.job import Job
from gram.records import Output

# Has the reference read its Unicode data before the first input, whose coverage would differ from a second run's.
_WARM_UP = "é aé 1é É".encode()


class Divergence(Exception):
    """Ends a strict harness. The message is the key that findings are grouped by."""


def start(folder: str) -> Callable[[bytes], Output | None]:
    """Gives the function that runs one input, and returns the reference's output if both lexers gave one."""
    job = Job.open(Path(folder))
    judge = Judge(job)
    run = SourceRunner(job.inputs, judge).run if isinstance(job.inputs, SourceInputs) else LanguageRunner(judge).run
    gc.freeze()
    gc.set_threshold(50_000)  # An input makes thousands of tuples, and next to no cycles.
    return run


class SourceRunner:
    def __init__(self, inputs: SourceInputs, judge: "Judge") -> None:
        self.judge = judge
        loaded_pairs = [LoadedPair(variant) for variant in inputs.variants]
        for loaded in loaded_pairs:
            for side in (0, 1):
                loaded.lexer(side)
            if loaded.setup.pair.reference == "reference":
                loaded.run(0, _WARM_UP)
        choices = [
            (loaded, [it for it in map(loaded.lexer, (0, 1)) if isinstance(it, CLexer)]) for loaded in loaded_pairs
        ]
        self.choices = [choices[header.variant_of(byte, len(choices))] for byte in range(256)]

    def run(self, data: bytes) -> Output | None:
        if len(data) < header.SIZE:
            data = (data + header.PLAIN)[: header.SIZE]
        loaded, c_lexers = self.choices[data[0]]
        for lexer in c_lexers:
            lexer.batch, lexer.path = header.WAYS[data[1]]
        source = as_utf8(data[header.SIZE :]) if loaded.setup.pair.utf8_only else data[header.SIZE :]
        return self.judge.weigh(data, loaded.run(0, source), loaded.run(1, source))


class LanguageRunner:
    def __init__(self, judge: "Judge") -> None:
        self.judge = judge

    def run(self, data: bytes) -> Output | None:
        trial = self.judge.job.inputs.trial(data)
        return self.judge.weigh(data, *LoadedPair(trial.setup).outcomes(trial.source))


class Judge:
    """Saves each difference that is unlike those before it, and counts the rest."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.sieve = Sieve()
        self.numbers: dict[int, int] = {}  # From the sieve's number to the file's.
        self.hits: statistics.HitCounts | None = None

    def weigh(self, data: bytes, reference: Outcome, candidate: Outcome) -> Output | None:
        if type(reference) is tuple and reference == candidate:
            return reference
        if found := differences(reference, candidate):
            if self.job.strict:
                raise Divergence(f"divergence {found[0].signature}")
            try:
                self._record(data, found, _complaint(reference, candidate))
            except OSError as error:
                raise GramError(f"a finding could not be saved in {self.job.findings}: {error.strerror}") from None
        return None if isinstance(reference, Failure) or isinstance(candidate, Failure) else reference

    def _record(self, data: bytes, differences: list[Difference], complaint: bytes) -> None:
        hits = self.hits = self.hits or self._resume()
        trial = self.job.inputs.trial(data)
        for difference in differences:
            kept, is_new = self.sieve.sift(complaint or trial.source, difference)
            if is_new:
                self.numbers[kept] = hits.new_number()
                span = (0, len(trial.source)) if difference.stream == "outcome" else (difference.lead, difference.end)
                path = self.job.findings / statistics.finding_name(self.numbers[kept])
                Finding(trial, difference.signature, *span).save(path)
            hits.add_hit(self.numbers[kept])

    def _resume(self) -> statistics.HitCounts:
        """Shows the sieve what earlier processes saved. AFL++ forks each from a parent that has seen nothing."""
        for number, path in sorted((int(path.stem), path) for path in self.job.findings.glob("[0-9]*.json")):
            finding = Finding.load(path)
            difference = Difference(finding.signature, "", "tokens", end=finding.end, lead=finding.start)
            kept, _ = self.sieve.sift(finding.trial.source, difference)
            self.numbers.setdefault(kept, number)
        return statistics.HitCounts(self.job.folder)


def _complaint(*outcomes: Outcome) -> bytes:
    """Why one side refused the language. That tells two such faults apart, where the source says nothing."""
    refusals = (outcome for outcome in outcomes if isinstance(outcome, Failure) and outcome.kind == "refused")
    return "".join(refusal.detail for refusal in refusals).encode(errors="replace")
