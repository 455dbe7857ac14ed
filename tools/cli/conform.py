"""`gram conform`: runs the conformance corpus, or brings its expectations up to date."""

import argparse
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from gram import locations
from gram.conformance import pairs_file
from gram.conformance.execute.pool import Pool
from gram.conformance.pair import OWN_LEXERS, OWN_PAIR, SIDES, Pair
from gram.conformance.pairs_file import PairSettings
from gram.conformance.show import junit
from gram.conformance.show.display import counted, paint, render
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.store.expectations import find_change
from gram.conformance.store.runner import Result, Runner
from gram.conformance.trial import CUSTOM, folder_of
from gram.errors import GramError
from gram.language_file import SHIPPED
from gram.tools.cli import options, pairs
from gram.visible import visible

EXAMPLE = """\
gram conform
gram conform json --candidate 'cmd:./my-lexer'
gram conform python --update --dry-run"""

SHOWN_IN_FULL = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="LANGUAGE",
        help=f"{options.LANGUAGE_HELP}; or a folder of the corpus, or one case as FOLDER/NAME (default: every case)",
    )
    options.add_corpus_argument(parser)
    parser.add_argument(
        "--update",
        action="store_true",
        help="write each missing or outdated expectation on which both lexers agree; "
        "that of a written or accepted case is replaced only if you name the case or its language",
    )
    parser.add_argument("--dry-run", action="store_true", help="with --update, show the changes and write nothing")
    parser.add_argument("--junit", metavar="FILE", type=Path, help="also write the results as JUnit XML")
    pairs.add_pair_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.dry_run and not arguments.update:
        raise GramError("--dry-run goes with --update")
    settings = pairs.settings_from(arguments)
    sides = tuple(side for side, name in enumerate(SIDES) if getattr(arguments, name) is not None)
    # These options put other lexers, or another comparison, in place of those that the accepted cases have.
    stands_in = not settings.name and (bool(sides or settings.ignore) or settings.pair != OWN_PAIR)
    if stands_in and arguments.update:
        raise GramError("--update runs the lexers that each case records, so it takes no option that chooses them")
    if arguments.junit:
        junit.require_room(arguments.junit)
    corpus = options.corpus_from(arguments, _default_corpus(settings, arguments, stands_in=stands_in))
    if not corpus.root.is_dir():
        raise GramError(f"{corpus.root}: no such corpus")
    files = {name: options.load_language(name) for name in arguments.names if _is_language_file(corpus, name)}
    corpus.today.languages = options.by_folder(files.values())
    pairs.prepare_replays(corpus, settings)
    cases = _select(corpus, [folder_of(files[name]) if name in files else name for name in arguments.names])
    if settings.name or stands_in:  # A divergence is between the two lexers that it was filed with.
        cases = [
            it
            for it in cases
            if (stands_in and it.status == "accepted") or pairs.is_chosen(it.trial.setup.pair, settings)
        ]
    cases = [it for it in cases if it.status == "accepted" or not arguments.update]
    if not cases:
        raise GramError(f"{corpus.root} has no case to run")
    with Pool() as pool:
        runner = Runner(corpus, pool, _stand_in(settings, cases) if stands_in else None, sides or (0, 1))
        return _update(runner, cases, arguments) if arguments.update else _check(runner, cases, arguments.junit)


def _default_corpus(settings: PairSettings, arguments: argparse.Namespace, *, stands_in: bool) -> Path:
    """A candidate alone is checked against Gram's corpus, which an install has inside it."""
    if settings.name or settings.reference:
        return settings.corpus
    root = locations.default_corpus() if stands_in else pairs_file.default_corpus()
    is_missing = root == locations.default_corpus() and not Corpus(root).has_cases() and not arguments.update
    return locations.shipped_corpus() if is_missing else root


def _stand_in(settings: PairSettings, cases: list[Case]) -> Pair:
    if set(settings.pair.impls) - set(OWN_LEXERS):
        _require_one_language(cases)
    # Gram's own cases hold every field, so it must be settled which of them these lexers give.
    if plain := [case.trial.setup.base for case in cases if case.trial.setup.pair == OWN_PAIR]:
        return pairs.settled(replace(settings, build=None), [next((it for it in plain if it.name != CUSTOM), plain[0])])
    return settings.pair


def _select(corpus: Corpus, names: list[str]) -> list[Case]:
    if not names:
        return [*corpus.accepted(), *corpus.divergences()]
    selected: dict[Path, Case] = {}
    for name in names:
        cases = _named_cases(corpus, name)
        if not cases:
            raise GramError(f"{corpus.root} has no case for {name}; its folders are: {', '.join(corpus.folders())}")
        selected |= {corpus.path(case): case for case in cases}
    return list(selected.values())


def _is_language_file(corpus: Corpus, name: str) -> bool:
    return name.endswith(".toml") or (name not in (*SHIPPED, *corpus.folders()) and Path(name).is_file())


def _named_cases(corpus: Corpus, name: str) -> list[Case]:
    folder, _, case = name.partition("/")
    if folder not in corpus.folders():
        return []
    if not case:
        return [*corpus.accepted(folder), *corpus.divergences(folder)]
    return corpus.named(folder, case)


def _require_one_language(cases: list[Case]) -> None:
    folders = sorted({case.trial.setup.folder for case in cases} - {CUSTOM})
    if len(folders) > 1:
        raise GramError(f"name the one language that the candidate reads: {', '.join(folders)}")


def _check(runner: Runner, cases: list[Case], report: Path | None) -> int:
    verdicts: Counter[str] = Counter()
    rows = []
    failures = 0
    for result in runner.run(cases):
        verdicts[result.verdict] += 1
        if result.verdict not in ("passed", "skipped", "known", "excused"):
            print(result.describe(in_full=result.is_failure and failures < SHOWN_IN_FULL), flush=True)
        failures += result.is_failure
        rows += [_row(result)] if report else []
    if report:
        junit.write(report, "gram conform", rows)
    if verdicts["skipped"] == len(cases):
        raise GramError("no case ran: each needs options or a language that the candidate cannot be given")
    tally = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
    print(paint(f"{counted(len(cases), 'case')}: {tally}", "red" if failures else "green"))
    if verdicts["skipped"]:
        print("A skipped case needs options or a language that the candidate cannot be given.")
    return 1 if failures else 0


def _row(result: Result) -> junit.Row:
    outcome: Literal["passed", "failure", "skipped"] = "skipped"
    if result.is_failure or result.verdict == "passed":
        outcome = "failure" if result.is_failure else "passed"
    message = f"{result.verdict}: {result.note}".removesuffix(": ")
    detail = render(result.alignment, colour=False) if result.alignment else ""
    return junit.Row(result.case.folder, result.case.name, outcome, message, detail)


def _update(runner: Runner, cases: list[Case], arguments: argparse.Namespace) -> int:
    changes = [change for change in runner.pool.map(partial(find_change, runner), cases) if change]
    allowed, held = [], []
    for change in changes:
        if change.is_allowed(is_named=bool(arguments.names)):
            allowed.append(change)
        elif change.kind == "changed":
            held.append(change)
        print(paint(change.kind.upper(), "red" if change.kind == "disputed" else "yellow"), visible(change.case.label))
        if change.alignment:
            print(render(change.alignment), end="\n\n")
    if allowed and not arguments.dry_run:
        with runner.corpus.editing():
            for change in allowed:
                runner.corpus.update_expectation(change.case, change.outcome)
    written = counted(len(allowed), "expectation")
    print(f"{counted(len(cases), 'case')}: {written} {'would be written' if arguments.dry_run else 'written'}")
    if disputed := len(changes) - len(allowed) - len(held):
        print(f"{counted(disputed, 'case')} left alone, because the lexers do not agree")
    if held:
        folders = sorted({change.case.trial.setup.folder for change in held})
        command = visible(runner.corpus.command("conform", *folders, "--update"))
        print(f"{counted(len(held), 'written or accepted case')} left alone until named: {command}")
    return 1 if disputed or held or (allowed and arguments.dry_run) else 0
