"""What a report says: the verdict in words, and the divergences in groups, each with its difference."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gram.conformance.show.alignment import Alignment
from gram.conformance.show.display import counted
from gram.conformance.store import triage
from gram.conformance.store.corpus import Corpus
from gram.errors import GramError
from gram.visible import clip

INPUT_CELLS = 200


@dataclass(frozen=True)
class Verdict:
    title: str
    meaning: str


@dataclass(frozen=True)
class Finding:
    entry: dict[str, Any]  # As summary.json has it.
    source: str
    command: str
    settings: list[str]
    reason: str
    alignment: Alignment | None


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    advice: str
    findings: list[Finding]


def verdict_of(summary: dict[str, Any]) -> Verdict:
    unsettled = [entry for entry in summary["divergences"] if entry["status"] != "known"]
    new = sum(entry["new"] for entry in unsettled)
    ran = f"Both lexers ran {counted(summary['executions'], 'input')}"
    agreed = f"{ran} and agreed on every one." if summary["executions"] else "Only the C lexer ran, against itself."
    return {
        "clean": Verdict("No divergence", agreed),
        "known": Verdict("Only known divergences", f"{ran}. Where they differ, a reason is on record."),
        "diverged": Verdict(f"{counted(len(unsettled), 'divergence')} to settle", f"{ran}. New in this run: {new}."),
        "broken": Verdict("The campaign is broken", "It did not run as it should, so it proves nothing."),
    }[summary["verdict"]]


def sections_of(summary: dict[str, Any], corpus: Corpus) -> list[Section]:
    def findings(entries: list[dict[str, Any]]) -> list[Finding]:
        ordered = sorted(entries, key=lambda entry: (triage.gravity(entry["signature"]), entry["signature"]))
        return [_finding(entry, corpus) for entry in ordered]

    known = [entry for entry in summary["divergences"] if entry["status"] == "known"]
    unsettled = [entry for entry in summary["divergences"] if entry["status"] != "known"]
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


def _finding(entry: dict[str, Any], corpus: Corpus) -> Finding:
    source = clip(bytes.fromhex(entry["input_hex"]), INPUT_CELLS)
    command = corpus.command("triage", "show", entry["id"])
    try:
        case = corpus.read(Path(entry["path"]))
    except (FileNotFoundError, GramError):  # Someone settled it while the campaign ran.
        return Finding(entry, source, command, [], "", None)
    settings = [f"{key} = {value}" for key, value in triage.settings_of(case).items() if key != "pair"]
    return Finding(entry, source, command, settings, case.reason, triage.as_filed(corpus, case))
