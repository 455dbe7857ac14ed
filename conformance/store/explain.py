"""Decides whether the cases on record explain a difference. The harnesses, filing and triage all ask here.

Invariant 3: explained means repaired. A case explains an input only if the lexers agree once what that case covers is
taken out of it. If they still differ, the repaired input is the finding.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from gram import language_file
from gram.conformance.compare.differences import Difference
from gram.conformance.store.corpus import Case
from gram.conformance.store.cover import Cover, Span
from gram.conformance.trial import CUSTOM, DEFAULT_BATCH, Setup, Trial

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
        is_in_language = setup.folder in (CUSTOM, *self.cover.languages)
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
    signatures: set[str] = field(default_factory=set)  # All that were seen on the way.

    @property
    def is_excused(self) -> bool:
        """Whether it needs no attention. An open case explains an input, but does not excuse it."""
        return not self.unexplained and all(it.is_known for it in self.precedents)


class Explainer:
    def __init__(self, precedents: Iterable[Precedent] = (), agreed: Iterable[Trial] = ()) -> None:
        """`agreed` holds the inputs of accepted cases, which nothing explains."""
        self.precedents: list[Precedent] = []
        self._by_signature: dict[str, list[Precedent]] = {}
        self._agreed = {(trial.setup.folder, trial.source) for trial in agreed}
        for precedent in precedents:
            self.add(precedent)

    def add(self, precedent: Precedent) -> None:
        self.precedents.append(precedent)
        for signature in precedent.cover.signatures:
            self._by_signature.setdefault(signature, []).append(precedent)
            self._by_signature[signature].sort(key=lambda it: not it.is_known)

    def copy(self) -> "Explainer":
        other = Explainer(self.precedents)
        other._agreed = self._agreed
        return other

    def explain(self, trial: Trial, found: list[Difference], run: Callable[[Trial], list[Difference]]) -> Explanation:
        """`found` holds the differences of `trial`, and `run` gives those of another."""
        result = Explanation(trial, found)
        for _ in range(MOST_REPAIRS):
            result.signatures.update(it.signature for it in found)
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

    def is_known(self, trial: Trial, difference: Difference) -> bool:
        """Whether a known case has a repair to offer. Shrinking keeps away from such inputs."""
        cover = self._cover(trial, difference)
        return cover is not None and cover[0].is_known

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
