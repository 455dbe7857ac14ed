"""`gram coverage`: the branches of both lexers that the corpus takes."""

import argparse
from pathlib import Path

from gram import locations
from gram.conformance.store.corpus import Corpus
from gram.conformance.trial import CUSTOM, folder_of
from gram.errors import GramError
from gram.fuzz.measure import branches
from gram.fuzz.measure.lexer_copy import copy_lexers
from gram.tools.cli import options
from gram.visible import visible

EXAMPLE = "gram coverage\ngram coverage python --html coverage"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("languages", nargs="*", metavar="LANGUAGE", help=f"{options.LANGUAGE_HELP} (default: all)")
    options.add_corpus_argument(parser)
    parser.add_argument("--html", metavar="DIR", type=Path, help="also write DIR/index.html and the annotated sources")


def run(arguments: argparse.Namespace) -> int:
    languages = [options.load_language(name) for name in arguments.languages if name != CUSTOM]
    corpus = options.corpus_from(arguments, locations.default_corpus(), languages)
    if not arguments.corpus and not corpus.root.exists():
        corpus = Corpus(locations.shipped_corpus(), corpus.today.languages)
    folders = {*map(folder_of, languages), *({CUSTOM} & set(arguments.languages))} or {"*"}
    cases = [case for folder in sorted(folders) for case in corpus.own_cases(folder)]
    if not cases:
        raise GramError(f"{corpus.root} has no accepted case to run")
    with copy_lexers(*branches.PROGRAMS) as copy:
        report = branches.measure(copy, corpus, cases, arguments.html)
    _print(report)
    return 1 if report.failed else 0


def _print(report: branches.Report) -> None:
    print(f"{'':42}{'taken':>6}{'of':>6}{'':8}  lines with a missed branch")
    for _, files in report.parts():
        for file in files:
            print(f"{_row(file)}  {' '.join(map(str, dict.fromkeys(file.missed)))}".rstrip())
        print()
    for part, _ in report.parts():
        print(_row(part))
    for label in report.failed:
        print(f"FAILED {visible(label)}")
    print(f"{report.cases:,} cases" + (f", {len(report.failed):,} failed; see `gram conform`" if report.failed else ""))


def _row(it: branches.Branches) -> str:
    return f"{it.name:42}{it.taken:6}{it.total:6}{it.share:>8}"
