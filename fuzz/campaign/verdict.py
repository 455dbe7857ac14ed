"""A campaign's verdict.

Invariant 1: green is earned. Exit status 0 takes evidence: each language was compared on enough inputs, nothing broke
(a lexer that is not alive at the end of a stint counts), and no finding is left unexplained, whether filed or not.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from gram.conformance.store.status import Standing
from gram.fuzz.campaign.tally import Figures
from gram.fuzz.harness.statistics import Inputs

LEAST_COMPARED = 10
LEAST_SHARE_COMPARED = 0.01

Word = Literal["clean", "known", "diverged", "broken"]
EXIT_STATUS: dict[Word, int] = {"clean": 0, "known": 0, "diverged": 1, "broken": 2}


class Verdict(NamedTuple):
    word: Word
    problems: list[str]


def verdict_of(problems: list[str], standings: Iterable[Standing], waiting: int, figures: list[Figures]) -> Verdict:
    """`standings` are those of the cases that concern this campaign, and `waiting` counts the findings not filed."""
    standings = set(standings)
    if problems:
        return Verdict("broken", problems)
    if standings & {"open", "unconfirmed"} or waiting or any(it.inputs.unexcused for it in figures):
        return Verdict("diverged", [])
    if lacking := list(_lack_of_evidence(figures)):
        return Verdict("broken", lacking)
    return Verdict("known" if standings or any(it.inputs.excused for it in figures) else "clean", [])


def _lack_of_evidence(figures: list[Figures]) -> Iterator[str]:
    by_subject: dict[tuple[str, str], list[Figures]] = {}
    for it in figures:
        by_subject.setdefault(it.target.key[:2], []).append(it)
    for (harness, language), engines in by_subject.items():
        inputs = sum((it.inputs for it in engines), Inputs())
        if not engines[0].target.harness.differential:
            if not inputs.run:
                yield f"the {harness} harness ran nothing on {language}"
        elif inputs.compared < max(LEAST_COMPARED, LEAST_SHARE_COMPARED * inputs.run):
            counts = f"{language} was hardly compared: on {inputs.compared:,} of {inputs.run:,} inputs"
            yield f"{counts}. {_cause(inputs)}"


def _cause(inputs: Inputs) -> str:
    if inputs.rejected_by_both > inputs.run / 2:
        return "Both lexers rejected most. Give --seeds that they accept, or a language that is nearer to theirs."
    if inputs.excused > inputs.run / 2:
        return "Most were excused."
    if inputs.compared < inputs.run / 2:
        return "Most were not run to their end, as when a known crash keeps stopping the harness."
    return "The campaign was too short for these lexers."
