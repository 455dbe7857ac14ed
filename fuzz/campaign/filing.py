"""Takes a finding to the corpus. It is explained by a repair, or becomes a case, or is kept as a repeat of an open one.

Minimizing, shapes and the places of crashes only guess which open case a finding belongs with. A wrong guess loses
nothing, since a repeat is taken up again once its case is no longer open.
"""

import time
from collections import Counter
from collections.abc import Hashable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Self

from gram.conformance.compare.differences import Difference, signatures
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT, open_sandbox
from gram.conformance.minimize.minimizer import Minimizer
from gram.conformance.minimize.shape import shape_of
from gram.conformance.minimize.text import LONG
from gram.conformance.pair import Pair
from gram.conformance.store.causes import Cause
from gram.conformance.store.corpus import Case, Corpus, read_repeats, write_repeats
from gram.conformance.store.cover import Cover
from gram.conformance.store.explain import Precedent
from gram.conformance.store.finding import Finding
from gram.conformance.store.grouping import group_by_cause
from gram.conformance.store.status import ENGINE_FAILURE, Replay, Standing, explainer_for, is_reproduced, judge
from gram.conformance.trial import Trial

SECONDS_TO_MINIMIZE = 10.0
SECONDS_TO_GROUP = 1.0
MOST_UNCONFIRMED = 3  # Cases to a signature. They cannot be minimized, so no two would ever have one shape.
SHARE_TO_LEARN = 0.3  # Of the time to minimize, what may go to learning what a new case covers.


@dataclass
class Entry:
    """A divergence in the corpus, and what this campaign has seen of it."""

    case: Case
    standing: Standing
    is_new: bool = False
    hits: int = 0
    repeats: list[Finding] = field(default_factory=list)
    group: int = 0  # From 1 up for an open case, and the same for those that are likely to have one cause.


@dataclass(frozen=True)
class Explained:
    entries: list[Entry]


@dataclass(frozen=True)
class Repeat:
    entry: Entry
    finding: Finding


@dataclass(frozen=True)
class NewCase:
    case: Case
    outcomes: tuple[Outcome, Outcome]
    finding: Finding
    cover: Cover | None = None
    explains_finding: bool = True


Decision = Explained | Repeat | NewCase


class Filer:
    """`decide` runs lexers and changes nothing, so it may be cut short. `carry_out` writes, and is brief."""

    def __init__(self, corpus: Corpus, pair: Pair, timeout: float) -> None:
        self.entries: dict[str, Entry] = {}  # By label.
        self.cause_hits: Counter[Cause] = Counter()
        self._replays: dict[str, Replay] = {}
        self._corpus = corpus
        self._pair = pair
        self._timeout = timeout
        self._open: dict[Hashable, Entry] = {}  # By each guess at what a case's repeats look like.
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        self.explainer = explainer_for(self._corpus, self._pair)
        self.sandbox = self._resources.enter_context(open_sandbox(self._pair, self._timeout, symbolize=False))
        self._symbolizing = self._resources.enter_context(open_sandbox(self._pair, self._timeout))
        self.minimizer = Minimizer(self.sandbox, self.explainer)
        with self._corpus.editing():
            self._corpus.sweep()
        self._read_corpus()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def decide(self, finding: Finding, seconds: float) -> Decision | None:
        """Spends about `seconds` at most on minimizing. Gives None if the finding had better wait for more time."""
        explanation = self.minimizer.explain(finding.trial)
        if not finding.is_confirmed and not is_reproduced(finding.signature, explanation.signatures):
            return self._unconfirmed(finding)
        self.cause_hits.update(explanation.causes)
        if not explanation.unexplained:
            return Explained([self.entries[it.case.label] for it in explanation.precedents])
        same = [it for it in explanation.unexplained if it.signature == finding.signature]
        difference = next((it for it in same if it.lead == finding.start), (same or explanation.unexplained)[0])
        span = difference.lead, difference.end if difference.stream != "outcome" else len(explanation.trial.source)
        rest = Finding(explanation.trial, difference.signature, *span, is_confirmed=True)
        return self._new_or_repeat(rest, difference, seconds)

    def carry_out(self, decision: Decision) -> list[Entry]:
        """Gives the cases that explain or store the finding."""
        if isinstance(decision, Explained):
            return decision.entries
        with self._corpus.editing():
            if isinstance(decision, Repeat):
                self._add_repeat(decision.entry, decision.finding)
                return [decision.entry]
            case = decision.case
            self._read_corpus()  # Another campaign may have filed it meanwhile.
            entry = self.entries.get(case.label)
            if case.status == "open":
                entry = self._open.get(shape_of(case.trial, case.signature), entry)
            if (
                not entry
                or entry.standing in ("fixed", "excused")
                or (entry.standing, case.status) == ("unconfirmed", "open")
            ):
                self._corpus.add_divergence(case, decision.outcomes, decision.finding.trial, decision.cover)
                entry = self._enter(
                    Replay(case, decision.outcomes, signatures(*decision.outcomes), case.status), is_new=True
                )
            if not (entry.case == case and decision.explains_finding):
                self._add_repeat(entry, decision.finding)
            return [entry]

    def group_open_cases(self) -> None:
        replays = [self._replays[label] for label, entry in self.entries.items() if entry.standing == "open"]
        for number, group in enumerate(group_by_cause(replays, self.sandbox.run, SECONDS_TO_GROUP), 1):
            for replay in group.members:
                self.entries[replay.case.label].group = number

    def _new_or_repeat(self, finding: Finding, difference: Difference, seconds: float) -> Decision | None:
        deadline = time.monotonic() + seconds
        signature, trial = difference.signature, finding.trial
        if entry := self._open.get(self._crash_place(signature, trial)):
            return Repeat(entry, finding)
        trial = self.minimizer.narrow(trial, difference)
        if entry := self._open.get(_size_class(signature, trial)):
            return Repeat(entry, finding)
        trial = self.minimizer.minimize(trial, signature, seconds)
        while not (entry := self._look_alike(trial, signature)):
            earlier = self.minimizer.earlier_cause(trial, signature)
            if not earlier:
                # Half minimized, it would look like a new fault.
                is_hurried = seconds < SECONDS_TO_MINIMIZE or self.minimizer.seconds_left() <= 0
                has_case = any((it.standing, it.case.signature) == ("open", signature) for it in self.entries.values())
                if is_hurried and has_case and not self.minimizer.has_finished:
                    return None
                return self._confirmed(trial, signature, finding, seconds)
            signature = earlier[1].signature
            trial = self.minimizer.minimize(earlier[0], signature, max(deadline - time.monotonic(), seconds / 4))
        return Repeat(entry, finding)

    def _look_alike(self, trial: Trial, signature: str) -> Entry | None:
        """The open case that a minimized trial seems to be one with."""
        if (entry := self._open.get(shape_of(trial, signature))) or signature.startswith("hang:"):
            return entry
        explanation = self.minimizer.explain(trial)
        covering = (it for it in explanation.precedents if not it.is_known and not explanation.unexplained)
        return next((self.entries[it.case.label] for it in covering), None)

    def _confirmed(self, trial: Trial, signature: str, finding: Finding, seconds: float) -> Decision:
        """The process that minimized has run many inputs, so it proves nothing about this one alone."""
        for candidate, wanted in ((trial, signature), (finding.trial, finding.signature)):
            self._symbolizing.replace_child()
            outcomes = self._symbolizing.run(candidate)
            if wanted in signatures(*outcomes):
                case = Case(candidate.id, self._timed(candidate, wanted), "open", "divergence", wanted)
                share = SHARE_TO_LEARN if len(candidate.source) <= LONG else 0  # Its size is guess enough.
                cover = self.minimizer.learn_cover(candidate, share * seconds)
                precedent = Precedent(case, cover, is_known=False)
                is_explained = candidate == finding.trial or self.minimizer.is_explained_by(finding.trial, precedent)
                return NewCase(case, outcomes, finding, cover, is_explained)
        return self._unconfirmed(replace(finding, is_confirmed=False))

    def _timed(self, trial: Trial, signature: str) -> Trial:
        """With the usual timeout, a replay might take a hang for fixed, or a slow lexer for one that hangs."""
        matters = self._timeout != DEFAULT_TIMEOUT if signature.startswith("hang:") else self._timeout > DEFAULT_TIMEOUT
        return replace(trial, timeout=self._timeout) if matters else trial

    def _unconfirmed(self, finding: Finding) -> Decision:
        signature = finding.signature or ENGINE_FAILURE
        alike = [it for it in self.entries.values() if (it.standing, it.case.signature) == ("unconfirmed", signature)]
        # A case with this input may be known or fixed, and would then hide what the engine saw.
        is_taken = any(it.case.trial == finding.trial and it not in alike for it in self.entries.values())
        if len(alike) >= MOST_UNCONFIRMED:
            return Repeat(alike[0], finding)
        reason = f"It did not happen again in a fresh process.\n{finding.log}".strip()
        name = finding.trial.id + "-unconfirmed" * is_taken
        case = Case(name, finding.trial, "unconfirmed", "divergence", signature, reason)
        return NewCase(case, self.sandbox.run(finding.trial), finding)

    def _add_repeat(self, entry: Entry, finding: Finding) -> None:
        path = self._corpus.repeats_path(entry.case)
        entry.repeats = [*read_repeats(path), finding]
        write_repeats(path, entry.repeats)

    def _read_corpus(self) -> None:
        for case in self._corpus.divergences(unless=self.entries):
            if case.trial.setup.pair == self._pair:
                self._enter(judge(self._corpus, case, self.sandbox.run))

    def _enter(self, replay: Replay, *, is_new: bool = False) -> Entry:
        case = replay.case
        self._replays[case.label] = replay
        entry = self.entries[case.label] = Entry(case, replay.standing, is_new)
        if precedent := replay.precedent(self._corpus):
            self.explainer.add(precedent)
        if replay.standing == "open":
            entry.repeats = read_repeats(self._corpus.repeats_path(case))
            signature = replay.signature
            for guess in (
                shape_of(case.trial, signature),
                _size_class(signature, case.trial),
                self._crash_place(signature, case.trial),
            ):
                if guess:
                    self._open.setdefault(guess, entry)
        return entry

    def _crash_place(self, signature: str, trial: Trial) -> Hashable:
        """Crashes at one place are most likely one fault, and each costs seconds to minimize."""
        outcomes = self.sandbox.run(trial) if signature.startswith("crash:") else ()
        places = tuple(it.place for it in outcomes if isinstance(it, Failure) and it.place)
        return (signature, places) if places else None


def _size_class(signature: str, trial: Trial) -> Hashable:
    """Differences that only show in a long source, such as past line 65,535, are most likely one fault."""
    return (signature, len(trial.source).bit_length() // 3) if len(trial.source) > LONG else None
