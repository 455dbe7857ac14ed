"""What only a checkout has: the folders that make up the package, and copies of Bazel's outputs.

Every command asks whether those copies are stale, so asking must be quick. Rebuilding is for tools/build/outputs.py.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from gram.locations import CHECKOUT_STATE, IMPORT_ROOT

FOLDERS = ("lexer", "reference", "corpus", "conformance", "fuzz", "tools", "docs", ".ci", ".github", ".clusterfuzzlite")
BUILD_SETTINGS = (".bazelrc", "tools/build/c.bzl", "tools/build/python.bzl", "tools/build/requirements.txt")


def checkout_files() -> list[Path]:
    """The project's own files, from the top of the checkout, which need not be a Git repository."""
    paths = [*IMPORT_ROOT.iterdir(), *(path for folder in FOLDERS for path in (IMPORT_ROOT / folder).rglob("*"))]
    files = [path.relative_to(IMPORT_ROOT) for path in paths if path.is_file()]
    return sorted(file for file in files if not {".git", ".hypothesis", "__pycache__"} & set(file.parts))


def source_files(path: str) -> Iterator[str]:
    """The files at or under `path` that are neither tests, hidden nor caches."""
    if os.path.isfile(path):
        yield path
    elif os.path.isdir(path):
        for name in os.listdir(path):
            if not name.startswith((".", "__pycache__")) and "_test." not in name and name != "testdata":
                yield from source_files(f"{path}/{name}")


def files_at(source: str, place: str) -> dict[str, Path]:
    """Maps each source file of a folder from its name under `place` to its path in the checkout."""
    top = IMPORT_ROOT / source
    paths = [Path(path) for path in source_files(str(top))]
    return {str(place / path.relative_to(top)): path for path in paths if path.name != "conftest.py"}


def package_files() -> dict[str, Path]:
    """Every file of the package but its tests. Under Bazel, these are the files that the running target depends on."""
    import tomllib

    folders = tomllib.loads((IMPORT_ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-dir"]
    files: dict[str, Path] = {}
    for package, folder in folders.items():
        files |= files_at(folder, package.replace(".", "/"))
    return files


def stage(folder: Path, files: dict[str, Path]) -> None:
    """Copies each file to its name under `folder`. With `package_files`, that gives a real package `gram`."""
    import shutil

    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, folder / name)


class Outputs:
    """The files of one Bazel target, and the files and folders that they are built from."""

    def __init__(self, title: str, target: str, sources: tuple[str, ...]) -> None:
        self.title = title
        self.target = target
        self.sources = sources
        self.folder = CHECKOUT_STATE / target.rpartition(":")[2]
        self.stamp = self.folder / ".sources"  # The fingerprint that they were built at.

    def fingerprint(self) -> bytes:
        paths = [path for source in BUILD_SETTINGS + self.sources for path in source_files(f"{IMPORT_ROOT}/{source}")]
        lines = [f"{path} {os.stat(path).st_mtime_ns}" for path in sorted(paths)]
        return os.fsencode("\n".join([os.environ.get("GRAM_PYTHON", ""), *lines]))

    def is_stale(self) -> bool:
        return not self.stamp.exists() or self.stamp.read_bytes() != self.fingerprint()


NATIVE = Outputs("the C lexer", "//lexer/python:native", ("lexer/runtime", "lexer/compiler", "lexer/python/binding"))
SANITIZED_PYTHON = Outputs(
    "the C lexer with sanitizers",
    "//conformance:sanitized_python",
    (*NATIVE.sources, "conformance/checks", "conformance/execute/sanitized_python.c", "conformance/BUILD.bazel"),
)
HARNESSES = Outputs(
    "the harnesses", "//fuzz:harnesses", (*NATIVE.sources, "lexer/python", "reference", "conformance/checks", "fuzz")
)
