"""Runs one engine on one harness, with the engine's own output: `bazel run //fuzz:NAME_run`.

It is for working on a harness. `gram fuzz` is what minimizes and files the findings.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import get_args

from gram.conformance.trial import Setup
from gram.fuzz.job import HARNESSES, Engine, Job
from gram.reference import language_file

_AFL_SETTINGS = ("AFL_SKIP_CPUFREQ", "AFL_NO_AFFINITY", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "AFL_NO_UI")


def write_seeds(job: Job, folder: Path) -> list[Path]:
    folder.mkdir(exist_ok=True)
    seeds = {folder / f"seed-{number}": seed for number, seed in enumerate(job.seeds())}
    for path, seed in seeds.items():
        path.write_bytes(seed)
    return list(seeds)


def fuzz(job: Job, engine: Engine, seconds: int, output: int | None = None) -> subprocess.CompletedProcess[bytes]:
    """Leaves the engine's own files in the job's folder. `output` is as subprocess takes it."""
    write_seeds(job, job.folder / "corpus")
    program, length = str(job.binary(engine)), job.max_length()
    variables = os.environ | job.environment(engine)
    if engine == "afl":
        variables |= dict.fromkeys(_AFL_SETTINGS, "1")
        options = f"-i corpus -o afl -V {seconds} -G {length} -t 5000 -x {job.dictionary.name} --"
        command = ["afl-fuzz", *options.split(), program]
    else:
        flags = job.libfuzzer_options() | {"max_total_time": seconds, "max_len": length, "dict": job.dictionary}
        command = [program, *(f"-{name}={value}" for name, value in flags.items()), "-timeout=10", "corpus"]
    return subprocess.run(command, cwd=job.folder, env=variables, stdout=output, stderr=subprocess.STDOUT)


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
    return 1 if status or statistics.hits or any(folder.glob("afl/default/[ch]*s/id*")) else 0


if __name__ == "__main__":
    sys.exit(main())
