"""Runs the cases of a corpus, and says of each whether it stands as its status claims."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from gram.conformance.adapters.view import View
from gram.conformance.compare.differences import meets, signatures
from gram.conformance.execute.lexers import CLexer, Failure, LoadedPair, Outcome
from gram.conformance.execute.pool import Pool
from gram.conformance.pair import OWN_LEXERS, OWN_PAIR, SIDES, Pair
from gram.conformance.show.alignment import Alignment, align
from gram.conformance.show.display import paint, render
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.store.status import judge
from gram.conformance.trial import CUSTOM, DEFAULT_BATCH, Trial
from gram.reference.lexer import Lexer as ReferenceLexer
from gram.visible import visible

# One token at a time; batches that end in the middle of things, with and without room for a vector run; a roomy one.
BATCHES = (0, 3, 17, DEFAULT_BATCH)

Verdict = Literal["passed", "failed", "open", "fixed", "known", "excused", "unconfirmed", "skipped"]


@dataclass(frozen=True)
class Result:
    case: Case
    verdict: Verdict
    note: str = ""
    alignment: Alignment | None = None

    @property
    def is_failure(self) -> bool:
        return self.verdict in ("failed", "open")

    def describe(self, *, in_full: bool = True) -> str:
        heading = paint(self.verdict.upper(), "red" if self.is_failure else "yellow")
        text = f"{heading} {visible(self.case.label)}" + (f": {visible(self.note)}" if self.note else "")
        return f"{text}\n{render(self.alignment)}\n" if self.alignment and in_full else text


class Runner:
    def __init__(self, corpus: Corpus, pool: Pool, pair: Pair | None = None, sides: tuple[int, ...] = (0, 1)) -> None:
        """With `pair`, accepted cases check its `sides` in place of their own lexers."""
        self.corpus = corpus
        self.pool = pool
        self.pair = pair
        self.sides = sides

    def run(self, cases: Iterable[Case]) -> Iterator[Result]:
        # Neighbours with the same options share their compiled tables.
        ordered = sorted(cases, key=lambda case: (case.trial.setup.folder, repr(case.trial.setup.options)))
        return self.pool.map(self.check, ordered)

    def check(self, case: Case) -> Result:
        if case.status != "accepted":
            return self._check_divergence(case)
        if not self.corpus.path(case, ".jsonl").exists():
            update = self.corpus.command("conform", "--update")
            return Result(case, "failed", f"it has no expectation yet; `{update}` writes one")
        return self.check_against(case, self.corpus.outcome(case))

    def check_against(self, case: Case, expected: Outcome) -> Result:
        trial = case.trial
        sides: tuple[int, ...] = (0, 1)
        if self.pair and trial.setup.pair == OWN_PAIR:
            if not self._applies(self.pair, trial, expected):
                return Result(case, "skipped")
            trial, sides, expected = trial.with_setup(pair=self.pair), self.sides, View(self.pair).project(expected)
        elif self.pair and not self.pair.has_lexers_of(trial.setup.pair):
            trial, sides = trial.with_setup(pair=self._in_place_of(trial.setup.pair, self.pair)), self.sides
        if self.pool.sandbox(trial.setup.pair).holds(trial, partial(all_give, expected, sides)):
            return Result(case, "passed")
        return self._find_fault(case, trial, sides, expected)

    def _applies(self, pair: Pair, trial: Trial, expected: Outcome) -> bool:
        """Only Gram's own lexers can be told of options, or of a language that one case brings."""
        is_plain = not trial.setup.options and trial.setup.folder != CUSTOM and not isinstance(expected, Failure)
        return pair.admits(trial.source) and (is_plain or all(pair.impls[side] in OWN_LEXERS for side in self.sides))

    def _in_place_of(self, recorded: Pair, named: Pair) -> Pair:
        """The expectation holds what the recorded pair compares, so only the lexers change."""
        lexers: dict[str, Any] = {SIDES[side]: named.impls[side] for side in self.sides}
        return recorded.with_options(code_points=named.code_points or recorded.code_points, **lexers)

    def _find_fault(self, case: Case, trial: Trial, sides: tuple[int, ...], expected: Outcome) -> Result:
        """Runs each lexer and each way on its own, to say which one fails and how."""
        sandbox = self.pool.sandbox(trial.setup.pair)
        for side in sides:
            impl = trial.setup.pair.impls[side]
            name = "C lexer" if impl == "c" else "reference" if impl == "reference" else SIDES[side]
            for batch, path in [(trial.setup.batch, trial.setup.path), *(ways() if impl == "c" else ())]:
                outcome = sandbox.run_side(trial.with_setup(batch=batch, path=path), side)
                if not meets(outcome, expected):
                    note = f"batch {batch}, {path or 'fastest'} path" if impl == "c" else ""
                    names = ("expected", name)
                    return Result(case, "failed", note, align(trial.source, (expected, outcome), names=names))
        outcomes = sandbox.run(trial)
        if len(sides) == 2 and signatures(*outcomes):
            return Result(case, "failed", alignment=align(trial.source, outcomes))
        if len(sides) == 2 and not sandbox.holds(trial, declare_alike):
            return Result(case, "failed", "the lexers do not agree on its language's keywords or groups")
        return Result(case, "failed", "it failed once and then passed, so a lexer depends on what ran before it")

    def _check_divergence(self, case: Case) -> Result:
        replay = judge(self.corpus, case, self.pool.run)
        accept = self.corpus.command("triage", "accept", case.name)
        match case.status, replay.standing:
            case "known", "fixed":
                return Result(case, "failed", f"it is marked known but is fixed; `{accept}`")
            case _, "fixed":
                return Result(case, "fixed", f"`{accept}` keeps it as a test")
            case _, "known":
                return Result(case, "known", case.reason)
            case _, "excused":
                return Result(case, "excused", ", ".join(replay.causes))
            case _, "unconfirmed":
                return Result(case, "unconfirmed", "it does not reproduce")
        alignment = align(case.trial.source, replay.outcomes, case.signature)
        if case.status == "known":
            return Result(case, "failed", "it is marked known but now diverges in another way", alignment)
        return Result(case, "open", replay.signature, alignment)


def ways() -> list[tuple[int, str]]:
    from gram import _native

    return [(batch, path) for path in _native.paths() for batch in BATCHES]


def declare_alike(loaded: LoadedPair, _source: bytes = b"") -> bool:
    """Whether Gram's two lexers find the same dead rules (12.12), keywords (4.1) and groups (4.5)."""
    reference, candidate = loaded.lexer(0), loaded.lexer(1)
    if not (isinstance(reference, ReferenceLexer) and isinstance(candidate, CLexer)):
        return True
    return all(getattr(reference, it) == getattr(candidate.tables, it) for it in ("dead_rules", "keywords", "groups"))


def all_give(expected: Outcome, sides: tuple[int, ...], loaded: LoadedPair, source: bytes) -> bool:
    """Runs in the sandbox, where the C lexer's tables are compiled once for all its ways."""
    if any(not meets(loaded.run(side, source), expected) for side in sides):
        return False
    loaded.check(source)
    if len(sides) == 2 and (loaded.disproof or not declare_alike(loaded)):
        return False
    tables = [lexer.tables for lexer in map(loaded.lexer, sides) if isinstance(lexer, CLexer)]
    try:
        return all(it.records(source, batch, path) == expected for it in tables for batch, path in ways())
    except RuntimeError:
        return False
