"""A user's folder for tests, with the lexers of own_lexers.py in it."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from unittest import mock

from gram import locations
from gram.conformance.adapters.library import BUILD_FLAGS
from gram.conformance.oracles.install import COMPILERS
from gram.install.conda import conda_prefix

HERE = Path(__file__).absolute().parent
EXAMPLES = locations.IMPORT_ROOT / "conformance" / "examples"
GRAM = [sys.executable, "-P", "-m", "gram.tools.cli"]
MOST_INPUTS = 200_000


class Project:
    def __init__(self, root: Path) -> None:
        self.folder = root / "mon projet é"
        self.folder.mkdir()
        for name in ("own_lexers.py", "own_lexers.js"):
            shutil.copy(HERE / name, self.folder)
        self.environment = os.environ | {"XDG_STATE_HOME": str(root / "state")}

    def use_compiler(self, language: str) -> None:
        """Puts the pinned one first on PATH. Bazel has installed it already, in a cache that it hides from a test."""
        if language in COMPILERS:
            file = os.environ.get("CACHE_HOME_FILE")
            with mock.patch.dict(os.environ, {"XDG_CACHE_HOME": Path(file).read_text()} if file else {}):
                path = f"{conda_prefix(*COMPILERS[language])}/bin:{self.environment['PATH']}"
            self.environment |= {"PATH": path, "RUSTFLAGS": "-Clinker=clang", "GOROOT": "", "GOTOOLCHAIN": "local"}
            self.environment["GOCACHE"] = str(self.folder.parents[1] / "go-cache")  # One for all of a run's tests.

    def put_gram_on_path(self) -> None:
        """For a build that asks `gram cflags`."""
        script = self.folder.parent / "bin" / "gram"
        script.parent.mkdir()
        script.write_text(f'#!/bin/sh\nexec {shlex.join(GRAM)} "$@"\n')
        script.chmod(0o755)
        self.environment["PATH"] = f"{script.parent}:{self.environment['PATH']}"

    def start(self, line: str) -> "subprocess.Popen[str]":
        command = [*GRAM, *shlex.split(line.replace("py:", "python:own_lexers:"))]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )

    def gram(self, line: str, status: int = 0) -> str:
        """Runs a command line, in which `py:` stands for own_lexers.py. Checks its status, and gives its output."""
        with self.start(line) as process:
            printed = process.communicate()[0]
        assert process.returncode == status, printed
        assert "fault in Gram itself" not in printed
        return printed

    def fuzz_until(self, line: str, wanted: str) -> str:
        """Stops the campaign once it has filed what is wanted."""
        with self.start(f"{line} --runs {MOST_INPUTS} --jobs 1 --seed 1") as gram:
            assert gram.stdout
            printed = ""
            while wanted not in printed and (more := gram.stdout.readline()):
                printed += more
            gram.send_signal(signal.SIGINT)
            printed += gram.stdout.read()
        assert wanted in printed
        assert gram.returncode == 1, printed
        return printed

    def compare(self, options: str, *sources: bytes, status: int = 0) -> str:
        for number, source in enumerate(sources):
            (self.folder / f"source-{number}").write_bytes(source)
        return self.gram(f"compare json {' '.join(f'source-{n}' for n in range(len(sources)))} {options}", status)

    def build(self, library: str, *arguments: str | Path) -> None:
        subprocess.run(["clang", *BUILD_FLAGS, *arguments, "-o", library], cwd=self.folder, check=True)
