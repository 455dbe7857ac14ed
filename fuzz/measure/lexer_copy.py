"""A scratch copy of both lexers, to be built with other flags or changed, and then run in a sandbox.

lexer/, reference/    the copies
_native.so            the C lexer, built from its copy
"""

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from gram import locations, reference
from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT, Sandbox
from gram.errors import GramError

RUNTIME, COMPILER, BINDING = C_FOLDERS = ("lexer/runtime", "lexer/compiler", "lexer/python/binding")
REFERENCE = "reference"

_PYTHON_HEADERS = Path(sysconfig.get_path("include"))


class LexerCopy:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.native = folder / "_native.so"

    def sources(self, folder: str, pattern: str) -> list[str]:
        """Like every name here, these start from the top of the copy."""
        return sorted(str(path.relative_to(self.folder)) for path in (self.folder / folder).rglob(pattern))

    def units(self) -> list[str]:
        """The C files of the two parts of the C lexer, which leaves out the binding."""
        return [*self.sources(RUNTIME, "*.c"), *self.sources(COMPILER, "*.c")]

    def build(self, flags: Sequence[str], extra_objects: Iterable[Path] = ()) -> None:
        """Builds the C lexer with `flags`, and its binding without."""
        self.compile(self.units(), flags)
        self.compile(self.sources(BINDING, "*.c"), ())
        self.link(flags, extra_objects)

    def compile(self, units: Iterable[str], flags: Sequence[str], suffix: str = ".o") -> list[Path]:
        """Gives the objects, which lie beside their sources. Raises GramError if one does not compile."""
        includes = [*locations.include_flags(Path("lexer")), f"-I{_PYTHON_HEADERS}"]

        def compile_one(unit: str) -> Path:
            output = Path(unit).with_suffix(suffix)
            self.call("clang", "-std=c11", "-fPIC", "-MMD", *includes, *flags, "-c", unit, "-o", output)
            return self.folder / output

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
            return list(threads.map(compile_one, units))

    def link(self, flags: Sequence[str], extra_objects: Iterable[Path] = ()) -> None:
        objects = [name for folder in C_FOLDERS for name in self.sources(folder, "*.o")]
        self.call("clang", "-shared", "-Wl,-Bsymbolic", *flags, *objects, *extra_objects, "-o", self.native)

    def users(self, source: str) -> list[str]:
        """The units that are or include a file, as of the last build."""
        listings = {unit: (self.folder / unit).with_suffix(".d").read_text() for unit in self.units()}
        return [unit for unit, listing in listings.items() if re.search(rf"{re.escape(source)}\b", listing)]

    def sandbox(self, interpreter: Path | None = None, timeout: float = DEFAULT_TIMEOUT) -> Sandbox:
        """Runs these copies in place of Gram's own lexers. Each new child reads them afresh."""
        return Sandbox(interpreter, timeout, symbolize=False, lexers=self.folder)

    def call(self, *command: str | Path) -> str:
        """Gives what a program prints. Raises GramError if it fails."""
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, errors="replace")
        if done.returncode != 0:
            raise GramError(f"{Path(command[0]).name} ended with status {done.returncode}:\n{done.stderr[-2000:]}")
        return done.stdout


@contextmanager
def copy_lexers(*programs: str) -> Iterator[LexerCopy]:
    """`programs` are those that the caller needs besides Clang."""
    missing = [program for program in ("clang", *programs) if not shutil.which(program)]
    missing += [] if (_PYTHON_HEADERS / "Python.h").exists() else ["Python.h"]
    if missing:
        raise GramError(
            f"this builds a copy of the C lexer, and needs {', '.join(missing)}; "
            "on Debian, install clang, libclang-rt-dev, llvm and python3-dev"
        )
    originals = {name: locations.LEXER_SOURCES.parent / name for name in C_FOLDERS}
    originals[REFERENCE] = Path(reference.__file__).parent
    with tempfile.TemporaryDirectory(prefix="gram-") as scratch:
        for name, original in originals.items():
            shutil.copytree(original, Path(scratch, name), ignore=shutil.ignore_patterns("*_test.*", "__pycache__"))
        yield LexerCopy(Path(scratch))
