"""Chooses the generated cases: the fewest and smallest inputs that do what no other case of the corpus does."""

import heapq
import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gram.conformance.compare.differences import shared_outcome
from gram.conformance.execute.pool import Pool
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.store.expectations import can_be_expected
from gram.conformance.store.runner import Runner
from gram.conformance.trial import CUSTOM, Setup, Trial
from gram.fuzz.harness.inputs import InputFormat
from gram.fuzz.harness.job import HARNESSES, Job
from gram.fuzz.measure import features, probes
from gram.fuzz.measure.features import Measure
from gram.fuzz.measure.lexer_copy import LexerCopy
from gram.language import Language

MOST_CASES = 600
MOST_BYTES = 750_000

# When not all features fit, branches come first, and then the inputs on either side of a comparison.
_WORTH = {probes.BRANCH: 1000, probes.BOUNDARY: 30, probes.COUNT: 3, probes.OUTPUT: 1}

# A price is in bytes. These make it count cases and time too.
_BYTES_PER_CASE = 2000
_WORK_PER_BYTE = 1000


@dataclass
class Distilled:
    added: list[Case] = field(default_factory=list)
    removed: list[Case] = field(default_factory=list)
    kept: list[Case] = field(default_factory=list)
    disputed: list[str] = field(default_factory=list)  # Where the inputs are that the lexers do not agree on.


def pool_trials(state: Path, languages: Mapping[str, Language]) -> Iterator[tuple[Trial, str]]:
    """Gives each input of the pools of these languages and of made-up ones, with its path."""
    for harness in HARNESSES.values():
        for folder, language in (languages if harness.per_language else {CUSTOM: Language(name=CUSTOM)}).items():
            if paths := sorted((state / "pools" / folder / harness.name).glob("*")):
                with tempfile.TemporaryDirectory() as scratch:
                    inputs = Job.create(Path(scratch), harness.name, Setup(language)).inputs
                    yield from _read_pool(inputs, paths)


def _read_pool(inputs: InputFormat, paths: Iterable[Path]) -> Iterator[tuple[Trial, str]]:
    for path in paths:
        try:
            data = path.read_bytes()
        except FileNotFoundError:
            continue  # A running campaign has put a smaller input in its place.
        yield inputs.trial(data).with_setup(path=None), str(path)  # Every case runs on every code path anyway.


def distill(corpus: Corpus, offered: Iterable[tuple[Trial, str]], copy: LexerCopy) -> Distilled:
    """Each offered trial comes with where it is from. Adds before it removes, so that a kill loses nothing."""
    with corpus.editing(), Pool() as pool:
        corpus.sweep()
        runner = Runner(corpus, pool)
        cases = corpus.own_cases()
        generated = [case for case in cases if case.origin == "generated"]
        # A generated case that fails has found something, and stays.
        failing = [result.case for result in runner.run(generated) if result.is_failure]
        old = {case.trial.id: case for case in generated if case not in failing}
        result = Distilled(kept=list(failing), disputed=[str(corpus.path(case)) for case in failing])

        candidates = {trial.id: (trial, where) for trial, where in offered}
        candidates |= {name: (case.trial, str(corpus.path(case))) for name, case in old.items()}
        for case in cases:
            if case.origin != "generated" or case in failing:
                candidates.pop(case.trial.id, None)
        trials = _by_setup(trial for trial, _ in candidates.values())
        baseline = _by_setup(case.trial for case in cases if case.origin != "generated")
        measured = dict(zip((it.id for it in trials), features.measure(copy, baseline, trials), strict=True))
        result.disputed += [candidates[name][1] for name, it in measured.items() if it is None]

        useful = {name: _with_notes(it, candidates[name][0]) for name, it in measured.items() if it and it.features}
        for name in sorted(choose(useful, MOST_CASES, MOST_BYTES)):
            trial, where = candidates[name]
            if name in old:
                result.kept.append(old.pop(name))
            elif _file(runner, case := Case(name, trial, origin="generated")):
                result.added.append(case)
            else:
                result.disputed.append(where)
        for case in old.values():
            corpus.remove(case)
            result.removed.append(case)
        return result


def choose(measures: Mapping[str, Measure], most_cases: int, most_bytes: int) -> list[str]:
    """A greedy set cover: again and again, takes the input that adds the most for its price."""
    covered: set[int] = set()

    def rank(name: str) -> tuple[float, str]:
        it = measures[name]
        worth = sum(_WORTH[feature >> probes.SORT_SHIFT] for feature in it.features - covered)
        return -worth / (_BYTES_PER_CASE + it.size + it.work / _WORK_PER_BYTE), name

    chosen: list[str] = []
    queue = sorted(map(rank, measures))
    while queue and len(chosen) < most_cases:
        _, name = heapq.heappop(queue)
        fresh = rank(name)  # A rank only ever worsens, so the others need no new look.
        if fresh[0] == 0 or measures[name].size > most_bytes:
            continue
        if queue and fresh > queue[0]:
            heapq.heappush(queue, fresh)
        else:
            chosen.append(name)
            covered |= measures[name].features
            most_bytes -= measures[name].size
    return _without_needless(chosen, measures)


def _without_needless(chosen: Sequence[str], measures: Mapping[str, Measure]) -> list[str]:
    """Later choices may between them hold all that an earlier one does."""
    holders = Counter(feature for name in chosen for feature in measures[name].features)
    needed = []
    for name in sorted(chosen, key=lambda name: -measures[name].size):
        if all(holders[feature] > 1 for feature in measures[name].features):
            holders.subtract(measures[name].features)
        else:
            needed.append(name)
    return needed


def _by_setup(trials: Iterable[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda trial: (_settings(trial), trial.source))


def _settings(trial: Trial) -> str:
    return json.dumps(trial.setup.to_table())


def _with_notes(measure: Measure, trial: Trial) -> Measure:
    """Counts the case's NAME.toml too, which is about as long as the same in JSON."""
    return measure._replace(size=measure.size + len(_settings(trial)))


def _file(runner: Runner, case: Case) -> bool:
    """Adds a case if Gram's own lexers, under the sanitizers and in every way, give one output."""
    outcome = shared_outcome(*runner.pool.run(case.trial))
    if not can_be_expected(outcome) or runner.check_against(case, outcome).is_failure:
        return False
    runner.corpus.add_accepted(case, outcome)
    return True
