"""`server:COMMAND`: a shell command that is started once, and answers one source after another.

It reads a length (4 bytes, little-endian) and that many bytes, and prints the JSON form and then an empty line.
"""

import fcntl
import os
import re
import select
import signal
import subprocess
import termios
import zlib
from array import array
from contextlib import suppress
from pathlib import Path
from typing import Any

from gram.conformance.adapters.adapter import ENDLESS, Constants, Guidance, Report, most_items
from gram.conformance.adapters.command import BYTES_PER_ITEM, POLL_SECONDS, end_group, start
from gram.conformance.compare.json_form import MalformedError, parse_lines
from gram.conformance.execute.endings import KEPT_LOG_BYTES, describe_end, sanitizer_report
from gram.conformance.execute.lexers import Failure

NODE_MODULES = Path(__file__).absolute().with_name("node")

_EMPTY_LINE = re.compile(rb"\n\r?\n")
_PIPE_BYTES = 1 << 16
_MOST_CONSTANTS = 20_000


class Server:
    def __init__(self, command: str) -> None:
        if not command.strip():
            raise ValueError("the form is server:COMMAND")
        self._constants = Constants([], [])  # Those that it has said its code holds.
        self._command, self._folder = command, Path.cwd()
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # As Python has it, but for the one that a harness embeds.
        self._number = zlib.crc32(os.fsencode(command))
        self._process: _Process | None = None
        with suppress(MalformedError):
            self.report(b"")  # Starting is part of loading, and no part of the time that an input takes.

    def report(self, source: bytes) -> Report | Failure:
        """A server that ends or misbehaves is started again for the next source."""
        process, self._process = self._process or _Process(self._command, self._folder), None
        try:
            answer = process.ask(source)
            if isinstance(answer, Failure):
                return self.report(source) if process.ended_while_idle else answer
            items = parse_lines(answer)
            if items and type(items[0]) is dict and "coverage" in items[0]:
                self._take_guidance(items.pop(0))
            self._process = process
            return Report(items)
        finally:
            if not self._process:
                process.close()

    def constants(self, source: bytes) -> Constants:
        with suppress(MalformedError):
            self.report(source)
        return self._constants

    def _take_guidance(self, told: dict[str, Any]) -> None:
        try:
            Guidance.count_features(self._number, array("I", told["coverage"]).tobytes())
            if len(told) > 1 and len(self._constants.words) + len(self._constants.patterns) < _MOST_CONSTANTS:
                self._constants.words.extend(str(word).encode(errors="ignore") for word in told.get("words", ()))
                self._constants.patterns.extend(map(str, told.get("patterns", ())))
        except (TypeError, OverflowError):
            raise MalformedError("coverage must list 32-bit numbers, and words and patterns strings") from None


class _Process:
    def __init__(self, command: str, folder: Path) -> None:
        node_path = os.pathsep.join(filter(None, (os.environ.get("NODE_PATH"), str(NODE_MODULES))))
        self._process = process = start(
            command, subprocess.PIPE, folder, NODE_PATH=node_path, GRAM_GUIDE="1" * Guidance.is_wanted
        )
        assert process.stdin and process.stdout and process.stderr
        self._input, self._output, self._errors = (
            process.stdin.fileno(),
            process.stdout.fileno(),
            process.stderr.fileno(),
        )
        self._poll = select.poll()
        for pipe in (self._output, self._errors):
            self._poll.register(pipe, select.POLLIN)
        os.set_blocking(self._input, False)
        self._has_answered = False
        self.ended_while_idle = False  # It ended after one source, and before it read any of the next.

    def ask(self, source: bytes) -> bytes | Failure:
        """Gives the lines before the empty one. Silence is a hang, which the sandbox or the engine ends."""
        request = len(source).to_bytes(4, "little") + source
        unsent = self._send(memoryview(request))
        output, errors = bytearray(b"\n"), bytearray()  # The line feed makes an empty first line look like any other.
        limit, end = BYTES_PER_ITEM * most_items(source), None
        while not end:
            ready = self._poll.poll(1000 * POLL_SECONDS)
            if not ready and (status := self._process.poll()) is not None:
                self.ended_while_idle = self._has_answered and self._unread() + len(unsent) == len(request)
                return describe_end(status, errors.decode(errors="replace"))
            for pipe, _ in ready:
                if pipe == self._input:
                    self._poll.unregister(pipe)
                    unsent = self._send(unsent)
                elif not (chunk := os.read(pipe, _PIPE_BYTES)):
                    self._poll.unregister(pipe)
                elif pipe == self._errors:
                    errors = (errors + chunk)[-KEPT_LOG_BYTES:]
                else:
                    output += chunk
                    end = _EMPTY_LINE.search(output, max(0, len(output) - len(chunk) - 2))
            if len(output) > limit:
                return ENDLESS
        if unsent or end.end() < len(output):
            raise MalformedError("it must read a whole source, and then print one answer and one empty line")
        self._has_answered = True
        return (errors and sanitizer_report(errors.decode(errors="replace"))) or bytes(output[1 : end.start()])

    def close(self) -> None:
        with self._process:
            end_group(self._process)

    def _send(self, data: memoryview) -> memoryview:
        """Writes what the pipe takes now, and gives the rest."""
        try:
            with suppress(BlockingIOError):
                data = data[os.write(self._input, data) :]
        except BrokenPipeError:
            return data
        if data:
            self._poll.register(self._input, select.POLLOUT)
        return data

    def _unread(self) -> int:
        count = array("i", [0])
        fcntl.ioctl(self._input, termios.FIONREAD, count)
        return count[0]
