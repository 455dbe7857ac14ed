"""Keeps the processes that run lexers within their limits, and lets none outlive its work.

A keeper is a subreaper: a process under it that loses its parent becomes its child, and not init's. So it can find
them all, even one that called setsid. The sandbox's worker is a keeper, and this module as a program is an engine's.
"""

import ctypes
import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

from gram import locations

MOST_MEMORY = 2 << 30  # Resident bytes, of all processes together.
MOST_PROCESSES = 256
SECONDS_BETWEEN_LOOKS = 0.2

_ENGINE_MEMORY = 512 << 20  # For an engine's own needs, so that what passes the limit there does so in a replay too.
_PR_SET_CHILD_SUBREAPER = 36


class Excess(NamedTuple):
    cause: str
    message: str
    culprits: list[psutil.Process]


class Keeper:
    """Makes this process one. It blocks SIGCHLD, which a child must undo."""

    def __init__(self) -> None:
        self.status = 0  # Of the last child, as subprocess gives it: a signal is negative.
        self._parent = os.getppid()
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])

    def watch(self, child: int) -> Iterator[list[psutil.Process]]:
        """Now and then kills the orphans, and yields the child and all under it. Leaves no process once that ends."""
        while not self._ends_soon(child):
            descendants = psutil.Process().children(recursive=True)
            family = [psutil.Process(child), *psutil.Process(child).children(recursive=True)]
            is_forsaken = os.getppid() != self._parent
            kill(descendants if is_forsaken else (it for it in descendants if _is_orphan(it, child)))
            yield family
        with suppress(ChildProcessError):  # With no child it has no descendant either.
            while True:
                if os.waitpid(-1, os.WNOHANG)[0] == 0:
                    end_descendants(os.getpid())

    def _ends_soon(self, child: int) -> bool:
        deadline = time.monotonic() + SECONDS_BETWEEN_LOOKS
        while (left := deadline - time.monotonic()) > 0:
            pid, status = os.waitpid(-1, os.WNOHANG)
            if pid == child:
                self.status = os.waitstatus_to_exitcode(status)
                return True
            if pid == 0:
                signal.sigtimedwait([signal.SIGCHLD], left)
        return False


def excess_of(family: list[psutil.Process], most_memory: int) -> Excess | None:
    if len(family) > MOST_PROCESSES:
        return Excess("too-many-processes", f"It ran more than {MOST_PROCESSES} processes.", family[MOST_PROCESSES:])
    sizes = {}
    for process in family:
        with suppress(psutil.Error):
            sizes[process] = process.memory_info().rss
    if sum(sizes.values()) > most_memory:
        return Excess(
            "out-of-memory", f"It took more than {most_memory >> 20:,} MiB.", [max(sizes, key=sizes.__getitem__)]
        )
    return None


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def end_descendants(keeper: int) -> None:
    """Kills all that runs under a keeper. It looks again until none is left, since one may fork as it is killed."""
    with suppress(psutil.NoSuchProcess):
        while alive := list(filter(_is_alive, psutil.Process(keeper).children(recursive=True))):
            kill(alive)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE and process.uids().real == os.getuid()
    return False


def _is_orphan(process: psutil.Process, child: int) -> bool:
    with suppress(psutil.Error):
        return process.pid != child and process.ppid() == os.getpid()
    return False


def command(engine: Sequence[str]) -> list[str]:
    """The command that runs `engine` under a keeper, which ends with it, and ends it if the caller dies."""
    return [locations.python(), "-P", "-m", "gram.conformance.execute.keeper", *engine]


def _keep_engine(engine: list[str]) -> int:
    """Past a limit it kills only the culprits, so the engine sees a crash and goes on."""
    keeper = Keeper()
    try:
        child = os.posix_spawnp(engine[0], engine, os.environ, setsigmask=(), setsigdef=[signal.SIGPIPE])
    except OSError as error:
        sys.exit(f"{engine[0]}: {error.strerror}")
    signal.signal(signal.SIGTERM, lambda *_: os.kill(child, signal.SIGTERM))
    for family in keeper.watch(child):
        if excess := excess_of(family, MOST_MEMORY + _ENGINE_MEMORY):
            print(f"gram: killed a process. {excess.message}", file=sys.stderr)
            kill(excess.culprits)
    return keeper.status if keeper.status >= 0 else 128 - keeper.status


if __name__ == "__main__":
    sys.exit(_keep_engine(sys.argv[1:]))
