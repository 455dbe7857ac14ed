"""Brings the expectations of accepted cases up to date, where both lexers agree on the new output."""

from dataclasses import dataclass
from typing import Literal

from gram.conformance.compare.differences import agree, shared_outcome
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.show.alignment import Alignment, align
from gram.conformance.store.corpus import Case
from gram.conformance.store.runner import Runner


@dataclass(frozen=True)
class Change:
    case: Case
    kind: Literal["new", "changed", "disputed"]
    outcome: Outcome
    alignment: Alignment | None = None

    def is_allowed(self, *, is_named: bool) -> bool:
        """What a person wrote or accepted is rewritten only for one who names it."""
        return self.kind == "new" or (self.kind == "changed" and (is_named or self.case.origin == "generated"))


def can_be_expected(outcome: Outcome) -> bool:
    """Tokens can, and so can the refusal of a language or of a source. A crash is never right."""
    return not isinstance(outcome, Failure) or outcome.kind in ("refused", "rejected")


def find_change(runner: Runner, case: Case) -> Change | None:
    if runner.check(case).verdict == "passed":
        return None
    outcomes = runner.pool.run(case.trial)
    outcome, source = shared_outcome(*outcomes), case.trial.source
    if not agree(*outcomes) or not can_be_expected(outcome):
        return Change(case, "disputed", outcome, align(source, outcomes))
    if (every_way := runner.check_against(case, outcome)).is_failure:
        return Change(case, "disputed", outcome, every_way.alignment)
    if not runner.corpus.path(case, ".jsonl").exists():
        return Change(case, "new", outcome)
    return Change(case, "changed", outcome, align(source, (runner.corpus.outcome(case), outcome), names=("old", "new")))
