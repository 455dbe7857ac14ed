"""Collects one run's tokens and diagnostics with their positions (1.5, 1.6), and applies the policy (10.4)."""

from typing import Final

from gram.language import Diagnostics
from gram.records import DiagnosticRecord, TokenRecord
from gram.reference.codes import DEFAULT_SEVERITIES, DIAGNOSTIC_NAMES
from gram.reference.source import Source, last_up_to

STOPPING_SEVERITIES: Final[dict[str, tuple[str, ...]]] = {
    "recover": (),
    "stop-on-error": ("error", "fatal"),
    "stop-on-fatal": ("fatal",),
}


class Severities:
    """For each code, its severity in a language (10.1), and whether it stops a run."""

    def __init__(self, options: Diagnostics) -> None:
        self.names: list[str] = [options.severity.get(name, usual) for name, usual in DEFAULT_SEVERITIES.items()]
        self.stops = [severity in STOPPING_SEVERITIES[options.policy] for severity in self.names]


class Recorder:
    """Takes spans in units."""

    def __init__(self, source: Source, severities: Severities) -> None:
        self.source = source
        self.severities = severities
        self.tokens: list[TokenRecord] = []
        self.diagnostics: list[DiagnosticRecord] = []
        self.stopped = False
        self.line = 0  # Of the last record, counted from 0.

    def give(
        self, kind: str, start: int, end: int, flags: int = 0, value: int = 0, literal: bytes | None = None
    ) -> None:
        offset, length, line, column = self._locate(start, end)
        self.tokens.append((kind, offset, length, line, column, flags, value, literal))

    def report(self, code: int, start: int, end: int) -> None:
        if not self.stopped:
            offset, length, line, column = self._locate(start, end)
            self.diagnostics.append((DIAGNOSTIC_NAMES[code], offset, length, line, column, self.severities.names[code]))
            self.stopped = self.severities.stops[code]

    def _locate(self, start: int, end: int) -> tuple[int, int, int, int]:
        source = self.source
        offset = source.offset(start)
        self.line = line = last_up_to(source.line_starts, start, self.line)
        return offset, source.offset(end) - offset, line + 1, start - source.line_starts[line]
