"""Gram's C lexer against re2c and logos: the same tokens, from the same text, into the same array."""

import argparse
import tempfile
from pathlib import Path

import rich

from gram.errors import GramError
from gram.install.shell import say
from gram.tools.bench.lexer import peers, results
from gram.tools.bench.lexer.contest import Gram, load_entry
from gram.tools.bench.lexer.grammars import grammar_of
from gram.tools.bench.lexer.workloads import Workload, Workloads
from gram.tools.build import debian


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="such as c, python or crlf (default: all)")
    parser.add_argument("--tuning", action="store_true", help="use the files for tuning, not those for reporting")
    parser.add_argument("--rounds", type=int, default=15, choices=range(1, 1000), metavar="N", help="default: 15")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="write the results as an SVG chart too")


def measure(gram: Gram, workload: Workload, rounds: int) -> results.Result:
    say(f"measuring {workload.title}")
    grammar = grammar_of(workload.language)
    entries = [load_entry("Gram", gram.path, workload.entry)]
    entries += [load_entry("re2c", library) for library in peers.re2c_libraries(grammar)]
    if workload.with_logos:
        entries += [load_entry("logos", library) for library in peers.logos_libraries(grammar)]
    texts = workload.texts()
    speeds = gram.race(workload.language, texts, entries, rounds)
    return results.Result(workload.title, sum(map(len, texts)) / 1e6, speeds, workload.target)


def run(arguments: argparse.Namespace) -> int:
    debian.install("re2c", "gcc", "cargo")
    with tempfile.TemporaryDirectory() as folder:
        gram = Gram(Path(folder))
        workloads = Workloads(gram, arguments.tuning).by_name()
        if unknown := set(arguments.workloads) - set(workloads):
            raise GramError(f"no workload is named {min(unknown)}; choose from {', '.join(workloads)}")
        measured = [measure(gram, workloads[name], arguments.rounds) for name in arguments.workloads or workloads]
    rich.print("Lexing speed in MB/s. The ratio is Gram's to the faster peer's.", results.table(measured))
    if arguments.chart:
        arguments.chart.write_text(results.chart(measured) + "\n")
    return 0
