"""Runs an engine so that it never outlives its campaign, however that ends."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from gram.conformance.execute import keeper
from gram.fuzz.campaign.engines import LOG

POLL_SECONDS = 0.05
SECONDS_TO_LEAVE = 2.0


def run_engine(
    command: list[str],
    environment: dict[str, str],
    folder: Path,
    should_end: Callable[[], bool],
    poll_seconds: float = POLL_SECONDS,
) -> int | None:
    """Gives its exit status, or None if it had to be ended. `environment` is all that it gets."""
    with (folder / LOG).open("wb") as log:
        process = subprocess.Popen(
            keeper.command(command),
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl-C goes to the campaign, which ends the engines in order.
        )
    try:
        while process.poll() is None and not should_end():
            time.sleep(poll_seconds)
        return process.returncode
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(SECONDS_TO_LEAVE)
        if process.poll() is None:
            keeper.end_descendants(process.pid)
        process.wait()


def family_of(pid: int | None = None) -> list[psutil.Process]:
    """A process, by default this one, and all under it."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def resident_bytes() -> int:
    total = 0
    for process in family_of():
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total
