"""Merges corpora, such as those of a night's shards, so that their order makes no difference.

The sources are only read. In the target an accepted case never changes. All that can go is a divergence whose input
has been accepted, or an unsettled one in favour of a simpler or known one of its shape.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from gram import files
from gram.conformance.compare.differences import signatures
from gram.conformance.execute.pool import Pool
from gram.conformance.minimize.shape import shape_of, simplicity
from gram.conformance.pair import OWN_PAIR
from gram.conformance.store.corpus import Case, Corpus
from gram.errors import GramError

_PRECEDENCE = ("known", "open", "unconfirmed")


@dataclass(frozen=True)
class Copy:
    """A case as one corpus has it."""

    corpus: Corpus
    case: Case

    def contents(self) -> dict[str, bytes]:
        """Its files by suffix, with the input last, as they must be written."""
        paths = reversed(self.corpus.files(self.case))
        return {path.name.removeprefix(self.case.name): path.read_bytes() for path in paths}


@dataclass(frozen=True)
class Merged:
    added: list[Case]
    updated: list[Case]
    superseded: list[Case]


def merge(target: Corpus, sources: Sequence[Corpus]) -> Merged:
    with target.editing():
        corpora = [target, *sources]
        accepted = _choose_accepted(target, [Copy(it, case) for it in corpora for case in it.accepted()])
        settled = {case.trial.id for case, _ in accepted}
        copies = [Copy(it, case) for it in corpora for case in it.divergences() if case.trial.id not in settled]
        divergences = list(_choose_divergences(copies))
        kept = {case.label for case, _ in divergences}
        merged = Merged([], [], [case for case in target.divergences() if case.label not in kept])
        for case, copy in (*accepted, *divergences):
            _write(target, case, copy, merged)
        for case in merged.superseded:  # Only now that what replaces them is in place.
            target.remove(case)
    return merged


def _choose_accepted(target: Corpus, copies: list[Copy]) -> list[tuple[Case, Copy]]:
    """Keeps every one. Where two inputs have one name, the newcomer or else the less simple adds its id to it."""
    by_label: dict[str, list[Copy]] = defaultdict(list)
    for copy in copies:
        by_label[copy.case.label].append(copy)
    chosen: dict[str, tuple[Case, Copy]] = {}
    for _, namesakes in sorted(by_label.items(), reverse=True):  # NAME-ID before NAME, which may be renamed to it.
        if len(namesakes) > 1:
            namesakes.sort(key=lambda it: (it.corpus is not target, simplicity(it.case.trial), _bytes_of(it)))
        for copy in namesakes:
            case = copy.case
            while case.label in chosen and chosen[case.label][0].trial != case.trial:
                case = replace(case, name=f"{case.name}-{case.trial.id}")
            _require_agreement(chosen.setdefault(case.label, (case, copy))[1], copy)
    return [chosen[label] for label in sorted(chosen)]


def _require_agreement(first: Copy, second: Copy) -> None:
    if first is second or first.contents().get(".jsonl") == second.contents().get(".jsonl"):
        return
    if first.corpus.outcome(first.case) != second.corpus.outcome(second.case):
        paths = " and ".join(str(it.corpus.path(it.case, ".jsonl")) for it in (first, second))
        raise GramError(f"{paths} expect different outputs of one input; settle that first. Nothing was merged")


def _choose_divergences(copies: list[Copy]) -> Iterator[tuple[Case, Copy]]:
    """Keeps every known one, and the simplest of each other shape."""
    reasons: dict[str, set[str]] = defaultdict(set)
    for copy in copies:
        if copy.case.status == "known":
            reasons[copy.case.trial.id].add(copy.case.reason)
    shape_by_id = _shapes([copy.case for copy in copies])
    shapes: set[Hashable] = set()
    ids: set[str] = set()
    labels: set[str] = set()
    for copy in sorted(copies, key=_rank):
        case, shape = copy.case, shape_by_id[copy.case.trial.id, copy.case.signature]
        if case.trial.id in ids or (shape in shapes and case.status != "known"):
            continue
        if case.label in labels:
            case = replace(case, name=case.trial.id)
        if case.status == "known" and len(given := reasons[case.trial.id]) > 1:
            case = replace(case, reason="\n".join(sorted({line for reason in given for line in reason.split("\n")})))
        shapes.add(shape)
        ids.add(case.trial.id)
        labels.add(case.label)
        yield case, copy


def _shapes(cases: list[Case]) -> dict[tuple[str, str], Hashable]:
    """By id and signature. Where a shape has rivals they are run, so that a fixed one never ousts a live one."""
    unique = {(case.trial.id, case.signature): case for case in cases}
    shapes = {key: shape_of(case.trial, case.signature) for key, case in unique.items()}
    rivals = Counter(shapes.values())
    # Only Gram's own lexers are sure to be on this machine.
    contested = [key for key, case in unique.items() if rivals[shapes[key]] > 1 and case.trial.setup.pair == OWN_PAIR]
    with Pool() as pool:
        for key, outcomes in zip(contested, pool.map(pool.run, (unique[key].trial for key in contested)), strict=True):
            shapes[key] = shapes[key], unique[key].signature in signatures(*outcomes)
    return shapes


def _rank(copy: Copy) -> tuple[object, ...]:
    return _PRECEDENCE.index(copy.case.status), simplicity(copy.case.trial), copy.case.label, _bytes_of(copy)


def _bytes_of(copy: Copy) -> list[tuple[str, bytes]]:
    """Breaks a tie between copies by what they hold, never by where they came from."""
    return sorted(copy.contents().items())


def _write(target: Corpus, case: Case, copy: Copy, merged: Merged) -> None:
    if copy.corpus is target and case == copy.case:
        return
    is_new = not target.path(case).exists()
    before, contents = Copy(target, case).contents(), copy.contents()
    if contents != before:
        files.write_together(target.path(case).parent, {case.name + suffix: it for suffix, it in contents.items()})
        for suffix in before.keys() - contents.keys():
            target.path(case, suffix).unlink()
    if case.reason != copy.case.reason:
        target.update_notes(case)
    if Copy(target, case).contents() != before:
        (merged.added if is_new else merged.updated).append(case)
