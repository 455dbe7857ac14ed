"""Finds what each trial does in the two lexers: its branches, boundaries, counts and sequences of output.

The trials run in a workshop's process, which is this module too.
"""

import ctypes
import itertools
import pickle
import shutil
import signal
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gram.conformance.compare import json_form
from gram.conformance.execute.lexers import Failure, LoadedPair, Outcome
from gram.conformance.store.runner import all_give, declare_alike
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError
from gram.fuzz.measure import probes
from gram.fuzz.measure.workshop import REFERENCE, Workshop

_FLAGS = ("-DNDEBUG", "-fsanitize-coverage=trace-pc-guard,trace-cmp,no-prune", "-fno-sanitize-link-runtime")
_SECONDS_TO_HANG = 120
_EDGES_PER_PROBE = 100  # A probe of the reference stands for about as much time as this many edges of C.


class Measure(NamedTuple):
    """What a trial adds to the baseline, and its price."""

    features: frozenset[int]
    size: int  # Bytes of its source and expectation.
    work: int  # In edges of C.


def prepare(workshop: Workshop) -> None:
    """Builds both lexers with probes."""
    shutil.copyfile(Path(__file__).with_suffix(".c"), workshop.folder / "features.c")
    workshop.build(_FLAGS, workshop.compile(["features.c"], ["-O2"]))
    places = itertools.count()
    for name in workshop.sources(REFERENCE, "*.py"):
        path = workshop.folder / name
        path.write_text(probes.instrument(path.read_text("utf-8"), places), "utf-8")


def measure(workshop: Workshop, baseline: Sequence[Trial], trials: Sequence[Trial]) -> list[Measure | None]:
    """Gives None for a trial on which the lexers differ, crash or hang. Neighbours should share their setup."""
    request, answers = workshop.folder / "trials", workshop.folder / "measures"
    measures: list[Measure | None] = []
    while len(measures) < len(trials):
        request.write_bytes(pickle.dumps((baseline, trials[len(measures) :])))
        answers.unlink(missing_ok=True)
        try:
            workshop.call(*workshop.python("gram.fuzz.measure.features", request, answers))
            died = []
        except GramError as error:
            if not answers.exists():
                raise GramError(f"the accepted cases did not run; try `gram conform`. {error}") from None
            died = [None]
        measures += [*_read_answers(answers), *died]
    return measures


def _read_answers(path: Path) -> Iterator[Measure | None]:
    with path.open("rb") as file, suppress(EOFError):
        while True:
            answer = pickle.load(file)
            yield answer and Measure(*answer)


class _Meter:
    def __init__(self) -> None:
        from gram import _native

        self._library = ctypes.CDLL(_native.__file__)
        self._duel: LoadedPair | None = None
        self._of_setup: tuple[set[int], int] = set(), 0

    def run(self, trial: Trial) -> Measure | None:
        signal.alarm(_SECONDS_TO_HANG)
        loaded = self._open(trial.setup)
        if any(isinstance(it, Failure) and it.kind == "too-large" for it in map(loaded.lexer, (1, 0))):
            return Measure(frozenset(), 0, 0)  # The lexers are not compared on it (12.13).
        outcome = loaded.run(0, trial.source)
        agreed = all_give(outcome, (1,), loaded, trial.source) and declare_alike(loaded)
        features, work = self._take()
        features |= self._of_setup[0] | _output_features(trial.setup.folder, outcome)
        size = len(trial.source) + len(json_form.dumps(outcome, trial.source))
        return Measure(frozenset(features), size, work + self._of_setup[1]) if agreed else None

    def _open(self, setup: Setup) -> LoadedPair:
        if self._duel is None or self._duel.setup != setup:
            self._take()
            self._duel = LoadedPair(setup)
            if not (isinstance(it := self._duel.lexer(1), Failure) and it.kind == "too-large"):
                self._duel.lexer(0)
            features, work = self._take()
            # How often the table compiler's loops go round says only how large the language is.
            self._of_setup = {it for it in features if it >> probes.SORT_SHIFT != probes.COUNT}, work
        return self._duel

    def _take(self) -> tuple[set[int], int]:
        """Gives the features and the work since the last call."""
        count = self._library.gram_take_features()
        features = probes.seen.union((ctypes.c_uint32 * count).in_dll(self._library, "gram_features")[:])
        edges = ctypes.c_uint64.in_dll(self._library, "gram_work")
        work = edges.value + _EDGES_PER_PROBE * next(probes.work)
        edges.value, probes.seen, probes.work = 0, set(), itertools.count()
        return features, work


def _output_features(folder: str, outcome: Outcome) -> set[int]:
    """In each language: a kind with its flags, a keyword or symbol, and a pair of neighbouring kinds or codes."""
    if isinstance(outcome, Failure):
        return set()
    tokens, diagnostics = outcome
    events: list[object] = [(token[0], *token[5:7]) for token in tokens]
    in_order = sorted([it[:2] for it in tokens] + [it[:2] for it in diagnostics], key=lambda it: it[1])
    events += itertools.pairwise(name for name, _ in in_order)
    return {probes.OUTPUT << probes.SORT_SHIFT | zlib.crc32(repr((folder, it)).encode()) >> 4 for it in set(events)}


def _serve(request: Path, answers: Path) -> None:
    baseline, trials = pickle.loads(request.read_bytes())
    meter = _Meter()
    known = set[int]().union(*(it.features for it in map(meter.run, baseline) if it))
    with answers.open("wb", buffering=0) as file:
        for it in map(meter.run, trials):
            file.write(pickle.dumps(it and (it.features - known, it.size, it.work)))


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), Path(sys.argv[2]))
