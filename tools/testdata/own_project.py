"""A user's folder for tests, with the lexers of own_lexers.py in it."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from gram import locations
from gram.conformance.adapters.library import BUILD_FLAGS

HERE = Path(__file__).absolute().parent
EXAMPLES = locations.IMPORT_ROOT / "conformance" / "examples"
GRAM = [sys.executable, "-P", "-m", "gram.tools.cli"]


class Project:
    def __init__(self, root: Path) -> None:
        self.folder = root / "mon projet é"
        self.folder.mkdir()
        shutil.copy(HERE / "own_lexers.py", self.folder)
        self.environment = os.environ | {"XDG_STATE_HOME": str(root / "state")}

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

    def compare(self, options: str, *sources: bytes, status: int = 0) -> str:
        for number, source in enumerate(sources):
            (self.folder / f"source-{number}").write_bytes(source)
        return self.gram(f"compare json {' '.join(f'source-{n}' for n in range(len(sources)))} {options}", status)

    def build(self, library: str, *arguments: str | Path) -> None:
        subprocess.run(["clang", *BUILD_FLAGS, *arguments, "-o", library], cwd=self.folder, check=True)
