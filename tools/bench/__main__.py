"""Runs one benchmark by name, or with no name each quick one in turn."""

import argparse
import importlib
import sys
from typing import NamedTuple

from gram.checkout import HARNESSES, SANITIZED_PYTHON
from gram.errors import GramError
from gram.tools.build.outputs import update


class Benchmark(NamedTuple):
    """A module of this package with `add_arguments(parser)` and `run(arguments) -> int`."""

    summary: str
    quick: bool
    needs_harnesses: bool = True


BENCHMARKS = {
    "lexer": Benchmark("the C lexer against the fastest peer of each language", quick=True, needs_harnesses=False),
    "streams": Benchmark(
        "streams against a whole pass, and edits against tree-sitter", quick=True, needs_harnesses=False
    ),
    "rules": Benchmark("compiling rules, refusing oversized ones, and text that invites backtracking", quick=True),
    "python": Benchmark("the Python binding against the tokenize module", quick=True),
    "commands": Benchmark("the time and memory of each command, on small and very large inputs", quick=False),
    "suites": Benchmark("the changes of a pattern that a generated suite catches", quick=False, needs_harnesses=False),
    "mutants": Benchmark("the small random faults that the corpus catches", quick=False),
    "throughput": Benchmark("inputs a second of the differential harness against Atheris", quick=True),
    "fuzz": Benchmark("the time to find planted faults, against Atheris", quick=False),
    "real_bugs": Benchmark("the time to find bugs of released lexers, against each language's fuzzer", quick=False),
    "filing": Benchmark("filing twenty planted faults at once, and whether known ones hide another", quick=False),
    "nightly": Benchmark("PyYAML against libyaml: green for its causes, and red for regressions", quick=False),
    "tokenizers": Benchmark("the causes found between CPython's two tokenizers, against Atheris", quick=False),
}


def run_benchmark(name: str, options: list[str]) -> int:
    module = importlib.import_module(f"gram.tools.bench.{name}")
    parser = argparse.ArgumentParser(prog=f"./gram bench {name}", description=BENCHMARKS[name].summary)
    module.add_arguments(parser)
    arguments = parser.parse_args(options)
    if BENCHMARKS[name].needs_harnesses:
        update(SANITIZED_PYTHON, HARNESSES)
    try:
        return int(module.run(arguments))
    except (GramError, OSError) as error:
        print(f"gram: {error}", file=sys.stderr)
        return 2


def main() -> int:
    listing = [f"  {name:12}{it.summary}{'' if it.quick else ' (only by name)'}" for name, it in BENCHMARKS.items()]
    parser = argparse.ArgumentParser(
        prog="./gram bench",
        description=__doc__,
        epilog="\n".join(["benchmarks:", *listing]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("name", nargs="?", choices=BENCHMARKS)
    parser.add_argument("options", nargs=argparse.REMAINDER, help="the benchmark's own; see its --help")
    arguments = parser.parse_args()
    names = [arguments.name] if arguments.name else [name for name, it in BENCHMARKS.items() if it.quick]
    return max(run_benchmark(name, arguments.options) for name in names)


if __name__ == "__main__":
    sys.exit(main())
