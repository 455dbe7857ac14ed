"""How soon Gram finds bugs that released lexers had, beside the usual fuzzer of each lexer's language.

Each bug's pair is the release before its fix and the release after. Both fuzzers get the same adapters and seeds.
"""

import argparse
import json
import math
import os
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from gram.conformance.adapters import trust
from gram.conformance.execute.sandbox import open_sandbox
from gram.tools.bench.real_bugs import runtimes
from gram.tools.bench.real_bugs.bugs import BUGS, Bug
from gram.tools.bench.real_bugs.search import Search

LEAST_SECONDS = 0.01  # The clock's step.

Times = list[float | None]  # Of each run. None is a miss.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--bug", choices=BUGS, metavar="NAME", action="append", help="only this one of bugs.toml; may be repeated")
    add("--runs", metavar="N", type=int, default=3, help="for each bug and fuzzer (default: 3)")
    add("--seed", metavar="N", type=int, default=1, help="of the first run (default: 1)")
    add("--limit", metavar="SECONDS", type=float, default=30, help="of processor time, for one run (default: 30)")
    add("--only", choices=("gram", "peer"), help="run only this fuzzer")
    add("--results", metavar="FILE", type=Path, help="add each run to this file, and skip those that it holds")


def run(arguments: argparse.Namespace) -> int:
    bugs = [BUGS[name] for name in arguments.bug or BUGS]
    folders = {runtime: runtimes.folder_of(runtime) for runtime in dict.fromkeys(bug.runtime for bug in bugs)}
    print(f"{'':21}{'Releases':28}{'Gram':16}{'Peer':28}Peer / Gram")
    ratios = []
    for bug in bugs:
        ours, theirs = _search(bug, folders[bug.runtime], arguments)
        row = f"{bug.name:21}{f'{bug.package} {bug.before}, {bug.after}':28}{_shown(ours, arguments.limit):16}"
        row += f"{runtimes.RUNTIMES[bug.runtime].peer:12}{_shown(theirs, arguments.limit):16}"
        if ours and theirs:
            ratios.append(_median(theirs, arguments.limit) / _median(ours, arguments.limit))
            row += f"{ratios[-1]:.3g}"
        print(row, flush=True)
    if ratios:
        print(f"{'geometric mean':93}{statistics.geometric_mean(ratios):.3g}")
    print("Each time is the median of the runs, in seconds of processor time. In a ratio, a miss counts as the limit.")
    return 0


def _search(bug: Bug, folder: Path, arguments: argparse.Namespace) -> tuple[Times, Times]:
    def times(fuzzer: str, search: Callable[[int, Path], float | None]) -> Times:
        seeds = range(arguments.seed, arguments.seed + arguments.runs) if arguments.only in (None, fuzzer) else ()
        return [_recorded(arguments.results, [bug.name, fuzzer, arguments.limit], seed, search) for seed in seeds]

    pair = runtimes.RUNTIMES[bug.runtime].pair
    os.environ.update(BUG=bug.name, PACKAGE=bug.package)
    os.environ.update(trust.variables_for(pair.impls, folder))
    with open_sandbox(pair, symbolize=False) as judge:
        search = Search(bug, folder, judge, arguments.limit)
        return times("gram", search.by_gram), times("peer", search.by_peer)


def _recorded(
    file: Path | None, key: list[object], seed: int, search: Callable[[int, Path], float | None]
) -> float | None:
    for *held, recorded in map(json.loads, file.read_text().splitlines() if file and file.exists() else ()):
        if held == [*key, seed]:
            return None if recorded is None else float(recorded)
    with tempfile.TemporaryDirectory() as scratch:
        seconds = search(seed, Path(scratch))
    with open(file or os.devnull, "a") as results:
        print(json.dumps([*key, seed, seconds]), file=results)
    return seconds


def _median(times: Times, miss: float) -> float:
    return statistics.median(miss if seconds is None else max(seconds, LEAST_SECONDS) for seconds in times)


def _shown(times: Times, limit: float) -> str:
    if not times:
        return "-"
    median, found = _median(times, math.inf), sum(seconds is not None for seconds in times)
    return f"{f'{median:.2f}' if median < math.inf else f'>{limit:g}'} ({found} of {len(times)})"
