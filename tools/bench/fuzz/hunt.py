"""One run of the benchmark: one contestant looks for one fault, and stops at its first find."""

import math
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from gram import language_file
from gram.conformance.compare.differences import differences
from gram.conformance.execute.lexers import LoadedPair
from gram.conformance.trial import CUSTOM, Setup, Trial
from gram.errors import GramError
from gram.fuzz.campaign.engines import ENGINES, Launch, read_log
from gram.fuzz.campaign.state import Pool
from gram.fuzz.faults.catalogue import Fault, environment
from gram.fuzz.harness.findings import Finding
from gram.fuzz.harness.job import Job
from gram.language import Language
from gram.tools.bench.contestants import Contestant, Progress, new_launch, race


class Stage(NamedTuple):
    harness: str
    seconds: float = math.inf
    sweeps: bool = False  # It starts with the sweep, which only libFuzzer runs.


# The parts of a campaign, in turn on one core. Each starts from the inputs that the earlier ones kept.
STAGES = (
    Stage("differential", 5),
    Stage("vector", 1.5),
    Stage("consistency", 1.5),
    Stage("differential", sweeps=True),
)


def hunt(fault: Fault, contestant: Contestant, programs: Path, seed: int, limit: float) -> float | None:
    """Gives the seconds to the first find, or None. It sets the environment, so it needs a process of its own."""
    os.environ.update(environment(programs, [fault.name]))
    has_stages = contestant.guided and fault.harness == "differential"
    with tempfile.TemporaryDirectory() as scratch:
        chase = _Chase(fault, contestant, Path(scratch), seed, limit)
        for stage in STAGES if has_stages else [Stage(fault.harness)]:
            if chase.seconds < limit and (finds := chase.run(stage)):
                _require_planted(finds, fault)
                return chase.seconds if chase.seconds <= limit else None
    return None


class _Chase:
    def __init__(self, fault: Fault, contestant: Contestant, folder: Path, seed: int, limit: float) -> None:
        self.seconds = 0.0
        self._contestant, self._folder, self._seed, self._limit = contestant, folder, seed, limit
        is_shipped = fault.harness == "differential"
        self._setup = Setup(language_file.load(fault.setup["language"]) if is_shipped else Language(name=CUSTOM))
        self._pool = Pool(folder / "pool")

    def run(self, stage: Stage) -> list[Trial]:
        launch = self._prepare(stage)
        job, engine = launch.job, ENGINES[self._contestant.engine]
        seconds = min(stage.seconds, self._limit - self.seconds)

        def has_found() -> bool:
            return bool(job.statistics().hits or any(engine.failures(launch.folder)))

        def is_done(progress: Progress) -> bool:
            return progress.seconds >= seconds or has_found()

        progress = race(self._contestant, launch, is_done)
        if progress.seconds < seconds and not has_found():
            raise GramError(f"{self._contestant.title} ended early: {read_log(launch.folder)}")
        self.seconds += progress.seconds
        self._pool.add(path.read_bytes() for path in engine.discoveries(launch.folder))
        finds = [Finding.load(job.findings / name).trial for name in job.statistics().hits]
        for path in engine.failures(launch.folder):
            if not _fails_again(job, path):
                raise GramError(f"{self._contestant.title} failed, and not of the fault: {read_log(launch.folder)}")
            finds.append(job.decode(path.read_bytes()))
        return finds

    def _prepare(self, stage: Stage) -> Launch:
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        job = Job.create(folder / "job", stage.harness, self._setup, guided=self._contestant.guided)
        self._pool.add(job.seeds())
        if stage.sweeps and self._contestant.engine == "libfuzzer":
            started = time.process_time()
            job.start_sweep()
            self.seconds += time.process_time() - started  # Making inputs is fuzzing, and no start-up.
        max_length = Job(job.folder, job.harness, job.setup).max_length()  # With the additions, for everyone.
        self._seed += 1
        return new_launch(job, folder / "run", [self._pool.folder], self._seed, max_length)


def _fails_again(job: Job, path: Path) -> bool:
    variables = os.environ | job.environment("libfuzzer")
    replay = subprocess.run([job.binary("libfuzzer"), path], cwd=job.folder, env=variables, capture_output=True)
    return replay.returncode != 0


def _require_planted(finds: list[Trial], fault: Fault) -> None:
    """This process has the real lexers, which must agree on what was found."""
    for trial in finds:
        loaded = LoadedPair(trial.setup)
        if differences(loaded.run(0, trial.source), loaded.run(1, trial.source)):
            raise GramError(
                f"looking for {fault.name} met a real divergence: {trial.setup.to_table()} {trial.source!r}"
            )
