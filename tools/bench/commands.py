"""Times each command as a user runs it, with its peak memory, on small inputs and on ten times the usual."""

import argparse
import itertools
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from gram import locations
from gram.conformance.store.corpus import Corpus
from gram.errors import GramError
from gram.tools.bench.lexer.sources import standard_library_files

MEGABYTE = 10**6
CASES = 20_000
QUICK_SECONDS = 0.5  # A command this quick runs several times, and its best time counts.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--huge", action="store_true", help="also lex a source past 2 GiB")


def run(arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        for title, command, status in _jobs(Path(scratch), arguments.huge):
            runs = [_measure(command, status)]
            runs += [_measure(command, status) for _ in range(4 * (runs[0][0] < QUICK_SECONDS))]
            seconds, peak = min(runs)
            print(f"{title:56}{seconds:9.3f} s{peak / MEGABYTE:7.0f} MB", flush=True)
    return 0


def _jobs(folder: Path, huge: bool) -> Iterator[tuple[str, list[object], int]]:
    """Gives a title, a command and its exit status. Each input is made just before its use, over the last one."""
    source = folder / "source"

    def write(pieces: Iterable[bytes], size: int) -> None:
        with source.open("wb") as file:
            for piece in pieces:
                if file.write(piece) and file.tell() >= size:
                    return

    def library() -> Iterator[bytes]:
        while True:
            yield from (
                path.read_bytes() + b"\n" for path in sorted(standard_library_files()) if "test" not in path.parts
            )

    source.write_text("def double(x):\n    return 2 * x\n")
    for command in (["tokens"], ["tokens", "--json"], ["tokens", "--lexer=reference"], ["compare"]):
        _measure([*command, "python3.11", source], 0)  # It may have to build.
        yield f"{' '.join(command)}, two lines", [*command, "python3.11", source], 0
    yield "export python3.11", ["export", "python3.11", folder / "export"], 0
    yield "graph", ["graph", locations.IMPORT_ROOT / "tools" / "bench" / "lexer" / "rules.toml"], 0
    write(library(), 10 * MEGABYTE)
    yield "tokens, 10 MB of Python", ["tokens", "python3.11", source], 0
    yield "compare, 10 MB of Python in one file", ["compare", "python3.11", source], 0
    for size in (10, 100, 2200) if huge else (10, 100):
        write(library(), size * MEGABYTE)
        yield f"tokens --json, {size:,} MB of Python", ["tokens", "--json", "python3.11", source], 0
    for title, piece, megabytes, status in (
        ("one line of 10 MB", "é = f(x1, 2.5); ".encode(), 10, 0),
        ("one token of 10 MB", b"a", 10, 0),
        ("a million errors", b"@", 1, 1),
    ):
        write(itertools.repeat(piece * 1000), megabytes * MEGABYTE)
        yield f"tokens --json, {title}", ["tokens", "--json", "c11", source], status
    yield "tokens, a million errors", ["tokens", "c11", source], 1
    os.truncate(source, 1 << 32)
    yield "tokens, refusing 4 GiB", ["tokens", "c11", source], 2
    yield "conform", ["conform"], 0
    yield f"conform, {CASES:,} cases", ["conform", "--corpus", _large_corpus(folder / "corpus")], 0


def _large_corpus(root: Path) -> Path:
    shipped = Corpus(locations.shipped_corpus())
    for number, case in zip(range(CASES), itertools.cycle(shipped.accepted())):
        (root / case.trial.setup.folder).mkdir(parents=True, exist_ok=True)
        for path in shipped.files(case):
            shutil.copyfile(path, root / case.trial.setup.folder / f"{number}-{path.name}")
    return root


def _measure(command: list[object], expected_status: int) -> tuple[float, int]:
    """Gives the seconds, and the peak bytes of the command's own process."""
    started = time.perf_counter()
    words = [str(word) for word in (locations.IMPORT_ROOT / "gram", *command)]
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != expected_status:
        raise GramError(f"{' '.join(words)} exited {process.returncode}, not {expected_status}")
    return time.perf_counter() - started, usage.ru_maxrss * 1024
