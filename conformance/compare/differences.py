"""What "the same" means: every difference between two outcomes, each with its signature.

A signature says what differs, never where. Grouping, minimizing and triage all take it from here.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from gram.conformance.compare.records import Diagnostic, Token, named
from gram.conformance.execute.lexers import Failure, LoadedPair, Outcome
from gram.flags import Flag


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
    reach: float = 0  # If the sides cut the source differently from here, where they are in step again.


def differences(reference: Outcome, candidate: Outcome) -> list[Difference]:
    """Gives them in source order. The comparison goes on past each, so that no fault hides behind another."""
    if isinstance(reference, Failure) or isinstance(candidate, Failure):
        return _failures(reference, candidate)
    if reference == candidate:
        return []
    (left, left_diagnostics), (right, right_diagnostics) = named(reference), named(candidate)
    walk = _TokenWalk(left, right)
    found = walk.found + _diagnostic_differences(walk.undisputed(left_diagnostics), walk.undisputed(right_diagnostics))
    return sorted(found, key=lambda difference: difference.start)


def signatures(reference: Outcome, candidate: Outcome) -> list[str]:
    return [difference.signature for difference in differences(reference, candidate)]


def agree(reference: Outcome, candidate: Outcome) -> bool:
    """The one definition: both lexers gave a verdict, and no difference lies between the two.

    They need not refuse a language, or reject a source, for the same reason. To find a language too large is no
    verdict (12.13): that is neither agreement nor a difference.
    """
    is_too_large = any(isinstance(it, Failure) and it.kind == "too-large" for it in (reference, candidate))
    return not is_too_large and not differences(reference, candidate)


def agree_on(loaded: LoadedPair, source: bytes) -> bool:
    """`agree`, as a claim for `Sandbox.holds`."""
    return agree(*loaded.outcomes(source))


def meets(outcome: Outcome, expected: Outcome) -> bool:
    """Whether a lexer gave what a case expects. A refusal must be by one of the clauses that the case names."""
    if isinstance(outcome, Failure) and isinstance(expected, Failure) and outcome.kind == expected.kind == "refused":
        return not expected.cause or outcome.cause in expected.cause.split(" ")
    return agree(expected, outcome)


def shared_outcome(reference: Outcome, candidate: Outcome) -> Outcome:
    """What to expect of two lexers that agree. If two clauses refuse a language, each may name another first."""
    if isinstance(reference, Failure) and isinstance(candidate, Failure) and reference.kind == "refused":
        return replace(reference, cause=" ".join(dict.fromkeys((reference.cause, candidate.cause))))
    return reference


def _failures(reference: Outcome, candidate: Outcome) -> list[Difference]:
    sides = (("reference", reference), ("candidate", candidate))
    failures = [(side, outcome) for side, outcome in sides if isinstance(outcome, Failure)]
    # A crash, a hang, an exception or a failed check is a finding even when both sides have it.
    faults = [(side, failure) for side, failure in failures if failure.kind in ("crash", "hang", "exception", "check")]
    if faults:
        return [Difference(_signature(side, it), it.kind, "outcome") for side, it in faults]
    kinds = [failure.kind for _, failure in failures]
    if "too-large" in kinds or kinds in (["refused", "refused"], ["rejected", "rejected"]):
        return []
    side, failure = failures[0]
    if failure.kind == "rejected":
        return [Difference(_signature(side, failure), failure.kind, "outcome")]
    return [Difference(failure.kind if failure.kind == "dead-rules" else f"refused:{side}", failure.kind, "outcome")]


def _signature(side: str, failure: Failure) -> str:
    """Only the C lexer has checks, so theirs names no side."""
    return f"check:{failure.cause}" if failure.kind == "check" else f"{failure.kind}:{side}:{failure.cause}".rstrip(":")


class _TokenWalk:
    """Walks two token lists in step. After the sides part, it resumes at the next start that both share."""

    def __init__(self, reference: list[Token], candidate: list[Token]) -> None:
        self.reference, self.candidate = reference, candidate
        self.i = self.j = 0
        self.found: list[Difference] = []
        self.disputed: list[tuple[int, float]] = []  # Closed ranges of offsets where the sides were apart.
        self.drift = (0, 0)
        while self.i < len(reference) or self.j < len(candidate):
            self._step()

    def undisputed(self, diagnostics: list[Diagnostic]) -> list[tuple[int, Diagnostic]]:
        """Numbers the diagnostics, and leaves out those that only echo a difference between tokens."""
        kept = []
        ranges = iter(self.disputed)
        current = next(ranges, None)
        for index, diagnostic in enumerate(diagnostics):
            while current is not None and current[1] < diagnostic.start:
                current = next(ranges, None)
            if current is None or diagnostic.start < current[0]:
                kept.append((index, diagnostic))
        return kept

    def _step(self) -> None:
        left = self.reference[self.i] if self.i < len(self.reference) else None
        right = self.candidate[self.j] if self.j < len(self.candidate) else None
        if left is None or right is None or (left != right and left.outline != right.outline):
            self._part(left, right)
            return
        if left == right:
            self.drift = (0, 0)
        else:
            self._compare_position(left, right)
            self._compare_content(left, right)
        self.i += 1
        self.j += 1

    def _compare_position(self, left: Token, right: Token) -> None:
        # A wrong position stays wrong on later tokens, so only a change in the error counts.
        drift = (right.line - left.line, right.column - left.column)
        for offset, field in enumerate(("line", "column")):
            if drift[offset] not in (0, self.drift[offset]):
                self._add(field, field, (left,), lead=self._previous_start())
                break
        self.drift = drift

    def _compare_content(self, left: Token, right: Token) -> None:
        for field in ("flags", "value", "literal", "text"):
            if getattr(left, field) != getattr(right, field):
                difference = self._add(f"{field}:{_kind(left)}", field, (left,))
                if field == "flags":  # Flags follow from what a token reports.
                    self.disputed.append((difference.start, difference.end - 1))
                return

    def _part(self, left: Token | None, right: Token | None) -> None:
        present = [token for token in (left, right) if token is not None]
        if left is None or right is None or left.kind != right.kind:
            field = "kind"
        else:
            field = "start" if left.start != right.start else "length"
        start = min(token.start for token in present)
        # Without text of its own, such as an INDENT, a token is explained by what comes before it.
        textless = field == "start" or any(token.length == 0 for token in present)
        lead = self._previous_start() if textless else start
        # Where one side only has a token too many, the one that happens to come next must not split the fault.
        if _is_extra(self.reference, self.i, right):
            signature = f"kind:{_kind(left)}/none"
        elif _is_extra(self.candidate, self.j, left):
            signature = f"kind:none/{_kind(right)}"
        else:
            signature = f"{field}:{_kind(left)}/{_kind(right)}"
        difference = self._add(signature, field, present, lead=min(lead, start))
        self.found[-1] = difference = replace(difference, reach=self._resume_after(start))
        self.disputed.append((start, difference.reach - 1))

    def _previous_start(self) -> int:
        return self.reference[self.i - 1].start if self.i else 0

    def _resume_after(self, start: int) -> float:
        while self.i < len(self.reference) and self.j < len(self.candidate):
            left, right = self.reference[self.i].start, self.candidate[self.j].start
            if left == right > start:
                return left
            self.i += left <= right
            self.j += right <= left
        self.i, self.j = len(self.reference), len(self.candidate)
        return float("inf")

    def _add(self, signature: str, field: str, tokens: Sequence[Token], lead: int | None = None) -> Difference:
        start, end = _span(tokens)
        difference = Difference(signature, field, "tokens", self.i, self.j, start, end, start if lead is None else lead)
        self.found.append(difference)
        return difference


def _diagnostic_differences(
    reference: list[tuple[int, Diagnostic]], candidate: list[tuple[int, Diagnostic]]
) -> list[Difference]:
    found = []
    i = j = 0
    while i < len(reference) or j < len(candidate):
        left_index, left = reference[i] if i < len(reference) else (_next_index(reference), None)
        right_index, right = candidate[j] if j < len(candidate) else (_next_index(candidate), None)
        if left is not None and right is not None and left.start != right.start:
            left, right = (left, None) if left.start < right.start else (None, right)
        i += left is not None
        j += right is not None
        if left != right:
            field, signature = _diagnostic_signature(left, right)
            start, end = _span([record for record in (left, right) if record is not None])
            found.append(Difference(signature, field, "diagnostics", left_index, right_index, start, end, start))
    return found


def _diagnostic_signature(left: Diagnostic | None, right: Diagnostic | None) -> tuple[str, str]:
    if left is None or right is None or left.diagnostic != right.diagnostic:
        return "diagnostic", f"diagnostic:{left.diagnostic if left else 'none'}/{right.diagnostic if right else 'none'}"
    field = next(name for name, one, other in zip(Diagnostic._fields, left, right, strict=True) if one != other)
    return field, field if field in ("line", "column") else f"{field}:{left.diagnostic}"


def _is_extra(tokens: list[Token], index: int, other: Token | None) -> bool:
    """Whether `other` matches the next token, or lies wholly after this one and is no mere shift of it."""
    if other is None or index >= len(tokens):
        return False
    if index + 1 < len(tokens) and tokens[index + 1].outline == other.outline:
        return True
    token = tokens[index]
    is_alike = token.kind == other.kind and token.length == other.length
    return not is_alike and token.start + max(1, token.length) <= other.start


def _next_index(numbered: list[tuple[int, Diagnostic]]) -> int:
    return numbered[-1][0] + 1 if numbered else 0


def _span(records: Sequence[Token | Diagnostic]) -> tuple[int, int]:
    return min(record.start for record in records), max(record.end for record in records)


def _kind(token: Token | None) -> str:
    if token is None:
        return "none"
    # The same code runs every rule, so their names would only split one fault into many.
    return "rule" if token.flags > 0 and token.flags & Flag.RULE.value else token.kind
