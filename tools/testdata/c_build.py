"""Builds and runs C for the tests of exports and of the manual."""

import functools
import subprocess
import tempfile
from pathlib import Path

from gram import locations

STRICT = ["-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror"]
LEXER = locations.LEXER_SOURCES
PUBLIC_HEADERS = LEXER / "runtime" / "include"

_SCRATCH = tempfile.TemporaryDirectory()


def run(*command: object, cwd: Path | None = None, source: bytes = b"") -> str:
    """Gives standard output. The command must succeed, and print nothing else."""
    result = subprocess.run(list(map(str, command)), cwd=cwd, input=source, capture_output=True, check=False)
    assert result.returncode == 0 and not result.stderr, (result.stderr or result.stdout).decode(errors="replace")
    return result.stdout.decode()


@functools.cache
def objects(part: str) -> list[Path]:
    """The objects of lexer/runtime or lexer/compiler, built once."""
    folder = Path(_SCRATCH.name, part)
    folder.mkdir()
    run("clang", "-std=c11", *locations.include_flags(), "-c", *locations.c_files(part, "*.c"), cwd=folder)
    return sorted(folder.glob("*.o"))


def build(folder: Path, main: str, *arguments: object) -> Path:
    """Links a program with the run time. `arguments` add its exports, each made without one."""
    (folder / "main.c").write_text(main + "\n", encoding="utf-8")
    run("clang", *STRICT, "-I", PUBLIC_HEADERS, "main.c", *arguments, *objects("runtime"), "-o", "main", cwd=folder)
    return folder / "main"
