"""Measures the corpus by the small random faults that it catches (docs/benchmarks.md)."""

import argparse
import random
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from gram import locations
from gram.conformance.store.corpus import Corpus
from gram.errors import GramError
from gram.fuzz.measure.lexer_copy import COMPILER, REFERENCE, RUNTIME, LexerCopy, copy_lexers
from gram.tools.bench.mutants.mutations import Mutant, mutants_of
from gram.tools.bench.mutants.verdicts import MutantRunner

COMPILER_SHARE = 0.1

# No stored case runs these: they format diagnostics, write exports, serve C's own builder or read language files.
_NOT_LEXING = ("*/diagnostics_lite.c", "*/emit*", "*/options.*", "*/description.*", "*/language*.py")
_DATA = ("*/unicode_data.*",)


def draw(copy: LexerCopy, seed: int, only: str) -> Iterator[Mutant]:
    """Takes a fixed share from the table compiler, and the rest evenly from every change to the two lexers."""
    generator = random.Random(seed)
    lexers = _mutants(copy, only, *copy.sources(RUNTIME, "*.[ch]"), *copy.sources(REFERENCE, "*.py"))
    compiler = _mutants(copy, only, *copy.sources(COMPILER, "*.[ch]"))
    generator.shuffle(lexers)
    generator.shuffle(compiler)
    while lexers or compiler:
        yield ((compiler if generator.random() < COMPILER_SHARE else lexers) or lexers or compiler).pop()


def _mutants(copy: LexerCopy, only: str, *files: str) -> list[Mutant]:
    wanted = [file for file in files if only in file and not any(fnmatch(file, it) for it in _NOT_LEXING + _DATA)]
    return [mutant for file in wanted for mutant in mutants_of(file, (copy.folder / file).read_text("utf-8"))]


def arguments_of_equivalence() -> dict[tuple[str, str, str], str]:
    """By file, old line and new line, why a mutant cannot change any output."""
    entries = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text("utf-8"))["mutant"]
    return {(it["file"], it["old"], it["new"]): it["why"] for it in entries}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, help="draws the mutants (default: 1)")
    parser.add_argument("--count", type=int, default=200, help="mutants that compile (default: 200)")
    parser.add_argument("--only", metavar="TEXT", default="", help="draw from the files whose path holds this")
    parser.add_argument("--corpus", metavar="DIR", help="the corpus that judges (default: corpus)")


def run(arguments: argparse.Namespace) -> int:
    argued = arguments_of_equivalence()
    counts: Counter[str] = Counter()
    started = time.monotonic()
    with copy_lexers() as copy, copy.sandbox(locations.sanitized_python()) as sandbox:
        runner = MutantRunner(copy, sandbox, Corpus(Path(arguments.corpus or locations.shipped_corpus())))
        for mutant in draw(copy, arguments.seed, arguments.only):
            if counts.total() >= arguments.count:
                break
            verdict: str = runner.verdict(mutant)
            why = argued.get((mutant.file, " ".join(mutant.old.split()), mutant.new.strip()))
            if verdict == "void":
                continue
            verdict = "equivalent" if why and verdict == "survived" else verdict
            counts[verdict] += 1
            if verdict != "killed":
                print(f"{verdict}: {mutant}" + (f"\n  {why}" if why else ""), flush=True)
            if counts.total() % 20 == 0:
                print(f"{counts.total()} mutants, {time.monotonic() - started:.0f} s", file=sys.stderr)
    _summarize(arguments.seed, counts)
    return 0


def _summarize(seed: int, counts: Counter[str]) -> None:
    killed, survived, total = counts["killed"], counts["survived"], counts.total()
    if killed + survived == 0:
        raise GramError("no mutant was drawn that could change an output")
    print(f"seed {seed}: {total} mutants, {killed} killed, {survived} survived")
    print(f"equivalent: {counts['same code']} by their object code, {counts['equivalent']} by argument")
    print(f"killed: {killed / (killed + survived):.1%} of those not equivalent, {killed / total:.1%} of all")
