"""Gram's C lexer beside the fastest peer of each language, on text that could slow it, and file by file."""

import argparse
import ctypes
from pathlib import Path

from gram.errors import GramError
from gram.install.shell import say
from gram.tools.bench.lexer import files, results
from gram.tools.bench.lexer.contest import Entry, Gram
from gram.tools.bench.lexer.workloads import Workload, Workloads
from gram.tools.build import debian

CHARTED, FILES = "languages", "files"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="a table (languages, variants, cliffs, decoders, files), or a row such as go or files-go (default: all)",
    )
    parser.add_argument("--tuning", action="store_true", help="use the files for tuning, not those for reporting")
    parser.add_argument(
        "--rounds", type=int, default=15, choices=range(1, 1000), metavar="N", help="at most (default: 15)"
    )
    parser.add_argument("--slowest", type=int, default=1, metavar="N", help="name so many files of each language")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="write the table of languages as an SVG chart too")


def measure(gram: Gram, workload: Workload, rounds: int) -> results.Result:
    say(f"measuring {workload.title}")
    language = workload.language()
    work = gram.work(gram.compile(language), workload.texts())
    entries = [Entry(results.GRAM, gram.path, workload.entry), *workload.peers(language, work)]
    if workload.entry == "lex_in_batches":
        entries.append(Entry(results.SCALAR, gram.path, "lex_on_the_scalar_path"))
    elif workload.entry.startswith("decode"):
        gram.library.find_literals(ctypes.byref(work))
    return results.Result(
        workload.title, work.length * work.count / 1e6, gram.race(work, entries, rounds), workload.goal
    )


def run(arguments: argparse.Namespace) -> int:
    debian.install("re2c", "gcc", "g++")
    gram = Gram()
    tables = Workloads(gram, arguments.tuning).tables()
    surveys = {f"{FILES}-{language}": language for language in files.FILES}
    known = [*tables, FILES, *(name for rows in tables.values() for name in rows), *surveys]
    wanted = set(arguments.names or known)
    if unknown := wanted - set(known):
        raise GramError(f"no table or row is named {min(unknown)}; choose from {', '.join(known)}")
    for table, rows in tables.items():
        if measured := [measure(gram, row, arguments.rounds) for name, row in rows.items() if wanted & {table, name}]:
            print(f"\n{table.capitalize()}, in MB/s:\n\n{results.table(measured)}\n", flush=True)
            if table == CHARTED and arguments.chart:
                arguments.chart.write_text(results.chart(measured) + "\n")
    if surveyed := [files.survey(gram, it, arguments.tuning) for name, it in surveys.items() if wanted & {FILES, name}]:
        print(f"\nFiles, in ns for a token:\n\n{results.survey_table(surveyed, arguments.slowest)}")
    return 0
