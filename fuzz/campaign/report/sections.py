"""What a report says: the verdict in words, and the divergences in groups, each with its difference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from gram.conformance.show import junit
from gram.conformance.show.alignment import Alignment
from gram.conformance.show.display import counted, render
from gram.conformance.store import triage
from gram.conformance.store.corpus import Corpus
from gram.conformance.store.status import gravity
from gram.errors import GramError
from gram.fuzz.campaign.summary import describe_counts, unsettled_of
from gram.visible import condense

INPUT_CELLS = 200


@dataclass(frozen=True)
class Headline:
    title: str
    meaning: str


@dataclass(frozen=True)
class Item:
    entry: dict[str, Any]  # As summary.json has it.
    source: str
    command: str
    settings: list[str]
    reason: str
    alignment: Alignment | None
    alike: Sequence["Item"] = ()  # The cases that are likely to have its cause.


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    advice: str
    findings: list[Item]

    @property
    def size(self) -> int:
        return sum(1 + len(it.alike) for it in self.findings)


def headline_of(summary: dict[str, Any]) -> Headline:
    unsettled = unsettled_of(summary)
    new = sum(entry["new"] for entry in unsettled)
    counts = describe_counts(summary)
    agreed = f"{counts} They differed on none." if summary["executions"] else "Only the C lexer ran, against itself."
    red = f"{counted(len(unsettled), 'divergence')} to settle" if unsettled else "Findings to file"
    return {
        "clean": Headline("No divergence", agreed),
        "known": Headline("Nothing is worse", f"{counts} Where they differ, they did at the baseline too.")
        if summary["since"]
        else Headline("Only known divergences", f"{counts} Where they differ, a reason is on record."),
        "diverged": Headline(red, f"{counts} New in this run: {new}."),
        "broken": Headline("The campaign is broken", f"It did not run as it should, so it proves nothing. {counts}"),
    }[summary["verdict"]]


def sections_of(summary: dict[str, Any], corpus: Corpus) -> list[Section]:
    def findings(entries: list[dict[str, Any]]) -> list[Item]:
        groups: dict[object, list[Item]] = {}
        for entry in sorted(entries, key=lambda it: (gravity(it["signature"]), len(it["input_hex"]), it["signature"])):
            groups.setdefault(entry["group"] or entry["path"], []).append(_finding(entry, corpus))
        return [replace(first, alike=others) for first, *others in groups.values()]

    known = [entry for entry in summary["divergences"] if entry["status"] == "known"]
    unsettled = unsettled_of(summary)
    new, old = ([entry for entry in unsettled if entry["new"] == is_new] for is_new in (True, False))
    sections = [
        Section("new", "New", "Fix a lexer, accept an output, or mark it known.", findings(new)),
        Section("open", "Still open", "Found by an earlier run, and not yet settled.", findings(old)),
        Section("known", "Known", "Each passes for as long as it diverges in this way.", findings(known)),
        Section(
            "fixed", "Fixed", "Shown as first filed. Accept each to keep it as a test.", findings(summary["fixed"])
        ),
    ]
    return [section for section in sections if section.findings]


def junit_rows(summary: dict[str, Any], corpus: Corpus) -> Iterator[junit.Row]:
    """One for the verdict, so that a red campaign with no case fails too, and one for each case."""
    headline, problems = headline_of(summary), "\n".join(summary["problems"])
    if summary["verdict"] in ("clean", "known"):
        yield junit.Row("campaign", "verdict", "passed")
    else:
        outcome: Literal["error", "failure"] = "error" if problems else "failure"
        yield junit.Row("campaign", "verdict", outcome, headline.title, f"{headline.meaning}\n{problems}")
    unsettled = unsettled_of(summary)
    for entry in summary["divergences"]:
        item = _finding(entry, corpus)
        message = f"{entry['status']}: {entry['signature']} on {item.source}"
        detail = f"{render(item.alignment, colour=False) if item.alignment else item.reason}\n\n{item.command}"
        yield junit.Row(entry["language"], entry["id"], "failure" if entry in unsettled else "skipped", message, detail)


def _finding(entry: dict[str, Any], corpus: Corpus) -> Item:
    source = condense(bytes.fromhex(entry["input_hex"]), INPUT_CELLS)
    command = corpus.command("triage", "show", entry["id"])
    try:
        case = corpus.read(Path(entry["path"]))
    except (FileNotFoundError, GramError):  # Someone settled it while the campaign ran.
        return Item(entry, source, command, [], "", None)
    settings = [f"{key} = {value}" for key, value in triage.settings_of(case).items() if key != "pair"]
    return Item(entry, source, command, settings, case.reason, triage.as_filed(corpus, case))
