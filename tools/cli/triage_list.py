"""`gram triage list` and `gram triage cause`: the divergences by likely cause, and what a rewrite would excuse."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from gram.conformance import pairs_file
from gram.conformance.execute.pool import Pool
from gram.conformance.show.display import counted, paint, table
from gram.conformance.store import triage
from gram.conformance.store.causes import Cause
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.store.grouping import Group, group_by_cause
from gram.conformance.store.status import Replay
from gram.errors import GramError
from gram.tools.cli import pairs
from gram.visible import condense, visible

STYLES = {"open": "red", "unconfirmed": "yellow", "fixed": "green", "accepted": "green"} | {
    "known": "dim",
    "excused": "dim",
}
SECONDS_TO_GROUP = 20.0


def list_divergences(corpus: Corpus, arguments: argparse.Namespace) -> None:
    replays = sorted(triage.replay(corpus, list(corpus.divergences())), key=lambda it: it.urgency)
    with Pool() as pool:
        groups = group_by_cause([it for it in replays if it.standing == "open"], pool.run, SECONDS_TO_GROUP)
    others = [it for it in replays if it.standing != "open"]
    if arguments.json:
        print(json.dumps(_as_json(corpus, groups, others), indent=2))
    elif not replays:
        print(f"No divergences in {visible(str(corpus.root))}.")
    else:
        print(*_listing(corpus, groups, others), sep="\n")
        counts = Counter(it.standing for it in replays)
        grouped = f" in {counted(len(groups), 'group')}" if len(groups) < counts["open"] else ""
        tally = ", ".join(f"{count} {it}{grouped * (it == 'open')}" for it, count in counts.items())
        print(
            f"\n{counted(len(replays), 'divergence')}: {tally}. Next: {visible(corpus.command('triage', 'show', 'ID'))}"
        )


def _listing(corpus: Corpus, groups: list[Group], others: list[Replay]) -> Iterator[str]:
    """A group of several stands apart, above the command that would try its rewrite."""
    heading, *lines = _rows([*(it for group in groups for it in group.members), *others])
    yield heading
    is_apart = True
    for group in groups:
        is_many = len(group.members) > 1
        yield from [""] * (is_many and not is_apart)
        yield from (lines.pop(0) for _ in group.members)
        if is_many:
            yield paint(visible(f"  {_advice(corpus, group)}"), "dim")
            yield from [""] * bool(lines)
        is_apart = is_many
    yield from lines


def _advice(corpus: Corpus, group: Group) -> str:
    label, rewrite = group.members[0].case.trial.setup.pair.label, group.rewrite
    if not (rewrite and label):
        return f"These all need ‹{group.text}›." if group.text else "These are rejected with the same words."
    words = ["--pair", label, f"--match={rewrite.match}", *[f"--replace={rewrite.replace}"] * bool(rewrite.replace)]
    return f"One rewrite explains these: {corpus.command('triage', 'cause', *words)}"


def _rows(replays: Sequence[Replay]) -> list[str]:
    heading = [paint(it, "bold") for it in ("ID", "STATUS", "LANGUAGE", "SIGNATURE", "INPUT")]
    rows = [
        (
            visible(it.case.name),
            paint(it.standing, STYLES[it.standing]),
            it.case.folder,
            visible(it.signature),
            quoted_input(it.case, 40) + visible(f"  by {', '.join(it.causes)}" if it.causes else ""),
        )
        for it in replays
    ]
    return table([heading, *rows])


def quoted_input(case: Case, cells: int) -> str:
    """Quoted, so that a space at either end shows."""
    return f"‹{condense(case.trial.source, cells)}›"


def _as_json(corpus: Corpus, groups: list[Group], others: list[Replay]) -> dict[str, Any]:
    numbered = [(it, number) for number, group in enumerate(groups, 1) for it in group.members]
    divergences = [
        {
            "id": it.case.name,
            "status": it.standing,
            "signature": it.signature,
            "input_hex": it.case.trial.source.hex(),
            "language": it.case.folder,
            "pair": it.case.trial.setup.pair.label or None,
            "path": str(corpus.path(it.case)),
            "reason": it.case.reason,
            "causes": it.causes,
            "group": number,
        }
        for it, number in (*numbered, *((it, None) for it in others))
    ]
    rewrites = [it.rewrite and {"match": it.rewrite.match, "replace": it.rewrite.replace} for it in groups]
    listed = [
        {"group": number, "ids": [it.case.name for it in group.members], "rewrite": rewrite}
        for number, (group, rewrite) in enumerate(zip(groups, rewrites, strict=True), 1)
    ]
    return {"divergences": divergences, "groups": listed}


def try_cause(corpus: Corpus, arguments: argparse.Namespace) -> None:
    settings = pairs.settings_from(arguments)
    if not settings.name:
        raise GramError(f"a cause belongs to a pair of {pairs_file.FILE_NAME}; name one with --pair")
    if arguments.save and not arguments.reason.strip():
        raise GramError("--save needs a --reason that says why the lexers may differ")
    cause = Cause(arguments.save or "new", arguments.reason, arguments.match, arguments.replace, arguments.repair)
    cause = replace(cause, folder=settings.folder)
    try:
        cause.check()
    except ValueError as error:
        raise GramError(str(error)) from None
    still_open = [it.case for it in triage.replay(corpus, list(corpus.divergences())) if it.standing == "open"]
    corpus.today.causes[settings.name] += (cause,)
    excused = [it for it in triage.replay(corpus, still_open) if it.standing == "excused"]
    if excused:
        print(*_rows(excused), "", sep="\n")
    print(f"It excuses {len(excused):,} of {counted(len(still_open), 'open case')}.")
    if arguments.save:
        pairs_file.add_cause(settings, cause)
        print(visible(f"Saved the cause {cause.name} in {settings.folder / pairs_file.FILE_NAME}."))
    else:
        print("Nothing is saved. To keep it, add: --save NAME --reason TEXT")
