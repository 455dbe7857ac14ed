"""Settling divergences: finding them by id, seeing how they stand today, and changing their status.

A case is written in its new place before it leaves the old one. A kill in between leaves both, and the same command
then finishes the move.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from gram.conformance.compare.differences import signatures
from gram.conformance.compare.records import SPANNED, named
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.execute.pool import Pool
from gram.conformance.pair import OWN_PAIR, SIDES
from gram.conformance.show.alignment import Alignment, align
from gram.conformance.store.corpus import Case, Corpus, trial_notes
from gram.conformance.store.expectations import can_be_expected
from gram.conformance.store.runner import diverges_as_recorded
from gram.errors import GramError
from gram.visible import clip

State = Literal["open", "unconfirmed", "fixed", "known", "accepted"]

_STATES: tuple[State, ...] = ("open", "unconfirmed", "fixed", "known", "accepted")
_FAULTS = ("crash", "hang", "exception")
# The endings would make one case's files pass for another's.
_NAME = re.compile(r"\w[\w.+-]{0,79}(?<!\.reference)(?<!\.candidate)(?<!\.original)")
_MOST_NAME_BYTES = 200


@dataclass(frozen=True)
class Replay:
    """A case, and what the lexers make of it today."""

    case: Case
    outcomes: tuple[Outcome, Outcome]
    signatures: list[str]
    state: State

    @property
    def signature(self) -> str:
        """The one that it was filed with, unless it now diverges otherwise."""
        is_current = self.case.signature in self.signatures or not self.signatures
        return self.case.signature if is_current else self.signatures[0]

    @property
    def urgency(self) -> tuple[bool, int, int, str, str]:
        """Sorts what still needs a decision first, and among that, crashes."""
        is_settled = self.state not in ("open", "unconfirmed")
        return is_settled, gravity(self.signature), _STATES.index(self.state), self.signature, self.case.label


def gravity(signature: str) -> int:
    """Sorts crashes first, then hangs and exceptions."""
    kind = signature.partition(":")[0]
    return _FAULTS.index(kind) if kind in _FAULTS else len(_FAULTS)


def settings_of(case: Case) -> dict[str, str]:
    """What a replay takes beyond the source and the folder's language, cut to fit on a line."""
    table = trial_notes(case.trial)
    return {key: clip(json.dumps(value, ensure_ascii=False).encode(), 200) for key, value in table.items()}


def as_filed(corpus: Corpus, case: Case) -> Alignment | None:
    """The difference in the outputs that lie beside a divergence, if there are any and they differ."""
    outcomes = corpus.recorded(case)
    return align(case.trial.source, outcomes, case.signature) if outcomes and signatures(*outcomes) else None


def replay(corpus: Corpus, cases: Sequence[Case]) -> list[Replay]:
    with Pool() as pool:
        outcomes = list(pool.map(pool.run, (case.trial for case in cases)))
    return [_judge(corpus, case, pair) for case, pair in zip(cases, outcomes, strict=True)]


def _judge(corpus: Corpus, case: Case, outcomes: tuple[Outcome, Outcome]) -> Replay:
    found = signatures(*outcomes)
    state: State = case.status
    if case.status in ("open", "known") and not found:
        state = "fixed"
    elif case.status == "known" and not diverges_as_recorded(corpus, case, found):
        state = "open"
    return Replay(case, outcomes, found, state)


def find(corpus: Corpus, keys: Sequence[str], *, accepted_too: bool = False) -> list[Case]:
    """Each key is the start of one case's id, or its whole name, with or without its folder."""
    cases = list(corpus.divergences())
    if accepted_too:
        cases = [*(case for case in corpus.accepted() if case.origin == "divergence"), *cases]
    ids = [case.trial.id for case in cases]
    found = {}
    for key in keys:
        named = [index for index, case in enumerate(cases) if key in (case.name, case.label) and key != ids[index]]
        matches = named or [index for index, case_id in enumerate(ids) if key and case_id.startswith(key)]
        if not matches:
            raise GramError(f"{corpus.root} has no divergence {key!r}; `{corpus.command('triage')}` lists them")
        if len({ids[index] for index in matches}) > 1:
            raise GramError(f"{key!r} could be any of {', '.join(cases[index].label for index in matches[:8])}")
        found[matches[0]] = cases[matches[0]]
    return list(found.values())


def expectation_from(divergence: Replay, side: str | None) -> Outcome:
    """What one side gives today. With no side named, the two must agree."""
    if side is None and divergence.signatures:
        raise GramError(f"{divergence.case.name} still diverges; say which output is right, with --side or --output")
    return divergence.outcomes[SIDES.index(side) if side else 0]


def accepted_name(case: Case, name: str | None, *, is_one_of_many: bool) -> str:
    if name is None:
        words = re.sub(r"[^a-z0-9]+", "-", case.signature.lower()).strip("-")[:60]
        return f"{words or 'divergence'}-{case.trial.id}"
    if not _NAME.fullmatch(name) or len(name.encode()) > _MOST_NAME_BYTES:
        raise GramError(
            f"{name!r} cannot name a case: use up to 80 letters, digits and . + - _, "
            "start with a letter or digit, and do not end in .reference, .candidate or .original"
        )
    return f"{name}-{case.trial.id}" if is_one_of_many else name


def accept(corpus: Corpus, decisions: Sequence[tuple[Case, str, Outcome]]) -> list[Case]:
    """Freezes each divergence under a name, with an expectation. If any cannot be, none is."""
    accepted = [Case(name, case.trial, "accepted", "divergence", case.signature) for case, name, _ in decisions]
    with corpus.editing():
        for (case, _, expected), target in zip(decisions, accepted, strict=True):
            _check_expectation(case, expected)
            _check_vacancy(corpus, target, expected)
        for (case, _, expected), target in zip(decisions, accepted, strict=True):
            if not corpus.path(target).exists():
                corpus.add_accepted(target, expected)
            corpus.remove(case)
    return accepted


def _check_expectation(case: Case, expected: Outcome) -> None:
    if isinstance(expected, Failure):
        if not can_be_expected(expected):
            raise GramError(f"{case.name}: that output is a failure ({expected.kind}), which no case may expect")
        return
    size = len(case.trial.source)
    tokens, diagnostics = named(expected)
    for name, start, length in [it.outline for it in tokens] + [it.outline for it in diagnostics]:
        if not 0 <= start <= start + length <= size:
            raise GramError(f"{case.name}: {name} at {start}+{length} lies outside the source, which has {size} bytes")
    for token in tokens if case.trial.setup.pair == OWN_PAIR else ():
        if token.text is not SPANNED:
            raise GramError(
                f"{case.name}: the text of {token.kind} at {token.start}+{token.length} is not what it spans"
            )


def _check_vacancy(corpus: Corpus, target: Case, expected: Outcome) -> None:
    path = corpus.path(target)
    if path.exists() and (corpus.read(path).trial != target.trial or corpus.outcome(target) != expected):
        raise GramError(f"{target.label} is another case already; choose another --name")


def mark_known(corpus: Corpus, divergences: Sequence[Replay], reason: str) -> None:
    """Records how each diverges today, for that alone is what the reason excuses."""
    if not reason.strip():
        raise GramError("--reason must say why the divergence may stay")
    for divergence in divergences:
        if not divergence.signatures:
            raise GramError(f"{divergence.case.name} does not diverge; `gram triage accept` keeps it as a test")
    with corpus.editing():
        for divergence in divergences:
            known = replace(divergence.case, status="known", signature=divergence.signature, reason=reason)
            corpus.add_divergence(known, divergence.outcomes, corpus.original(known))


def reopen(corpus: Corpus, divergences: Sequence[Replay]) -> list[Case]:
    reopened = []
    with corpus.editing():
        for divergence in divergences:
            case = divergence.case
            name = case.trial.id if case.status == "accepted" else case.name
            target = replace(case, name=name, status="open", signature=divergence.signature, reason="")
            if corpus.path(target).exists():
                corpus.update_notes(target)
            else:
                corpus.add_divergence(target, divergence.outcomes, case.trial)
            if case.status == "accepted":
                corpus.remove(case)
            reopened.append(target)
    return reopened
