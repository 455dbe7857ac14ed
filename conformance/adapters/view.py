"""Reduces what one side gives to what its pair compares, so that two outputs still compare with one `==`."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any

from gram.conformance.compare.json_form import Reader
from gram.conformance.compare.records import ABSENT, NO_KIND, Diagnostic
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.pair import Pair
from gram.records import Output

_ERRORS = ("error", "fatal", "")  # A diagnostic with no severity is an error.


class View:
    """It runs on each token of each input, so it keeps to plain tuples."""

    def __init__(self, pair: Pair, *, counts_code_points: bool = False, spans_text: bool = False) -> None:
        self._fields = pair.compared
        self._kinds = dict(pair.map_kinds)
        self._ignored_kinds = {*pair.ignore_kinds, *(old for old, new in pair.map_kinds if new in pair.ignore_kinds)}
        self._may_reject = pair.both_reject
        self._counts_code_points = counts_code_points
        blanks: dict[str, Any] = {"line": ABSENT, "column": ABSENT, "severity": ""}
        self._hidden = {key: blank for key, blank in blanks.items() if key not in self._fields}  # Of a diagnostic.
        self._reader = Reader(pair, spans_text=spans_text)

    def project(self, outcome: Outcome) -> Outcome:
        """Reduces an outcome that has every field: one of Gram's own lexers', or a frozen expectation."""
        if isinstance(outcome, Failure):
            return outcome
        tokens, diagnostics = outcome
        has = self._fields
        text = () if "text" in has else (None,)
        reduced: list[Any] = [
            (
                *(kind, start, length),
                line if "line" in has else ABSENT,
                column if "column" in has else ABSENT,
                flags if "flags" in has else ABSENT,
                value if "value" in has else ABSENT,
                literal if "literal" in has else None,
                *text,
            )
            for kind, start, length, line, column, flags, value, literal, *_ in tokens
        ]
        return self.apply_options((reduced, diagnostics))

    def read(self, items: Iterable[Any], source: bytes) -> Outcome:
        """Reduces objects of the JSON form. Raises MalformedError on anything else."""
        to_bytes = _byte_offsets(source) if self._counts_code_points and not source.isascii() else None
        return self.apply_options(self._reader.read(items, source, to_bytes))

    def apply_options(self, output: Output) -> Outcome:
        tokens: list[Any]
        tokens, diagnostics = output
        if self._ignored_kinds or self._kinds:
            rename, ignored = self._kinds.get, self._ignored_kinds
            tokens = [(rename(kind, kind), *rest) for kind, *rest in tokens if kind not in ignored]
        if self._may_reject and (rejected := rejection((tokens, diagnostics))):
            return rejected
        if "kind" not in self._fields:
            tokens = [(NO_KIND, *rest) for _, *rest in tokens]
        if "diagnostics" not in self._fields:
            return tokens, []
        return tokens, [Diagnostic(*it)._replace(**self._hidden) for it in diagnostics]


def rejection(output: Output) -> Failure | None:
    tokens, diagnostics = output
    for code, start, *_, severity in diagnostics:
        if severity in _ERRORS:
            return Failure("rejected", re.sub(r"\s", "-", code), f"The diagnostic {code} at byte {start}.")
    for kind, start, *_ in tokens:
        if kind == "ERROR":
            return Failure("rejected", "ERROR", f"An ERROR token at byte {start}.")
    return None


def _byte_offsets(source: bytes) -> Callable[[int], int]:
    """Past the end, a code point counts as one byte, so that a wrong offset stays a wrong one."""
    offsets = [0, *accumulate(len(character.encode()) for character in source.decode(errors="replace"))]
    last = len(offsets) - 1
    return lambda index: offsets[index] if index <= last else len(source) + index - last
