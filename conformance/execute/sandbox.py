"""Runs trials in another process, so that a crash or a hang is an outcome like any other."""

import os
import re
import signal
import socket
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Self, TypeVar

from gram import locations
from gram.conformance.execute.lexers import Failure, LoadedPair, Outcome
from gram.conformance.pair import Pair
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError

DEFAULT_TIMEOUT = 10.0
SECONDS_PER_BYTE = 50e-6  # A large source is slow in the reference, and no hang.
KEPT_LOG_BYTES = 8000

_CLUTTER = re.compile(r" \(BuildId: \w+\)|(?m:^ +#\d+ .*/libpython3.*\n)")  # It buries the lexer's frames in a report.
_Answer = TypeVar("_Answer")


class Sandbox:
    """Talks to one worker (sandbox_worker.py), which lives until `close`."""

    def __init__(self, interpreter: Path | None, timeout: float = DEFAULT_TIMEOUT, *, symbolize: bool = True) -> None:
        """Without `symbolize` a crash report has no function names, and takes a tenth of the time."""
        self.timeout = timeout
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lives as long as the worker.
        self._setup: Setup | None = None  # The one that the worker has.
        ours, theirs = socket.socketpair()
        sanitizer = f"detect_leaks=0:handle_abort=1:symbolize={int(symbolize)}:print_stacktrace=1"
        with theirs:
            self._worker = subprocess.Popen(
                [locations.python(), "-P", "-m", "gram.conformance.execute.worker", str(theirs.fileno())],
                executable=interpreter,
                env=os.environ | {"ASAN_OPTIONS": sanitizer, "UBSAN_OPTIONS": sanitizer},
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C must not look like a crash of the lexer.
            )
        self._connection = Connection(ours.detach())

    def run(self, trial: Trial) -> tuple[Outcome, Outcome]:
        """Gives the reference's outcome and the candidate's."""
        outcomes = self.call(trial, LoadedPair.outcomes)
        if isinstance(outcomes, Failure):  # One of them died, and only running each alone tells which.
            return self.run_side(trial, 0), self.run_side(trial, 1)
        return outcomes

    def run_side(self, trial: Trial, side: int) -> Outcome:
        return self.call(trial, partial(_run_side, side))

    def holds(self, trial: Trial, claim: Callable[[LoadedPair, bytes], bool]) -> bool:
        """Tests a claim in the worker, so that no output has to cross. It does not hold if the worker dies of it."""
        return self.call(trial, claim) is True

    def call(self, trial: Trial, function: Callable[[LoadedPair, bytes], _Answer]) -> _Answer | Failure:
        """Runs a function in the worker. Gives a Failure if the worker dies of it."""
        self._log.truncate(self._log.seek(0))  # The worker writes at this offset too.
        setup = None if trial.setup == self._setup else trial.setup
        self._setup = trial.setup
        seconds = (trial.timeout or self.timeout) + SECONDS_PER_BYTE * len(trial.source)
        try:
            self._connection.send((setup, function, trial.source, seconds))
            kind, content = self._connection.recv()
        except (EOFError, ConnectionError):
            raise GramError(f"the process that runs the lexers ended: {self._read_log()}") from None
        if kind == "error":
            raise GramError(content)
        if kind == "died":
            self._setup = None
            return describe_death(content, self._read_log())
        answer: _Answer = content
        return answer

    def close(self) -> None:
        os.killpg(self._worker.pid, signal.SIGKILL)
        self._worker.wait()
        self._connection.close()
        self._log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_log(self) -> str:
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 4 * KEPT_LOG_BYTES))
        return self._log.read().decode(errors="replace")


def _run_side(side: int, loaded: LoadedPair, source: bytes) -> Outcome:
    return loaded.run(side, source)


def open_sandbox(pair: Pair, timeout: float = DEFAULT_TIMEOUT, *, symbolize: bool = True) -> Sandbox:
    """Runs native code under the sanitizers."""
    is_native = any(impl == "c" or impl.startswith("lib:") for impl in pair.impls)
    return Sandbox(locations.sanitized_python() if is_native else None, timeout, symbolize=symbolize)


def describe_death(status: int, log: str) -> Failure:
    """`status` is as subprocess gives it: a signal is negative."""
    if status == -signal.SIGALRM:
        return Failure("hang")
    report = re.search(r"^.*(?:ERROR: \w+Sanitizer: ([\w-]+)|runtime error: ([a-z -]*[a-z]))", log, re.MULTILINE)
    if report:
        detail = log[report.start() :].partition("Shadow bytes around")[0]
        return Failure("crash", (report[1] or report[2]).replace(" ", "-"), _CLUTTER.sub("", detail)[:KEPT_LOG_BYTES])
    return Failure("crash", f"signal-{-status}" if status < 0 else f"exit-{status}", log[-KEPT_LOG_BYTES:])
