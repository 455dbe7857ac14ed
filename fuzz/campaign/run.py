"""Runs one engine on one harness, with the engine's own output: `bazel run //fuzz:NAME_run`.

It is for working on a harness. `gram fuzz` is what minimizes and files the findings.
"""

import argparse
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import get_args

from gram import language_file
from gram.conformance.trial import Setup
from gram.fuzz.campaign.engines import ENGINES, Launch
from gram.fuzz.harness.job import HARNESSES, Engine, Job

HANG_SECONDS = 10.0


def write_seeds(job: Job, folder: Path) -> None:
    folder.mkdir()
    for number, seed in enumerate(job.seeds()):
        (folder / f"seed-{number}").write_bytes(seed)


def fuzz(job: Job, engine: Engine, seconds: int, output: int | None = None) -> subprocess.CompletedProcess[bytes]:
    """Leaves the engine's own files in the job's folder. `output` is as subprocess takes it."""
    pool = job.folder / "corpus"
    write_seeds(job, pool)
    launch = Launch(job, job.folder, [pool], seconds, 1 + secrets.randbelow(1 << 24), job.max_length(), HANG_SECONDS)
    command, variables = ENGINES[engine].prepare(launch)
    return subprocess.run(command, cwd=job.folder, env=os.environ | variables, stdout=output, stderr=subprocess.STDOUT)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", nargs="?", default="gram", choices=language_file.SHIPPED)
    parser.add_argument("--harness", choices=HARNESSES, default=os.environ.get("GRAM_HARNESS", "differential"))
    parser.add_argument("--engine", choices=get_args(Engine), default="libfuzzer")
    parser.add_argument("--time", type=int, default=60, metavar="SECONDS")
    parser.add_argument("--unguided", action="store_true", help="without Gram's mutator and feedback from outputs")
    arguments = parser.parse_args()
    folder, setup = Path(tempfile.mkdtemp(prefix="gram-job-")), Setup(language_file.load(arguments.language))
    job = Job.create(folder, arguments.harness, setup, guided=not arguments.unguided)
    status = fuzz(job, arguments.engine, arguments.time).returncode
    statistics = job.statistics()
    print(f"{statistics.executions} inputs, {statistics.compared} lexed, {len(statistics.hits)} findings, in {folder}")
    return 1 if status or statistics.hits or any(ENGINES[arguments.engine].failures(folder)) else 0


if __name__ == "__main__":
    sys.exit(main())
