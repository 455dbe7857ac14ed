"""Spreads work over the cores. Each thread only waits for sandboxes of its own, where the lexers run."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from gram.conformance.execute.lexers import Outcome
from gram.conformance.execute.sandbox import Sandbox, open_sandbox
from gram.conformance.pair import Pair
from gram.conformance.trial import Trial
from gram.errors import GramError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MOST_THREADS = 16  # More would only queue for this process.


class Pool:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), MOST_THREADS))
        self._sandboxes: dict[tuple[int, Pair], Sandbox] = {}
        self._opening = threading.Lock()  # The first to open may have to build.
        self._refusal: BaseException | None = None

    def map(self, work: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        """Gives the answers in the order of the items."""
        return self._threads.map(work, items)

    def sandbox(self, pair: Pair) -> Sandbox:
        """The calling thread's sandbox for a pair."""
        key = threading.get_ident(), pair
        with self._opening:
            if self._refusal:
                raise self._refusal
            if key not in self._sandboxes:
                try:
                    self._sandboxes[key] = open_sandbox(pair)
                except SystemExit as failed_build:
                    self._refusal = failed_build  # Once is enough.
                    raise
            return self._sandboxes[key]

    def run(self, trial: Trial) -> tuple[Outcome, Outcome]:
        return self.sandbox(trial.setup.pair).run(trial)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._opening:
            self._refusal = GramError("the work was called off")
            for sandbox in self._sandboxes.values():
                sandbox.close()  # Which also wakes a thread that waits for it.
        self._threads.shutdown()
