"""A campaign's figures, gathered from its stints as they run."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

from gram.fuzz.campaign.processes import resident_bytes
from gram.fuzz.campaign.schedule import Target
from gram.fuzz.campaign.stint import Stint


@dataclass(frozen=True)
class Figures:
    """Of one target."""

    target: Target
    executions: int = 0
    compared: int = 0  # Inputs that both lexers ran.
    seconds: float = 0.0
    edges: int = 0
    reached: frozenset[str] = frozenset()

    def plus(self, stint: Stint) -> "Figures":
        statistics = stint.job.statistics()
        return replace(
            self,
            executions=self.executions + statistics.executions,
            compared=self.compared + (statistics.compared if self.target.harness.differential else 0),
            seconds=self.seconds + stint.seconds,
            edges=max(self.edges, stint.edges()),
            reached=self.reached | statistics.reached,
        )


@dataclass(frozen=True)
class Sample:
    seconds: float
    executions: int
    edges: int
    memory_bytes: int


class Tally:
    def __init__(self, targets: Iterable[Target]) -> None:
        self.timeline: list[Sample] = []
        self._started = time.monotonic()
        self._ended = {target.key: Figures(target) for target in targets}
        self._running: list[Stint] = []
        self._lock = threading.Lock()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def running(self) -> list[Stint]:
        with self._lock:
            return list(self._running)

    def begin(self, stint: Stint) -> None:
        with self._lock:
            self._running.append(stint)

    def end(self, stint: Stint) -> None:
        with self._lock:
            self._running.remove(stint)
            self._ended[stint.target.key] = self._ended[stint.target.key].plus(stint)

    def figures(self) -> list[Figures]:
        with self._lock:
            figures = dict(self._ended)
            for stint in self._running:
                figures[stint.target.key] = figures[stint.target.key].plus(stint)
        return list(figures.values())

    def sample(self) -> Sample:
        figures = self.figures()
        edges: dict[tuple[str, str], int] = {}
        for it in figures:  # Both engines cover the same code.
            edges[it.target.key[:2]] = max(edges.get(it.target.key[:2], 0), it.edges)
        return Sample(round(self.seconds, 2), sum(it.compared for it in figures), sum(edges.values()), resident_bytes())
