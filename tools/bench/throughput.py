"""Inputs a second of the differential harness and of Atheris, over the same two lexers and without sanitizers."""

import argparse
import itertools
import os
import statistics
import tempfile
from pathlib import Path

import rich
from rich import box
from rich.table import Table

from gram import language_file, locations
from gram.conformance.store.corpus import Corpus
from gram.conformance.trial import Setup
from gram.fuzz.campaign.state import Pool
from gram.fuzz.harness.job import Job
from gram.install.shell import say
from gram.tools.bench.contestants import CONTESTANTS, Contestant, build_programs, new_launch, race

FIXED_INPUTS = 12_000
LONGEST_FIXED_INPUT = 256
RIVALS = [CONTESTANTS[name] for name in ("libfuzzer", "plain", "atheris")]
USUAL = ("gram", "python3.11", "c11", "json")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language", choices=language_file.SHIPPED, action="append", help=f"default: {' '.join(USUAL)}"
    )
    parser.add_argument("--seconds", type=float, default=4.0, help="of each free run (default: 4)")


class Track:
    """One language, and the inputs that every contestant gets for it."""

    def __init__(self, language: str, folder: Path) -> None:
        self._setup = Setup(language_file.load(language))
        self._folder = folder
        job = Job.create(folder / "job", "differential", self._setup)
        self._seeds, self._max_length = job.seeds(), job.max_length()
        cases = Corpus(locations.shipped_corpus()).accepted(language)
        sources = (case.trial.source for case in cases if case.origin == "written")
        inputs = [job.encode(source) for source in sources if len(source) <= LONGEST_FIXED_INPUT]
        self._fixed = Pool(folder / "fixed").folder
        for number, data in zip(range(FIXED_INPUTS), itertools.cycle(inputs)):
            (self._fixed / str(number)).write_bytes(data)

    def speed(self, contestant: Contestant, free_seconds: float | None) -> float:
        """Without `free_seconds` the engine runs each fixed input once, and collects its coverage as always."""
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        job = Job.create(folder / "job", "differential", self._setup, guided=contestant.guided)
        pool = Pool(folder / "pool")
        pool.add(self._seeds)
        launch = new_launch(job, folder / "run", [pool.folder if free_seconds else self._fixed], 1, self._max_length)
        if free_seconds:
            progress = race(contestant, launch, lambda progress: progress.seconds >= free_seconds)
        else:
            progress = race(contestant, launch, lambda progress: False, ["-runs=0"])
        return progress.executions / progress.seconds


def run(arguments: argparse.Namespace) -> int:
    rows: dict[str, dict[str, list[float]]] = {"fixed": {}, "free-running": {}}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GRAM_PROGRAMS"] = str(build_programs("real_unsanitized", Path(scratch)))
        try:
            for language in arguments.language or USUAL:
                say(f"measuring {language}")
                track = Track(language, Path(scratch, language))
                for inputs, seconds in ("fixed", None), ("free-running", arguments.seconds):
                    rows[inputs][language] = [track.speed(contestant, seconds) for contestant in RIVALS]
        finally:
            del os.environ["GRAM_PROGRAMS"]
    rich.print("Inputs a second on one core. The ratio is Gram's to Atheris's.", _table(rows))
    return 0


def _table(rows: dict[str, dict[str, list[float]]]) -> Table:
    table = Table("Inputs", "Language", box=box.MARKDOWN)
    for heading in "Gram", "Additions off", "Atheris", "Ratio":
        table.add_column(heading, justify="right")
    for inputs, by_language in rows.items():
        means = [statistics.geometric_mean(column) for column in zip(*by_language.values(), strict=True)]
        for language, speeds in (by_language | {"geometric mean": means}).items():
            table.add_row(inputs, language, *(f"{speed:,.0f}" for speed in speeds), f"{speeds[0] / speeds[-1]:.1f}")
    return table
