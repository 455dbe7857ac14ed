"""A campaign's outcome: summary.json (docs/fuzzing.md) and the lines that end its run."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, TypeAlias

from gram.conformance.show.display import counted
from gram.conformance.store.causes import Cause
from gram.conformance.store.corpus import Corpus
from gram.conformance.store.status import SETTLED
from gram.fuzz.campaign.backlog import Backlog
from gram.fuzz.campaign.filing import Entry
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.campaign.tally import Figures, Tally, given_to_both
from gram.fuzz.campaign.verdict import verdict_of
from gram.fuzz.harness.statistics import Inputs
from gram.reference.codes import DIAGNOSTIC_NAMES
from gram.visible import condense, visible

Summary: TypeAlias = dict[str, Any]

SHOWN_CELLS = 60


def summarize(
    settings: Settings,
    corpus: Corpus,
    tally: Tally,
    entries: list[Entry],
    *,
    cause_hits: dict[Cause, int],
    problems: list[str],
    backlog: Backlog,
    set_aside: list[str],
    interrupted: bool,
) -> Summary:
    figures = tally.figures()
    folders = {it.target.setup.folder for it in figures}
    entries = [entry for entry in entries if entry.hits or entry.case.trial.setup.folder in folders]
    live = [it for it in entries if it.standing != "fixed" and (it.hits or it.standing != "unconfirmed")]
    verdict = verdict_of(problems, (entry.standing for entry in live), len(backlog), figures)
    inputs = given_to_both(figures)
    reached = sorted(frozenset[str]().union(*(it.reached for it in figures)))
    return {
        "verdict": verdict.word,
        "interrupted": interrupted,
        "problems": verdict.problems,
        "set_aside": set_aside,
        **_counts(inputs),
        "seconds": round(tally.seconds, 2),
        "seed": settings.seed,
        "jobs": settings.jobs,
        "languages": [language.name for language in settings.languages],
        "pair": {"reference": settings.pair.reference, "candidate": settings.pair.candidate}
        | ({"name": settings.pair.label} if settings.pair.label else {}),
        "since": corpus.today.baseline and corpus.today.baseline.revision,
        "causes": [
            {"name": cause.name, "reason": cause.reason, "hits": hits, "share": hits / max(inputs.run, hits, 1)}
            for cause, hits in cause_hits.items()
        ],
        "engines": {
            engine: _counts(given_to_both(it for it in figures if it.target.engine == engine))
            for engine in settings.engines
        },
        "divergences": [_divergence(entry, corpus) for entry in live],
        "fixed": [_divergence(entry, corpus) for entry in entries if entry.standing == "fixed"],
        "findings": len(backlog.tickets),
        "backlog": len(backlog),
        "reached": {
            "kinds": [name for name in reached if name not in DIAGNOSTIC_NAMES],
            "diagnostics": [name for name in reached if name in DIAGNOSTIC_NAMES],
        },
        "harnesses": [_harness(it) for it in figures],
        "timeline": [asdict(sample) for sample in tally.timeline],
    }


def _counts(inputs: Inputs) -> dict[str, int]:
    return {"executions" if name == "run" else name: count for name, count in asdict(inputs).items()}


def _divergence(entry: Entry, corpus: Corpus) -> dict[str, Any]:
    case = entry.case
    return {
        "id": case.name,
        "status": case.status if entry.standing == "fixed" else entry.standing,
        "signature": case.signature,
        "input_hex": case.trial.source.hex(),
        "hits": entry.hits,
        "language": case.folder,
        "group": entry.group or None,
        "new": entry.is_new,
        "path": str(corpus.path(case)),
    }


def _harness(figures: Figures) -> dict[str, Any]:
    names = dict(zip(("harness", "language", "engine"), figures.target.key, strict=True))
    return names | _counts(figures.inputs) | {"edges": figures.edges, "seconds": round(figures.seconds, 2)}


def describe_entry(entry: Entry) -> str:
    return _line(entry.standing, entry.case.label, entry.case.signature, entry.case.trial.source)


def describe_counts(summary: Summary) -> str:
    """The honest count, as the log and both reports give it."""
    return (
        f"Both lexers ran {counted(summary['executions'], 'input')}: {summary['compared']:,} compared, "
        f"{summary['rejected_by_both']:,} rejected by both, {summary['excused']:,} excused."
    )


def unsettled_of(summary: Summary) -> list[dict[str, Any]]:
    return [item for item in summary["divergences"] if item["status"] not in SETTLED]


def closing_lines(summary: Summary, corpus: Corpus) -> Iterator[str]:
    unsettled = unsettled_of(summary)
    for item in (
        *sorted(unsettled, key=lambda it: it["group"] or 0),
        *({**it, "status": "fixed"} for it in summary["fixed"]),
    ):
        label = f"{item['language']}/{item['id']}"
        yield _line(item["status"], label, item["signature"], bytes.fromhex(item["input_hex"]))
    for cause in summary["causes"]:
        idle = "" if cause["hits"] else "  It excused nothing; if the lexers agree now, take it out."
        yield f"{'cause':<11} {visible(cause['name'])}  {counted(cause['hits'], 'hit')}, {cause['share']:.1%}{idle}"
    yield from (f"Set aside {visible(line)}" for line in summary["set_aside"])
    engines = ", ".join(f"{name} {it['executions']:,}" for name, it in summary["engines"].items())
    ending = ", until it was interrupted" if summary["interrupted"] else ""
    yield f"{describe_counts(summary)} It took {summary['seconds']:.0f} s{ending} ({engines})."
    if known := len(summary["divergences"]) - len(unsettled):
        yield f"Known or excused cases: {known:,}."
    if summary["backlog"]:
        yield f"Findings that wait for the next campaign to file them: {summary['backlog']:,}."
    new, triage = sum(item["new"] for item in unsettled), visible(corpus.command("triage"))
    groups = len({item["group"] or item["path"] for item in unsettled})
    likely = f" Likely causes: {groups}." * (groups < len(unsettled))
    yield {
        "clean": "No divergence.",
        "known": visible(f"Nothing is worse than at {summary['since']}.")
        if summary["since"]
        else "Only known divergences.",
        "diverged": f"Divergences: {len(unsettled)}, of which new: {new}.{likely} See them with `{triage}`."
        if unsettled
        else "The lexers diverged, and no case shows it yet. Run again.",
        "broken": "The campaign is broken, and proves nothing.",
    }[summary["verdict"]]


def _line(status: str, label: str, signature: str, source: bytes) -> str:
    return f"{status:<11} {visible(label)}  {visible(signature)}  `{condense(source, SHOWN_CELLS)}`"
