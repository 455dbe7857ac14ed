"""Streams against one whole pass, edits against tree-sitter's re-parse, and the size of a saved state."""

import argparse
import ctypes
import importlib
import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from gram.sessions import Session
from gram.tools.bench.lexer import sources
from gram.tools.bench.lexer.contest import Entry, Gram
from gram.tools.bench.lexer.workloads import Workload, Workloads

TREE_SITTER = ("tree-sitter==0.27.0", "tree-sitter-c==0.24.2", "tree-sitter-python==0.25.0")
STREAMED = ("c", "python", "go", "rust", "typescript", "json")
COMMENT_OPENERS = {"c": b"/*", "python": b'"""'}
PIECE, PIPED = 1 << 16, 5 << 30
KEYSTROKES, COMMENTS = 15, 3
PARTS = ("streams", "edits", "pipe")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", choices=PARTS, action="append", help="run only this part; may be repeated")
    parser.add_argument("--rounds", type=int, default=15, choices=range(1, 1000), metavar="N", help="(default: 15)")


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


# Streams and states.


def feed_all(session: Session, pieces: list[bytes]) -> None:
    stream = session.stream()
    for piece in pieces:
        stream.feed(piece)
    stream.close()


def state_sizes(session: Session, text: bytes) -> list[int]:
    stream, sizes = session.stream(), []
    for line in text.splitlines(keepends=True):
        stream.feed(line)
        sizes.append(len(stream.save() or b""))
    return sizes


def stream_row(gram: Gram, workload: Workload, rounds: int) -> str:
    (text,), session = workload.texts(), Session.from_language(workload.language())
    work = gram.work(gram.compile(session.language), [text])
    entries = [
        Entry("whole", gram.path, "lex_in_batches"),
        Entry("stream", gram.path, "lex_as_a_stream", "count_words"),  # Its starts count in the buffer.
        Entry("steps", gram.path, "lex_in_whole_steps"),
    ]
    whole, stream, steps = gram.race(work, entries, rounds).values()
    count = gram.library.count_tokens(gram.library.lex_in_batches, ctypes.byref(work))
    pieces = [text[start : start + PIECE] for start in range(0, len(text), PIECE)]
    jobs = partial(session.tokenize, text), partial(feed_all, session, pieces)
    at_once, fed = (min(seconds(job) for _ in range(min(rounds, 5))) for job in jobs)
    return (
        f"| {workload.title} | {whole:,.0f} | {stream:,.0f} | {stream / whole:.2f} | {at_once / fed:.2f} "
        f"| {max(state_sizes(session, text))} | {len(text) / count * 1e3 / steps:.0f} ns, {whole / steps:.1f} times |"
    )


# Edits.


class Edit(NamedTuple):
    offset: int
    text: bytes


class TreeSitter:
    def __init__(self, name: str, text: bytes) -> None:
        sys.path.append(str(sources.pypi(TREE_SITTER)))
        module, grammar = map(importlib.import_module, ("tree_sitter", f"tree_sitter_{name}"))
        self.parser: Any = module.Parser(module.Language(grammar.language()))
        self.text, self.tree = text, self.parser.parse(text)

    def seconds(self, edit: Edit) -> float:
        """Making the new text is not counted."""
        offset, text, tree = edit.offset, self.text, self.tree.copy()
        row, column = text.count(b"\n", 0, offset), offset - text.rfind(b"\n", 0, offset) - 1
        edited, added = text[:offset] + edit.text + text[offset:], len(edit.text)
        start = time.perf_counter()
        tree.edit(offset, offset, offset + added, (row, column), (row, column), (row, column + added))
        parsed = self.parser.parse(edited, tree)
        taken = time.perf_counter() - start
        del parsed  # Nor is freeing the tree.
        return taken


def edit_rows(gram: Gram, name: str, workload: Workload, rounds: int) -> list[str]:
    (text,), session, dice = workload.texts(), Session.from_language(workload.language()), random.Random(0)
    work = gram.work(gram.compile(session.language), [text])
    whole = len(text) / 1e6 / gram.race(work, [Entry("whole", gram.path, "lex_in_batches")], rounds)["whole"]
    document, peer = session.document(text), TreeSitter(name, text)
    names = [it for it in dice.sample(session.tokenize(text), 1000) if it.kind == "IDENT"]

    def ours(edit: Edit) -> float:
        taken = seconds(partial(document.edit, edit.offset, edit.offset, edit.text))
        document.edit(edit.offset, edit.offset + len(edit.text), b"")
        return taken

    rows = []
    for title, edits in (
        ("a letter in a name", [Edit(it.end, b"x") for it in names[:KEYSTROKES]]),
        (f"`{COMMENT_OPENERS[name].decode()}`", [Edit(it.start, COMMENT_OPENERS[name]) for it in names[-COMMENTS:]]),
    ):
        own, theirs = (statistics.median(map(timer, edits)) for timer in (ours, peer.seconds))
        rows.append(
            f"| {workload.title}, {len(text) / 1e6:.1f} MB: {title} | {own * 1e6:,.0f} | {whole * 1e6:,.0f} "
            f"| {whole / own:,.1f} | {theirs * 1e6:,.0f} | {theirs / own:,.0f} |"
        )
    return rows


# A pipe.


def peak_memory() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def read_pipe() -> None:
    """Runs in a process of its own, whose memory is then the stream's and Python's."""
    stream, early, start = Session.load("c").stream(), 0.0, time.perf_counter()
    while piece := sys.stdin.buffer.read(PIECE):
        stream.feed(piece)
        early = peak_memory() if stream.location.offset < PIPED / 100 else early
    end, taken = stream.close()[-1], time.perf_counter() - start
    print(f"{end.start / 2**30:.2f} GiB and {end.line:,} lines of C through a pipe into Python in {taken:.1f} s.")
    print(f"Peak memory: {early:.1f} MiB after the first hundredth, and {peak_memory():.1f} MiB at the end.")


def write_pipe(text: bytes) -> int:
    # Linux counts a process's peak from before its exec, when it is a copy of this one; so a shell starts the reader.
    reader = [sys.executable, "-c", f"from {__name__} import read_pipe; read_pipe()"]
    with subprocess.Popen(["sh", "-c", '"$@"; exit', "sh", *reader], stdin=subprocess.PIPE) as process:
        assert process.stdin
        for _ in range(0, PIPED, len(text)):
            process.stdin.write(text)
    return process.returncode


def run(arguments: argparse.Namespace) -> int:
    gram, parts = Gram(), arguments.only or PARTS
    workloads = Workloads(gram, tuning=False).languages()
    if "streams" in parts:
        print("| Text | Whole, MB/s | Stream, MB/s | Ratio | In Python | Largest state, bytes | Whole steps alone |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        for name in STREAMED:
            print(stream_row(gram, workloads[name], arguments.rounds), flush=True)
    if "edits" in parts:
        print("\n| Edit | Gram, µs | A whole pass, µs | Ratio | tree-sitter, µs | Ratio |\n|---|--:|--:|--:|--:|--:|")
        for name in COMMENT_OPENERS:
            print(*edit_rows(gram, name, workloads[name], arguments.rounds), sep="\n", flush=True)
    return write_pipe(workloads["c"].texts()[0]) if "pipe" in parts else 0
