"""One side of a pair that is not Gram's own: any lexer, seen through the pair's View."""

import os
from contextlib import chdir, nullcontext
from functools import cached_property
from pathlib import Path

from gram.conformance.adapters import trust
from gram.conformance.adapters.adapter import Adapter, Constants, Report
from gram.conformance.adapters.view import View, rejection
from gram.conformance.compare.json_form import MalformedError
from gram.conformance.compare.records import ABSENT, Diagnostic
from gram.conformance.execute.lexers import Failure, Outcome, open_lexer
from gram.conformance.pair import FIELDS, SIDES, STATUS, Pair
from gram.conformance.trial import Setup
from gram.errors import GramError
from gram.records import Output

SCHEMES = ("python:", "lib:", "cmd:", "server:")
SHOWN_BYTES = 200
LONGEST_WORD = 32


class OwnSide:
    def __init__(self, impl: str, setup: Setup) -> None:
        self.lexer = open_lexer(impl, setup)
        self.dead_rules = self.lexer.dead_rules
        self._pair = setup.pair
        self._view = View(setup.pair)

    def lex(self, source: bytes) -> Outcome:
        return self._view.project(self.lexer.lex(source)) if self._pair.admits(source) else ([], [])


class AdaptedSide:
    def __init__(self, side: int, pair: Pair) -> None:
        self._impl = impl = pair.impls[side]
        self._name = pair.name(side)
        self._pair = pair
        self.dead_rules = None
        # A library's tokens have no text but their spans.
        self._view = View(pair, counts_code_points=SIDES[side] in pair.code_points, spans_text=impl.startswith("lib:"))
        if not impl.startswith(SCHEMES):
            forms = "c, reference, python:MODULE:FUNCTION, lib:PATH.so, cmd:COMMAND and server:COMMAND"
            raise GramError(f"{self._name} is none of {forms}")
        self._folder = trust.folder_of(impl)
        # An engine runs elsewhere, and a lexer may open files by relative paths. A server stays where it was started.
        self._in_folder = nullcontext() if impl.startswith("server:") else chdir(self._folder)
        # AFL++ is about to fork. No thread survives that, and Go's run time would wait for its own for ever.
        # Nor can two processes share one server.
        if not ("__AFL_SHM_ID" in os.environ and (impl.startswith("server:") or self._starts_threads())):
            self._adapter  # noqa: B018 - loads it now, and not with the first input.

    @cached_property
    def _adapter(self) -> Adapter:
        try:
            with chdir(self._folder):
                return _open_adapter(self._impl, self._folder, self._pair)
        except ValueError as error:
            raise GramError(f"{self._name} cannot be loaded: {error}") from None

    def _starts_threads(self) -> bool:
        """Loads the lexer in a child to see, since nothing can be unloaded."""
        if (child := os.fork()) == 0:
            try:
                self._adapter  # noqa: B018
            finally:
                os._exit(len(os.listdir("/proc/self/task")) > 1)
        return os.waitpid(child, 0)[1] != 0

    def report(self, source: bytes) -> Report | Failure:
        with self._in_folder:
            return self._adapter.report(source)

    def constants(self, source: bytes) -> Constants:
        with self._in_folder:
            words, patterns = self._adapter.constants(source)
        keys = {key.encode() for key in FIELDS}  # Every adapter spells these.
        return Constants([word for word in words if len(word) <= LONGEST_WORD and word not in keys], patterns)

    def lex(self, source: bytes) -> Outcome:
        if not self._pair.admits(source):
            return [], []
        try:
            report = self.report(source)
            if isinstance(report, Failure):
                return report
            outcome = self._view.read(report.items, source)
        except MalformedError as error:
            shown = f"{source[:SHOWN_BYTES]!r}{'...' if len(source) > SHOWN_BYTES else ''}"
            raise GramError(f"{self._name} gave malformed tokens for {shown}: {error}") from None
        if report.complaint is None or isinstance(outcome, Failure):
            return outcome
        if self._pair.both_reject:
            return Failure("rejected", "exit-1", report.complaint)
        if self._status_counts(outcome):
            outcome[1].append(Diagnostic("exit-1", len(source), 0, ABSENT, ABSENT, ""))
        return outcome

    def _status_counts(self, output: Output) -> bool:
        """A side that is no command has no status. Against it, exit 1 counts where the output shows no error."""
        if STATUS not in self._pair.rare_fields:
            return False
        if all(impl.startswith("cmd:") for impl in self._pair.impls):
            return True
        return "diagnostics" in self._pair.fields and not rejection(output)


def _open_adapter(impl: str, folder: Path, pair: Pair) -> Adapter:
    scheme, _, rest = impl.partition(":")
    if scheme == "python":
        from gram.conformance.adapters.function import Function

        return Function(rest, folder, may_reject=pair.both_reject)
    if scheme == "lib":
        from gram.conformance.adapters.library import Library, split_name

        path, function = split_name(rest)
        return Library(folder / path, function)
    if scheme == "server":
        from gram.conformance.adapters.server import Server

        return Server(rest)
    from gram.conformance.adapters.command import Command

    return Command(rest)
