"""`gram fuzz`: the main job."""

import argparse
import json
import os
import secrets
import sys
from pathlib import Path

from gram import files
from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT
from gram.conformance.pair import OWN_PAIR, Pair
from gram.conformance.show.display import counted
from gram.conformance.trial import LONGEST_TIMEOUT, folder_of
from gram.errors import GramError
from gram.fuzz.campaign.campaign import run_campaign
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.campaign.state import default_state
from gram.fuzz.campaign.summary import EXIT_STATUS, closing_lines
from gram.fuzz.harness.job import HARNESSES
from gram.language import Language
from gram.language_file import SHIPPED
from gram.tools.cli import options, pairs
from gram.tools.cli.options import positive_integer, positive_number
from gram.visible import visible, visible_lines

EXAMPLE = "gram fuzz\ngram fuzz python c --time 3600 --out results"

SEED_BYTES = 4096  # A longer seed is cut into pieces, since the engines get little from a long input.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    everything = "every shipped language, and languages that the fuzzer makes up"
    add("languages", metavar="LANGUAGE", nargs="*", help=f"{options.LANGUAGE_HELP} (default: {everything})")
    add("--time", metavar="SECONDS", type=positive_number, default=60.0, help="how long to fuzz in all (default: 60)")
    add("--engine", choices=("libfuzzer", "afl", "all"), default="all", help="(default: all)")
    add("--harness", choices=HARNESSES, action="append", help="run only this harness; may be repeated")
    add("--jobs", metavar="N", type=positive_integer, help="engines to run at once (default: one for each core)")
    add("--seed", metavar="N", type=int, help="for the engines' random choices (default: a new one)")
    add("--seeds", metavar="DIR", type=Path, help="sources to start from, beside the corpus")
    add("--max-len", metavar="N", type=positive_integer, help="the longest source to try, in bytes")
    add("--timeout", metavar="SECONDS", type=positive_number, default=DEFAULT_TIMEOUT, help="on one input, a hang")
    options.add_corpus_argument(parser)
    add("--state", metavar="DIR", type=Path, help="the working corpus (default: under ~/.local/state/gram)")
    add("--out", metavar="DIR", type=Path, help="where to write summary.json, report.html and report.md")
    pairs.add_pair_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.timeout > LONGEST_TIMEOUT:
        raise GramError(f"--timeout must be at most {LONGEST_TIMEOUT:,} seconds")
    languages = _languages(arguments.languages or SHIPPED)
    pair = pairs.pair_from(arguments, languages)
    corpus = options.corpus_from(arguments, pair, languages)
    settings = Settings(
        languages=languages,
        harnesses=_harnesses(arguments, pair),
        engines=("libfuzzer", "afl") if arguments.engine == "all" else (arguments.engine,),
        pair=pair,
        seconds=arguments.time,
        jobs=arguments.jobs or len(os.sched_getaffinity(0)),
        seed=secrets.randbelow(1 << 31) if arguments.seed is None else arguments.seed,
        max_length=arguments.max_len,
        timeout=arguments.timeout,
        seeds=_seeds(arguments.seeds, arguments.max_len or SEED_BYTES) if arguments.seeds else (),
        state=arguments.state or default_state(corpus.root),
    )
    pairs.warn_of_blind_libraries(pair)
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)
        for name in ("summary.json", "report.html", "report.md"):  # An old verdict must not pass for this run's.
            (arguments.out / name).unlink(missing_ok=True)
    print(visible(_plan(settings, corpus.root)), file=sys.stderr)
    summary = run_campaign(settings, corpus)
    try:
        if arguments.out:  # First, since the terminal may be gone.
            from gram.fuzz.campaign.report import write_reports

            files.write_whole(arguments.out / "summary.json", json.dumps(summary, indent=2).encode() + b"\n")
            write_reports(summary, corpus, arguments.out)
    finally:
        for problem in summary["problems"]:
            print(f"gram: {visible_lines(problem)}", file=sys.stderr)
    print(*closing_lines(summary, corpus), sep="\n")
    return EXIT_STATUS[summary["verdict"]]


def _plan(settings: Settings, corpus: Path) -> str:
    languages = ", ".join(language.name for language in settings.languages)
    means = f"{' and '.join(settings.engines)}, {counted(settings.jobs, 'job')}, seed {settings.seed}"
    return f"Fuzzing {languages} for {settings.seconds:,g} s ({means}). Divergences go to {corpus}."


def _languages(names: list[str] | tuple[str, ...]) -> tuple[Language, ...]:
    by_folder: dict[str, Language] = {}
    for language in map(options.load_language, names):
        if by_folder.setdefault(folder_of(language), language) != language:
            raise GramError(f"two of the languages are named {language.name!r}")
    return tuple(by_folder.values())


def _harnesses(arguments: argparse.Namespace, pair: Pair) -> tuple[str, ...]:
    if pair != OWN_PAIR:
        if set(arguments.harness or ()) - {"differential"}:
            raise GramError("only the differential harness can run a lexer of your own")
        return ("differential",)
    usual = [name for name, harness in HARNESSES.items() if harness.per_language or not arguments.languages]
    return tuple(dict.fromkeys(arguments.harness or usual))


def _seeds(folder: Path, longest: int) -> tuple[bytes, ...]:
    if not folder.is_dir():
        raise GramError(f"{folder}: --seeds takes a folder of sources")
    sources = map(Path.read_bytes, options.files_under(folder))
    return tuple(source[at : at + longest] for source in sources for at in range(0, len(source), longest))
