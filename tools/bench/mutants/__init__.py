"""Measures the corpus by the small random faults that it catches (docs/benchmarks.md)."""

import argparse

# The judge of each mutant is a module of this package, so the rest is imported only to run the benchmark.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, help="draws the mutants (default: 1)")
    parser.add_argument("--count", type=int, default=200, help="mutants that compile (default: 200)")
    parser.add_argument("--only", metavar="TEXT", default="", help="draw from the files whose path holds this")
    parser.add_argument("--corpus", metavar="DIR", help="the corpus that judges (default: corpus)")


def run(arguments: argparse.Namespace) -> int:
    from gram.tools.bench.mutants import score

    return score.run(arguments)
