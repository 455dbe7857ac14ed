"""The time that each fuzzer takes to find each planted fault."""

import argparse
import importlib
import itertools
import multiprocessing
import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from rich.console import Console

from gram.errors import GramError
from gram.fuzz.faults.catalogue import Fault, load_faults
from gram.install.shell import say
from gram.tools.bench.contestants import CONTESTANTS, build_programs
from gram.tools.bench.fuzz.hunt import hunt
from gram.tools.bench.fuzz.results import Results, Run, read_runs
from gram.tools.cli.options import positive_integer, positive_number

USUAL_SETS = ("tuning", "held_out")
USUAL_CONTESTANTS = ("libfuzzer", "afl", "plain", "atheris")
SEEDS_PER_RUN = 100  # Each stage of a run takes one.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("faults", nargs="*", metavar="FAULT", help=f"a fault or a set of them (default: {' '.join(USUAL_SETS)})")
    add("--contestant", choices=CONTESTANTS, action="append", help="may be repeated (default: all but sanitized)")
    add("--runs", metavar="N", type=positive_integer, default=3, help="for each fault and contestant (default: 3)")
    add("--limit", metavar="SECONDS", type=positive_number, default=20.0, help="of one run (default: 20)")
    add("--jobs", metavar="N", type=positive_integer, help="runs at once (default: one for each core)")
    add("--results", metavar="FILE", type=Path, help="keep each run here, and skip those that it holds already")
    add("--show", action="store_true", help="run nothing; show what --results holds")
    add("--chart", metavar="FILE", type=Path, help="write the results as an SVG chart too")


def run(arguments: argparse.Namespace) -> int:
    faults = _choose(arguments.faults)
    contestants = list(dict.fromkeys(arguments.contestant or (CONTESTANTS if arguments.show else USUAL_CONTESTANTS)))
    with tempfile.TemporaryDirectory() as scratch:
        path = arguments.results or Path(scratch, "results.jsonl")
        if not arguments.show:
            path.touch()
            done = {run.key for run in read_runs(path, arguments.limit)}
            wanted = itertools.product(range(1, arguments.runs + 1), faults, contestants)
            due = [(fault, name, number) for number, fault, name in wanted if (fault.name, name, number) not in done]
            for count, result in enumerate(_measure(due, arguments, Path(scratch)), 1):
                result.append_to(path)
                outcome = "missed" if result.seconds is None else f"{result.seconds:.2f} s"
                say(f"{count}/{len(due)} {result.fault}, {result.contestant}: {outcome}")
        results = Results(read_runs(path, arguments.limit), faults, contestants, arguments.limit)
    if not results.sets:
        raise GramError(f"no fault has a run of {arguments.limit:g} s or more for every contestant")
    Console(width=160).print(f"Seconds to the first find. A miss counts as {arguments.limit:g}.", *results.tables())
    if arguments.chart:
        arguments.chart.write_text(results.chart() + "\n")
    return 0


def _choose(names: list[str]) -> list[Fault]:
    faults = load_faults().values()
    if unknown := set(names) - {name for fault in faults for name in (fault.name, fault.set)}:
        raise GramError(f"no fault or set is named {min(unknown)}; they are in fuzz/faults")
    chosen = [fault for fault in faults if {fault.name, fault.set} & set(names or USUAL_SETS)]
    return sorted(chosen, key=lambda fault: fault.set != "tuning")


def _measure(due: list[tuple[Fault, str, int]], arguments: argparse.Namespace, scratch: Path) -> Iterator[Run]:
    folders = {name: "faulty" if CONTESTANTS[name].sanitized else "faulty_unsanitized" for _, name, _ in due}
    programs = {folder: build_programs(folder, scratch) for folder in set(folders.values())}
    for lexer in "gram._native", "gram.reference.lexer":  # The real ones, which each worker inherits.
        importlib.import_module(lexer)
    pool = ProcessPoolExecutor(arguments.jobs or len(os.sched_getaffinity(0)), multiprocessing.get_context("fork"))
    try:
        hunts = {}
        for fault, name, number in due:
            settings = CONTESTANTS[name], programs[folders[name]], number * SEEDS_PER_RUN, arguments.limit
            hunts[pool.submit(hunt, fault, *settings)] = fault.name, name, number
        for future in as_completed(hunts):
            yield Run(*hunts[future], arguments.limit, future.result())
    finally:
        pool.shutdown(cancel_futures=True)
