"""A checkout's copies of Bazel's outputs. Every command asks whether they are stale, so asking must be quick."""

import os
from collections.abc import Iterator
from pathlib import Path

from gram.locations import IMPORT_ROOT

STATE = IMPORT_ROOT / ".gram"
BUILD_SETTINGS = (".bazelrc", "tools/build/c.bzl", "tools/build/python.bzl", "tools/build/requirements.txt")


def source_files(path: str) -> Iterator[str]:
    """The files at or under `path` that are neither tests, hidden nor caches."""
    if os.path.isfile(path):
        yield path
    elif os.path.isdir(path):
        for name in os.listdir(path):
            if not name.startswith((".", "__pycache__")) and "_test." not in name and name != "testdata":
                yield from source_files(f"{path}/{name}")


class Outputs:
    """The files of one Bazel target, and the files and folders that they are built from."""

    def __init__(self, title: str, target: str, sources: tuple[str, ...]) -> None:
        self.title = title
        self.target = target
        self.sources = sources
        self.folder = STATE / target.rpartition(":")[2]

    def fingerprint(self) -> bytes:
        paths = [path for source in BUILD_SETTINGS + self.sources for path in source_files(f"{IMPORT_ROOT}/{source}")]
        lines = [f"{path} {os.stat(path).st_mtime_ns}" for path in sorted(paths)]
        return os.fsencode("\n".join([os.environ.get("GRAM_PYTHON", ""), *lines]))

    def up_to_date(self) -> Path:
        """Returns the folder of the files, after rebuilding them if their sources changed."""
        stamp, fingerprint = self.folder / ".sources", self.fingerprint()
        if not stamp.exists() or stamp.read_bytes() != fingerprint:
            self.rebuild()
            stamp.write_bytes(fingerprint)
        return self.folder

    def rebuild(self) -> None:
        import shutil

        from gram.tools.build import bazel
        from gram.tools.build.shell import locked, say

        say(f"building {self.title}")
        with locked(self.folder):
            self.folder.mkdir(exist_ok=True)
            for output in bazel.build(self.target):
                # A rename leaves the old file to any campaign that is still running it.
                incoming = self.folder / ".incoming"
                incoming.unlink(missing_ok=True)
                shutil.copy(output, incoming)
                incoming.replace(self.folder / output.name)


_LEXER = ("lexer/runtime", "lexer/compiler")
NATIVE = Outputs("the C lexer", "//lexer/python:native", (*_LEXER, "lexer/python"))
SANITIZED_PYTHON = Outputs(
    "the C lexer with sanitizers",
    "//conformance:sanitized_python",
    (*NATIVE.sources, "conformance/execute/sanitized_python.c", "conformance/BUILD.bazel"),
)
HARNESSES = Outputs("the harnesses", "//fuzz:harnesses", (*NATIVE.sources, "reference", "conformance", "fuzz"))
