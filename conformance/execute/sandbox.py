"""Runs trials in another process, so that a crash or a hang is an outcome like any other.

Sandbox ── control ──▶ worker ── fork ──▶ child, which runs the lexers
   └─────────────────── connection ─────────┘
"""

import os
import pickle
import select
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self, TypeVar

from gram import locations
from gram.conformance.execute.endings import KEPT_LOG_BYTES, describe_end
from gram.conformance.execute.keeper import end_descendants
from gram.conformance.execute.lexers import Failure, LoadedPair, Outcome
from gram.conformance.pair import Pair
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError

DEFAULT_TIMEOUT = 10.0
SECONDS_PER_BYTE = 50e-6  # A large source is slow in the reference, and no hang.
SECONDS_TO_LOAD = 15.0  # A user's lexer.
SECONDS_TO_START = 120.0  # The worker, on a busy machine.
MOST_IDLE_ENDS = 3  # In a row.

_Answer = TypeVar("_Answer")


class _Child:
    """The Sandbox's end of a connection."""

    def __init__(self, control: socket.socket, request_id: int, proven: Setup | None) -> None:
        ours, theirs = socket.socketpair()
        self.connection = Connection(ours.detach())
        self.first_request = request_id
        self.setup: Setup | None = None  # The one that it has.
        with theirs:
            socket.send_fds(control, [b"+"], [theirs.fileno()])
        self.connection.send((request_id, proven))


class Sandbox:
    """Talks to one worker (worker.py), which lives until `close`."""

    def __init__(
        self,
        interpreter: Path | None,
        timeout: float = DEFAULT_TIMEOUT,
        *,
        symbolize: bool = True,
        lexers: Path | None = None,
    ) -> None:
        """Without `symbolize` a crash report has no function names, and takes a tenth of the time.

        `lexers` is the folder of a copy of Gram's two (fuzz/measure/lexer_copy.py), to run in their place.
        """
        self.timeout = timeout
        self._request_id = 0
        self._child: _Child | None = None
        self._proven: Setup | None = None  # The last that the reference was seen to open and survive.
        self._parts: list[Any] = []  # Of the last request.
        self._log = bytearray()  # The end of what was printed since the last request began.
        self._in_use = threading.RLock()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        options = f"detect_leaks=0:handle_abort=1:handle_sigill=1:symbolize={int(symbolize)}:print_stacktrace=1"
        module = "gram.conformance.execute.worker"
        with theirs:
            self._worker = subprocess.Popen(
                [locations.python(), "-P", "-m", module, str(theirs.fileno()), lexers or ""],
                executable=interpreter,
                env=os.environ | dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS", "LSAN_OPTIONS"), options),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C must not look like a crash of the lexer.
            )
        assert self._worker.stdout is not None
        self._output = self._worker.stdout
        os.set_blocking(self._output.fileno(), False)

    def run(self, trial: Trial) -> tuple[Outcome, Outcome]:
        """Gives the reference's outcome and the candidate's, as `LoadedPair.outcomes` does."""
        answer = self.call(trial, _run_both)
        if not isinstance(answer, Failure):
            return answer or (self._parts[0], self._parts[0])
        if not self._parts:
            return answer, self.call(trial, _run_candidate)
        if trial.setup.pair.reference == "reference":
            self._proven = trial.setup
        return self._parts[0], answer

    def run_side(self, trial: Trial, side: int) -> Outcome:
        return self.call(trial, partial(_run_side, side))

    def holds(self, trial: Trial, claim: Callable[[LoadedPair, bytes], bool]) -> bool:
        """Tests a claim in the child, so that no output has to cross. It does not hold if the child dies of it."""
        return self.call(trial, claim) is True

    def call(self, trial: Trial, function: Callable[[LoadedPair, bytes], _Answer]) -> _Answer | Failure:
        """Runs a function in the child. Gives a Failure if the child dies of it, and never for one that died before."""
        with self._in_use:
            try:
                for _ in range(MOST_IDLE_ENDS):
                    if answered := self._ask(trial, function):
                        return answered[0]
            except BaseException:
                self.replace_child()  # It may be in the middle of a message.
                raise
            raise self._broken()

    def replace_child(self) -> None:
        """Has the next request run in a process that has run nothing."""
        if child := self._child:
            self._child = None
            child.connection.close()
            if self._worker.returncode is None:
                end_descendants(self._worker.pid)

    def close(self) -> None:
        """Another thread may call this, which wakes the one that waits."""
        if self._worker.poll() is None:
            self._worker.send_signal(signal.SIGSTOP)  # So it forks no more, and reports no death as the lexer's.
            end_descendants(self._worker.pid)
            self._worker.kill()
            self._worker.wait()
        with self._in_use:
            for resource in (self._child and self._child.connection, self._control, self._output):
                if resource:
                    resource.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, trial: Trial, function: Callable[[LoadedPair, bytes], _Answer]) -> tuple[_Answer | Failure] | None:
        """Gives None if the child had ended before it began."""
        child = self._send(trial, function)
        seconds = (trial.timeout or self.timeout) + SECONDS_PER_BYTE * len(trial.source)
        has_begun, limit = False, SECONDS_TO_START
        while self._is_ready(child.connection, limit):
            try:
                request_id, kind, content = child.connection.recv()
            except (EOFError, OSError):
                end = self._end_of(child, limit)
                return (end,) if has_begun else None
            if request_id != self._request_id:  # A lexer forked, and both halves came back to answer.
                continue
            if kind == "answer":
                return (content,)
            if kind == "error":
                raise GramError(content)
            self._parts += [content] if kind == "part" else []
            has_begun, limit = True, SECONDS_TO_LOAD if kind == "loading" else seconds
        self.replace_child()
        return (Failure("hang"),) if has_begun else None

    def _send(self, trial: Trial, function: Callable[[LoadedPair, bytes], object]) -> _Child:
        if self._output.closed:
            raise self._broken()
        self._request_id += 1
        self._parts = []
        if self._child:
            self._read_output()
            self._log.clear()
        try:
            child = self._child = self._child or _Child(self._control, self._request_id, self._proven)
        except OSError:
            raise self._broken() from None
        setup = None if child.setup and child.setup.runs_like(trial.setup) else trial.setup
        child.setup = trial.setup
        with suppress(ConnectionError):  # It has ended, which the reader will see.
            child.connection.send((self._request_id, pickle.dumps((setup, function, trial.source))))
        return child

    def _end_of(self, child: _Child, limit: float) -> Failure:
        """Waits for the worker's word on a child that has closed its connection."""
        while self._is_ready(self._control, limit):
            try:
                first_request, status, excess = pickle.loads(self._control.recv(4096))
            except (EOFError, OSError):
                raise self._broken() from None
            if first_request == child.first_request:  # Any other is of a child that was replaced.
                self._child = None
                child.connection.close()
                self._read_output()
                log, self._log = self._log, bytearray()
                failure: Failure = excess or describe_end(status, log.decode(errors="replace"))
                return failure
        self.replace_child()
        return Failure("hang")

    def _is_ready(self, channel: Connection | socket.socket, seconds: float) -> bool:
        """Reads the output meanwhile, or a lexer that prints much would wait for ever."""
        poll = select.poll()
        poll.register(channel, select.POLLIN)
        poll.register(self._output, select.POLLIN)
        deadline = time.monotonic() + seconds
        while channel.fileno() not in dict(poll.poll(max(0, 1000 * (deadline - time.monotonic())))):
            if time.monotonic() > deadline:
                return False
            self._read_output()
        return True

    def _read_output(self) -> None:
        with suppress(BlockingIOError):
            self._log += os.read(self._output.fileno(), 1 << 20)  # More than a pipe holds.
        del self._log[:-KEPT_LOG_BYTES]

    def _broken(self) -> GramError:
        with suppress(ValueError):  # It is closed.
            self._read_output()
        return GramError(f"the process that runs the lexers ended: {self._log.decode(errors='replace')}")


def open_sandbox(pair: Pair, timeout: float = DEFAULT_TIMEOUT, *, symbolize: bool = True) -> Sandbox:
    """Runs native code under the sanitizers."""
    is_native = any(impl == "c" or impl.startswith("lib:") for impl in pair.impls)
    return Sandbox(locations.sanitized_python() if is_native else None, timeout, symbolize=symbolize)


# These run in the child.


def _run_side(side: int, loaded: LoadedPair, source: bytes) -> Outcome:
    return loaded.run(side, source)


def _run_candidate(loaded: LoadedPair, source: bytes) -> Outcome:
    outcome = loaded.run(1, source)
    loaded.check(source)
    return outcome


def _run_both(loaded: Any, source: bytes) -> tuple[Outcome, Outcome] | None:
    """Hands the reference's outcome over at once, in case the candidate crashes. None says that both give that."""
    first = loaded.run(0, source)
    loaded.reply("part", first)
    outcomes: tuple[Outcome, Outcome] = loaded.outcomes(source, first)
    return None if type(first) is tuple and outcomes == (first, first) else outcomes
