"""A campaign's outcome: summary.json (docs/fuzzing.md) and the lines that end its run."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, TypeAlias

from gram.conformance.store.corpus import Case, Corpus
from gram.fuzz.campaign.filing import Entry
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.campaign.tally import Figures, Tally
from gram.reference.codes import DIAGNOSTIC_NAMES
from gram.visible import visible

Summary: TypeAlias = dict[str, Any]

EXIT_STATUS = {"clean": 0, "known": 0, "diverged": 1, "broken": 2}
SHOWN_BYTES = 48


def summarize(
    settings: Settings,
    corpus: Corpus,
    tally: Tally,
    entries: list[Entry],
    *,
    problems: list[str],
    backlog: int,
    interrupted: bool,
) -> Summary:
    figures = tally.figures()
    folders = {it.target.setup.folder for it in figures}
    entries = [entry for entry in entries if entry.hits or entry.case.trial.setup.folder in folders]
    live = [entry for entry in entries if not entry.is_fixed and (entry.hits or entry.case.status != "unconfirmed")]
    executions = sum(it.compared for it in figures)
    ran = executions if any(it.target.harness.differential for it in figures) else sum(it.executions for it in figures)
    if not ran and not problems and not any(entry.hits and entry.case.status != "known" for entry in live):
        problems = ["no input was run to its end"]
    reached = sorted(frozenset[str]().union(*(it.reached for it in figures)))
    return {
        "verdict": _verdict(problems, live),
        "interrupted": interrupted,
        "problems": problems,
        "executions": executions,
        "seconds": round(tally.seconds, 2),
        "seed": settings.seed,
        "jobs": settings.jobs,
        "languages": [language.name for language in settings.languages],
        "pair": {"reference": settings.pair.reference, "candidate": settings.pair.candidate},
        "engines": {
            engine: {"executions": sum(it.compared for it in figures if it.target.engine == engine)}
            for engine in settings.engines
        },
        "divergences": [_divergence(entry, corpus) for entry in live],
        "fixed": [_divergence(entry, corpus) for entry in entries if entry.is_fixed],
        "backlog": backlog,
        "reached": {
            "kinds": [name for name in reached if name not in DIAGNOSTIC_NAMES],
            "diagnostics": [name for name in reached if name in DIAGNOSTIC_NAMES],
        },
        "harnesses": [_harness(it) for it in figures],
        "timeline": [asdict(sample) for sample in tally.timeline],
    }


def _verdict(problems: list[str], live: list[Entry]) -> str:
    if problems:
        return "broken"
    if any(entry.case.status != "known" for entry in live):
        return "diverged"
    return "known" if live else "clean"


def _divergence(entry: Entry, corpus: Corpus) -> dict[str, Any]:
    case = entry.case
    return {
        "id": case.name,
        "status": case.status,
        "signature": case.signature,
        "input_hex": case.trial.source.hex(),
        "hits": entry.hits,
        "language": case.trial.setup.folder,
        "new": entry.is_new,
        "path": str(corpus.path(case)),
    }


def _harness(figures: Figures) -> dict[str, Any]:
    names = dict(zip(("harness", "language", "engine"), figures.target.key, strict=True))
    counts = {"executions": figures.executions, "compared": figures.compared, "edges": figures.edges}
    return names | counts | {"seconds": round(figures.seconds, 2)}


def describe_case(case: Case) -> str:
    return _line(case.status, case.label, case.signature, case.trial.source)


def closing_lines(summary: Summary, corpus: Corpus) -> Iterator[str]:
    for item in (*summary["divergences"], *({**it, "status": "fixed"} for it in summary["fixed"])):
        label = f"{item['language']}/{item['id']}"
        yield _line(item["status"], label, item["signature"], bytes.fromhex(item["input_hex"]))
    engines = ", ".join(f"{name} {it['executions']:,}" for name, it in summary["engines"].items())
    ending = " before it was interrupted" if summary["interrupted"] else ""
    yield f"Both lexers ran {summary['executions']:,} inputs in {summary['seconds']:.0f} s{ending} ({engines})."
    if summary["backlog"]:
        yield f"Findings that wait for the next campaign to file them: {summary['backlog']}."
    new, triage = sum(item["new"] for item in summary["divergences"]), visible(corpus.command("triage"))
    yield {
        "clean": "No divergence.",
        "known": "Only known divergences.",
        "diverged": f"Divergences: {len(summary['divergences'])}, of which new: {new}. See them with `{triage}`.",
        "broken": "The campaign is broken, and proves nothing.",
    }[summary["verdict"]]


def _line(status: str, label: str, signature: str, source: bytes) -> str:
    more = f"... ({len(source):,} bytes)" if len(source) > SHOWN_BYTES else ""
    text = visible(source[:SHOWN_BYTES])
    return f"{status:<11} {visible(label)}  {visible(signature)}  `{text}`{more}"
