"""libFuzzer and AFL++ behind one interface: how to start each, and where it leaves what it found.

An engine's exit status says little, so nothing here reads it.
"""

import math
import random
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from gram.fuzz.harness.job import Engine as EngineName
from gram.fuzz.harness.job import Job

LOG = "engine.log"
MOST_AFL_SEEDS = 400  # It calibrates each one before it starts.
MEMORY_LIMIT_MB = 4096


@dataclass(frozen=True)
class Launch:
    """One start of an engine. It runs in `folder`, which is its own."""

    job: Job
    folder: Path
    pools: Sequence[Path]  # Folders of inputs to start from. The first takes new ones.
    seconds: float
    seed: int
    max_length: int
    timeout: float


class Engine(Protocol):
    def prepare(self, launch: Launch) -> tuple[list[str], dict[str, str]]:
        """Gives the command, and what to add to its environment."""

    def failures(self, folder: Path) -> Iterator[Path]:
        """Gives the inputs on which the harness crashed, hung or leaked."""

    def discoveries(self, folder: Path) -> Iterator[Path]:
        """Gives the new inputs that the engine did not put in the pool itself."""

    def edges(self, folder: Path) -> int: ...


class LibFuzzer:
    def prepare(self, launch: Launch) -> tuple[list[str], dict[str, str]]:
        options = {
            "max_total_time": math.ceil(launch.seconds),
            "seed": launch.seed,
            "dict": launch.job.dictionary,
            "reload": 5,
        }
        return self.command(launch, options, launch.pools)

    def command(
        self, launch: Launch, options: dict[str, object], folders: Sequence[Path]
    ) -> tuple[list[str], dict[str, str]]:
        options = options | launch.job.libfuzzer_options()
        options |= {
            "max_len": launch.max_length,
            "timeout": math.ceil(launch.timeout),
            "rss_limit_mb": MEMORY_LIMIT_MB,
            "artifact_prefix": f"{launch.folder}/failed-",
            "report_slow_units": math.ceil(launch.timeout) + 60,
            "close_fd_mask": 3 if launch.job.setup.pair.search.is_noisy else 0,
        }
        flags = [f"-{name}={value}" for name, value in options.items()]
        return [str(launch.job.binary("libfuzzer")), *flags, *map(str, folders)], launch.job.environment("libfuzzer")

    def failures(self, folder: Path) -> Iterator[Path]:
        return folder.glob("failed-*")

    def discoveries(self, folder: Path) -> Iterator[Path]:
        return iter(())

    def edges(self, folder: Path) -> int:
        return max(map(int, re.findall(r" cov: (\d+)", read_log(folder))), default=0)


class Afl:
    def prepare(self, launch: Launch) -> tuple[list[str], dict[str, str]]:
        seeds = launch.folder / "seeds"
        seeds.mkdir()
        inputs = [path for pool in launch.pools for path in sorted(pool.iterdir())]
        for path in random.Random(launch.seed).sample(inputs, min(len(inputs), MOST_AFL_SEEDS)):
            with suppress(FileNotFoundError):  # libFuzzer replaces inputs as it finds smaller ones.
                shutil.copyfile(path, seeds / path.name)
        for number, data in enumerate(launch.job.seeds()):
            (seeds / f"start-{number}").write_bytes(data)
        milliseconds = str(round(1000 * launch.timeout))
        command = ["afl-fuzz", "-i", "seeds", "-o", "afl", "-x", str(launch.job.dictionary), "-s", str(launch.seed)]
        command += ["-V", str(math.ceil(launch.seconds)), "-G", str(launch.max_length), "-t", milliseconds]
        environment = {
            "AFL_NO_UI": "1",
            "AFL_NO_AFFINITY": "1",
            "AFL_SKIP_CPUFREQ": "1",
            "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1",  # Or it refuses to start where a service collects core dumps.
            "AFL_FAST_CAL": "1",
            "AFL_DISABLE_TRIM": "1",
            "AFL_HANG_TMOUT": milliseconds,
            "AFL_FORKSRV_INIT_TMOUT": "120000",
        }
        return [*command, "--", str(launch.job.binary("afl"))], environment | launch.job.environment("afl")

    def failures(self, folder: Path) -> Iterator[Path]:
        yield from folder.glob("afl/default/crashes/id*")
        yield from folder.glob("afl/default/hangs/id*")
        # It saves no seed that fails. It says so after the seed's dry run, of a hang without naming it, and goes on.
        _, *dry_runs = re.split(r"dry run with '[^']*orig:([\w-]+)'", read_log(folder, 1 << 20))
        for name, account in zip(dry_runs[::2], dry_runs[1::2], strict=True):
            if "results in a" in account:
                yield folder / "seeds" / name

    def discoveries(self, folder: Path) -> Iterator[Path]:
        return folder.glob("afl/default/queue/id*+cov*")

    def edges(self, folder: Path) -> int:
        with suppress(FileNotFoundError):
            if found := re.search(r"edges_found +: (\d+)", (folder / "afl/default/fuzzer_stats").read_text("latin-1")):
                return int(found[1])
        return 0


ENGINES: dict[EngineName, Engine] = {"libfuzzer": LibFuzzer(), "afl": Afl()}


def read_log(folder: Path, last_bytes: int = 4096) -> str:
    """Gives the end of an engine's log, without its colours."""
    try:
        with (folder / LOG).open("rb") as log:
            log.seek(max(0, log.seek(0, 2) - last_bytes))
            return re.sub(r"\x1b[\[(][\d;?]*[A-Za-z]|\x0f", "", log.read().decode(errors="replace"))
    except FileNotFoundError:
        return ""
