"""`gram tokens`: prints a file's tokens and diagnostics."""

import argparse
import fcntl
import mmap
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from operator import itemgetter

from gram import _native, language_file
from gram.errors import GramError
from gram.records import DiagnosticRecord, Output, TokenRecord
from gram.tools.cli import listing, options
from gram.tools.cli.source import Source, open_source, read_standard_input
from gram.visible import visible

EXAMPLE = """\
gram tokens python setup.py
echo 'let x = 0x1F' | gram tokens gram - --json"""

_WRITES_BETWEEN_RELEASES = 256
_PIPE_SIZE = 1 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_language_argument(parser)
    parser.add_argument("file", metavar="FILE", help="the source, or - to lex standard input as it arrives")
    parser.add_argument("--lexer", choices=("c", "reference"), default="c", help="which lexer runs (default: c)")
    parser.add_argument("--json", action="store_true", help="print the JSON form: one object to a line, all of them")
    parser.add_argument("--all", action="store_true", help=f"list everything, even past {listing.MOST_ERRORS} errors")


def run(arguments: argparse.Namespace) -> int:
    language = language_file.load(arguments.language)
    setup = options.read_trial(arguments.file, language).setup if options.has_notes(arguments.file) else None
    language = setup.language if setup else language
    tables = options.compile_tables(language, arguments.language)
    for name in dict.fromkeys(rule.callback for rule in language.rule if rule.callback):
        options.warn(
            f"{arguments.language}: no function is bound to the callback {name} here; all matches are accepted"
        )
    if arguments.file == options.STANDARD_INPUT and arguments.lexer == "c":
        stream = tables.stream(None)
        return _write_stream(stream) if arguments.json else _list_stream(stream, everything=arguments.all)
    with open_source(arguments.file) as source:
        lexed: _native.Tables | _WholeOutput = tables
        if arguments.lexer != "c" or setup:
            from gram.conformance.execute.lexers import open_lexer
            from gram.conformance.trial import Setup

            lexed = _WholeOutput(open_lexer(arguments.lexer, setup or Setup(language)).lex(bytes(source)))
        if arguments.json:
            return int(lexed.write_json(source, _Printer(source)))
        name = "<stdin>" if arguments.file == options.STANDARD_INPUT else visible(arguments.file)
        return _list(lexed, source, listing.Listing(tables.kinds), name, everything=arguments.all)


class _TooManyErrors(Exception):
    """Ends a listing early."""


def _list(
    lexed: "_native.Tables | _WholeOutput", source: Source, lines: listing.Listing, name: str, *, everything: bool
) -> int:
    write = _Printer(source)
    survey = listing.Survey(*lexed.survey(source, sys.maxsize if everything else listing.SHOWN_DIAGNOSTICS))
    is_cut = survey.errors > listing.MOST_ERRORS and not everything
    last_start = survey.last_error() if is_cut else len(source)

    def consume(tokens: list[TokenRecord]) -> None:
        shown = bisect_right(tokens, last_start, key=itemgetter(1))
        write(lines.lines(tokens[:shown], source, len(source)).encode())
        if shown < len(tokens):
            raise _TooManyErrors

    try:
        lexed.batches(source, consume)
    except _TooManyErrors:
        return _sum_up(name, source, survey, is_cut=True)
    return _sum_up(name, source, survey, is_cut=False)


def _sum_up(name: str, head: Source, survey: listing.Survey, *, is_cut: bool) -> int:
    notes = list(listing.diagnostic_lines(name, head, survey))
    if is_cut:
        notes.append(f"{name}: the listing stops at the last error shown; --all or --json gives everything")
    sys.stdout.flush()
    sys.stderr.writelines(f"{note}\n" for note in notes)
    return int(survey.errors > 0)


def _feeds(stream: _native.Stream) -> Iterator[_native.Tokens]:
    """The tokens of standard input. What is printed of each feed is out before the next is waited for."""
    for piece in read_standard_input():
        try:
            yield stream.feed(piece)
        except ValueError:
            limit = _native.MAX_SOURCE_LENGTH
            raise GramError(f"standard input holds a token of over {limit:,} bytes, which is the limit") from None
        sys.stdout.flush()
    yield stream.close()


def _write_stream(stream: _native.Stream) -> int:
    write = _Printer(b"")
    return int(max(stream.write_json(tokens, write) for tokens in _feeds(stream)))


def _list_stream(stream: _native.Stream, *, everything: bool) -> int:
    """As _list, but that it stops only once it has seen too many errors."""
    write, survey, lines, head, is_cut = _Printer(b""), listing.Survey([], 0, 0), None, b"", False
    for tokens in _feeds(stream):
        lines = lines or listing.Listing(tokens.kinds)
        head += tokens.source[: listing.HEAD - len(head)]
        survey = survey.adding(tokens.diagnostics, sys.maxsize if everything else listing.SHOWN_DIAGNOSTICS)
        if not is_cut:
            records = tokens._records()
            if is_cut := survey.errors > listing.MOST_ERRORS and not everything:
                del records[bisect_right(records, survey.last_error() - tokens.offset, key=itemgetter(1)) :]
            write(lines.lines(records, tokens.source, tokens.offset + len(tokens.source)).encode())
    return _sum_up("<stdin>", head, survey, is_cut=is_cut)


class _Printer:
    """Writes to standard output, and keeps the pages of a mapped source from piling up meanwhile."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.writes = 0
        # The usual pipe holds less than one write, so the reader and the writer would take turns.
        with suppress(OSError, AttributeError):  # It is no pipe, or this is not Linux.
            fcntl.fcntl(sys.stdout, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)

    def __call__(self, data: bytes) -> None:
        if self.writes % _WRITES_BETWEEN_RELEASES == 0 and isinstance(self.source, mmap.mmap):
            self.source.madvise(mmap.MADV_DONTNEED)  # A page comes back if it is read again.
        self.writes += 1
        sys.stdout.buffer.write(data)


class _WholeOutput:
    """A whole output, behind the interface of the tables."""

    def __init__(self, output: Output) -> None:
        self.output = output
        self.errors = [diagnostic for diagnostic in output[1] if listing.is_error(diagnostic)]

    def batches(self, source: Source, consume: Callable[[list[TokenRecord]], object], /) -> None:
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
