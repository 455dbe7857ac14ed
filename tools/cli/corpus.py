"""`gram corpus`: the jobs that concern a corpus as a whole."""

import argparse
from pathlib import Path

from gram.cli import options
from gram.cli.main import add_command
from gram.conformance.corpus import Corpus
from gram.conformance.errors import GramError
from gram.conformance.visible import visible
from gram.corpus_merge import merge

EXAMPLE = "gram corpus merge shard-1/corpus shard-2/corpus"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    merging = add_command(commands, "merge", "add the cases of other corpora, keeping one of each shape", EXAMPLE)
    merging.add_argument("sources", nargs="+", metavar="SOURCE", type=Path, help="a corpus to read; it is not changed")
    options.add_corpus_argument(merging)
    merging.set_defaults(action=_merge)


def run(arguments: argparse.Namespace) -> int:
    arguments.action(arguments)
    return 0


def _merge(arguments: argparse.Namespace) -> None:
    for source in arguments.sources:
        if not (source / "FORMAT").exists() and not any(source.glob("*/*.in")) and not any(source.glob("*/open/*.in")):
            raise GramError(f"{source} is not a corpus: it has no FORMAT file and no case")
    merged = merge(options.corpus_from(arguments), [Corpus(source) for source in arguments.sources])
    for verb, cases in vars(merged).items():
        for case in cases:
            print(visible(f"{verb} {case.label} ({case.status})"))
    print(", ".join(f"{len(cases):,} {verb}" for verb, cases in vars(merged).items()))
