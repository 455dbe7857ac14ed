"""The fuzzers that the benchmarks compare, and the one clock that times them all.

The clock counts the processor time of an engine and all its children, from the first input on. So start-up is left
out for everyone, and other work on the machine hardly shows.
"""

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gram import locations
from gram.errors import GramError
from gram.fuzz.campaign.engines import ENGINES, Launch, read_log
from gram.fuzz.campaign.processes import descendants, run_engine
from gram.fuzz.harness.job import Engine, Job
from gram.tools.build import bazel, toolchain

POLL_SECONDS = 0.01
NO_LIMIT = 3600.0  # For an engine's own clocks, which run on the wall.
_TIME_FIELDS = slice(11, 15)  # Of /proc/PID/stat, after the name: its own times, and those of its ended children.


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
    """Runs an engine until `is_done`, or until it ends. The calling process must have no other children."""
    command, variables = ENGINES[contestant.engine].prepare(launch)
    if contestant.is_atheris:
        command[:1] = [locations.python(), "-P", "-m", "gram.tools.bench.atheris_harness"]
    before = launch.job.statistics().executions
    start: Progress | None = None
    progress = Progress(0.0, 0)

    def should_end() -> bool:
        nonlocal start, progress
        now = Progress(_processor_seconds(), launch.job.statistics().executions)
        if now.executions == before:
            return False
        start = start or now
        progress = max(progress, Progress(now.seconds - start.seconds, now.executions - start.executions))
        return is_done(progress)

    run_engine([*command, *flags], variables, launch.folder, should_end, POLL_SECONDS)
    if launch.job.statistics().executions == before or launch.job.error():
        raise GramError(f"{contestant.title} could not run: {launch.job.error() or read_log(launch.folder)}")
    return progress


def _processor_seconds() -> float:
    ticks = 0
    for pid in list(descendants(os.getpid()))[1:]:
        with suppress(OSError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[_TIME_FIELDS]))
    return ticks / os.sysconf("SC_CLK_TCK")
