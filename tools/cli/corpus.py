"""`gram corpus`: the jobs that concern a corpus as a whole."""

import argparse
import sys
from pathlib import Path

from gram import language_file, locations
from gram.conformance import pairs_file
from gram.conformance.store.corpus import Corpus
from gram.conformance.store.merge import merge
from gram.errors import GramError
from gram.fuzz.campaign.state import default_state
from gram.fuzz.measure import distill, features
from gram.fuzz.measure.lexer_copy import copy_lexers
from gram.tools.cli import generate, options
from gram.tools.cli.main import add_command
from gram.visible import visible

_MERGE = "gram corpus merge shard-1/corpus shard-2/corpus"
_DISTILL = "gram corpus distill"
EXAMPLE = f"{generate.EXAMPLE}\n{_MERGE}\n{_DISTILL}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    generating = add_command(commands, "generate", generate.SUMMARY, generate.EXAMPLE)
    generate.add_arguments(generating)
    generating.set_defaults(action=generate.run)

    merging = add_command(commands, "merge", "add the cases of other corpora, keeping one of each shape", _MERGE)
    merging.add_argument("sources", nargs="+", metavar="SOURCE", type=Path, help="a corpus to read; it is not changed")
    options.add_corpus_argument(merging)
    merging.set_defaults(action=_merge)

    summary = "file the fewest, smallest fuzzed inputs that add coverage, as generated cases"
    distilling = add_command(commands, "distill", summary, _DISTILL)
    distilling.add_argument("languages", nargs="*", metavar="LANGUAGE", help="language files whose inputs count too")
    options.add_corpus_argument(distilling)
    text = "a campaign's working corpus; may be repeated (default: the one that `gram fuzz` uses)"
    distilling.add_argument("--state", metavar="DIR", type=Path, action="append", help=text)
    distilling.set_defaults(action=_distill)


def run(arguments: argparse.Namespace) -> int:
    status: int = arguments.action(arguments)
    return status


def _merge(arguments: argparse.Namespace) -> int:
    for source in arguments.sources:
        if not (source / "FORMAT").exists() and not Corpus(source).has_cases():
            raise GramError(f"{source} is not a corpus: it has no FORMAT file and no case")
    merged = merge(
        options.corpus_from(arguments, pairs_file.default_corpus()), [Corpus(source) for source in arguments.sources]
    )
    for verb, cases in vars(merged).items():
        for case in cases:
            print(visible(f"{verb} {case.label} ({case.status})"))
    print(", ".join(f"{len(cases):,} {verb}" for verb, cases in vars(merged).items()))
    return 0


def _distill(arguments: argparse.Namespace) -> int:
    corpus = options.corpus_from(arguments, locations.default_corpus(), map(options.load_language, arguments.languages))
    for state in arguments.state or ():
        if not (state / "pools").is_dir():
            raise GramError(f"{state} is not the state of a campaign: it has no pools")
    languages = {name: language_file.load(name) for name in language_file.SHIPPED} | dict(corpus.today.languages)
    states = arguments.state or [default_state(corpus.root)]
    offered = [it for state in states for it in distill.pool_trials(state, languages)]
    if not offered and not any(corpus.accepted()):
        raise GramError(f"there is nothing to distill: {corpus.root} has no case, and `gram fuzz` has left no input")
    print(f"measuring the corpus and {len(offered):,} fuzzed inputs", file=sys.stderr)
    with copy_lexers() as copy:
        features.prepare(copy)
        result = distill.distill(corpus, offered, copy)
    for where in result.disputed:
        print(f"DISPUTED {visible(where)}")
    print(f"generated cases: {len(result.added):,} added, {len(result.kept):,} kept, {len(result.removed):,} removed")
    if result.disputed:
        print(f"{len(result.disputed):,} disputed, and left where they are; see `gram conform` and `gram fuzz`")
    return 1 if result.disputed else 0
