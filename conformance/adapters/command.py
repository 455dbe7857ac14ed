"""`cmd:COMMAND`: a shell command that reads a source on standard input, prints the JSON form, and exits 0 or 1."""

import os
import selectors
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from gram.conformance.adapters.adapter import ENDLESS, Constants, Report, most_items
from gram.conformance.compare.json_form import parse_lines
from gram.conformance.execute.endings import KEPT_LOG_BYTES, describe_end, sanitizer_report
from gram.conformance.execute.lexers import Failure

BYTES_PER_ITEM = 1024
POLL_SECONDS = 0.02


class Command:
    def __init__(self, command: str) -> None:
        if not command.strip():
            raise ValueError("the form is cmd:COMMAND")
        self._command = command

    def report(self, source: bytes) -> Report | Failure:
        with tempfile.TemporaryFile() as stdin:
            stdin.write(source)
            stdin.seek(0)
            with start(self._command, stdin) as process:
                try:
                    output, errors = _read(process, BYTES_PER_ITEM * most_items(source))
                    if output is None:
                        return ENDLESS
                    status = process.wait()
                finally:
                    end_group(process)
        if status not in (0, 1):
            return describe_end(status, errors)
        # A sanitizer exits 1, as a lexer does for an error in the source. UBSan may even go on.
        return sanitizer_report(errors) or Report(parse_lines(output), errors if status else None)

    def constants(self, source: bytes) -> Constants:
        return Constants([], [])


def start(
    command: str, stdin: IO[bytes] | int, folder: Path | None = None, /, **variables: str
) -> "subprocess.Popen[bytes]":
    # A command that was built for AFL++ must not take the harness's engine for its own.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("__AFL")} | variables
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, shell=True, cwd=folder, env=environment, stdin=stdin, stdout=pipe, stderr=pipe, process_group=0
    )


def end_group(process: "subprocess.Popen[bytes]") -> None:
    """What has left the group, or outlives this process, is for the keeper to end (execute/keeper.py)."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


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
            del errors[:-KEPT_LOG_BYTES]
    return bytes(output) if len(output) <= limit else None, errors.decode(errors="replace")
