"""The arguments that several commands share, and what they stand for.

`gram tokens` imports this too, so what only other commands need is imported where it is used.
"""

from __future__ import annotations

import argparse
import math
import sys
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gram import language_file
from gram.language import Language, LanguageError
from gram.visible import visible

if TYPE_CHECKING:
    from gram._native import Tables
    from gram.conformance.pair import Pair
    from gram.conformance.store.corpus import Corpus
    from gram.conformance.trial import Trial

LANGUAGE_HELP = f"{', '.join(language_file.SHIPPED)}, or the path of a language file"
STANDARD_INPUT = "-"


def positive_number(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be a number above 0, not {text!r}")


def positive_integer(text: str) -> int:
    with suppress(ValueError):
        if int(text) > 0:
            return int(text)
    raise argparse.ArgumentTypeError(f"must be a whole number above 0, not {text!r}")


def add_language_argument(parser: argparse.ArgumentParser) -> None:
    if not parser.get_default("names_a_pair"):  # `gram compare --pair NAME FILE`: the pair has a language.
        parser.add_argument("language", metavar="LANGUAGE", help=LANGUAGE_HELP)


def load_language(name_or_path: str) -> Language:
    """Reads LANGUAGE. A file is compiled in C first, which refuses a bad or oversized one quickly."""
    language = language_file.load(name_or_path)
    if name_or_path not in language_file.SHIPPED:
        compile_tables(language, name_or_path)
    return language


def compile_tables(language: Language, origin: str) -> Tables:
    """Builds the C lexer's tables. A refusal, or a warning, names `origin`."""
    from gram.c_lexer import compile_language
    from gram.language_warnings import warnings_of

    try:
        tables = compile_language(language)
    except LanguageError as error:
        raise LanguageError(f"{origin}: {error}") from None
    for warning in warnings_of(language, tables.dead_rules):
        warn(f"{origin}: {warning}")
    return tables


def warn(message: str) -> None:
    print(f"gram: warning: {visible(message)}", file=sys.stderr)


def read_source(file: str) -> bytes:
    from gram.tools.cli.source import open_source

    with open_source(file) as source:
        return bytes(source)


def files_under(folder: Path) -> Iterator[Path]:
    """Leaves out what is hidden, such as .git, and links to folders, which may run in a circle."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from files_under(path)


def has_notes(file: str) -> bool:
    """Whether FILE is a corpus case with a NAME.toml beside it. The language demo.toml is no note on demo.in."""
    notes = Path(file).with_suffix(".toml") if file.endswith(".in") else None
    if notes is None or not notes.is_file():
        return False
    with suppress(ValueError):  # Reading it as notes will say what is wrong.
        return not tomllib.loads(notes.read_text("utf-8-sig")).keys() & Language.__dataclass_fields__
    return True


def read_trial(file: str, language: Language, pair: Pair | None = None) -> Trial:
    """Reads FILE with all that its NAME.toml says, if it has one. What the user has named comes before that."""
    from gram.conformance.store.corpus import read_case
    from gram.conformance.store.today import Today
    from gram.conformance.trial import Setup, Trial

    trial = read_case(Path(file), language).trial if has_notes(file) else Trial(Setup(language), read_source(file))
    trial = trial.with_setup(base=language) if trial.setup.pair.label else Today(by_folder([language])).trial(trial)
    if pair and pair.label:
        return trial.with_setup(base=language, pair=pair)
    return trial.with_setup(pair=pair.over(trial.setup.pair)) if pair else trial


def add_corpus_argument(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    text = "the conformance corpus (default: gram-corpus for a lexer of your own, and otherwise corpus)"
    parser.add_argument("--corpus", metavar="DIR", type=Path, default=default, help=text)


def corpus_from(arguments: argparse.Namespace, default: Path, languages: Iterable[Language] = ()) -> Corpus:
    """Opens --corpus. Its cases run with `languages`, in place of older versions of those."""
    from gram.conformance.store.corpus import Corpus

    return Corpus(arguments.corpus or default, by_folder(languages))


def by_folder(languages: Iterable[Language]) -> dict[str, Language]:
    """The folder of one of the first shipped languages always means that one, even if a user's file has its name.
    Under a name that was shipped later, users already had cases of their own."""
    from gram.conformance.store import first_release
    from gram.conformance.trial import folder_of

    return {folder_of(it): it for it in languages if folder_of(it) not in first_release.SHIPPED}
