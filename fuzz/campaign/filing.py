"""Takes a finding to the corpus: minimizes it, confirms it in a fresh process, and files it if its shape is new."""

import re
from collections.abc import Hashable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Self

from gram.conformance.compare.differences import signatures
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT, open_sandbox
from gram.conformance.minimize.minimizer import Minimizer
from gram.conformance.minimize.shape import shape_of
from gram.conformance.pair import Pair
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.trial import Trial
from gram.fuzz.harness.findings import Finding

UNCONFIRMED_SIGNATURE = "failure"  # Of a crash or a hang that only the engine saw.
MOST_UNCONFIRMED = 3  # To a signature. They cannot be minimized, so no two would ever have one shape.
SITE_FRAMES = 12  # The first five of any failed assertion are the same.

# UBSan names a line of the source. ASan gives only frames, each an offset into a program.
_SITE = re.compile(r"(?m)^(\S+):\d+: runtime error|^ *#\d+ \S+ +\((.+?\+0x\w+)\)")


@dataclass
class Entry:
    """A divergence in the corpus, and what this campaign has seen of it."""

    case: Case
    is_new: bool = False
    is_fixed: bool = False
    hits: int = 0


class Clerk:
    def __init__(self, corpus: Corpus, pair: Pair, timeout: float) -> None:
        self.entries: dict[str, Entry] = {}  # By label.
        self._corpus = corpus
        self._pair = pair
        self._timeout = timeout
        self._by_shape: dict[Hashable, Entry] = {}
        self._by_site: dict[Hashable, Entry] = {}
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        self._sandbox = self._resources.enter_context(open_sandbox(self._pair, self._timeout, symbolize=False))
        self._minimizer = Minimizer(self._sandbox)
        with self._corpus.editing():
            self._corpus.sweep()
            self._read_corpus()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def file(self, finding: Finding, seconds: float) -> Entry:
        """Spends about `seconds` at most on minimizing."""
        found = self._signatures(finding.trial)
        if not found:
            return self._file_unconfirmed(finding.trial, finding)
        signature = finding.signature if finding.signature in found else found[0]
        if entry := self._by_site.get(self._crash_site(finding.trial, signature)):
            return entry
        trial, signature = self._minimizer.minimize_cause(
            finding.trial, signature, seconds, (finding.start, finding.end)
        )
        if entry := self._by_shape.get(shape_of(trial, signature)):
            return entry
        # The process that minimized has run many inputs, so it proves nothing about this one alone.
        for candidate in (trial, finding.trial):
            outcomes = self._run_fresh(candidate)
            if signature in signatures(*outcomes):
                case = Case(candidate.id, self._timed(candidate, signature), "open", "divergence", signature)
                return self._add(case, outcomes, finding)
        return self._file_unconfirmed(trial, finding)

    def _signatures(self, trial: Trial) -> list[str]:
        return [difference.signature for difference in self._minimizer.differences(trial)]

    def _crash_site(self, trial: Trial, signature: str) -> Hashable:
        """Crashes that a sanitizer reports at one place are one fault, and each costs seconds to minimize."""
        for outcome in self._sandbox.run(trial) if signature.startswith("crash:") else ():
            if isinstance(outcome, Failure) and (site := _SITE.findall(outcome.detail)):
                return signature, tuple(site[:1] if site[0][0] else site[:SITE_FRAMES])
        return None

    def _run_fresh(self, trial: Trial) -> tuple[Outcome, Outcome]:
        with open_sandbox(self._pair, self._timeout) as sandbox:
            return sandbox.run(trial)

    def _timed(self, trial: Trial, signature: str) -> Trial:
        """With the usual timeout, a replay might take a hang for fixed, or a slow lexer for one that hangs."""
        matters = self._timeout != DEFAULT_TIMEOUT if signature.startswith("hang:") else self._timeout > DEFAULT_TIMEOUT
        return replace(trial, timeout=self._timeout) if matters else trial

    def _file_unconfirmed(self, trial: Trial, finding: Finding) -> Entry:
        signature = finding.signature or UNCONFIRMED_SIGNATURE
        alike = [
            it for it in self.entries.values() if (it.case.status, it.case.signature) == ("unconfirmed", signature)
        ]
        if len(alike) >= MOST_UNCONFIRMED:
            return alike[0]
        reason = f"It did not happen again in a fresh process.\n{finding.log}".strip()
        case = Case(finding.trial.id, finding.trial, "unconfirmed", "divergence", signature, reason)
        return self._add(case, self._sandbox.run(finding.trial), finding)

    def _add(self, case: Case, outcomes: tuple[Outcome, Outcome], finding: Finding) -> Entry:
        with self._corpus.editing():
            self._read_corpus()  # Another campaign may have filed it meanwhile.
            if entry := self._by_shape.get(shape_of(case.trial, case.signature)):
                return entry
            old = self.entries.get(case.label)
            if old and not old.is_fixed and (old.case.status != "unconfirmed" or case.status == "unconfirmed"):
                return old
            self._corpus.add_divergence(case, outcomes, finding.trial)
        return self._enter(Entry(case, is_new=True))

    def _read_corpus(self) -> None:
        for case in self._corpus.divergences():
            if case.label not in self.entries and case.trial.setup.pair == self._pair:
                is_fixed = case.status != "unconfirmed" and case.signature not in self._signatures(case.trial)
                self._enter(Entry(case, is_fixed=is_fixed))

    def _enter(self, entry: Entry) -> Entry:
        self.entries[entry.case.label] = entry
        # A case that no longer diverges must not stand in for one that does.
        if not entry.is_fixed and entry.case.status != "unconfirmed":
            self._by_shape.setdefault(shape_of(entry.case.trial, entry.case.signature), entry)
            if site := self._crash_site(entry.case.trial, entry.case.signature):
                self._by_site.setdefault(site, entry)
        return entry
