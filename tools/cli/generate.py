"""`gram corpus generate`: writes a conformance suite for a language."""

import argparse
import hashlib
import shlex
from pathlib import Path

from gram.conformance.compare.differences import agree
from gram.conformance.execute.lexers import Failure, LoadedPair
from gram.conformance.pair import FOREIGN_CORPUS
from gram.conformance.show.display import counted
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError
from gram.fuzz.generate.suite import DEFAULT_TEXTS, Suite, generate
from gram.tools.cli import options
from gram.visible import visible

SUMMARY = "write a conformance suite for any implementation of a language"
EXAMPLE = "gram corpus generate calc.toml --corpus suite"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("language", metavar="LANGUAGE", help=options.LANGUAGE_HELP)
    parser.add_argument("--corpus", metavar="DIR", type=Path, help=f"where the cases go (default: {FOREIGN_CORPUS})")
    text = f"add each further guarantee for the rules while all take at most N texts (default: {DEFAULT_TEXTS})"
    parser.add_argument("--texts", metavar="N", type=int, default=DEFAULT_TEXTS, help=text)
    parser.add_argument("--verbose", action="store_true", help="list the changes of an option that no case shows")


def run(arguments: argparse.Namespace) -> int:
    setup = Setup(options.load_language(arguments.language))
    corpus = options.corpus_from(arguments, FOREIGN_CORPUS)
    suite = generate(setup.language, arguments.texts)
    cases = _write(corpus, setup, suite.sources)
    size = sum(path.stat().st_size for case in cases for path in corpus.files(case))
    print(visible(f"{counted(len(cases), 'case')} of {size / 1e6:.1f} MB in {corpus.path(cases[0]).parent}"))
    _print_guarantees(suite, arguments.verbose)
    command = ["gram", "conform", arguments.language, "--corpus", str(corpus.root), "--candidate", "IMPL"]
    print(visible(f"Run it with: {shlex.join(command)}"))
    return 0


def _write(corpus: Corpus, setup: Setup, sources: list[bytes]) -> list[Case]:
    """Replaces the language's earlier suite. A case is named for its source, so one that a person has edited stays."""
    loaded, expected = LoadedPair(setup), []
    for source in sources:
        outcomes = loaded.outcomes(source)
        if isinstance(outcomes[0], Failure) or not agree(*outcomes):
            raise GramError(
                f"Gram's two lexers do not agree on {source[:200]!r}, so nothing was written; see `gram fuzz`"
            )
        expected.append((Case(_name_of(source), Trial(setup, source), origin="suite"), outcomes[0]))
    with corpus.editing():
        earlier = [
            it for it in corpus.accepted(setup.folder) if it.origin == "suite" and it.name == _name_of(it.trial.source)
        ]
        replaced = {case.name for case in earlier}
        for case, _ in expected:
            if case.name not in replaced and (files := corpus.files(case)):
                raise GramError(f"{files[0]} is not as Gram wrote it, and is in the way of the suite; rename that case")
        for case in earlier:
            corpus.remove(case)
        for case, outcome in expected:
            corpus.add_accepted(case, outcome)
    return [case for case, _ in expected]


def _name_of(source: bytes) -> str:
    return f"suite-{hashlib.sha256(source).hexdigest()[:10]}"


def _print_guarantees(suite: Suite, is_verbose: bool) -> None:
    if suite.guarantees:
        unplaced = f"; {suite.unplaced:,} more cannot start a match in their situation" * bool(suite.unplaced)
        print(f"Rules: {counted(suite.texts - suite.unplaced, 'text')}{unplaced}.")
        print(*(f"  - {guarantee}" for guarantee in suite.guarantees), sep="\n")
    changes = len(suite.shown) + len(suite.not_shown)
    hint = "" if is_verbose or not suite.not_shown else "; --verbose lists the others"
    print(f"Options: some case shows {len(suite.shown):,} of the {changes:,} ways to change one{hint}.")
    for change in suite.not_shown if is_verbose else ():
        print(visible(f"  - not shown: {change}"))
