"""What "the same" means: every difference between two outcomes, each with its signature.

A signature says what differs, never where. Grouping, minimizing and triage all take it from here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final, Literal

from gram.conformance.execute.lexers import Failure, Outcome
from gram.records import DIAGNOSTIC_FIELDS, TOKEN_FIELDS, DiagnosticRecord, TokenRecord

# Places in a record.
NAME: Final = 0
START: Final = 1
LENGTH: Final = 2
LINE: Final = 3
COLUMN: Final = 4
FLAGS: Final = 5
VALUE: Final = 6
LITERAL: Final = 7
TEXT: Final = 8  # Only where a text is not what the token spans: see adapters/view.py.

RULE_FLAG: Final = 0x4000


@dataclass(frozen=True)
class Difference:
    signature: str
    field: str
    stream: Literal["tokens", "diagnostics", "outcome"]
    reference_index: int = 0  # Into the stream; its length when that side has nothing more.
    candidate_index: int = 0
    start: int = 0  # The bytes that the two records span.
    end: int = 0
    lead: int = 0  # Where the text that may have caused the difference starts.


def differences(reference: Outcome, candidate: Outcome) -> list[Difference]:
    """Gives them in source order. The comparison goes on past each, so that no fault hides behind another."""
    if isinstance(reference, Failure) or isinstance(candidate, Failure):
        return _failures(reference, candidate)
    if reference == candidate:
        return []
    tokens = _TokenWalk(reference[0], candidate[0])
    found = tokens.found + _diagnostic_differences(tokens.undisputed(reference[1]), tokens.undisputed(candidate[1]))
    return sorted(found, key=lambda difference: difference.start)


def signatures(reference: Outcome, candidate: Outcome) -> list[str]:
    return [difference.signature for difference in differences(reference, candidate)]


def _failures(reference: Outcome, candidate: Outcome) -> list[Difference]:
    sides = (("reference", reference), ("candidate", candidate))
    failures = [(side, outcome) for side, outcome in sides if isinstance(outcome, Failure)]
    # A crash, a hang or an exception is a finding even when both sides have it.
    faults = [(side, failure) for side, failure in failures if failure.kind in ("crash", "hang", "exception")]
    if faults:
        return [Difference(f"{it.kind}:{side}:{it.cause}".rstrip(":"), it.kind, "outcome") for side, it in faults]
    kinds = [failure.kind for _, failure in failures]
    if "too-large" in kinds or kinds in (["refused", "refused"], ["rejected", "rejected"]):
        return []
    side, failure = failures[0]
    if failure.kind == "rejected":
        return [Difference(f"rejected:{side}:{failure.cause}", failure.kind, "outcome")]
    return [Difference(failure.kind if failure.kind == "dead-rules" else f"refused:{side}", failure.kind, "outcome")]


class _TokenWalk:
    """Walks two token lists in step. After the sides part, it resumes at the next start that both share."""

    def __init__(self, reference: list[TokenRecord], candidate: list[TokenRecord]) -> None:
        self.reference, self.candidate = reference, candidate
        self.i = self.j = 0
        self.found: list[Difference] = []
        self.disputed: list[tuple[int, float]] = []  # Closed ranges of offsets where the sides were apart.
        self.drift = (0, 0)
        while self.i < len(reference) or self.j < len(candidate):
            self._step()

    def undisputed(self, diagnostics: list[DiagnosticRecord]) -> list[tuple[int, DiagnosticRecord]]:
        """Numbers the diagnostics, and leaves out those that only echo a difference between tokens."""
        kept = []
        ranges = iter(self.disputed)
        current = next(ranges, None)
        for index, diagnostic in enumerate(diagnostics):
            while current is not None and current[1] < diagnostic[START]:
                current = next(ranges, None)
            if current is None or diagnostic[START] < current[0]:
                kept.append((index, diagnostic))
        return kept

    def _step(self) -> None:
        left = self.reference[self.i] if self.i < len(self.reference) else None
        right = self.candidate[self.j] if self.j < len(self.candidate) else None
        if left is None or right is None or left[:LINE] != right[:LINE]:
            self._part(left, right)
            return
        if left == right:
            self.drift = (0, 0)
        else:
            self._compare_position(left, right)
            self._compare_content(left, right)
        self.i += 1
        self.j += 1

    def _compare_position(self, left: TokenRecord, right: TokenRecord) -> None:
        # A wrong position stays wrong on later tokens, so only a change in the error counts.
        drift = (right[LINE] - left[LINE], right[COLUMN] - left[COLUMN])
        for offset, field in enumerate(("line", "column")):
            if drift[offset] not in (0, self.drift[offset]):
                self._add(field, field, (left,), lead=self._previous_start())
                break
        self.drift = drift

    def _compare_content(self, left: TokenRecord, right: TokenRecord) -> None:
        for index in (FLAGS, VALUE, LITERAL):
            if left[index] != right[index]:
                field = TOKEN_FIELDS[index]
                difference = self._add(f"{field}:{_kind(left)}", field, (left,))
                if index == FLAGS:  # Flags follow from what a token reports.
                    self.disputed.append((difference.start, difference.end - 1))
                return
        if left[TEXT:] != right[TEXT:]:
            self._add(f"text:{_kind(left)}", "text", (left,))

    def _part(self, left: TokenRecord | None, right: TokenRecord | None) -> None:
        present = [token for token in (left, right) if token is not None]
        if left is None or right is None or left[NAME] != right[NAME]:
            field = "kind"
        else:
            field = "start" if left[START] != right[START] else "length"
        start = min(token[START] for token in present)
        # Without text of its own, such as an INDENT, a token is explained by what comes before it.
        textless = field == "start" or any(token[LENGTH] == 0 for token in present)
        lead = self._previous_start() if textless else start
        # Where one side only has a token too many, the one that happens to come next must not split the fault.
        if _is_extra(self.reference, self.i, right):
            signature = f"kind:{_kind(left)}/none"
        elif _is_extra(self.candidate, self.j, left):
            signature = f"kind:none/{_kind(right)}"
        else:
            signature = f"{field}:{_kind(left)}/{_kind(right)}"
        self._add(signature, field, present, lead=min(lead, start))
        self.disputed.append((start, self._resume_after(start) - 1))

    def _previous_start(self) -> int:
        return self.reference[self.i - 1][START] if self.i else 0

    def _resume_after(self, start: int) -> float:
        while self.i < len(self.reference) and self.j < len(self.candidate):
            left, right = self.reference[self.i][START], self.candidate[self.j][START]
            if left == right > start:
                return left
            self.i += left <= right
            self.j += right <= left
        self.i, self.j = len(self.reference), len(self.candidate)
        return float("inf")

    def _add(self, signature: str, field: str, tokens: Sequence[TokenRecord], lead: int | None = None) -> Difference:
        start, end = _span(tokens)
        difference = Difference(signature, field, "tokens", self.i, self.j, start, end, start if lead is None else lead)
        self.found.append(difference)
        return difference


def _diagnostic_differences(
    reference: list[tuple[int, DiagnosticRecord]], candidate: list[tuple[int, DiagnosticRecord]]
) -> list[Difference]:
    found = []
    i = j = 0
    while i < len(reference) or j < len(candidate):
        left_index, left = reference[i] if i < len(reference) else (_next_index(reference), None)
        right_index, right = candidate[j] if j < len(candidate) else (_next_index(candidate), None)
        if left is not None and right is not None and left[START] != right[START]:
            left, right = (left, None) if left[START] < right[START] else (None, right)
        i += left is not None
        j += right is not None
        if left != right:
            field, signature = _diagnostic_signature(left, right)
            start, end = _span([record for record in (left, right) if record is not None])
            found.append(Difference(signature, field, "diagnostics", left_index, right_index, start, end, start))
    return found


def _diagnostic_signature(left: DiagnosticRecord | None, right: DiagnosticRecord | None) -> tuple[str, str]:
    if left is None or right is None or left[NAME] != right[NAME]:
        return "diagnostic", f"diagnostic:{left[NAME] if left else 'none'}/{right[NAME] if right else 'none'}"
    field = next(name for name, one, other in zip(DIAGNOSTIC_FIELDS, left, right, strict=True) if one != other)
    return field, field if field in ("line", "column") else f"{field}:{left[NAME]}"


def _is_extra(tokens: list[TokenRecord], index: int, other: TokenRecord | None) -> bool:
    """Whether `other` matches the next token, or lies wholly after this one and is no mere shift of it."""
    if other is None or index >= len(tokens):
        return False
    if index + 1 < len(tokens) and tokens[index + 1][:LINE] == other[:LINE]:
        return True
    token = tokens[index]
    is_alike = token[NAME] == other[NAME] and token[LENGTH] == other[LENGTH]
    return not is_alike and token[START] + max(1, token[LENGTH]) <= other[START]


def _next_index(numbered: list[tuple[int, DiagnosticRecord]]) -> int:
    return numbered[-1][0] + 1 if numbered else 0


def _span(records: Sequence[tuple[Any, ...]]) -> tuple[int, int]:
    return min(record[START] for record in records), max(record[START] + record[LENGTH] for record in records)


def _kind(token: TokenRecord | None) -> str:
    if token is None:
        return "none"
    # The same code runs every rule, so their names would only split one fault into many.
    return "rule" if token[FLAGS] > 0 and token[FLAGS] & RULE_FLAG else token[NAME]
