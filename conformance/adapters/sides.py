"""One side of a pair that is not Gram's own: any lexer, seen through the pair's View."""

from contextlib import chdir
from pathlib import Path

from gram.conformance.adapters import trust
from gram.conformance.adapters.adapter import Adapter, Report
from gram.conformance.adapters.view import View
from gram.conformance.compare.json_form import MalformedError
from gram.conformance.execute.lexers import Failure, Outcome, open_lexer
from gram.conformance.pair import SIDES, Pair
from gram.conformance.trial import Setup
from gram.errors import GramError

SCHEMES = ("python:", "lib:", "cmd:")
SHOWN_BYTES = 200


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
        impl = pair.impls[side]
        self._name = pair.name(side)
        self._pair = pair
        self.dead_rules = None
        # A library's tokens have no text but their spans.
        self._view = View(pair, counts_code_points=SIDES[side] in pair.code_points, spans_text=impl.startswith("lib:"))
        if not impl.startswith(SCHEMES):
            raise GramError(
                f"{self._name} is none of c, reference, python:MODULE:FUNCTION, lib:PATH.so and cmd:COMMAND"
            )
        folder = trust.folder_of(impl)
        self._in_folder = chdir(folder)  # An engine runs elsewhere, and a lexer may open files by relative paths.
        try:
            with self._in_folder:
                self._adapter = _open_adapter(impl, folder, pair)
        except ValueError as error:
            raise GramError(f"{self._name} cannot be loaded: {error}") from None

    def report(self, source: bytes) -> Report | Failure:
        with self._in_folder:
            return self._adapter.report(source)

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
        if self._pair.both_reject and report.complaint is not None and not isinstance(outcome, Failure):
            return Failure("rejected", "exit-1", report.complaint)
        return outcome


def _open_adapter(impl: str, folder: Path, pair: Pair) -> Adapter:
    scheme, _, rest = impl.partition(":")
    if scheme == "python":
        from gram.conformance.adapters.function import Function

        return Function(rest, folder, may_reject=pair.both_reject)
    if scheme == "lib":
        from gram.conformance.adapters.library import Library

        return Library(folder / Path(rest).expanduser())
    from gram.conformance.adapters.command import Command

    return Command(rest)
