"""Whether filing keeps up with twenty faults at once, and whether the known cases of nineteen hide the last."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gram import language_file
from gram.conformance.compare.differences import differences
from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT, open_sandbox
from gram.conformance.pair import OWN_PAIR
from gram.conformance.store import triage
from gram.conformance.store.corpus import Case, Corpus, read_repeats
from gram.conformance.store.finding import Finding
from gram.conformance.trial import Setup, Trial
from gram.fuzz.campaign.filing import SECONDS_TO_MINIMIZE, Filer
from gram.fuzz.faults.catalogue import Fault, environment, load_faults
from gram.fuzz.measure.distill import pool_trials
from gram.tools.bench.contestants import build_programs
from gram.tools.cli.options import positive_number

COSTLY = "line-in-sixteen-bits"
FAULT_COUNT = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time", metavar="SECONDS", type=positive_number, default=300.0, help="(default: 300)")
    parser.add_argument("--seed", metavar="N", type=int, default=1)
    parser.add_argument("--keep", metavar="DIR", type=Path, help="a new folder for the corpus and the state")


def chosen_faults() -> list[Fault]:
    """The costly one, and every second of the tuning set."""
    faults = load_faults()
    tuning = [it for it in faults.values() if it.set == "tuning" and it.harness == "differential"]
    return [faults[COSTLY], *tuning[::2]][:FAULT_COUNT]


def run(arguments: argparse.Namespace) -> int:
    faults = chosen_faults()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch, "campaign")
        folder.mkdir()
        programs = build_programs("faulty", Path(scratch))
        languages = sorted({fault.setup["language"] for fault in faults})
        with _switched_on(programs, faults):
            places = [f"--{name}={folder / name}" for name in ("corpus", "state", "out")]
            command = ["fuzz", *languages, *places, f"--time={arguments.time}", f"--seed={arguments.seed}"]
            subprocess.call([sys.executable, "-P", "-m", "gram.tools.cli", *command], stdout=subprocess.DEVNULL)
        summary = json.loads((folder / "out" / "summary.json").read_bytes())
        corpus = Corpus(folder / "corpus")
        cases, seen = list(corpus.divergences()), list(_seen_trials(corpus, folder / "state", languages))
        filed, unfiled = {}, []
        for fault in faults:
            with _switched_on(programs, [fault]), open_sandbox(OWN_PAIR, symbolize=False) as sandbox:
                filed[fault.name] = [case for case in cases if differences(*sandbox.run(case.trial))]
                if not filed[fault.name] and any(differences(*sandbox.run(trial)) for trial in seen):
                    unfiled.append(fault.name)
        with _switched_on(programs, faults):
            triage.mark_known(corpus, [it for it in triage.replay(corpus, cases) if it.signatures], "planted")
            hidden = [it.name for it in faults if not _is_reported(it, corpus, filed[it.name], Path(scratch, it.name))]
    for name, own in filed.items():
        print(f"{name:32}{len(own) or ('hit, and not filed' if name in unfiled else 'not hit')}")
    found = sum(map(bool, filed.values()))
    print(f"\nfaults filed: {found} of the {found + len(unfiled)} that were hit, of {len(faults)} planted")
    print(f"cases: {len(cases)}, or {len(cases) / max(found, 1):.2f} for each fault")
    print(f"findings left waiting: {summary['backlog']:,} of {summary['findings']:,}, after {summary['seconds']:.0f} s")
    print(f"hidden by the known cases of the others: {', '.join(hidden) or 'none'}")
    return 1 if unfiled or hidden or summary["verdict"] != "diverged" else 0


@contextmanager
def _switched_on(programs: Path, faults: Iterable[Fault]) -> Iterator[None]:
    variables = environment(programs, [fault.name for fault in faults])
    os.environ.update(variables)
    yield
    for name in variables:
        del os.environ[name]


def _seen_trials(corpus: Corpus, state: Path, languages: list[str]) -> Iterator[Trial]:
    """Every input that the campaign kept anywhere, but for its cases."""
    yield from (it.trial for path in corpus.repeats_paths() for it in read_repeats(path))
    yield from map(corpus.original, corpus.divergences())
    yield from (Finding.load(path).trial for path in (state / "unfiled").glob("*.json"))
    yield from (trial for trial, _ in pool_trials(state, {name: language_file.load(name) for name in languages}))


def _is_reported(fault: Fault, all_known: Corpus, own: list[Case], folder: Path) -> bool:
    """Whether its trigger gives an open case, in a copy of the corpus that lacks the fault's own cases."""
    corpus = Corpus(shutil.copytree(all_known.root, folder))
    for case in own:
        corpus.remove(case)
    trial = Trial(Setup.from_table(fault.setup), fault.trigger)
    with Filer(corpus, OWN_PAIR, DEFAULT_TIMEOUT) as filer:
        first = filer.minimizer.differences(trial)[0]
        decision = filer.decide(Finding(trial, first.signature, first.lead, first.end), SECONDS_TO_MINIMIZE)
        return decision is not None and any(it.standing == "open" for it in filer.carry_out(decision))
