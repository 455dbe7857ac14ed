"""How a case stands today. `gram conform`, `gram triage`, merging and campaigns all take it from here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from gram.conformance.compare.differences import differences, signatures
from gram.conformance.execute.lexers import Outcome
from gram.conformance.pair import Pair
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.store.cover import Cover
from gram.conformance.store.explain import Explainer, Precedent
from gram.conformance.trial import Trial
from gram.visible import decode

# Those that need a decision come first.
Standing = Literal["open", "unconfirmed", "fixed", "known", "excused", "accepted"]

SETTLED = ("known", "excused")  # They still diverge, and need no attention.

ENGINE_FAILURE = "failure"  # The signature of a crash, a hang or a failed check that only an engine saw.

_GRAVE = ("crash", "check", "hang", "exception")


@dataclass(frozen=True)
class Replay:
    """A case, and what the lexers make of it today."""

    case: Case
    outcomes: tuple[Outcome, Outcome]
    signatures: list[str]
    standing: Standing
    causes: tuple[str, ...] = ()  # By name, those that excuse it. With --since, one that is merely old needs none.

    @property
    def signature(self) -> str:
        """The one that it was filed with, unless it now diverges otherwise."""
        is_current = self.case.signature in self.signatures or not self.signatures
        return self.case.signature if is_current else self.signatures[0]

    @property
    def urgency(self) -> tuple[bool, int, int, str, str]:
        """Sorts what still needs a decision first, and among that, crashes."""
        is_settled = self.standing not in ("open", "unconfirmed")
        rank = get_args(Standing).index(self.standing)
        return is_settled, gravity(self.signature), rank, self.signature, self.case.label

    def precedent(self, corpus: Corpus) -> Precedent | None:
        """What it explains. One that is fixed, or diverges in a new way, explains nothing."""
        cover = corpus.cover(self.case) or Cover.of_text(
            decode(self.case.trial.source), self.signatures, self.case.trial.setup.folder
        )
        if self.standing == "known":  # Under other options it may have fewer signatures, or other names for them.
            return Precedent(self.case, replace(cover, signatures=tuple(set(self.signatures))), is_known=True)
        is_live = self.standing == "open" and set(cover.signatures) == set(self.signatures)
        return Precedent(self.case, cover, is_known=False) if is_live else None


def explainer_for(corpus: Corpus, pair: Pair, precedents: Iterable[Precedent] = ()) -> Explainer:
    causes = corpus.today.causes.get(pair.label, ())
    folders = {case.folder for case in corpus.divergences() if case.status == "known"} | ({pair.label} - {""})
    accepted = (case.trial for folder in folders for case in corpus.accepted(folder))
    return Explainer(precedents, (it for it in accepted if it.setup.pair == pair), causes, corpus.today.baseline)


def judge(corpus: Corpus, case: Case, run: Callable[[Trial], tuple[Outcome, Outcome]]) -> Replay:
    outcomes = run(case.trial)
    found = signatures(*outcomes)
    standing: Standing = case.status
    if case.status == "unconfirmed":
        standing = "open" if is_reproduced(case.signature, set(found)) else standing
    elif case.status != "accepted" and not found:
        standing = "fixed"
    elif case.status == "known":
        # With other signatures than it was marked with, a new fault might shelter under it.
        recorded = corpus.recorded(case)
        standing = "known" if set(found) == set(signatures(*recorded) if recorded else [case.signature]) else "open"
    if standing == "open":
        explainer = Explainer((), (), corpus.today.causes.get(case.trial.setup.pair.label, ()), corpus.today.baseline)
        explanation = explainer.explain(case.trial, differences(*outcomes), lambda it: differences(*run(it)))
        if explanation.is_excused:
            return Replay(case, outcomes, found, "excused", tuple(it.name for it in explanation.causes))
    return Replay(case, outcomes, found, standing)


def is_reproduced(signature: str, found: set[str]) -> bool:
    """Whether a replay shows what a harness saw. No ordinary difference stands in for a crash."""
    if signature in ("", ENGINE_FAILURE):
        return any(map(is_grave, found))
    return signature in found


def is_grave(signature: str) -> bool:
    """Whether a lexer failed to give an output. A finding that an engine saved has no signature yet."""
    return signature in ("", ENGINE_FAILURE) or gravity(signature) < len(_GRAVE)


def gravity(signature: str) -> int:
    """Sorts crashes first, then failed checks, hangs and exceptions."""
    kind = signature.partition(":")[0]
    return _GRAVE.index(kind) if kind in _GRAVE else len(_GRAVE)
