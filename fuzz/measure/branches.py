"""The branches of both lexers that a corpus takes, from llvm-cov and coverage.py."""

import json
import os
import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gram.conformance.store.corpus import Case, Corpus
from gram.fuzz.measure.workshop import COMPILER, REFERENCE, RUNTIME, Workshop

PROGRAMS = ("llvm-profdata", "llvm-cov")
PARTS = {"Scanner": RUNTIME, "Reference": REFERENCE, "Table compiler": COMPILER}

_FLAGS = ("-DNDEBUG", "-fprofile-instr-generate=run.profraw", "-fcoverage-mapping")
_PROFILE = "-instr-profile=run.profdata"


@dataclass(frozen=True)
class Branches:
    """Of one file, or of a part."""

    name: str
    total: int
    missed: tuple[int, ...]  # The line of each branch that was not taken.

    @property
    def taken(self) -> int:
        return self.total - len(self.missed)

    @property
    def share(self) -> str:
        """Rounded down, so that it never claims a figure that was not reached."""
        return f"{1000 * self.taken // max(self.total, 1) / 10:.1f}%"


@dataclass(frozen=True)
class Report:
    cases: int
    failed: list[str]  # The labels of the cases that did not give their expectation.
    files: list[Branches]

    def parts(self) -> Iterator[tuple[Branches, list[Branches]]]:
        """Gives each part's total, and its files."""
        for title, folder in PARTS.items():
            files = [file for file in self.files if file.name.startswith(folder)]
            yield Branches(title, sum(it.total for it in files), sum((it.missed for it in files), ())), files


def measure(workshop: Workshop, corpus: Corpus, cases: Iterable[Case], html: Path | None) -> Report:
    """Runs each case as `gram conform` does. Writes the annotated sources under `html`, if it is given."""
    stored = [(it.label, it.trial.setup.to_table(), it.trial.source, corpus.outcome(it)) for it in cases]
    (workshop.folder / "cases").write_bytes(pickle.dumps(stored))
    workshop.build(_FLAGS)
    failed = workshop.call(*workshop.python("gram.fuzz.measure.replay", html.absolute() / REFERENCE if html else ""))
    workshop.call("llvm-profdata", "merge", "run.profraw", "-o", "run.profdata")
    files = [*_c_files(workshop), *_reference_files(workshop)]
    report = Report(len(stored), json.loads(failed), [file for file in files if file.total])
    if html:
        _write_html(workshop, report, html.absolute())
    return report


def _c_files(workshop: Workshop) -> Iterator[Branches]:
    """Each condition is two branches. One in a header counts once, and is taken if any of its copies is."""
    export = json.loads(workshop.call("llvm-cov", "export", "-skip-expansions", _PROFILE, workshop.native))
    taken: dict[str, dict[tuple[int, ...], bool]] = defaultdict(dict)
    for function in export["data"][0]["functions"]:
        for *span, if_true, if_false, file, _, _ in function["branches"]:
            branches = taken[os.path.relpath(function["filenames"][file], workshop.folder.resolve())]
            for way, count in enumerate((if_true, if_false)):
                branches[*span, way] = count > 0 or branches.get((*span, way), False)
    for name, branches in sorted(taken.items()):
        yield Branches(name, len(branches), tuple(sorted(place[0] for place, hit in branches.items() if not hit)))


def _reference_files(workshop: Workshop) -> Iterator[Branches]:
    for name, file in sorted(json.loads((workshop.folder / "reference.json").read_bytes())["files"].items()):
        yield Branches(name, file["summary"]["num_branches"], tuple(line for line, _ in file["missing_branches"]))


def _write_html(workshop: Workshop, report: Report, html: Path) -> None:
    from jinja2 import Template

    options = ("-format=html", "-show-branches=count", "-show-instantiations=false", f"-output-dir={html / 'lexer'}")
    workshop.call("llvm-cov", "show", *options, _PROFILE, workshop.native)
    c_pages = html / "lexer" / "coverage" / workshop.folder.resolve().relative_to("/")
    pages = {it.name: c_pages / f"{it.name}.html" for it in report.files}
    for it in report.files:
        if it.name.startswith(REFERENCE):
            pages[it.name] = next((html / REFERENCE).glob(f"z_{'?' * 16}_{Path(it.name).stem}_py.html"))
    links = {name: page.relative_to(html) for name, page in pages.items()}
    template = Template(Path(__file__).with_suffix(".html.jinja").read_text("utf-8"), autoescape=True)
    (html / "index.html").write_text(template.render(report=report, links=links), "utf-8")
