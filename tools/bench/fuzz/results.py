"""The benchmark's runs: kept one to a line in a file, and shown as tables and as a chart."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

import jinja2
from rich import box
from rich.table import Table

from gram.errors import GramError
from gram.fuzz.faults.catalogue import Fault
from gram.tools.bench.contestants import CONTESTANTS

SHORTEST = 0.05  # The clock cannot tell shorter times apart, so they count as this.


@dataclass(frozen=True)
class Run:
    fault: str
    contestant: str
    number: int
    limit: float
    seconds: float | None  # None is a miss.

    @property
    def key(self) -> tuple[str, str, int]:
        return self.fault, self.contestant, self.number

    def append_to(self, path: Path) -> None:
        with path.open("a") as file:
            file.write(json.dumps(asdict(self)) + "\n")


def read_runs(path: Path, limit: float) -> list[Run]:
    """Leaves out every run that had a shorter limit: keeping only its finds would flatter."""
    try:
        runs = [Run(**json.loads(line)) for line in path.read_bytes().splitlines()]
    except (ValueError, TypeError) as error:
        raise GramError(f"{path} does not hold results of this benchmark: {error}") from None
    return list({run.key: run for run in runs if run.limit >= limit}.values())


class Results:
    """Holds only the faults that every contestant has run, so that all means are over the same ones."""

    def __init__(self, runs: Iterable[Run], faults: Sequence[Fault], contestants: Sequence[str], limit: float) -> None:
        self.limit = limit
        self._times: dict[tuple[str, str], list[float]] = defaultdict(list)  # A miss takes forever.
        for run in runs:
            time = math.inf if run.seconds is None or run.seconds > limit else max(run.seconds, SHORTEST)
            self._times[run.fault, run.contestant].append(time)
        self.contestants = [name for name in contestants if any(self._times[it.name, name] for it in faults)]
        self.sets: dict[str, list[str]] = defaultdict(list)
        for fault in faults:
            if self.contestants and all(self._times[fault.name, name] for name in self.contestants):
                self.sets[fault.set].append(fault.name)

    def mean(self, faults: Sequence[str], contestant: str) -> float:
        """Geometric, over each fault's runs and then over the faults. A miss counts as the limit."""
        return geometric_mean(
            geometric_mean(min(time, self.limit) for time in self._times[fault, contestant]) for fault in faults
        )

    def found(self, faults: Sequence[str], contestant: str, seconds: float) -> float:
        """How many faults a run finds in this time, on average."""
        all_times = (self._times[fault, contestant] for fault in faults)
        return sum(sum(time <= seconds for time in times) / len(times) for times in all_times)

    def tables(self) -> Iterator[Table]:
        for name, faults in self.sets.items():
            table = Table(f"Fault ({name})", box=box.MARKDOWN)
            for contestant in self.contestants:
                table.add_column(CONTESTANTS[contestant].title, justify="right")
            for fault in faults:
                table.add_row(fault, *(self._cell(fault, contestant) for contestant in self.contestants))
            means = [self.mean(faults, contestant) for contestant in self.contestants]
            counts = (f"{self.found(faults, contestant, self.limit):.1f}" for contestant in self.contestants)
            table.add_row(f"Found, of {len(faults)}", *counts)
            table.add_row("Geometric mean", *(f"{mean:.2f}" for mean in means))
            table.add_row("Ratio to the first", *(f"{mean / means[0]:.1f}" for mean in means))
            yield table

    def chart(self) -> str:
        """A panel for each set, with time on a logarithmic axis. Places are shares of a panel."""
        ticks = [tick for tick in (0.1, 1, 10, 100, 1000) if tick < self.limit / 1.5] + [self.limit]
        panels = {name: {it: self._steps(faults, it) for it in self.contestants} for name, faults in self.sets.items()}
        loader = jinja2.FileSystemLoader(Path(__file__).parent)
        environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
        return environment.get_template("chart.svg.jinja").render(
            results=self, panels=panels, contestants=CONTESTANTS, ticks={tick: self._across(tick) for tick in ticks}
        )

    def _cell(self, fault: str, contestant: str) -> str:
        times = self._times[fault, contestant]
        misses = f"({times.count(math.inf)}/{len(times)} missed) " if math.inf in times else ""
        return f"{misses}{self.mean([fault], contestant):.2f}"

    def _steps(self, faults: Sequence[str], contestant: str) -> list[tuple[float, float]]:
        times = {min(time, self.limit) for fault in faults for time in self._times[fault, contestant]}
        moments = sorted(times | {SHORTEST, self.limit})
        return [(self._across(time), self.found(faults, contestant, time) / len(faults)) for time in moments]

    def _across(self, seconds: float) -> float:
        return math.log(seconds / SHORTEST) / math.log(self.limit / SHORTEST)
