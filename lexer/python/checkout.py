"""The folders that make up the package, and the copies of Bazel's outputs.

Every command asks whether those copies are stale, so asking must be quick. Rebuilding is for tools/build/outputs.py.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from gram.locations import IMPORT_ROOT, SOURCE_ROOT, build_folder

BUILD_SETTINGS = (".bazelrc", "tools/build/c.bzl", "tools/build/python.bzl", "tools/build/requirements.txt")


def source_files(path: str) -> Iterator[str]:
    """The files at or under `path` that are neither tests, hidden nor caches."""
    if os.path.isfile(path):
        yield path
    elif os.path.isdir(path):
        for name in os.listdir(path):
            if not name.startswith((".", "__pycache__")) and "_test." not in name and name != "testdata":
                yield from source_files(f"{path}/{name}")


def package_folders() -> dict[str, str]:
    """The table of import names, as paths: {"gram/reference": "reference", ...}."""
    import tomllib

    table = tomllib.loads((IMPORT_ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-dir"]
    return {package.replace(".", "/"): folder for package, folder in table.items()}


def stage(top: Path) -> None:
    """Copies the package to top/gram, without tests. Under Bazel it has only what the running target depends on."""
    import shutil

    left_out = shutil.ignore_patterns(".*", "__pycache__", "*_test.*", "conftest.py", "testdata")
    for place, folder in package_folders().items():
        if (IMPORT_ROOT / folder).is_dir():
            shutil.copytree(IMPORT_ROOT / folder, top / place, ignore=left_out)


class Outputs:
    """The files of one Bazel target, and the files and folders that they are built from."""

    def __init__(self, title: str, target: str, sources: tuple[str, ...]) -> None:
        self.title = title
        self.target = target
        self.sources = sources

    @property
    def folder(self) -> Path:
        return build_folder() / self.target.rpartition(":")[2]

    @property
    def stamp(self) -> Path:
        """Holds the fingerprint that they were built at."""
        return self.folder / ".sources"

    def fingerprint(self) -> bytes:
        paths = [path for source in BUILD_SETTINGS + self.sources for path in source_files(f"{SOURCE_ROOT}/{source}")]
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
COMPILED_REFERENCE = Outputs(
    "the compiled reference, which is quicker on large files",
    "//fuzz:compiled_reference.so",
    ("reference", "lexer/python/language.py", "fuzz/harness/compile_reference.py", "fuzz/BUILD.bazel"),
)
HARNESSES = Outputs(
    "the harnesses", "//fuzz:harnesses", (*NATIVE.sources, "lexer/python", "reference", "conformance/checks", "fuzz")
)
