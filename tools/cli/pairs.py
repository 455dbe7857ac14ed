"""The options that choose two lexers, and say what of their output counts."""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path
from typing import Any

from gram import language_file, locations
from gram.conformance import pairs_file
from gram.conformance.adapters import trust
from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT
from gram.conformance.pair import OWN_LEXERS, OWN_PAIR, SIDES, Pair
from gram.conformance.pairs_file import FILE_NAME, PairSettings
from gram.conformance.store.corpus import Corpus
from gram.conformance.store.today import takes_over
from gram.conformance.trial import Setup
from gram.errors import GramError
from gram.language import Language
from gram.tools.cli.options import files_under, load_language, warn
from gram.visible import visible

MOST_SPARE_SOURCES = 8
SPARE_BYTES = 1 << 16


def add_pair_arguments(parser: argparse.ArgumentParser, *, is_repeat: bool = False) -> None:
    """With `is_repeat`, for a sub-command, what was given before its name is kept."""
    about = "IMPL is python:MODULE:FUNCTION, lib:PATH.so, cmd:COMMAND, server:COMMAND, c or reference."
    group = parser.add_argument_group(
        "your own lexer", about, argument_default=argparse.SUPPRESS if is_repeat else None
    )
    add = group.add_argument
    add("--pair", metavar="NAME", help=f"a pair of {FILE_NAME}, in place of LANGUAGE and the options below")
    add("--reference", metavar="IMPL", help="a lexer in place of the reference")
    add("--candidate", metavar="IMPL", help="a lexer in place of the C lexer")
    add("--build", metavar="COMMAND", help="a shell command to run before the lexers are loaded")
    for option, metavar, purpose in (
        ("--ignore", "FIELD,...", "leave these fields out of the comparison"),
        ("--ignore-kind", "KIND,...", "drop tokens of these kinds, on both sides"),
        ("--map-kind", "OLD=NEW,...", "rename kinds, on both sides"),
    ):
        add(option, metavar=metavar, type=_words, action="extend", help=purpose)
    add("--utf8-only", action="store_true", help="give the lexers only valid UTF-8")
    sides = (*SIDES, "both")
    add("--code-points", choices=sides, help="this side counts start and length in code points; implies --utf8-only")
    add("--both-reject", action="store_true", help="the lexers agree on a source if both reject it")


def settings_from(arguments: argparse.Namespace) -> PairSettings:
    """The options of the command line, laid over those of --pair."""
    settings = PairSettings(Path.cwd()) if arguments.pair is None else _named(arguments.pair)
    changes: dict[str, Any] = {}
    for key in (it.name for it in fields(PairSettings) if it.name not in ("folder", "name", "causes")):
        if (value := getattr(arguments, key, None)) not in (None, False):
            value = [*map(_renaming, value)] if key == "map_kind" else value
            changes[key] = (*getattr(settings, key), *value) if isinstance(value, list) else value
    return replace(settings, **changes)


def _named(name: str) -> PairSettings:
    if not (path := pairs_file.find()):
        raise GramError(f"--pair needs a {FILE_NAME} in this folder or one above it; `gram init` writes one")
    if name not in (named := pairs_file.read(path)):
        raise GramError(f"{path} has no pair {name!r}; it has {', '.join(named) or 'none'}")
    return named[name]


def setup_from(arguments: argparse.Namespace) -> tuple[Setup, PairSettings]:
    """For a command that runs one language on the files that it names."""
    settings = settings_from(arguments)
    language = load_language(settings.language)
    files = [*getattr(arguments, "files", ()), *filter(None, [getattr(arguments, "file", None)])]
    return Setup(language, pair=settled(settings, [language], map(Path, files))), settings


def settled(settings: PairSettings, languages: Sequence[Language], sources: Iterable[Path] = ()) -> Pair:
    """Gives the pair, ready to run. Any but Gram's own is tried out first, and its fields are printed."""
    from gram.conformance.adapters import probe

    prepare(settings)
    pair = settings.pair
    if pair == OWN_PAIR and not settings.ignore:
        return pair
    spare = islice(_spare_sources([*sources, *filter(None, [settings.seeds])]), MOST_SPARE_SOURCES)
    found = probe.settle(pair, settings.ignore, languages, spare, settings.timeout or DEFAULT_TIMEOUT)
    note = "" if found.ignore_kinds == pair.ignore_kinds else " Only one side gives EOF, so it is left out."
    print(f"Comparing {', '.join(found.fields)}.{note}", file=sys.stderr)
    return found


def prepare(settings: PairSettings) -> None:
    """Builds the lexers, and lets them run."""
    build(settings)
    trust.allow(set(settings.pair.impls) - set(OWN_LEXERS), settings.folder)


def build(settings: PairSettings) -> None:
    if settings.build:
        # A build may ask `gram cflags`, also where Gram is a checkout that is not on the PATH.
        path = os.pathsep.join([os.environ.get("PATH", os.defpath), str(locations.SOURCE_ROOT)])
        variables, nothing = os.environ | {"PATH": path}, subprocess.DEVNULL
        status = subprocess.call(
            settings.build, shell=True, cwd=settings.folder, env=variables, stdin=nothing, stdout=2
        )
        if status:
            raise GramError(f"the build `{settings.build}` failed with status {status}, in {settings.folder}")


def run_cases_as(corpus: Corpus, settings: PairSettings, setup: Setup) -> None:
    """Has the cases of a pair, whatever they were filed with, run with this setup and these causes."""
    if settings.name:
        corpus.today.named.append(setup)
        corpus.today.causes[settings.name] = settings.causes
    elif setup.pair != OWN_PAIR:
        corpus.today.pair_for = lambda pair: setup.pair if pair.has_lexers_of(setup.pair) else pair


def prepare_replays(corpus: Corpus, settings: PairSettings) -> None:
    """For a command that only replays cases: makes ready the pair that it names, or else each one that has cases."""
    if settings.name:
        chosen = [settings]
    else:
        prepare(settings)
        corpus.today.pair_for = lambda pair: settings.laid_over(pair) if pair.has_lexers_of(settings.pair) else pair
        chosen = _named_with_cases(corpus) if settings.pair == OWN_PAIR else []
    for it in chosen:
        language = load_language(it.language)
        run_cases_as(corpus, it, Setup(language, pair=settled(it, [language])))


def is_chosen(pair: Pair, settings: PairSettings) -> bool:
    """Whether a case of `pair`, once `prepare_replays` has run, is one of those that the options name."""
    if settings.name or pair.label:
        return pair.label == settings.name
    return pair != OWN_PAIR and pair.has_lexers_of(settings.pair)


def _named_with_cases(corpus: Corpus) -> list[PairSettings]:
    filed = corpus.foreign_setups()
    named = pairs_file.read(path) if filed and (path := pairs_file.find()) else {}
    if lost := {it.pair.label for it in filed} - {"", *named}:
        raise GramError(f"{corpus.root} has cases of the pair {min(lost)!r}, and no {FILE_NAME} here has that pair")
    setups = {name: Setup(language_file.load(it.language), pair=it.pair) for name, it in named.items()}
    return [named[name] for name, setup in setups.items() if any(takes_over(setup, it) for it in filed)]


def warn_of_blind_libraries(pair: Pair) -> None:
    for side, impl in enumerate(pair.impls):
        if impl.startswith("lib:"):
            from gram.conformance.adapters.library import coverage_advice, split_name

            if command := coverage_advice(trust.folder_of(impl) / split_name(impl.removeprefix("lib:"))[0]):
                advice = f"for that, build it with: {command}"
                warn(f"{pair.name(side)} has no coverage, so it cannot guide the engines; {advice}")


def _spare_sources(places: list[Path]) -> Iterator[bytes]:
    for place in places:
        for path in files_under(place) if place.is_dir() else [place]:
            if path.is_file() and path.stat().st_size <= SPARE_BYTES:
                yield path.read_bytes()


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not old or not new:
        raise GramError(f"--map-kind takes OLD=NEW, not {visible(text)}")
    return old, new
