"""Tells how a process ended, and where in its code, from its status and from what it printed last."""

import re
from pathlib import PurePath

from gram.conformance.execute.lexers import Failure

KEPT_LOG_BYTES = 32_000  # Of a process's output, only this much of the end is held.
SHOWN_CHARACTERS = 8000
PLACE_FRAMES = 3

_CHECK = re.compile(r"^gram: check failed: (.*)", re.MULTILINE)
_PANICS = (
    # Rust: thread 'main' panicked at src/lib.rs:7:9:   Before 1.73 the message stood there too, in quotes.
    re.compile(r"^thread '.*'(?: \(\d+\))? panicked at (?:'.*', )?(?P<file>.+?)(?P<line>:\d+:\d+)", re.MULTILINE),
    # Go: the first frame of the trace that is not the run time's.
    re.compile(
        r"^(?:panic|fatal error): (?s:.*?)^(?!runtime\.|panic\()\S.*\)\n\t(?P<file>.+\.go)(?P<line>:\d+)", re.MULTILINE
    ),
)
# Node: "TypeError: ...", and then "    at scan (/src/lexer.js:7:9)".
_UNCAUGHT = re.compile(r"^(?P<cause>\w*Error)\b.*\n(?:.*\n)*? +at (?:.* \()?(?P<place>/.+:\d+):\d+\)?$", re.MULTILINE)
_UNDEFINED = re.compile(r"^(?P<place>.+:\d+):\d+: runtime error: (?P<cause>[a-z -]*[a-z])?", re.MULTILINE)
_SANITIZER = re.compile(
    r"^.*(?:ERROR|WARNING): \w+Sanitizer: (?P<cause>[\w-]+)(?:.*\n)+?(?P<stack>( +#\d+ .*\n)+|\Z)", re.M
)

# "#1 0x55d1 in scan lexer.c:7:9", or without a symbolizer "#1 0x55d1  (/src/lexer.so+0x12f4)".
_FRAME = re.compile(r"#\d+ 0x\w+ +(.*?)(?: \(BuildId: \w+\))?$", re.MULTILINE)
_NOT_THE_LEXER = re.compile(r"/lib(c|python3|pthread|ffi)[.-]|sysdeps/|nptl/|stdlib/abort|assert/|/_ctypes")
_CLUTTER = re.compile(r" \(BuildId: \w+\)|(?m:^ +#\d+ .*/libpython3.*\n)")  # It buries the lexer's frames in a report.


def describe_end(status: int, log: str) -> Failure:
    """`status` is as subprocess gives it: a signal is negative."""
    if check := _CHECK.search(log):
        return Failure("check", "-".join(re.findall(r"[\w']+", check[1].lower())).replace("'", ""), check[1])
    cause = f"signal-{-status}" if status < 0 else f"exit-{status}"
    return _panic(log) or sanitizer_report(log) or _uncaught(log) or Failure("crash", cause, log[-SHOWN_CHARACTERS:])


def sanitizer_report(log: str) -> Failure | None:
    if found := _UNDEFINED.search(log):
        place = found["place"]
    elif found := _SANITIZER.search(log + "\n"):
        frames = [frame for frame in _FRAME.findall(found["stack"]) if not _NOT_THE_LEXER.search(frame)]
        place = " < ".join(frames[:PLACE_FRAMES])
    else:
        return None
    detail = _CLUTTER.sub("", log[found.start() :].partition("Shadow bytes around")[0])
    return Failure("crash", (found["cause"] or "undefined").replace(" ", "-"), detail[:SHOWN_CHARACTERS], place)


def _uncaught(log: str) -> Failure | None:
    found = _UNCAUGHT.search(log)
    return found and Failure("crash", found["cause"], log[found.start() :][:SHOWN_CHARACTERS], found["place"])


def _panic(log: str) -> Failure | None:
    """Every panic ends in the same abort, so its place has to be part of its cause."""
    for found in filter(None, (pattern.search(log) for pattern in _PANICS)):
        name = PurePath(found["file"]).name.replace(" ", "-")
        detail = log[found.start() :].partition("AddressSanitizer:DEADLYSIGNAL")[0][:SHOWN_CHARACTERS]
        return Failure("crash", f"panic-at-{name}{found['line']}", detail, found["file"] + found["line"])
    return None
