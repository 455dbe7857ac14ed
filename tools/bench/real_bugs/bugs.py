"""The rows of bugs.toml."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).absolute().parent


class Bug(NamedTuple):
    name: str
    runtime: str
    package: str
    before: str
    after: str
    entry: str
    seeds: str
    match: str
    replace: str
    example: str
    needs: Sequence[str] = ()

    @property
    def releases(self) -> dict[str, str]:
        return {"before": self.before, "after": self.after}

    @property
    def seed_files(self) -> list[Path]:
        return sorted((HERE / "seeds" / self.seeds).iterdir())


BUGS = {name: Bug(name, **row) for name, row in tomllib.loads((HERE / "bugs.toml").read_text("utf-8")).items()}
