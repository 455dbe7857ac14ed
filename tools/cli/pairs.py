"""The options that choose two lexers, and say what of their output counts."""

import argparse
import shlex
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from gram.conformance.pair import OWN_LEXERS, OWN_PAIR, SIDES, Pair
from gram.errors import GramError
from gram.language import Language
from gram.tools.cli.options import files_under, warn
from gram.visible import visible

MOST_SPARE_SOURCES = 8
SPARE_BYTES = 1 << 16


def add_pair_arguments(parser: argparse.ArgumentParser, *, is_repeat: bool = False) -> None:
    """With `is_repeat`, for a sub-command, what was given before its name is kept."""
    about = "IMPL is python:MODULE:FUNCTION, lib:PATH.so, cmd:COMMAND, c or reference."
    group = parser.add_argument_group(
        "your own lexer", about, argument_default=argparse.SUPPRESS if is_repeat else None
    )
    add = group.add_argument
    add("--reference", metavar="IMPL", help="a lexer in place of the reference")
    add("--candidate", metavar="IMPL", help="a lexer in place of the C lexer")
    for option, metavar, purpose in (
        ("--ignore", "FIELD,...", "leave these fields out of the comparison"),
        ("--ignore-kind", "KIND,...", "drop tokens of these kinds, on both sides"),
        ("--map-kind", "OLD=NEW,...", "rename kinds, on both sides"),
    ):
        add(option, metavar=metavar, type=_words, action="extend", help=purpose)
    add("--utf8-only", action="store_true", help="give the lexers only valid UTF-8")
    sides = ("reference", "candidate", "both")
    add("--code-points", choices=sides, help="this side counts start and length in code points; implies --utf8-only")
    add("--both-reject", action="store_true", help="the lexers agree on a source if both reject it")


def pair_from(arguments: argparse.Namespace, languages: Sequence[Language]) -> Pair:
    """Gives the pair that the command line names. Any but Gram's own is tried out first, and its fields are printed."""
    pair = named_pair(arguments)
    return pair if pair == OWN_PAIR and not arguments.ignore else _settled(pair, arguments, languages)


def named_pair(arguments: argparse.Namespace) -> Pair:
    """Gives the pair with its fields not yet settled, and lets its lexers run."""
    from gram.conformance.adapters import trust

    pair = Pair.of(
        OWN_PAIR.reference if arguments.reference is None else arguments.reference,
        OWN_PAIR.candidate if arguments.candidate is None else arguments.candidate,
        map_kinds=tuple(sorted(dict(map(_renaming, arguments.map_kind or ())).items())),
        ignore_kinds=tuple(sorted(set(arguments.ignore_kind or ()))),
        utf8_only=arguments.utf8_only or arguments.code_points is not None,
        code_points=tuple(side for side in SIDES if arguments.code_points in (side, "both")),
        both_reject=arguments.both_reject,
    )
    for impl in set(pair.impls) - set(OWN_LEXERS):
        trust.allow(impl)
    return pair


def is_chosen(recorded: Pair, named: Pair, arguments: argparse.Namespace) -> bool:
    """Whether a case was filed with the lexers that are named, and with every option that is given."""
    return (
        recorded.impls == named.impls
        and not set(recorded.fields) & set(arguments.ignore or ())
        and all(
            set(getattr(named, it)) <= set(getattr(recorded, it)) for it in ("map_kinds", "ignore_kinds", "code_points")
        )
        and named.utf8_only <= recorded.utf8_only
        and named.both_reject <= recorded.both_reject
    )


def _settled(pair: Pair, arguments: argparse.Namespace, languages: Sequence[Language]) -> Pair:
    from gram.conformance.adapters import probe
    from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT

    timeout = getattr(arguments, "timeout", DEFAULT_TIMEOUT)
    spare = islice(_named_sources(arguments), MOST_SPARE_SOURCES)
    settled = probe.settle(pair, arguments.ignore or (), languages, spare, timeout)
    note = "" if settled.ignore_kinds == pair.ignore_kinds else " Only one side gives EOF, so it is left out."
    print(f"Comparing {', '.join(settled.fields)}.{note}", file=sys.stderr)
    return settled


def warn_of_blind_libraries(pair: Pair) -> None:
    for side, impl in enumerate(pair.impls):
        if impl.startswith("lib:"):
            from gram.conformance.adapters.library import BUILD_FLAGS, has_coverage

            if not has_coverage(Path(impl.removeprefix("lib:")).expanduser()):
                advice = f"for that, build it with: clang {shlex.join(BUILD_FLAGS)}"
                warn(f"{pair.name(side)} has no coverage, so it cannot guide the engines; {advice}")


def _named_sources(arguments: argparse.Namespace) -> Iterator[bytes]:
    """The user's own sources, from whichever argument the command has for them."""
    names = [*getattr(arguments, "files", ()), getattr(arguments, "file", None), getattr(arguments, "seeds", None)]
    for named in map(Path, filter(None, names)):
        for path in files_under(named) if named.is_dir() else [named]:
            if path.is_file() and path.stat().st_size <= SPARE_BYTES:
                yield path.read_bytes()


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not old or not new:
        raise GramError(f"--map-kind takes OLD=NEW, not {visible(text)}")
    return old, new
