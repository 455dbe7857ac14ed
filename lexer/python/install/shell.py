"""What every set-up step needs: running a program, telling the user, taking turns and the user's cache."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

Command = Sequence[str | Path]


def say(message: str) -> None:
    print(f"gram: {message}", file=sys.stderr, flush=True)


def fail(message: str) -> NoReturn:
    say(message)
    raise SystemExit(2)


def capture(command: Command, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Runs a command with no input, and gathers both of its outputs in `stdout`."""
    return subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )


def run(command: Command, advice: str) -> str:
    """Returns a command's output. If it fails, shows the end of that output and stops with `advice`."""
    result = capture(command)
    if result.returncode != 0:
        print(*result.stdout.splitlines()[-10:], sep="\n", file=sys.stderr)
        fail(advice)
    return result.stdout.strip()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other processes from changing `folder` meanwhile."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = (folder.parent / f".{folder.name}.lock").open("w")
    except OSError as error:
        fail(f"cannot write in {folder.parent}: {error.strerror}")
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cache_folder() -> Path:
    """Where tools and Bazel's results are kept, for all checkouts."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "gram"


def cached(name: str, install: Callable[[Path], None]) -> Path:
    """Returns the cache's folder of this name, after `install` has filled it, now or on an earlier run."""
    folder = cache_folder() / name
    marker = folder / ".complete"
    if not marker.exists():
        with locked(folder):
            if not marker.exists():
                shutil.rmtree(folder, ignore_errors=True)  # what an interrupted run left
                install(folder)
                marker.touch()
    return folder
