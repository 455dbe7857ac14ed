"""Lays the checkout's folders out as the real package `gram`, which mypy, mypyc and the wheel need."""

import shutil
from pathlib import Path

from gram.tools.build.outputs import source_files
from gram.locations import IMPORT_ROOT

FOLDERS = ("lexer", "reference", "corpus", "conformance", "fuzz", "tools", "docs", ".ci", ".github", ".clusterfuzzlite")

# From the checkout's path to the package's.
PLACES = {
    "reference": "gram/reference",
    "conformance": "gram/conformance",
    "fuzz": "gram/fuzz",
    "lexer/python/_native.pyi": "gram/_native.pyi",
    "tools": "gram",
}


def checkout_files() -> list[Path]:
    """The project's own files, from the top of the checkout, which need not be a Git repository."""
    paths = [*IMPORT_ROOT.iterdir(), *(path for folder in FOLDERS for path in (IMPORT_ROOT / folder).rglob("*"))]
    files = [path.relative_to(IMPORT_ROOT) for path in paths if path.is_file()]
    return sorted(file for file in files if not {".git", ".hypothesis", "__pycache__"} & set(file.parts))


def files_at(source: str, place: str) -> dict[str, Path]:
    """Maps a file, or each source file of a folder, from its name under `place` to its path in the checkout."""
    top = IMPORT_ROOT / source
    paths = [Path(path) for path in source_files(str(top))]
    return {str(place / path.relative_to(top)): path for path in paths if path.name != "conftest.py"}


def package_files() -> dict[str, Path]:
    """Every file of the package but its tests. Under Bazel, these are the files that the running target depends on."""
    return {name: path for source, place in PLACES.items() for name, path in files_at(source, place).items()}


def stage(folder: Path, files: dict[str, Path]) -> None:
    """Copies each file to its name under `folder`."""
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, folder / name)
