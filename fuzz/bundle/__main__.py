"""Writes the folder that OSS-Fuzz and ClusterFuzzLite call $OUT. It holds all that it needs, wherever it is moved.

Usage: python -m gram.fuzz.bundle FOLDER HARNESS_libfuzzer...
"""

import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from gram import checkout, language_file
from gram.conformance.trial import Setup
from gram.fuzz.harness.job import HARNESSES, Job

_UNUSED = shutil.ignore_patterns("__pycache__", "test", "idlelib", "tkinter", "ensurepip", "*-packages", "config-*")
_ALWAYS_THERE = re.compile(r"lib(c|m|dl|rt|util|pthread|resolv)\.so")


def add_target(folder: Path, name: str, program: Path, harness: str, language: str) -> None:
    """A program that finds a job beside itself needs no environment."""
    shutil.copy(program, folder / name)
    job = Job.create(folder / f"{name}.job", harness, Setup(language_file.load(language)), strict=True)
    job.dictionary.rename(folder / f"{name}.dict")
    options = job.libfuzzer_options() | {"max_len": job.max_length(), "dict": f"{name}.dict"}
    lines = ["[libfuzzer]", *(f"{key} = {value}" for key, value in options.items())]
    if job.harness.differential:
        lines += ["[asan]", "detect_leaks = 0"]
    (folder / f"{name}.options").write_text("\n".join(lines) + "\n")
    with zipfile.ZipFile(folder / f"{name}_seed_corpus.zip", "w") as seeds:
        for number, seed in enumerate(job.seeds()):
            seeds.writestr(zipfile.ZipInfo(f"seed-{number}"), seed)


def add_python(home: Path, program: Path) -> None:
    """Copies the standard library, Gram's package, and the shared libraries that `program` loads."""
    library = Path(sysconfig.get_path("stdlib"))
    shutil.copytree(library, home / library.relative_to(sys.base_prefix), ignore=_UNUSED, ignore_dangling_symlinks=True)
    checkout.stage(home)
    (home / "lib").mkdir(exist_ok=True)
    loaded = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    for name, path in re.findall(r"(\S+) => (/.*) \(", loaded):
        if not _ALWAYS_THERE.match(name):
            shutil.copyfile(path, home / "lib" / name)


def main() -> None:
    folder, *paths = map(Path, sys.argv[1:])
    programs = {path.name.removesuffix("_libfuzzer"): path for path in paths if path.name.endswith("_libfuzzer")}
    for harness, program in programs.items():
        if HARNESSES[harness].per_language:
            for language in language_file.SHIPPED:
                name = f"{harness}_{language}".replace(".", "_")  # The services take no dot in a target's name.
                add_target(folder, name, program, harness, language)
        else:
            add_target(folder, harness, program, harness, "gram")
    add_python(folder / "python", programs["differential"])


if __name__ == "__main__":
    main()
