"""Settling divergences: finding them by id, seeing how they stand today, and changing their status.

A case is written in its new place before it leaves the old one. A kill in between leaves both, and the same command
then finishes the move.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from gram.conformance.compare.differences import shared_outcome, signatures
from gram.conformance.compare.records import SPANNED, named
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.execute.pool import Pool
from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT, open_sandbox
from gram.conformance.minimize.minimizer import Minimizer
from gram.conformance.pair import OWN_PAIR, SIDES
from gram.conformance.show.alignment import Alignment, align
from gram.conformance.store.corpus import Case, Corpus, read_repeats, trial_notes, write_repeats
from gram.conformance.store.expectations import can_be_expected
from gram.conformance.store.explain import Explainer, Precedent
from gram.conformance.store.status import Replay, explainer_for, judge
from gram.errors import GramError
from gram.visible import clip

MOST_SECONDS_TO_LEARN = 60.0  # What a case covers. Most take about a second.

# The endings would make one case's files pass for another's.
_NAME = re.compile(r"\w[\w.+-]{0,79}(?<!\.reference)(?<!\.candidate)(?<!\.original)")
_MOST_NAME_BYTES = 200
_ID = re.compile(r"[0-9a-f]{10}")


def settings_of(case: Case) -> dict[str, str]:
    """What a replay takes beyond the source and the folder's language, cut to fit on a line."""
    table = trial_notes(case.trial)
    table |= {"pair": label} if (label := case.trial.setup.pair.label) else {}
    return {key: clip(json.dumps(value, ensure_ascii=False).encode(), 200) for key, value in table.items()}


def as_filed(corpus: Corpus, case: Case) -> Alignment | None:
    """The difference in the outputs that lie beside a divergence, if there are any and they differ."""
    outcomes = corpus.recorded(case)
    return align(case.trial.source, outcomes, case.signature) if outcomes and signatures(*outcomes) else None


def replay(corpus: Corpus, cases: Sequence[Case]) -> list[Replay]:
    with Pool() as pool:
        return list(pool.map(lambda case: judge(corpus, case, pool.run), cases))


def find(corpus: Corpus, keys: Sequence[str], *, accepted_too: bool = False) -> list[Case]:
    """Each key is the start of one case's id, or its whole name, with or without its folder."""
    cases = list(corpus.divergences())
    if accepted_too:
        cases = [*(case for case in corpus.accepted() if case.origin == "divergence"), *cases]
    # A divergence is named by the id that it had when it was filed, and other options would give it another.
    ids = [case.name if _ID.fullmatch(case.name) else case.trial.id for case in cases]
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
    return divergence.outcomes[SIDES.index(side)] if side else shared_outcome(*divergence.outcomes)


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
            corpus.require_room(target, expected)
        for (case, _, expected), target in zip(decisions, accepted, strict=True):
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


def mark_known(corpus: Corpus, divergences: Sequence[Replay], reason: str) -> None:
    """Records how each diverges today, for that alone is what the reason excuses."""
    if not reason.strip():
        raise GramError("--reason must say why the divergence may stay")
    for divergence in divergences:
        if not divergence.signatures:
            raise GramError(f"{divergence.case.name} does not diverge; `gram triage accept` keeps it as a test")
    for divergence in divergences:
        known = replace(divergence.case, status="known", signature=divergence.signature, reason=reason)
        with _minimizer_for(known) as minimizer:
            cover = minimizer.learn_cover(known.trial, MOST_SECONDS_TO_LEARN)
        with corpus.editing():
            corpus.add_divergence(known, divergence.outcomes, corpus.original(known), cover)


def drop_explained_repeats(corpus: Corpus, case: Case) -> int:
    """For a case that has been settled. Gives how many of its repeats are left, for the next campaign to file."""
    path = corpus.repeats_path(case)
    if not path.exists():
        return 0
    covers = ((it, corpus.cover(it)) for it in corpus.divergences() if it.status == "known")
    known = [Precedent(it, cover, is_known=True) for it, cover in covers if cover]
    pair = case.trial.setup.pair
    explainer = explainer_for(corpus, pair, (it for it in known if it.case.trial.setup.pair == pair))
    with corpus.editing(), _minimizer_for(case, explainer) as minimizer:
        repeats = read_repeats(path)
        left = [
            it for it in repeats if not it.is_confirmed or minimizer.explain(corpus.today.trial(it.trial)).unexplained
        ]
        write_repeats(path, left)
    return len(left)


@contextmanager
def _minimizer_for(case: Case, explainer: Explainer | None = None) -> Iterator[Minimizer]:
    with open_sandbox(case.trial.setup.pair, case.trial.timeout or DEFAULT_TIMEOUT, symbolize=False) as sandbox:
        yield Minimizer(sandbox, explainer)


def reopen(corpus: Corpus, divergences: Sequence[Replay]) -> list[Case]:
    reopened = []
    with corpus.editing():
        for divergence in divergences:
            case = divergence.case
            name = case.trial.id if case.status == "accepted" else case.name
            target = replace(case, name=name, status="open", signature=divergence.signature, reason="")
            if corpus.path(target).exists():
                corpus.update_notes(target)
                corpus.path(target, ".cover.json").unlink(missing_ok=True)
            else:
                corpus.add_divergence(target, divergence.outcomes, case.trial)
            if case.status == "accepted":
                corpus.remove(case)
            reopened.append(target)
    return reopened
