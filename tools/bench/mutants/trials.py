"""Applies a mutant to a copy of the lexers, and has the corpus judge it."""

import os
import pickle
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from gram import language_file, locations
from gram.c_lexer import describe
from gram.conformance.execute.lexers import CLexer, Failure
from gram.conformance.store.corpus import Corpus
from gram.conformance.store.runner import ways
from gram.errors import GramError
from gram.fuzz.measure.workshop import Workshop
from gram.language import LanguageError
from gram.tools.bench.mutants import judge
from gram.tools.bench.mutants.judge import Group
from gram.tools.bench.mutants.mutations import Mutant

Verdict = Literal["killed", "survived", "same code", "void"]  # A void one does not compile, or is not compiled.

_SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
# What one of these warns of is no program, and any case would show it.
_FLAGS = (*_SANITIZERS, "-Werror=return-type", "-Werror=uninitialized", "-Werror=array-bounds")
_RELEASE = ("-O2", "-DNDEBUG")
_SANITIZER_OPTIONS = "detect_leaks=0:symbolize=0:hard_rss_limit_mb=2000:max_allocation_size_mb=2000"


class Court:
    def __init__(self, workshop: Workshop, corpus: Corpus) -> None:
        """Raises GramError unless both lexers pass as they are, since every mutant would then seem killed."""
        self._workshop = workshop
        self._python = locations.sanitized_python()
        self._c_groups, self._reference_groups = _groups(corpus)
        workshop.build(_FLAGS)
        for is_c in (True, False):
            if (label := self._first_failure(is_c)) is not None:
                raise GramError(f"{'the C lexer' if is_c else 'the reference'} fails {label or 'to start'} unchanged")

    def verdict(self, mutant: Mutant) -> Verdict:
        return self._of_python(mutant) if mutant.file.endswith(".py") else self._of_c(mutant)

    def _of_python(self, mutant: Mutant) -> Verdict:
        with self._applied(mutant) as source:
            try:
                compile(source, mutant.file, "exec")
            except SyntaxError:
                return "void"
            return "survived" if self._first_failure(is_c=False) is None else "killed"

    def _of_c(self, mutant: Mutant) -> Verdict:
        workshop = self._workshop
        units = workshop.users(mutant.file)
        objects = {path: path.read_bytes() for path in (workshop.folder / Path(it).with_suffix(".o") for it in units)}
        try:
            with self._applied(mutant):
                try:
                    workshop.compile(units, _FLAGS)
                    workshop.link(_FLAGS)
                except GramError:
                    return "void"
                if all(path.read_bytes() == data for path, data in objects.items()):
                    return "void"  # Such as the code for another processor.
                if self._first_failure(is_c=True) is not None:
                    return "killed"
            return "same code" if all(self._compiles_alike(mutant, unit) for unit in units) else "survived"
        finally:
            for path, data in objects.items():
                path.write_bytes(data)

    def _compiles_alike(self, mutant: Mutant, unit: str) -> bool:
        with self._applied(mutant):
            changed = self._release_code(unit)
        return changed == self._release_code(unit)

    def _release_code(self, unit: str) -> bytes:
        return self._workshop.compile([unit], _RELEASE, ".release")[0].read_bytes()

    @contextmanager
    def _applied(self, mutant: Mutant) -> Iterator[str]:
        path = self._workshop.folder / mutant.file
        original = path.read_text("utf-8")
        try:
            yield _rewrite(path, mutant.apply(original))
        finally:
            _rewrite(path, original)

    def _first_failure(self, is_c: bool) -> str | None:
        """The language of a case that fails goes to the front, since it may well kill the next mutant too."""
        workshop, groups = self._workshop, self._c_groups if is_c else self._reference_groups
        stored = workshop.folder / "groups"
        stored.write_bytes(pickle.dumps(list(map(tuple, groups))))
        command = workshop.python(judge.__name__, stored)
        if is_c:
            command = [locations.python(), "-I", "-S", judge.__file__, stored, workshop.native]
        environment = os.environ | dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS"), _SANITIZER_OPTIONS)
        done = subprocess.run(command, executable=self._python if is_c else None, env=environment, capture_output=True)
        if done.returncode == 0:
            return None
        label = done.stdout.decode().rstrip("\n").rpartition("\n")[2]
        groups.sort(key=lambda group: all(case[0] != label for case in group.cases))
        return label


def _rewrite(path: Path, source: str) -> str:
    """Python would take a file of the same size and second for the one that it has compiled."""
    path.write_text(source, "utf-8")
    for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
        compiled.unlink()
    return source


def _groups(corpus: Corpus) -> tuple[list[Group], list[Group]]:
    """Gives the accepted cases for the C lexer and for the reference, the shipped languages first."""
    for_c: dict[bytes, Group] = {}
    for_reference: dict[bytes, Group] = {}
    cases = corpus.own_cases()
    for case in sorted(cases, key=lambda case: case.trial.setup.language.name not in language_file.SHIPPED):
        setup, expected = case.trial.setup, corpus.outcome(case)
        table = language_file.to_table(setup.language)
        key = repr(table).encode()
        lexer = None if isinstance(expected, Failure) else CLexer(setup)
        declared, path = (judge.declared(lexer.tables), lexer.path) if lexer else (None, None)
        entry = case.label, case.trial.source, [(setup.batch, path), *ways()], expected if lexer else None
        for_reference.setdefault(key, Group(table, declared, [])).cases.append(entry)
        with suppress(LanguageError):  # Then it is refused before any C runs.
            for_c.setdefault(key, Group(describe(setup.language), declared, [])).cases.append(entry)
    return list(for_c.values()), list(for_reference.values())
