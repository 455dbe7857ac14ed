"""Applies a mutant to a copy of the lexers, and runs the corpus on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Literal

from gram.conformance.execute.lexers import LoadedPair, Outcome
from gram.conformance.execute.sandbox import Sandbox
from gram.conformance.store.corpus import Corpus
from gram.conformance.store.runner import all_give
from gram.conformance.trial import CUSTOM, Trial
from gram.errors import GramError
from gram.fuzz.measure.lexer_copy import LexerCopy
from gram.tools.bench.mutants.mutations import Mutant

Verdict = Literal["killed", "survived", "same code", "void"]  # A void one does not compile, or is not compiled.

_SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
# What one of these warns of is no program, and any case would show it.
_FLAGS = (*_SANITIZERS, "-Werror=return-type", "-Werror=uninitialized", "-Werror=array-bounds")
_RELEASE = ("-O2", "-DNDEBUG")


class MutantRunner:
    def __init__(self, copy: LexerCopy, sandbox: Sandbox, corpus: Corpus) -> None:
        """Raises GramError unless both lexers pass as they are, since every mutant would then seem killed."""
        self._copy = copy
        self._sandbox = sandbox
        self._expected: list[tuple[Trial, Outcome, object]] = []
        copy.build(_FLAGS)
        # The shipped languages come first, and neighbours share their setup.
        for case in sorted(corpus.own_cases(), key=lambda it: (it.trial.setup.folder == CUSTOM, repr(it.trial.setup))):
            trial, outcome = case.trial.with_setup(check=None), corpus.outcome(case)
            declared = [sandbox.call(trial, partial(_declared, side, outcome)) for side in (0, 1)]
            if not isinstance(declared[0], list) or declared[0] != declared[1]:
                raise GramError(f"the lexers fail {case.label} unchanged")
            self._expected.append((trial, outcome, declared[0]))

    def verdict(self, mutant: Mutant) -> Verdict:
        return self._of_python(mutant) if mutant.file.endswith(".py") else self._of_c(mutant)

    def _of_python(self, mutant: Mutant) -> Verdict:
        with self._applied(mutant) as source:
            try:
                compile(source, mutant.file, "exec")
            except SyntaxError:
                return "void"
            return "survived" if self._passes(side=0) else "killed"

    def _of_c(self, mutant: Mutant) -> Verdict:
        copy = self._copy
        units = copy.users(mutant.file)
        objects = {path: path.read_bytes() for path in (copy.folder / Path(it).with_suffix(".o") for it in units)}
        try:
            with self._applied(mutant):
                try:
                    copy.compile(units, _FLAGS)
                    copy.link(_FLAGS)
                except GramError:
                    return "void"
                if all(path.read_bytes() == data for path, data in objects.items()):
                    return "void"  # Such as the code for another processor.
                if not self._passes(side=1):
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
        return self._copy.compile([unit], _RELEASE, ".release")[0].read_bytes()

    @contextmanager
    def _applied(self, mutant: Mutant) -> Iterator[str]:
        path = self._copy.folder / mutant.file
        original = path.read_text("utf-8")
        try:
            yield _rewrite(path, mutant.apply(original))
        finally:
            _rewrite(path, original)

    def _passes(self, side: int) -> bool:
        """A case that fails goes to the front, since it may well kill the next mutant too."""
        self._sandbox.replace_child()
        for index, (trial, outcome, declared) in enumerate(self._expected):
            if self._sandbox.call(trial, partial(_declared, side, outcome)) != declared:
                self._expected.insert(0, self._expected.pop(index))
                return False
        return True


def _declared(side: int, expected: Outcome, loaded: LoadedPair, source: bytes) -> list[object] | None:
    """Runs in the sandbox. Gives what a lexer says of its language, if it passes the case."""
    lexer = loaded.lexer(side)
    said = [getattr(getattr(lexer, "tables", lexer), it, None) for it in ("dead_rules", "keywords", "groups")]
    return said if all_give(expected, (side,), loaded, source) else None


def _rewrite(path: Path, source: str) -> str:
    """Python would take a file of the same size and second for the one that it has compiled."""
    path.write_text(source, "utf-8")
    for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
        compiled.unlink()
    return source
