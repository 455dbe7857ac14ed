"""Live progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
from contextlib import suppress
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from gram.fuzz.campaign.tally import Sample

LINES_IN_A_LOG = 12


class Progress:
    def __init__(self, seconds: float) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)
        columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
        self._bar = Bar(*columns, console=self._console, transient=True, disable=not self._console.is_terminal)
        self._task = self._bar.add_task("starting", total=seconds)
        self._interval = min(max(seconds / LINES_IN_A_LOG, 2.0), 60.0)
        self._logged = 0.0

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            with suppress(OSError):  # The terminal has hung up.
                self._bar.stop()

    def update(self, sample: Sample, divergences: int, waiting: int) -> None:
        rate = sample.executions / max(sample.seconds, 1.0)
        text = f"{sample.executions:,} inputs, {rate:,.0f}/s, {sample.edges:,} edges, {divergences} diverging"
        text += f", {waiting} to file" if waiting else ""
        self._bar.update(self._task, completed=sample.seconds, description=text)
        if not self._console.is_terminal and sample.seconds >= self._logged + self._interval:
            self._logged = sample.seconds
            self.say(f"{sample.seconds:5.0f} s  {text}")

    def say(self, line: str) -> None:
        with suppress(OSError):  # The campaign matters, even if nobody reads its progress any more.
            print(line, file=sys.stderr, flush=True)  # While the bar shows, Rich sets this above it.
