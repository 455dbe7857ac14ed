"""Shares a campaign's time among its targets, in stints.

Stints are short, so that each engine soon starts from what the others found, and no process lives long enough to grow.
"""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gram.conformance.trial import CUSTOM, Setup
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.harness.job import HARNESSES, Engine, Harness
from gram.language import Language

SHORTEST_STINT = 1.0
LONGEST_STINT = 45.0
DIFFERENTIAL_WEIGHT = 6  # A harness with only C in it runs that many times as fast, and has less to find.


@dataclass(frozen=True)
class Target:
    harness: Harness
    setup: Setup
    engine: Engine

    @property
    def weight(self) -> int:
        return DIFFERENTIAL_WEIGHT if self.harness.differential else 1

    @property
    def key(self) -> tuple[str, str, str]:
        return self.harness.name, self.setup.folder, self.engine

    def __str__(self) -> str:
        return f"{self.harness.name} on {self.setup.folder} with {self.engine}"


def targets_of(settings: Settings) -> list[Target]:
    """The harnesses with only C in them run between the differential ones, which take their inputs."""
    targets = []
    for harness in (HARNESSES[name] for name in settings.harnesses):
        languages = settings.languages if harness.per_language else (Language(name=CUSTOM),)
        for engine in settings.engines:
            targets += [Target(harness, Setup(language, pair=settings.pair), engine) for language in languages]
    targets.sort(key=lambda it: settings.engines.index(it.engine) if it.harness.differential else 0.5)
    share = settings.seconds * settings.jobs / sum(target.weight for target in targets)
    essential = [target for target in targets if target.harness.differential]
    return essential if essential and share < SHORTEST_STINT else targets


class Schedule:
    """Every target gets a stint, even if that overruns the time."""

    def __init__(
        self, targets: Sequence[Target], seconds: float, jobs: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._clock = clock
        self._deadline = clock() + seconds
        self._jobs = jobs
        self._busy_until: dict[int, float] = {}
        self._lock = threading.Lock()
        heaviest = max(target.weight for target in targets)
        self._fillers = deque(target for target in targets if target.weight == heaviest)
        longest = seconds * jobs * heaviest / sum(target.weight for target in targets)
        self._queue = deque(list(targets) * math.ceil(longest / min(seconds, LONGEST_STINT)))
        self._queued_weight = sum(target.weight for target in self._queue)
        self._never_run = len(targets)

    def next_stint(self, job: int) -> tuple[Target, float] | None:
        """Gives job number `job` a target and its seconds, or None when the time is up."""
        with self._lock:
            now = self._clock()
            left = self._deadline - now
            if left < SHORTEST_STINT and self._never_run <= 0:
                return None
            if self._queue:
                self._busy_until[job] = now
                free = sum(self._deadline - max(now, self._busy_until.get(it, now)) for it in range(self._jobs))
                target = self._queue.popleft()
                seconds = free * target.weight / self._queued_weight
                self._queued_weight -= target.weight
            else:
                target, seconds = self._fillers[0], LONGEST_STINT
                self._fillers.rotate(-1)
            seconds = max(SHORTEST_STINT, min(seconds, left))
            self._never_run -= 1
            self._busy_until[job] = now + seconds
            return target, seconds
