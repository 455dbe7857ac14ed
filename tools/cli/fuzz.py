"""`gram fuzz`: the main job."""

import argparse
import os
import secrets
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT
from gram.conformance.pair import OWN_PAIR, Pair
from gram.conformance.pairs_file import PairSettings
from gram.conformance.show import junit
from gram.conformance.show.display import counted
from gram.conformance.store.corpus import Corpus
from gram.conformance.trial import LONGEST_TIMEOUT, Setup, folder_of
from gram.errors import GramError
from gram.fuzz.campaign import report
from gram.fuzz.campaign.campaign import run_campaign
from gram.fuzz.campaign.report.sections import junit_rows
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.campaign.state import default_state
from gram.fuzz.campaign.summary import closing_lines
from gram.fuzz.campaign.verdict import EXIT_STATUS
from gram.fuzz.harness.job import HARNESSES
from gram.language import Language
from gram.language_file import SHIPPED
from gram.tools.cli import options, pairs, since
from gram.tools.cli.options import positive_integer, positive_number
from gram.visible import visible, visible_lines

EXAMPLE = "gram fuzz\ngram fuzz python c --time 3600 --out results\ngram fuzz --pair yaml --since origin/main"

DEFAULT_SECONDS = 60.0
SEED_BYTES = 4096  # A longer seed is cut into pieces, since the engines get little from a long input.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    everything = "every shipped language, and languages that the fuzzer makes up"
    add("languages", metavar="LANGUAGE", nargs="*", help=f"{options.LANGUAGE_HELP} (default: {everything})")
    add("--time", metavar="SECONDS", type=positive_number, help="how long to fuzz in all (default: 60)")
    add("--runs", metavar="N", type=positive_integer, help="in place of a time, the inputs for each harness and engine")
    add("--engine", choices=("libfuzzer", "afl", "all"), default="all", help="(default: all)")
    add("--harness", choices=HARNESSES, action="append", help="run only this harness; may be repeated")
    add("--jobs", metavar="N", type=positive_integer, help="engines to run at once (default: one for each core)")
    add("--seed", metavar="N", type=int, help="for the engines' random choices (default: a new one)")
    add("--seeds", metavar="DIR", type=Path, help="sources to start from, beside the corpus")
    add("--max-len", metavar="N", type=positive_integer, help="the longest source to try, in bytes")
    add("--timeout", metavar="SECONDS", type=positive_number, help="on one input, a hang (default: 10)")
    options.add_corpus_argument(parser)
    add("--state", metavar="DIR", type=Path, help="the working corpus (default: under ~/.local/state/gram)")
    add("--out", metavar="DIR", type=Path, help="where to write summary.json, report.html and report.md")
    add("--junit", metavar="FILE", type=Path, help="also write the verdict as JUnit XML")
    add("--since", metavar="REF", help="fail only for what is worse than at this git revision")
    pairs.add_pair_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    chosen = pairs.settings_from(arguments)
    if (chosen.timeout or 0) > LONGEST_TIMEOUT:
        raise GramError(f"--timeout must be at most {LONGEST_TIMEOUT:,} seconds")
    if chosen.name and len(arguments.languages) > 1:
        raise GramError("a pair has one language")
    languages = _languages(arguments.languages or ([chosen.language] if chosen.name else SHIPPED))
    pair = pairs.settled(chosen, list(languages.values()))
    setups = {name: Setup(language, pair=pair) for name, language in languages.items()}
    corpus = options.corpus_from(arguments, chosen.corpus, languages.values())
    settings = _settings(arguments, chosen, list(setups.values()), corpus)
    pairs.warn_of_blind_libraries(pair)
    if arguments.out:
        report.require_room(arguments.out)
    if arguments.junit:
        junit.require_room(arguments.junit)
    with ExitStack() as resources:
        if arguments.since:
            corpus.today.baseline, old = resources.enter_context(since.baseline_at(arguments.since, chosen, setups))
            # What an older cause excused then, the baseline shares. Whatever more it would excuse is a regression.
            chosen = replace(chosen, causes=tuple(it for it in chosen.causes if it not in old.causes))
        pairs.run_cases_as(corpus, chosen, next(iter(setups.values())))
        print(visible(_plan(settings, corpus.root)), file=sys.stderr)
        summary = run_campaign(settings, corpus)
    try:  # The files first, since the terminal may be gone.
        if arguments.out:
            report.write_reports(summary, corpus, arguments.out)
        if arguments.junit:
            junit.write(arguments.junit, "gram fuzz", list(junit_rows(summary, corpus)))
    finally:
        for problem in summary["problems"]:
            print(f"gram: {visible_lines(problem)}", file=sys.stderr)
    print(*closing_lines(summary, corpus), sep="\n")
    return EXIT_STATUS[summary["verdict"]]


def _settings(arguments: argparse.Namespace, chosen: PairSettings, setups: list[Setup], corpus: Corpus) -> Settings:
    pair = setups[0].pair
    return Settings(
        languages=tuple(setup.base for setup in setups),
        harnesses=_harnesses(arguments, pair),
        engines=("libfuzzer", "afl") if arguments.engine == "all" else (arguments.engine,),
        pair=pair,
        seconds=arguments.time or (LONGEST_TIMEOUT if arguments.runs else DEFAULT_SECONDS),
        runs=arguments.runs,
        jobs=arguments.jobs or len(os.sched_getaffinity(0)),
        seed=secrets.randbelow(1 << 31) if arguments.seed is None else arguments.seed,
        max_length=chosen.max_len,
        timeout=chosen.timeout or DEFAULT_TIMEOUT,
        seeds=_seeds(chosen.seeds, chosen.max_len or SEED_BYTES) if chosen.seeds else (),
        state=arguments.state or default_state(corpus.root),
    )


def _plan(settings: Settings, corpus: Path) -> str:
    languages = settings.pair.label or ", ".join(language.name for language in settings.languages)
    means = f"{' and '.join(settings.engines)}, {counted(settings.jobs, 'job')}, seed {settings.seed}"
    extent = counted(settings.runs, "input") + " each" if settings.runs else f"{settings.seconds:,g} s"
    return f"Fuzzing {languages} for {extent} ({means}). Divergences go to {corpus}."


def _languages(names: Sequence[str]) -> dict[str, Language]:
    """By the name or path that each was given by."""
    by_folder: dict[str, tuple[str, Language]] = {}
    for name in names:
        language = options.load_language(name)
        if by_folder.setdefault(folder_of(language), (name, language))[1] != language:
            raise GramError(f"two of the languages are named {language.name!r}")
    return dict(by_folder.values())


def _harnesses(arguments: argparse.Namespace, pair: Pair) -> tuple[str, ...]:
    if pair != OWN_PAIR:
        if set(arguments.harness or ()) - {"differential"}:
            raise GramError("only the differential harness can run a lexer of your own")
        return ("differential",)
    usual = [name for name, harness in HARNESSES.items() if harness.per_language or not arguments.languages]
    return tuple(dict.fromkeys(arguments.harness or usual))


def _seeds(folder: Path, longest: int) -> tuple[bytes, ...]:
    if not folder.is_dir():
        raise GramError(f"{folder}: seeds must be a folder of sources")
    sources = map(Path.read_bytes, options.files_under(folder))
    return tuple(source[at : at + longest] for source in sources for at in range(0, len(source), longest))
