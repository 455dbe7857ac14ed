"""Times Session.tokenize against the tokenize module, on the files of the standard library."""

import argparse
import io
import platform
import sysconfig
import time
import tokenize
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

from gram.errors import GramError
from gram.sessions import Session

Job = Callable[[bytes], object]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--every", metavar="N", type=int, default=1, help="take every Nth file (default: all)")
    parser.add_argument("--rounds", metavar="N", type=int, default=3, help="the best round counts (default: 3)")


def run(arguments: argparse.Namespace) -> int:
    if min(arguments.every, arguments.rounds) < 1:
        raise GramError("--every and --rounds must be at least 1")
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))[:: arguments.every]
    sources = [path.read_bytes() for path in paths]
    session = Session.load("python3.11")
    count = sum(len(session.tokenize(source)) for source in sources)
    size = sum(map(len, sources))

    def theirs(source: bytes) -> None:
        deque(tokenize.tokenize(io.BytesIO(source).readline), maxlen=0)

    def theirs_read(source: bytes) -> None:
        for token in tokenize.tokenize(io.BytesIO(source).readline):
            _ = token.type, token.string

    def ours_read(source: bytes) -> None:
        for token in session.tokenize(source):
            _ = token.kind, token.text

    print(f"Python {platform.python_version()}: {len(sources)} files, {size / 1e6:.1f} MB, {count:,} tokens")
    print(f"{'':24}{'tokenize':>12}{'gram':>13}{'ratio':>9}{'goal':>7}")
    for title, jobs, goal in (
        ("lex", (theirs, session.tokenize), 100),
        ("read each kind and text", (theirs_read, ours_read), 10),
    ):
        slow, fast = (_best_seconds(job, sources, arguments.rounds) for job in jobs)
        print(f"{title:24}{size / slow / 1e6:7.1f} MB/s{size / fast / 1e6:8.1f} MB/s{slow / fast:8.1f}x{goal:6}x")
    return 0


def _best_seconds(job: Job, sources: Sequence[bytes], rounds: int) -> float:
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        for source in sources:
            job(source)
        seconds.append(time.perf_counter() - start)
    return min(seconds)
