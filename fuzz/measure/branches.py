"""The branches of both lexers that a corpus takes, from llvm-cov and coverage.py."""

import ctypes
import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from coverage import Coverage

from gram.conformance.execute.lexers import Failure
from gram.conformance.store.corpus import Case, Corpus
from gram.errors import GramError
from gram.fuzz.measure.lexer_copy import COMPILER, REFERENCE, RUNTIME, LexerCopy

PROGRAMS = ("llvm-profdata", "llvm-cov")
PARTS = {"Scanner": RUNTIME, "Reference": REFERENCE, "Table compiler": COMPILER}

_SECONDS_TO_HANG = 120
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


def measure(copy: LexerCopy, corpus: Corpus, cases: Sequence[Case], html: Path | None) -> Report:
    """Runs each case as `gram conform` does. Writes the annotated sources under `html`, if it is given."""
    from gram.conformance.store.runner import all_give  # Not above: the sandbox must import the reference late.

    copy.build(("-DNDEBUG", f"-fprofile-instr-generate={copy.folder}/run.profraw", "-fcoverage-mapping"))
    failed = []
    with copy.sandbox(timeout=_SECONDS_TO_HANG) as sandbox:
        sandbox.call(cases[0].trial, partial(_start_watching, copy.folder))
        for case in cases:
            passed = sandbox.call(case.trial.with_setup(check=None), partial(all_give, corpus.outcome(case), (0, 1)))
            if isinstance(passed, Failure):
                raise GramError(f"{case.label} ended the measuring in a {passed.kind}; try `gram conform`")
            failed += [] if passed else [case.label]
        end = sandbox.call(cases[0].trial, partial(_write_coverage, copy.folder, html and html.absolute()))
        if end != Failure("crash", "exit-0"):
            raise GramError(f"the coverage could not be written: {end and end.detail}")
    copy.call("llvm-profdata", "merge", "run.profraw", "-o", "run.profdata")
    files = [*_c_files(copy), *_reference_files(copy)]
    report = Report(len(cases), failed, [file for file in files if file.total])
    if html:
        _write_html(copy, report, html.absolute())
    return report


def _start_watching(folder: Path, *_: object) -> None:
    """Runs in the sandbox, before the reference's first import."""
    os.chdir(folder)  # The report names files from here.
    coverage = Coverage(data_file=None, branch=True, config_file=False, source=[str(folder / REFERENCE)])
    coverage.set_option("report:exclude_lines", [])
    coverage.set_option("report:partial_branches", [])
    coverage.start()


def _write_coverage(folder: Path, html: Path | None, *_: object) -> None:
    """Runs in the sandbox, and exits, since that is when the C lexer writes its profile."""
    coverage = Coverage.current()
    coverage.stop()
    coverage.json_report(outfile=str(folder / "reference.json"))
    if html:
        coverage.html_report(directory=str(html / REFERENCE), title="Reference")
    ctypes.CDLL(None).exit(0)


def _c_files(copy: LexerCopy) -> Iterator[Branches]:
    """Each condition is two branches. One in a header counts once, and is taken if any of its copies is."""
    export = json.loads(copy.call("llvm-cov", "export", "-skip-expansions", _PROFILE, copy.native))
    taken: dict[str, dict[tuple[int, ...], bool]] = defaultdict(dict)
    for function in export["data"][0]["functions"]:
        for *span, if_true, if_false, file, _, _ in function["branches"]:
            branches = taken[os.path.relpath(function["filenames"][file], copy.folder.resolve())]
            for way, count in enumerate((if_true, if_false)):
                branches[*span, way] = count > 0 or branches.get((*span, way), False)
    for name, branches in sorted(taken.items()):
        yield Branches(name, len(branches), tuple(sorted(place[0] for place, hit in branches.items() if not hit)))


def _reference_files(copy: LexerCopy) -> Iterator[Branches]:
    for name, file in sorted(json.loads((copy.folder / "reference.json").read_bytes())["files"].items()):
        yield Branches(name, file["summary"]["num_branches"], tuple(line for line, _ in file["missing_branches"]))


def _write_html(copy: LexerCopy, report: Report, html: Path) -> None:
    from jinja2 import Template

    options = ("-format=html", "-show-branches=count", "-show-instantiations=false", f"-output-dir={html / 'lexer'}")
    copy.call("llvm-cov", "show", *options, _PROFILE, copy.native)
    c_pages = html / "lexer" / "coverage" / copy.folder.resolve().relative_to("/")
    pages = {it.name: c_pages / f"{it.name}.html" for it in report.files}
    for it in report.files:
        if it.name.startswith(REFERENCE):
            pages[it.name] = next((html / REFERENCE).glob(f"z_{'?' * 16}_{Path(it.name).stem}_py.html"))
    links = {name: page.relative_to(html) for name, page in pages.items()}
    template = Template(Path(__file__).with_suffix(".html.jinja").read_text("utf-8"), autoescape=True)
    (html / "index.html").write_text(template.render(report=report, links=links), "utf-8")
