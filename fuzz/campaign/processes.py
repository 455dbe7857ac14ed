"""Runs an engine so that it never outlives its campaign, however that ends."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from gram.fuzz.campaign.engines import LOG

POLL_SECONDS = 0.05
SECONDS_TO_LEAVE = 3.0


def run_engine(
    command: list[str],
    environment: dict[str, str],
    folder: Path,
    should_end: Callable[[], bool],
    poll_seconds: float = POLL_SECONDS,
) -> None:
    with (folder / LOG).open("wb") as log:
        process = subprocess.Popen(
            ["setpriv", "--pdeathsig", "TERM", *command],
            cwd=folder,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl-C goes to the campaign, which ends the engines in order.
        )
    try:
        while process.poll() is None and not should_end():
            time.sleep(poll_seconds)
    finally:
        family = list(descendants(process.pid)) if process.poll() is None else []
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(SECONDS_TO_LEAVE)
        for pid in family:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        process.wait()


def descendants(pid: int) -> Iterator[int]:
    """Gives `pid` and every process under it."""
    yield pid
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            for child in (thread / "children").read_text().split():
                yield from descendants(int(child))


def resident_bytes() -> int:
    """The memory of this process and all under it."""
    pages = 0
    for pid in descendants(os.getpid()):
        with suppress(OSError, IndexError):
            pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE")
