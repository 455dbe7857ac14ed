"""`cmd:COMMAND`: a shell command that reads a source on standard input, prints the JSON form, and exits 0 or 1."""

import os
import selectors
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from gram.conformance.adapters.adapter import ENDLESS, Report, most_items
from gram.conformance.compare.json_form import parse_lines
from gram.conformance.execute.lexers import Failure
from gram.conformance.execute.sandbox import KEPT_LOG_BYTES, describe_death

BYTES_PER_ITEM = 1024
POLL_SECONDS = 0.02


class Command:
    def __init__(self, command: str) -> None:
        if not command.strip():
            raise ValueError("the form is cmd:COMMAND")
        self._command = command

    def report(self, source: bytes) -> Report | Failure:
        with ExitStack() as held:
            stdin = held.enter_context(tempfile.TemporaryFile())
            stdin.write(source)
            stdin.seek(0)
            with _guarded_group() as group:
                process = held.enter_context(self._start(stdin, group))
                output, errors = _read(process, BYTES_PER_ITEM * most_items(source))
                if output is None:
                    return ENDLESS
                status = process.wait()
        if status not in (0, 1):
            return describe_death(status, errors)
        return Report(parse_lines(output), errors if status else None)

    def _start(self, stdin: IO[bytes], group: int) -> "subprocess.Popen[bytes]":
        # A command that was built for AFL++ must not take the harness's engine for its own.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("__AFL")}
        return subprocess.Popen(
            ["/bin/sh", "-c", self._command],
            env=environment,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            process_group=group,
        )


@contextmanager
def _guarded_group() -> Iterator[int]:
    """A process group that ends with this block, or with this process.

    A hang is ended by killing this process, which then cleans nothing up. So the group's leader waits on a pipe from
    here, and kills the group when that closes.
    """
    with subprocess.Popen(["/bin/sh", "-c", "read _; kill -KILL 0"], stdin=subprocess.PIPE, process_group=0) as guard:
        try:
            yield guard.pid
        finally:
            os.killpg(guard.pid, signal.SIGKILL)


def _read(process: "subprocess.Popen[bytes]", limit: int) -> tuple[bytes | None, str]:
    """Gives the standard output, or None if it passes `limit`, and the end of the standard error."""
    assert process.stdout is not None
    assert process.stderr is not None
    output, errors = bytearray(), bytearray()
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, output)
        pipes.register(process.stderr, selectors.EVENT_READ, errors)
        while pipes.get_map() and len(output) <= limit:
            has_ended = process.poll() is not None  # What it left in the background may keep the pipes open.
            ready = pipes.select(0 if has_ended else POLL_SECONDS)
            if has_ended and not ready:
                break
            for pipe, _ in ready:
                pipe.data.extend(chunk := os.read(pipe.fd, 1 << 16))
                if not chunk:
                    pipes.unregister(pipe.fileobj)
            del errors[: -4 * KEPT_LOG_BYTES]
    return bytes(output) if len(output) <= limit else None, errors.decode(errors="replace")
