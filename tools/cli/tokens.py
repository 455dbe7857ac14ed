"""`gram tokens`: prints a file's tokens and diagnostics."""

import argparse
import fcntl
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from gram import _native, language_file
from gram.language import Language
from gram.records import DiagnosticRecord, Output, TokenRecord
from gram.tools.cli import listing, options
from gram.tools.cli.source import Source, forget_pages, open_source
from gram.visible import visible

EXAMPLE = """\
gram tokens python setup.py
echo 'let x = 0x1F' | gram tokens gram - --json"""

_WRITES_BETWEEN_SWEEPS = 256
_PIPE_SIZE = 1 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_language_argument(parser)
    parser.add_argument("file", metavar="FILE", help="the source, or - for standard input")
    parser.add_argument("--lexer", choices=("c", "reference"), default="c", help="which lexer runs (default: c)")
    parser.add_argument("--json", action="store_true", help="print the JSON form: one object to a line, all of them")
    parser.add_argument("--all", action="store_true", help=f"list everything, even past {listing.FLOOD} errors")


class Lexed(Protocol):
    """What the C lexer's tables offer, and so all that printing asks of a lexer."""

    def stream(self, source: Source, consume: Callable[[list[TokenRecord]], object], /) -> None: ...
    def survey(self, source: Source, limit: int, /) -> tuple[list[DiagnosticRecord], int, int]: ...
    def write_json(self, source: Source, write: Callable[[bytes], object], /) -> bool: ...


def run(arguments: argparse.Namespace) -> int:
    language = language_file.load(arguments.language)
    setup = options.read_trial(arguments.file, language).setup if options.has_notes(arguments.file) else None
    language = setup.language if setup else language
    tables = options.compile_tables(language, arguments.language)
    _warn_of_callbacks(language, arguments.language)
    with open_source(arguments.file) as source:
        lexed: Lexed = tables
        if arguments.lexer != "c" or setup:
            from gram.conformance.execute.lexers import open_lexer
            from gram.conformance.trial import Setup

            lexed = _Finished(open_lexer(arguments.lexer, setup or Setup(language)).lex(bytes(source)))
        if arguments.json:
            return int(lexed.write_json(source, _Printer(source)))
        name = "<stdin>" if arguments.file == options.STANDARD_INPUT else visible(arguments.file)
        return _list(lexed, listing.Listing(source, tables.kinds), name, everything=arguments.all)


def _warn_of_callbacks(language: Language, origin: str) -> None:
    for name in dict.fromkeys(rule.callback for rule in language.rule if rule.callback):
        options.warn(f"{origin}: no function is bound to the callback {name} here, so its matches are all accepted")


class _Flood(Exception):
    """Ends a listing early."""


def _list(lexed: Lexed, lines: listing.Listing, name: str, *, everything: bool) -> int:
    source, write = lines.source, _Printer(lines.source)
    survey = listing.Survey(*lexed.survey(source, sys.maxsize if everything else listing.SHOWN_DIAGNOSTICS))
    is_flood = survey.errors > listing.FLOOD and not everything
    last_start = [it for it in survey.first if listing.is_error(it)][-1][1] if is_flood else len(source)

    def consume(tokens: list[TokenRecord]) -> None:
        if tokens[-1][1] <= last_start:
            write(lines.lines(tokens).encode())
        else:
            write(lines.lines([token for token in tokens if token[1] <= last_start]).encode())
            raise _Flood

    notes = list(listing.account(name, source, survey))
    try:
        lexed.stream(source, consume)
    except _Flood:
        notes.append(f"{name}: the listing stops at the last error shown; --all or --json gives everything")
    sys.stdout.flush()
    sys.stderr.writelines(f"{note}\n" for note in notes)
    return int(survey.errors > 0)


class _Printer:
    """Writes to standard output, and keeps the pages of a mapped source from piling up meanwhile."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.writes = 0
        # The usual pipe holds less than one write, so the reader and the writer would take turns.
        with suppress(OSError, AttributeError):  # It is no pipe, or this is not Linux.
            fcntl.fcntl(sys.stdout, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)

    def __call__(self, data: bytes) -> None:
        if self.writes % _WRITES_BETWEEN_SWEEPS == 0:
            forget_pages(self.source)
        self.writes += 1
        sys.stdout.buffer.write(data)


class _Finished:
    """A whole output, behind the interface of the tables."""

    def __init__(self, output: Output) -> None:
        self.output = output
        self.errors = [diagnostic for diagnostic in output[1] if listing.is_error(diagnostic)]

    def stream(self, source: Source, consume: Callable[[list[TokenRecord]], object], /) -> None:
        consume(self.output[0])

    def survey(self, source: Source, limit: int, /) -> tuple[list[DiagnosticRecord], int, int]:
        lesser = [diagnostic for diagnostic in self.output[1] if not listing.is_error(diagnostic)]
        first = sorted(self.errors[:limit] + lesser[:limit], key=lambda diagnostic: diagnostic[1])
        return first, len(self.output[1]), len(self.errors)

    def write_json(self, source: Source, write: Callable[[bytes], object], /) -> bool:
        import json

        from gram.conformance.compare import json_form

        for item in json_form.objects(self.output, bytes(source)):
            if "diagnostic" in item:
                item["message"] = _native.MESSAGES[item["diagnostic"]]
            write(json.dumps(item).encode() + b"\n")
        return bool(self.errors)
