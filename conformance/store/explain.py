"""Decides whether the causes and cases on record explain a difference. The harnesses, filing and triage all ask here.

Invariant 3: explained means repaired. A cause or a case explains an input only if the lexers agree once the cause has
rewritten it, or what the case covers is taken out. If they still differ, the repaired input is the finding.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from gram import language_file
from gram.conformance.compare.differences import Difference
from gram.conformance.execute.baseline import Baseline
from gram.conformance.store.causes import Cause
from gram.conformance.store.corpus import Case
from gram.conformance.store.cover import Cover, Span
from gram.conformance.trial import CUSTOM, DEFAULT_BATCH, Setup, Trial
from gram.errors import GramError

MOST_REPAIRS = 20  # Of one input. Each takes out every occurrence, so more means that repairs make new ones.


@dataclass(frozen=True)
class Precedent:
    """A case that diverges today, and what it covers."""

    case: Case
    cover: Cover
    is_known: bool

    def applies_to(self, setup: Setup) -> bool:
        """Whether a setup has all that the case needed, such as an option or a batch size."""
        own = self.case.trial.setup
        # Languages that the fuzzer makes up cannot be listed, and run the same code as those that can.
        is_in_language = bool(setup.pair.label) or setup.folder in (CUSTOM, *self.cover.languages)
        return (
            is_in_language
            and own.batch in (DEFAULT_BATCH, setup.batch)
            and own.path in (None, setup.path)
            and own.check in (None, setup.check)
            and (not own.options or language_file.with_options(setup.language, own.options) == setup.language)
            and (own.folder != CUSTOM or _holds(language_file.to_table(setup.base), language_file.to_table(own.base)))
        )


@dataclass
class Explanation:
    trial: Trial  # With every repair made.
    unexplained: list[Difference]  # Those of `trial` that nothing covers. If there are none, the input is explained.
    precedents: list[Precedent] = field(default_factory=list)  # Those that the repairs came from.
    causes: list[Cause] = field(default_factory=list)  # Those whose rewrites changed how the lexers differ.
    signatures: set[str] = field(default_factory=set)  # All that were seen on the way.

    @property
    def repairs(self) -> list[Cause | Precedent]:
        return [*self.causes, *self.precedents]

    @property
    def is_excused(self) -> bool:
        """Whether it needs no attention. An open case explains an input, but does not excuse it."""
        return not self.unexplained and all(it.is_known for it in self.precedents)


class Explainer:
    def __init__(
        self,
        precedents: Iterable[Precedent] = (),
        agreed: Iterable[Trial] = (),
        causes: Sequence[Cause] = (),
        baseline: Baseline | None = None,
    ) -> None:
        """`agreed` holds the inputs of accepted cases, which nothing explains. What `baseline` shares is excused."""
        self.causes = causes
        self._baseline = baseline
        self.precedents: list[Precedent] = []
        self._by_signature: dict[str, list[Precedent]] = {}
        self._agreed = {(trial.setup.folder, trial.source) for trial in agreed}
        for precedent in precedents:
            self.add(precedent)

    @property
    def repairs(self) -> list[Cause | Precedent]:
        """A harness counts the hits of each by its place in this list."""
        return [*self.causes, *self.precedents]

    def add(self, precedent: Precedent) -> None:
        self.precedents.append(precedent)
        for signature in precedent.cover.signatures:
            self._by_signature.setdefault(signature, []).append(precedent)
            self._by_signature[signature].sort(key=lambda it: not it.is_known)

    def copy(self) -> "Explainer":
        other = Explainer(self.precedents, (), self.causes, self._baseline)
        other._agreed = self._agreed
        return other

    def explain(self, trial: Trial, found: list[Difference], run: Callable[[Trial], list[Difference]]) -> Explanation:
        """`found` holds the differences of `trial`, and `run` gives those of another."""
        result = Explanation(trial, found)
        for _ in range(MOST_REPAIRS):
            result.signatures.update(it.signature for it in found)
            before = result.trial
            result.unexplained = found = self._after_causes(result, found, run)
            if found and result.trial != before:
                continue  # One cause's rewrite may have made work for another.
            found = self._worse(result.trial, found)
            covered = [self._cover(result.trial, it) for it in found]
            # A difference may upset those after it, never those before. So the first must be covered, or a repair
            # could make it vanish by luck, as one that opens a comment would.
            if not found or covered[0] is None:
                result.unexplained = [it for it, cover in zip(found, covered, strict=True) if cover is None]
                break
            result.precedents += [cover[0] for cover in covered if cover and cover[0] not in result.precedents]
            cuts = [cut for cover in covered if cover for cut in cover[1]]
            if not cuts and all(covered):  # The very input of a case that has nothing to take out.
                result.unexplained = []
                break
            result.trial = result.trial.with_source(_without(result.trial.source, cuts))
            result.unexplained = found = run(result.trial)
        return result

    def unknown(self, trial: Trial, found: list[Difference]) -> list[Difference]:
        """The differences for which nothing known has a repair to offer. Shrinking keeps to inputs that have one."""
        if self._may_rewrite(trial, found) and any(it.apply(trial.source) != trial.source for it in self.causes):
            return []
        covers = ((it, self._cover(trial, it)) for it in self._worse(trial, found))
        return [it for it, cover in covers if cover is None or not cover[0].is_known]

    def _worse(self, trial: Trial, found: list[Difference]) -> list[Difference]:
        return self._baseline.worse(trial, found) if self._baseline else found

    def _may_rewrite(self, trial: Trial, found: list[Difference]) -> bool:
        """No crash or hang is an intended difference."""
        is_fatal = any(it.field in ("crash", "hang", "check") for it in found)
        return bool(found) and not is_fatal and (trial.setup.folder, trial.source) not in self._agreed

    def _after_causes(
        self, result: Explanation, found: list[Difference], run: Callable[[Trial], list[Difference]]
    ) -> list[Difference]:
        """Applies them one at a time, so that a cause which no longer makes any difference gets no credit."""
        for cause in self.causes:
            if (
                self._may_rewrite(result.trial, found)
                and (new := cause.apply(result.trial.source)) != result.trial.source
            ):
                if not result.trial.setup.pair.admits(
                    new
                ):  # Neither lexer would run, and that would pass for agreeing.
                    raise GramError(f"the cause {cause.name} must keep a source valid UTF-8")
                result.trial = result.trial.with_source(new)
                before, found = found, run(result.trial)
                if [it.signature for it in before] != [it.signature for it in found] and cause not in result.causes:
                    result.causes.append(cause)
        return found

    def _cover(self, trial: Trial, difference: Difference) -> tuple[Precedent, list[Span]] | None:
        for precedent in self._by_signature.get(difference.signature, ()):
            if precedent.is_known and (trial.setup.folder, trial.source) in self._agreed:
                continue
            cuts = [cut for pattern in precedent.cover.patterns for cut in pattern.cuts(trial.source, difference)]
            if (cuts or trial.source == precedent.case.trial.source) and precedent.applies_to(trial.setup):
                return precedent, cuts
        return None


def _without(source: bytes, cuts: list[Span]) -> bytes:
    r"""A cut also takes the copies of itself that stand right before it, so that `\\\a` needs one repair."""
    kept, at = [], 0
    for start, end in sorted(set(cuts)):
        text = source[start:end]
        while start > at and source.endswith(text, at, start):
            start -= len(text)
        kept.append(source[at:start])
        at = max(at, end)
    return b"".join(kept) + source[at:]


def _holds(whole: object, part: object) -> bool:
    """Whether a table has every setting of another."""
    if isinstance(whole, dict) and isinstance(part, dict):
        return all(key in whole and _holds(whole[key], it) for key, it in part.items())
    if isinstance(whole, list) and isinstance(part, list):
        return all(any(_holds(item, it) for item in whole) for it in part)
    return whole == part
