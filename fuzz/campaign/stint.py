"""A stint: one engine on one harness for some seconds, started again after each crash."""

import hashlib
import math
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from gram.conformance.execute.sandbox import open_sandbox
from gram.conformance.store import first_release
from gram.conformance.store.finding import Finding
from gram.errors import GramError
from gram.fuzz.campaign import pools
from gram.fuzz.campaign.backlog import Backlog, Ticket
from gram.fuzz.campaign.engines import ENGINES, Engine, Launch, read_log
from gram.fuzz.campaign.processes import run_engine
from gram.fuzz.campaign.schedule import Target
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.campaign.state import JOB_FOLDER, State, is_unversioned
from gram.fuzz.generate.learning import MOST_SOURCES, Learner
from gram.fuzz.harness.differential import ENDING
from gram.fuzz.harness.job import HARNESSES, Job
from gram.fuzz.harness.judge import History

SECONDS_TO_START = 120.0  # On a busy machine, before a harness that has run nothing counts as broken.
MOST_FRUITLESS_STARTS = 3
SECONDS_TO_SWEEP = 20.0  # In a shorter stint, mutating finds more.
SECONDS_BETWEEN_LOOKS = 1.0  # At a running engine's crashes. A newer file may be half written.
LEAST_INPUTS = 20  # A stint goes on until it has run so many, however slow its lexers are to start.


class StintFolder:
    """What a stint has left on disk. All of it can be read after a kill."""

    def __init__(self, folder: Path, state: State, backlog: Backlog) -> None:
        self.folder = folder
        self._state = state
        self._backlog = backlog
        self._tickets: dict[str, Ticket | None] = {}  # By the name of the harness's file.
        self._failures: set[bytes] = set()

    def collect_findings(self) -> None:
        for path in (self.folder / JOB_FOLDER / "findings").glob("[0-9]*.json"):
            if path.name not in self._tickets:
                try:
                    self._tickets[path.name] = self._backlog.add(Finding.load(path))
                except ValueError as error:
                    self._state.put_aside(path, f"this finding cannot be read: {error}")

    def collect_failures(self, job: Job, launch: Path, written_before: float = math.inf) -> set[bytes]:
        """Takes each new input on which the harness crashed, hung or failed a check, up to this start of an engine."""
        paths = (*_engine_of(launch).failures(launch), *job.failures())
        failures = {path.read_bytes() for path in paths if path.stat().st_mtime < written_before}
        for data in failures - self._failures:
            self._backlog.add(Finding(job.decode(data), log=read_log(launch)))
        self._failures |= failures
        return failures

    def salvage(self) -> None:
        """Moves all that the stint found to the backlog, and then removes it."""
        self.collect_findings()
        launches = [it for name in ENGINES for it in self.folder.glob(f"{name}-*/")]
        try:
            if any(self.folder.glob(f"{JOB_FOLDER}/failure-*")) or any(
                any(_engine_of(it).failures(it)) for it in launches
            ):
                job = Job.open(self.folder / JOB_FOLDER)
                if is_unversioned(self.folder) and job.harness.name == "language":
                    raise ValueError("languages are made up in another way now")
                if is_unversioned(self.folder) and job.setup.folder in first_release.MEANT:
                    raise ValueError(f"`{job.setup.folder}` is another language now")
                for launch in launches:
                    self.collect_failures(job, launch)
        except (ValueError, KeyError, TypeError, FileNotFoundError) as error:
            self._state.put_aside(self.folder, f"an engine saved inputs here that cannot be decoded: {error}")
        else:
            self._state.remove_stint(self.folder)


class Stint(StintFolder):
    def __init__(
        self, target: Target, settings: Settings, state: State, backlog: Backlog, history: History, seed: int
    ) -> None:
        super().__init__(state.new_stint_folder(), state, backlog)
        self.job = Job.create(self.folder / JOB_FOLDER, target.harness.name, target.setup)
        history.save(self.job.folder)
        self.target = target
        self.seconds = 0.0
        self._settings = settings
        self._engine = ENGINES[target.engine]
        self._seed = seed
        self._launches = 0
        self._edges = 0
        self._launch_folder = self.folder
        self._pools = [state.pool(name, target.setup) for name in (target.harness.name, *_feeders(target))]

    def edges(self) -> int:
        """The most so far, since an engine that starts again after a crash has none at first."""
        self._edges = max(self._edges, self._engine.edges(self._launch_folder))
        return self._edges

    def run(self, seconds: float, stop: threading.Event) -> None:
        """Raises GramError if the harness cannot run."""
        started = time.monotonic()
        try:
            self._pools[0].add(self.job.seeds())
            if pools.has_grown(self._pools[0]):
                deadline = started + seconds / 2
                launch = self._new_launch("merge")
                pools.distill(self._pools[0], launch, lambda: stop.is_set() or time.monotonic() > deadline)
            if self.target.setup.pair.search.learns:
                self._learn(lambda: stop.is_set() or time.monotonic() > started + seconds * 2 / 3)
            is_long = seconds >= SECONDS_TO_SWEEP and not self._settings.runs
            with self._sweeping() if _can_sweep(self.target) and is_long else nullcontext():
                self._launch_until(started + seconds, stop)
        finally:
            self.seconds = time.monotonic() - started

    def end(self) -> None:
        """Gives each finding its count of hits, and removes the folder."""
        self.collect_findings()
        for name, hits in self.job.statistics().hits.items():
            if ticket := self._tickets.get(name):
                ticket.hits += hits - 1
        self.salvage()

    def _learn(self, should_end: Callable[[], bool]) -> None:
        """From the user's seeds and a sample of the pool, so that each stint knows what the last ones found."""
        setup, pooled = self.target.setup, self._pools[0].inputs()
        inputs = [*map(self.job.encode, self._settings.seeds[: MOST_SOURCES // 2])]
        for path in random.Random(self._seed).sample(pooled, min(len(pooled), MOST_SOURCES)):
            with suppress(FileNotFoundError):  # libFuzzer replaces inputs as it finds smaller ones.
                inputs.append(path.read_bytes())
        with open_sandbox(setup.pair, self._settings.timeout, symbolize=False) as sandbox:
            self.job.learn(Learner(sandbox, setup, should_end), inputs)

    @contextmanager
    def _sweeping(self) -> Iterator[None]:
        """Goes on with the campaign's one exhaustive sweep of the language, unless another stint has it."""
        shared = self._state.sweep(self.target.setup)
        try:
            shared.with_suffix(".begun").touch(exist_ok=False)
            self.job.start_sweep()
        except FileExistsError:
            with suppress(FileNotFoundError):
                shared.rename(self.job.sweep)
        yield
        if self.job.sweep.exists() and not self.job.is_swept():
            self.job.sweep.rename(shared)

    def _launch_until(self, deadline: float, stop: threading.Event) -> None:
        fruitless = 0
        while not stop.is_set():
            fruitless = 0 if self._launch(deadline, stop) else fruitless + 1
            if error := self.job.error():
                raise GramError(error)
            if fruitless >= MOST_FRUITLESS_STARTS and self._failures:
                return  # As when the empty input crashes, which libFuzzer always starts with.
            if fruitless >= MOST_FRUITLESS_STARTS:
                raise GramError(f"{self.target} ran nothing. Its log ends:\n{read_log(self._launch_folder, 1500)}")
            if not fruitless and self._is_over(deadline):
                return

    def _is_over(self, deadline: float) -> bool:
        return time.monotonic() >= deadline or self.job.statistics().inputs.run >= (self._settings.runs or math.inf)

    def _launch(self, deadline: float, stop: threading.Event) -> bool:
        """Runs the engine once, and says whether it got past its first input or found a new failure."""
        launch = self._new_launch(self.target.engine)
        before = self.job.statistics().inputs.run
        failed_before = len(self._failures)
        ending = _Ending(self.job, before, 2 * launch.timeout + 2)
        looked_at = time.time()

        def should_end() -> bool:
            nonlocal looked_at
            self.collect_findings()
            if time.time() > looked_at + SECONDS_BETWEEN_LOOKS:  # AFL++ goes on after a crash.
                self.collect_failures(self.job, launch.folder, written_before=looked_at)
                looked_at = time.time()
            return stop.is_set() or (self._is_over(deadline) and ending.is_due())

        has_ended_itself = run_engine(*self._engine.prepare(launch), launch.folder, should_end) is not None
        if has_ended_itself and self.target.engine == "libfuzzer":  # It runs the lexers in its own process.
            self.job.keep_unfinished()
        if ending.is_stuck and not stop.is_set() and not any(self._engine.failures(launch.folder)):
            raise GramError(f"{self.target} stopped answering. Its log ends:\n{read_log(launch.folder, 1500)}")
        self._pools[0].add(path.read_bytes() for path in self._engine.discoveries(launch.folder))
        failures = self.collect_failures(self.job, launch.folder)
        for data in failures:
            for pool in self._pools:
                pool.discard(pool.path(data))  # Or the next start would die of it too.
        return len(self._failures) > failed_before or self.job.statistics().inputs.run > before + 1

    def _new_launch(self, name: str) -> Launch:
        self._launches += 1
        self._launch_folder = self.folder / f"{name}-{self._launches}"
        self._launch_folder.mkdir()
        digest = hashlib.sha256(f"{self._seed} {self._launches}".encode()).digest()
        return Launch(
            job=self.job,
            folder=self._launch_folder,
            pools=[pool.folder for pool in self._pools],
            seconds=None,
            seed=1 + int.from_bytes(digest[:3]),
            max_length=self.job.max_length(self._settings.max_length),
            timeout=self._settings.timeout,
            favourites=[self._pools[0].path(self.job.encode(source)) for source in self._settings.seeds],
        )


class _Ending:
    """An engine is ended only once its harness has shown that it is alive: the input that it is on may be a hang."""

    def __init__(self, job: Job, before: int, patience: float) -> None:
        self.is_stuck = False
        self._job, self._before, self._patience = job, before, patience
        self._asked_at: int | None = None  # The count of inputs.
        self._last, self._last_moved = before, math.inf

    def is_due(self) -> bool:
        now, run = time.monotonic(), self._job.statistics().inputs.run
        if run != self._last or self._last_moved > now:
            self._last, self._last_moved = run, now
        request = self._job.folder / ENDING
        if self._asked_at is None and run >= self._before + LEAST_INPUTS:
            self._asked_at = run
            if self._job.harness.differential:
                request.touch()
        self.is_stuck = now > self._last_moved + (SECONDS_TO_START if run == self._before else self._patience)
        return self.is_stuck or (self._asked_at is not None and run > self._asked_at and not request.exists())


def _engine_of(launch: Path) -> Engine:
    return next(engine for name, engine in ENGINES.items() if launch.name.startswith(name))


def _can_sweep(target: Target) -> bool:
    return target.harness.name == "differential" and target.engine == "libfuzzer" and target.setup.pair.search.sweeps


def _feeders(target: Target) -> list[str]:
    """The fast harnesses, with only C in them, whose inputs this target takes as well."""
    if not (target.harness.differential and target.harness.per_language):
        return []
    return [name for name, harness in HARNESSES.items() if harness.per_language and not harness.differential]
