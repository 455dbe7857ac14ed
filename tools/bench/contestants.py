"""The fuzzers that the benchmarks compare, and the one clock that times them all.

The clock counts the processor time of an engine and all its children, from the first input on. So start-up is left
out for everyone, and other work on the machine hardly shows.
"""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from gram import locations
from gram.errors import GramError
from gram.fuzz.campaign.engines import ENGINES, Launch, read_log
from gram.fuzz.campaign.processes import family_of, run_engine
from gram.fuzz.harness.job import Engine, Job
from gram.tools.build import bazel, toolchain

POLL_SECONDS = 0.01
NO_LIMIT = 3600.0  # For an engine's own clocks, which run on the wall.


@dataclass(frozen=True)
class Contestant:
    title: str
    engine: Engine = "libfuzzer"
    guided: bool = True  # With Gram's additions.
    is_atheris: bool = False
    sanitized: bool = False


CONTESTANTS = {
    "libfuzzer": Contestant("Gram, libFuzzer"),
    "afl": Contestant("Gram, AFL++", engine="afl"),
    "sanitized": Contestant("Gram, sanitizers on", sanitized=True),
    "plain": Contestant("Gram, additions off", guided=False),
    "atheris": Contestant("Atheris", guided=False, is_atheris=True),
}


class Progress(NamedTuple):
    seconds: float
    executions: int


def build_programs(name: str, scratch: Path) -> Path:
    """Builds a folder of //fuzz/faults. Gives a copy, which no later build can change during a run."""
    toolchain.require_atheris()
    built = next(path for path in bazel.build(f"//fuzz/faults:{name}") if path.parent.name == name)
    return Path(shutil.copytree(built.parent, scratch / name))


def new_launch(job: Job, folder: Path, pools: Sequence[Path], seed: int, max_length: int) -> Launch:
    folder.mkdir()
    return Launch(job, folder, pools, seconds=NO_LIMIT, seed=seed, max_length=max_length, timeout=NO_LIMIT)


def race(
    contestant: Contestant, launch: Launch, is_done: Callable[[Progress], bool], flags: Sequence[str] = ()
) -> Progress:
    """Runs an engine until `is_done`, or until it ends."""
    command, variables = ENGINES[contestant.engine].prepare(launch)
    if contestant.is_atheris:
        command[:1] = [locations.python(), "-P", "-m", "gram.tools.bench.atheris_harness"]
    progress = run_timed(
        [*command, *flags], variables, launch.folder, lambda: launch.job.statistics().executions, is_done
    )
    if not progress or launch.job.error():
        raise GramError(f"{contestant.title} could not run: {launch.job.error() or read_log(launch.folder)}")
    return progress


def run_timed(
    command: list[str],
    variables: dict[str, str],
    folder: Path,
    executions: Callable[[], int],
    is_done: Callable[[Progress], bool],
) -> Progress | None:
    """Starts the clock when `executions` first moves. Gives None if it never does."""
    before, clock = executions(), Clock()
    start: Progress | None = None
    progress = Progress(0.0, 0)

    def should_end() -> bool:
        nonlocal start, progress
        now = Progress(clock.seconds(), executions())
        if now.executions == before:
            return False
        start = start or now
        progress = max(progress, Progress(now.seconds - start.seconds, now.executions - start.executions))
        return is_done(progress)

    run_engine(command, variables, folder, should_end, POLL_SECONDS)
    return progress if executions() != before else None


class Clock:
    """The processor time of the processes that this one starts from now on, and of all under them."""

    def __init__(self) -> None:
        self._earlier = set(psutil.Process().children())

    def seconds(self) -> float:
        seconds = 0.0
        for child in set(psutil.Process().children()) - self._earlier:
            for process in family_of(child.pid):
                with suppress(psutil.Error):
                    times = process.cpu_times()
                    seconds += times.user + times.system + times.children_user + times.children_system
        return seconds
