"""Reduces what one side gives to what its pair compares, so that two outputs still compare with one `==`.

A field that is left out, or that a token lacks, holds ABSENT, NO_KIND or None. A token's text is taken to be what its
span covers; where it is anything else, the record has it as a ninth item.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate
from typing import Any

from gram.conformance.adapters.adapter import MalformedError, json_lines
from gram.conformance.compare import json_form
from gram.conformance.execute.lexers import ABSENT, NO_KIND, Failure, Outcome
from gram.conformance.trial import Pair, Trial
from gram.records import DiagnosticRecord

_Record = Any  # A TokenRecord, perhaps with a ninth item.
_NUMBERS = ("line", "column", "flags", "value")
_ERRORS = ("error", "fatal", "")  # A diagnostic with no severity is an error.


class View:
    def __init__(self, pair: Pair, *, counts_code_points: bool = False, gives_text: bool = True) -> None:
        self._fields = frozenset(pair.fields)
        self._kinds = dict(pair.map_kinds)
        self._ignored_kinds = frozenset(pair.ignore_kinds)
        self._may_reject = pair.both_reject
        self._counts_code_points = counts_code_points
        # No token has the key None, so looking a field up by these gives ABSENT for one that is not compared.
        self._number_keys = [name if name in self._fields else None for name in _NUMBERS]
        self._usual_text = () if "text" in self._fields else (None,)
        self._reads_text = gives_text and "text" in self._fields

    def project(self, outcome: Outcome) -> Outcome:
        """Reduces an outcome that has every field: one of Gram's own lexers', or a frozen expectation."""
        if isinstance(outcome, Failure):
            return outcome
        line, column, flags, value = self._number_keys
        has_literal, text = "literal" in self._fields, self._usual_text
        tokens: list[_Record] = [
            (
                *it[:3],
                it[3] if line else ABSENT,
                it[4] if column else ABSENT,
                it[5] if flags else ABSENT,
                it[6] if value else ABSENT,
                it[7] if has_literal else None,
                *text,
            )
            for it in outcome[0]
        ]
        return self._judge(tokens, outcome[1])

    def read(self, items: Iterable[Any], source: bytes) -> Outcome:
        """Reduces objects of the JSON form. Raises MalformedError on anything else."""
        tokens: list[_Record] = []
        diagnostics: list[DiagnosticRecord] = []
        to_bytes = _byte_offsets(source) if self._counts_code_points and not source.isascii() else None
        for number, item in enumerate(items, 1):
            try:
                start, length = _span(item)
                if to_bytes:
                    start, length = to_bytes(start), to_bytes(start + length) - to_bytes(start)
                if "diagnostic" in item:
                    diagnostics.append(self._diagnostic(item, start, length))
                else:
                    tokens.append(self._token(item, start, length, source))
            except ValueError as error:
                raise MalformedError(f"token {number}: {error}, in {repr(item)[:200]}") from None
        return self._judge(tokens, diagnostics)

    def _token(self, item: Mapping[Any, Any], start: int, length: int, source: bytes) -> _Record:
        get = item.get
        kind = get("kind", NO_KIND)
        if type(kind) is not str:
            kind = _string(item, "kind") if "kind" in self._fields else NO_KIND
        line_key, column_key, flags_key, value_key = self._number_keys
        line, column = get(line_key, ABSENT), get(column_key, ABSENT)
        flags, value = get(flags_key, ABSENT), get(value_key, ABSENT)
        if not type(line) is type(column) is type(flags) is type(value) is int:
            line, column, flags, value = (_integer(item, key) for key in self._number_keys)
        literal = _text(item, "literal") if "literal" in self._fields else None
        record = (kind, start, length, line, column, flags, value, literal)
        if self._reads_text and (text := _text(item, "text")) != source[start : start + length]:
            return (*record, text)
        return record + self._usual_text

    def _diagnostic(self, item: Mapping[Any, Any], start: int, length: int) -> DiagnosticRecord:
        line, column = (_integer(item, key) for key in self._number_keys[:2])
        return _string(item, "diagnostic"), start, length, line, column, _string(item, "severity")

    def _judge(self, tokens: list[_Record], diagnostics: list[DiagnosticRecord]) -> Outcome:
        """Applies the pair's options."""
        if self._ignored_kinds:
            tokens = [it for it in tokens if self._ignored_kinds.isdisjoint((it[0], self._kinds.get(it[0])))]
        if self._kinds:
            tokens = [(self._kinds[it[0]], *it[1:]) if it[0] in self._kinds else it for it in tokens]
        if self._may_reject and (rejection := _rejection(tokens, diagnostics)):
            return rejection
        if "kind" not in self._fields:
            tokens = [(NO_KIND, *it[1:]) for it in tokens]
        if "diagnostics" not in self._fields:
            return tokens, []
        line, column = self._number_keys[:2]
        has_severity = "severity" in self._fields
        return tokens, [
            (*it[:3], it[3] if line else ABSENT, it[4] if column else ABSENT, it[5] if has_severity else "")
            for it in diagnostics
        ]


def read_stored(text: str, trial: Trial) -> Outcome:
    """Reads what `json_form.dumps` wrote of a side's outcome, to which the pair's options were already applied."""
    items = list(json_lines(text.encode()))
    if items and isinstance(items[0], dict) and "failure" in items[0]:
        return json_form.loads(text)
    return View(Pair(fields=trial.setup.pair.fields)).read(items, trial.source)


def _rejection(tokens: list[_Record], diagnostics: list[DiagnosticRecord]) -> Failure | None:
    for code, start, *_, severity in diagnostics:
        if severity in _ERRORS:
            return Failure("rejected", re.sub(r"\s", "-", code), f"The diagnostic {code} at byte {start}.")
    for token in tokens:
        if token[0] == "ERROR":
            return Failure("rejected", "ERROR", f"An ERROR token at byte {token[1]}.")
    return None


def _byte_offsets(source: bytes) -> Callable[[int], int]:
    """Past the end, a code point counts as one byte, so that a wrong offset stays a wrong one."""
    offsets = [0, *accumulate(len(character.encode()) for character in source.decode(errors="replace"))]
    last = len(offsets) - 1
    return lambda index: offsets[index] if index <= last else len(source) + index - last


def _span(item: Any) -> tuple[int, int]:
    if type(item) is not dict and not isinstance(item, Mapping):
        raise ValueError(f"it must be a dict, not {type(item).__name__}")
    start, length = item.get("start"), item.get("length")
    if type(start) is type(length) is int and start >= 0 and length >= 0:
        return start, length
    for key in ("start", "length"):
        if item.get(key) is None:
            raise ValueError(f"{key} is required")
        if _integer(item, key) < 0:
            raise ValueError(f"{key} must not be negative")
    return int(item["start"]), int(item["length"])


def _integer(item: Mapping[Any, Any], key: str | None) -> int:
    value = item.get(key)
    if value is not None and (not isinstance(value, int) or isinstance(value, bool)):
        raise ValueError(f"{key} must be an integer")
    return ABSENT if value is None else int(value)


def _string(item: Mapping[Any, Any], key: str) -> str:
    value = item.get(key, "")
    if not isinstance(value, str):
        raise ValueError(f"{key} must be a string")
    return "".join(value)  # A plain string, whatever class the lexer derived from it.


def _text(item: Mapping[Any, Any], key: str) -> bytes | None:
    if item.get(key) is not None:
        return _string(item, key).encode(errors="surrogatepass")
    if item.get(key := f"{key}_hex") is None:
        return None
    try:
        return bytes.fromhex(_string(item, key))
    except ValueError:
        raise ValueError(f"{key} must be a string of hex digits") from None
