"""A stint: one engine on one harness for some seconds, started again after each crash."""

import hashlib
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from gram.errors import GramError
from gram.fuzz.campaign.engines import ENGINES, Launch, LibFuzzer, read_log
from gram.fuzz.campaign.processes import run_engine
from gram.fuzz.campaign.schedule import Target
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.campaign.state import JOB_FOLDER, Pool, State
from gram.fuzz.harness.job import HARNESSES, Job

SECONDS_TO_START = 120.0  # On a busy machine, before a harness that has run nothing counts as broken.
MOST_FRUITLESS_STARTS = 3
SECONDS_TO_SWEEP = 20.0  # In a shorter stint, mutating finds more.
POOL_GROWTH = 3000  # New inputs that make a pool worth distilling again.


class StintFolder:
    """What a stint has left on disk. All of it can be read after a kill."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.job = Job.open(folder / JOB_FOLDER)

    def findings(self) -> list[Path]:
        return list(self.job.findings.glob("*.json"))

    def failures(self) -> Iterator[tuple[Path, Path]]:
        """Gives each input on which the harness failed, with the folder of the engine that saw it."""
        for name, engine in ENGINES.items():
            for launch in self.folder.glob(f"{name}-*"):
                yield from ((path, launch) for path in engine.failures(launch))

    def remove(self) -> None:
        shutil.rmtree(self.folder)


class Stint(StintFolder):
    def __init__(self, target: Target, settings: Settings, state: State, seed: int) -> None:
        folder = state.new_stint_folder()
        Job.create(folder / JOB_FOLDER, target.harness.name, target.setup)
        super().__init__(folder)
        self.target = target
        self.seconds = 0.0
        self._settings = settings
        self._engine = ENGINES[target.engine]
        self._seed = seed
        self._launches = 0
        self._edges = 0
        self._launch_folder = folder
        self._pool = state.pool(target.harness.name, target.setup)
        self._sweep = state.sweep(target.setup)
        self._other_pools = [state.pool(name, target.setup) for name in _feeders(target)]

    def edges(self) -> int:
        """The most so far, since an engine that starts again after a crash has none at first."""
        self._edges = max(self._edges, self._engine.edges(self._launch_folder))
        return self._edges

    def run(self, seconds: float, stop: threading.Event) -> None:
        """Raises GramError if the harness cannot run."""
        started = time.monotonic()
        try:
            self._pool.add(self.job.seeds())
            if self.target.engine == "libfuzzer":
                self._distill_pool(started + seconds / 2, stop)
            with self._sweeping() if _can_sweep(self.target) and seconds >= SECONDS_TO_SWEEP else nullcontext():
                self._launch_until(started + seconds, stop)
        finally:
            self.seconds = time.monotonic() - started

    @contextmanager
    def _sweeping(self) -> Iterator[None]:
        """Goes on with the campaign's one exhaustive sweep of the language, unless another stint has it."""
        try:
            self._sweep.with_suffix(".begun").touch(exist_ok=False)
            self.job.start_sweep()
        except FileExistsError:
            with suppress(FileNotFoundError):
                self._sweep.rename(self.job.sweep)
        yield
        if self.job.sweep.exists() and not self.job.is_swept():
            self.job.sweep.rename(self._sweep)

    def _launch_until(self, deadline: float, stop: threading.Event) -> None:
        fruitless = 0
        while not stop.is_set():
            fruitless = 0 if self._launch(deadline, stop) else fruitless + 1
            if error := self.job.error():
                raise GramError(error)
            if fruitless >= MOST_FRUITLESS_STARTS:
                raise GramError(f"{self.target} ran nothing. Its log ends:\n{read_log(self._launch_folder, 1500)}")
            if not fruitless and time.monotonic() >= deadline:
                return

    def _launch(self, deadline: float, stop: threading.Event) -> bool:
        """Runs the engine once, and says whether it ran any input."""
        launch = self._new_launch(deadline)
        before = self.job.statistics().executions
        last, last_moved = before, time.monotonic()

        def should_end() -> bool:
            nonlocal last, last_moved
            now = time.monotonic()
            if stop.is_set() or now < deadline:
                return stop.is_set()
            executions = self.job.statistics().executions
            if executions == before:
                return now > deadline + SECONDS_TO_START
            # An input that is still running may be a hang, which the engine must have the time to see.
            moving = executions != last and last != before
            if executions != last:
                last, last_moved = executions, now
            return moving or now > last_moved + 2 * launch.timeout + 2

        run_engine(*self._engine.prepare(launch), launch.folder, should_end)
        self._pool.add(path.read_bytes() for path in self._engine.discoveries(launch.folder))
        failures = [path.read_bytes() for path in self._engine.failures(launch.folder)]
        for data in failures:
            for pool in (self._pool, *self._other_pools):
                pool.discard(data)  # Or the next start would die of it too.
        return bool(failures) or self.job.statistics().executions > before

    def _new_launch(self, deadline: float) -> Launch:
        self._launches += 1
        self._launch_folder = self.folder / f"{self.target.engine}-{self._launches}"
        self._launch_folder.mkdir()
        digest = hashlib.sha256(f"{self._seed} {self._launches}".encode()).digest()
        return Launch(
            job=self.job,
            folder=self._launch_folder,
            pools=[pool.folder for pool in (self._pool, *self._other_pools)],
            seconds=max(1.0, deadline - time.monotonic()),
            seed=1 + int.from_bytes(digest[:3]),
            max_length=self.job.max_length(self._settings.max_length),
            timeout=self._settings.timeout,
        )

    def _distill_pool(self, deadline: float, stop: threading.Event) -> None:
        """Drops the inputs that add no coverage, with libFuzzer's own merge."""
        inputs = self._pool.inputs()
        if len(inputs) < _distilled_size(self._pool) + POOL_GROWTH:
            return
        launch = self._new_launch(deadline)
        kept = launch.folder / "kept"
        kept.mkdir()
        options: dict[str, object] = {"merge": 1, "merge_control_file": launch.folder / "merge"}
        command = LibFuzzer().command(launch, options, [kept, self._pool.folder])
        run_engine(*command, launch.folder, lambda: stop.is_set() or time.monotonic() > deadline)
        if "new files with" in read_log(launch.folder):
            for path in inputs:
                if not (kept / path.name).exists():
                    path.unlink(missing_ok=True)
            self._pool.folder.with_suffix(".size").write_text(str(len(self._pool.inputs())))


def _distilled_size(pool: Pool) -> int:
    with suppress(FileNotFoundError, ValueError):
        return int(pool.folder.with_suffix(".size").read_text())
    return 0


def _can_sweep(target: Target) -> bool:
    return target.harness.name == "differential" and target.engine == "libfuzzer" and target.setup.pair.search.sweeps


def _feeders(target: Target) -> list[str]:
    """The fast harnesses, with only C in them, whose inputs this target takes as well."""
    if not (target.harness.differential and target.harness.per_language):
        return []
    return [name for name, harness in HARNESSES.items() if harness.per_language and not harness.differential]
