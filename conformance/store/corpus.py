"""The corpus on disk (docs/corpus.md).

A case exists once its `.in` file does, so that file is written last and removed first.
"""

import glob
import re
import shlex
import shutil
import tomllib
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, get_args

from gram import files, language_file
from gram.conformance import pairs_file
from gram.conformance.adapters.view import View
from gram.conformance.compare import json_form
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.pair import OWN_PAIR, SIDES
from gram.conformance.store import first_release
from gram.conformance.store.cover import Cover
from gram.conformance.store.finding import Finding
from gram.conformance.store.today import Today
from gram.conformance.trial import CODE_PATHS, LONGEST_TIMEOUT, PLAIN_LANGUAGE, Setup, Trial, is_shipped
from gram.errors import GramError
from gram.language import Language
from gram.language_file import Table

FORMAT_VERSION = 2
MOST_BATCH = 1 << 20
DIVERGENCES = "open"  # The subfolder for every status but "accepted".
REPEATS = "repeats"  # The subfolder for findings that look like a divergence, though it does not explain them.

Status = Literal["accepted", "open", "known", "unconfirmed"]
Origin = Literal["written", "divergence", "generated", "suite"]

_NOTE_KEYS = ("status", "origin", "signature", "reason")
_TRIAL_KEYS = ("language", "options", "pair", "batch", "path", "check", "timeout")
_SUFFIXES = (
    *(".in", ".toml", ".jsonl"),
    *(".reference.jsonl", ".candidate.jsonl", ".original", ".original.toml", ".cover.json"),
)


@dataclass(frozen=True)
class Case:
    name: str
    trial: Trial
    status: Status = "accepted"
    origin: Origin = "written"
    signature: str = ""  # Of the divergence that it came from.
    reason: str = ""  # Why it is known, or unconfirmed.
    filed: Setup | None = field(default=None, compare=False)  # As its notes have it, if today's is another (today.py).

    @property
    def folder(self) -> str:
        return (self.filed or self.trial.setup).folder

    @property
    def label(self) -> str:
        return f"{self.folder}/{self.name}"


class Corpus:
    def __init__(self, root: Path, languages: Mapping[str, Language] | None = None) -> None:
        """`languages` gives, by folder, the language files that the user has named."""
        self.root = root
        self.today = Today(languages or {})
        self.wanted: Callable[[Case], bool] = lambda _: True  # Narrows what `accepted` and `divergences` give.
        self._version = _version_of(root)
        self._meant, self._stored = (first_release.MEANT, first_release.STORED) if self._version == 1 else ({}, {})

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Makes the corpus if it is missing, and keeps other writers out. Every change happens inside this."""
        self.root.mkdir(parents=True, exist_ok=True)
        with files.locked(self.root):
            if not (self.root / "FORMAT").exists():
                files.write_whole(self.root / "FORMAT", f"{self._version}\n".encode())
            if not (self.root / ".gitattributes").exists():
                files.write_whole(self.root / ".gitattributes", b"* -text\n")
            yield

    def sweep(self) -> None:
        """Removes the half-written files of a writer that was killed."""
        for folder in (*self.root.glob(f"*/{DIVERGENCES}"), *self.root.glob(f"*/{REPEATS}"), *self.root.glob("[!.]*/")):
            for staging in folder.glob(f"{files.STAGING_PREFIX}????????/"):
                if all(path.name.isdigit() for path in staging.iterdir()):
                    shutil.rmtree(staging)

    def has_cases(self) -> bool:
        return any(self.root.glob("*/*.in")) or any(self.root.glob(f"*/{DIVERGENCES}/*.in"))

    def folders(self) -> list[str]:
        """As `Setup.folder` gives them. In format 1, `python` may hold two: python3.11, and a user's own "python"."""
        names = {path.name for path in self.root.glob("[!.]*") if path.is_dir()}
        renamed = names & self._meant.keys()
        cases = (self.read(path) for name in renamed for path in (self.root / name).rglob("*.in"))
        return sorted(names - renamed | {case.folder for case in cases})

    def accepted(self, folder: str = "*") -> Iterator[Case]:
        return self._read_all(folder, self._glob(folder, "*.in"))

    def named(self, folder: str, name: str) -> list[Case]:
        paths = (
            path for part in ("", f"{DIVERGENCES}/") for path in self._glob(folder, f"{part}{glob.escape(name)}.in")
        )
        return list(self._read_all(folder, paths))

    def _glob(self, folder: str, pattern: str) -> list[Path]:
        places = {folder, self._stored.get(folder, folder)}
        return sorted(path for place in places for path in self.root.glob(f"{place}/{pattern}"))

    def _read_all(self, folder: str, paths: Iterable[Path]) -> Iterator[Case]:
        return (it for it in map(self.read, paths) if folder in ("*", it.folder) and self.wanted(it))

    def _place(self, case: Case) -> Path:
        setup = case.filed or case.trial.setup
        is_by_name = is_shipped(setup.base) and not setup.pair.label
        return self.root / (self._stored.get(setup.folder, setup.folder) if is_by_name else setup.folder)

    def own_cases(self, folder: str = "*") -> list[Case]:
        """The accepted cases of Gram's own two lexers."""
        return [case for case in self.accepted(folder) if case.trial.setup.pair == OWN_PAIR]

    def foreign_setups(self) -> list[Setup]:
        """Those of every case that has a pair of its own, as they were filed."""
        notes = (*self.root.glob("*/*.toml"), *self.root.glob(f"*/{DIVERGENCES}/*.toml"))
        cases = (it.with_suffix(".in") for it in notes if re.search(rb"(?m)^\W*pair\b", it.read_bytes()))
        return [case.filed or case.trial.setup for case in map(self.read, filter(Path.exists, cases))]

    def divergences(self, folder: str = "*", unless: Container[str] = ()) -> Iterator[Case]:
        """Does not read those whose labels are in `unless`."""
        paths = self._glob(folder, f"{DIVERGENCES}/*.in")
        cases = self._read_all(folder, (it for it in paths if f"{it.parents[1].name}/{it.stem}" not in unless))
        return (case for case in cases if case.label not in unless)

    def read(self, path: Path) -> Case:
        is_divergence = path.parent.name == DIVERGENCES and path.parent.parent != self.root
        folder = (path.parent.parent if is_divergence else path.parent).name
        folder = self._meant.get(folder, folder)
        language = self.today.languages.get(folder) or (
            language_file.load(folder) if folder in language_file.SHIPPED else None
        )
        case = read_case(path, language, "open" if is_divergence else "accepted")
        if self.path(case) != path:  # Its other files would be looked for, and written, in the wrong place.
            raise GramError(f"{path}: by its status and language, this case belongs in {self.path(case).parent}")
        trial = self.today.trial(case.trial)
        return case if trial is case.trial else replace(case, trial=trial, filed=case.trial.setup)

    def command(self, *words: str) -> str:
        """The command line to suggest, so that it works on this corpus."""
        place = [] if self.root == pairs_file.default_corpus() else ["--corpus", str(self.root)]
        return shlex.join(["gram", *words, *place])

    def path(self, case: Case, suffix: str = ".in") -> Path:
        subfolder = "" if case.status == "accepted" else DIVERGENCES
        return self._place(case) / subfolder / (case.name + suffix)

    def outcome(self, case: Case, side: str = "") -> Outcome:
        """Reads an accepted case's expectation, or what one side gave when a divergence was filed."""
        outcome = read_outcome(self.path(case, f".{side}.jsonl" if side else ".jsonl"), case.trial)
        pair = case.trial.setup.pair
        if not case.filed or case.filed.pair == pair or isinstance(outcome, Failure):
            return outcome
        renamings = tuple(it for it in pair.map_kinds if it not in case.filed.pair.map_kinds)  # None is made twice.
        return View(pair.with_options(map_kinds=renamings)).apply_options(outcome)

    def recorded(self, case: Case) -> tuple[Outcome, Outcome] | None:
        """What both sides gave when a divergence was filed. One that a person wrote may not say."""
        if all(self.path(case, f".{side}.jsonl").exists() for side in SIDES):
            return self.outcome(case, "reference"), self.outcome(case, "candidate")
        return None

    def original(self, case: Case) -> Trial:
        """A divergence as it was before it was minimized."""
        path = self.path(case, ".original")
        if not path.exists():
            return case.trial
        setup = self.path(case, ".original.toml")
        if not setup.exists():
            return case.trial.with_source(path.read_bytes())
        table = first_release.renamed(tomllib.loads(setup.read_text("utf-8-sig")), self._meant)
        return Trial(Setup.from_table(table), path.read_bytes())

    def cover(self, case: Case) -> Cover | None:
        path = self.path(case, ".cover.json")
        try:
            return Cover.loads(path.read_text("utf-8-sig")) if path.exists() else None
        except ValueError as error:
            raise GramError(f"{path}: {error}") from None

    def repeats_path(self, case: Case) -> Path:
        """It outlives the case, until each of its findings is explained or filed."""
        return self._place(case) / REPEATS / f"{case.trial.id}.jsonl"

    def repeats_paths(self) -> list[Path]:
        return sorted(self.root.glob(f"*/{REPEATS}/{'[0-9a-f]' * 10}.jsonl"))

    def add_accepted(self, case: Case, expected: Outcome) -> None:
        self._write(case, {".jsonl": json_form.dumps(expected, case.trial.source).encode()})

    def require_room(self, case: Case, expected: Outcome) -> None:
        """Refuses a name under which any file holds something else than this accepted case would."""
        wanted = self._contents(case, {".jsonl": json_form.dumps(expected, case.trial.source).encode()})
        for path in self.files(case):
            if path.read_bytes() != wanted.get(path.name):
                raise GramError(f"{path} is in the way of {case.label}; choose another --name")

    def add_divergence(
        self, case: Case, outcomes: tuple[Outcome, Outcome], original: Trial, cover: Cover | None = None
    ) -> None:
        beside = {".original": original.source} | ({".cover.json": cover.dumps()} if cover else {})
        if original.setup != case.trial.setup:
            beside[".original.toml"] = _toml(first_release.renamed(original.setup.to_table(), self._stored))
        for side, outcome in zip(SIDES, outcomes, strict=True):
            beside[f".{side}.jsonl"] = json_form.dumps(outcome, case.trial.source).encode()
        self._write(case, beside)

    def update_notes(self, case: Case) -> None:
        """Rewrites a case's status or reason. It must stay in its folder."""
        files.write_whole(self.path(case, ".toml"), _toml(_notes(case)))

    def update_expectation(self, case: Case, expected: Outcome) -> None:
        files.write_whole(self.path(case, ".jsonl"), json_form.dumps(expected, case.trial.source).encode())

    def files(self, case: Case) -> list[Path]:
        return [path for suffix in _SUFFIXES if (path := self.path(case, suffix)).exists()]

    def remove(self, case: Case) -> None:
        for path in self.files(case):
            path.unlink()

    def _write(self, case: Case, beside: dict[str, bytes]) -> None:
        files.write_together(self.path(case).parent, self._contents(case, beside))

    def _contents(self, case: Case, beside: dict[str, bytes]) -> dict[str, bytes]:
        notes = _notes(case)
        by_suffix = beside | ({".toml": _toml(notes)} if notes else {}) | {".in": case.trial.source}
        return {case.name + suffix: data for suffix, data in by_suffix.items()}


def _version_of(root: Path) -> int:
    if not (root / "FORMAT").exists():  # It is new, or was written by hand when `python` and `c` were others.
        return 1 if any((root / name).is_dir() for name in first_release.MEANT) else FORMAT_VERSION
    found = (root / "FORMAT").read_text("utf-8-sig", "replace").strip()
    if found not in ("1", str(FORMAT_VERSION)):
        raise GramError(f"{root} has corpus format {found!r}, and this Gram reads formats up to {FORMAT_VERSION}")
    return int(found)


def read_repeats(path: Path) -> list[Finding]:
    try:
        return [Finding.loads(line) for line in path.read_bytes().splitlines() if line.strip()] if path.exists() else []
    except ValueError as error:
        raise GramError(f"{path}: {error}") from None


def write_repeats(path: Path, findings: Iterable[Finding]) -> None:
    """Sorts the lines, so that the order in which they came makes no difference."""
    if lines := sorted({finding.dumps() for finding in findings}):
        files.write_whole(path, b"".join(lines))
    else:
        path.unlink(missing_ok=True)


def read_case(path: Path, language: Language | None, status: Status = "accepted") -> Case:
    """Reads NAME.in and honours NAME.toml. `language` and `status` serve where that says nothing."""
    notes = path.with_suffix(".toml")
    try:
        table = tomllib.loads(notes.read_text("utf-8-sig")) if notes.exists() else {}
        if isinstance(table.get("pair"), dict) and "label" in table["pair"]:
            language = language_file.load(PLAIN_LANGUAGE)  # Until gram-pairs.toml says which.
        _check_notes(table, language)
        setup = Setup.from_table(table, language)
        setup.language  # noqa: B018 - a bad option is reported here, with the name of its file.
    except (ValueError, TypeError) as error:
        raise GramError(f"{notes if notes.exists() else path}: {error}") from None
    written: Table = {"status": status} | {key: table[key] for key in _NOTE_KEYS if key in table}
    return Case(path.stem, Trial(setup, path.read_bytes(), table.get("timeout")), **written)


def read_outcome(path: Path, trial: Trial) -> Outcome:
    """Reads an outcome of `trial`. It needs only the fields that the trial's pair compares."""
    try:
        text = path.read_text("utf-8-sig")
        return json_form.loads(text, trial.source, trial.setup.pair)
    except ValueError as error:
        raise GramError(f"{path}: {error}") from None


def _check_notes(table: Table, language: Language | None) -> None:
    for key in table:
        if key not in _NOTE_KEYS + _TRIAL_KEYS:
            raise ValueError(f"unknown key {key!r}")
    for key, choices in (("status", get_args(Status)), ("origin", get_args(Origin)), ("path", CODE_PATHS)):
        if table.get(key, choices[0]) not in choices:
            raise ValueError(f"{key} must be one of {', '.join(choices)}")
    for key in ("signature", "reason", "check"):
        if not isinstance(table.get(key, ""), str):
            raise ValueError(f"{key} must be a string")
    for key in ("options", "language"):
        if not isinstance(table.get(key, {}), dict):
            raise ValueError(f"{key} must be a table")
    if type(batch := table.get("batch", 0)) is not int or not 0 <= batch <= MOST_BATCH:
        raise ValueError(f"batch must be a whole number up to {MOST_BATCH:,}")
    if type(timeout := table.get("timeout", 1)) not in (int, float) or not 0 < timeout <= LONGEST_TIMEOUT:
        raise ValueError(f"timeout must be above 0 and at most {LONGEST_TIMEOUT:,} seconds")
    if language is None and "language" not in table:
        raise ValueError("the case carries no language and its folder is not a shipped one; name its language file")


def _notes(case: Case) -> Table:
    plain = Case(case.name, case.trial)
    table = {key: getattr(case, key) for key in _NOTE_KEYS if getattr(case, key) != getattr(plain, key)}
    has_moved = case.filed and case.folder != case.trial.setup.folder  # Its notes must go on naming its folder.
    return table | trial_notes(replace(case.trial, setup=case.filed) if case.filed and has_moved else case.trial)


def trial_notes(trial: Trial) -> Table:
    """What a replay takes beyond the source and the folder's language."""
    table = trial.setup.to_table()
    if isinstance(table["language"], str) or trial.setup.pair.label:
        del table["language"]  # The folder says it, or gram-pairs.toml does.
    return table | ({"timeout": trial.timeout} if trial.timeout else {})


def _toml(table: Table) -> bytes:
    import tomli_w

    return tomli_w.dumps(table).encode()
