"""Decides which lexers may run.

A case records its pair, and so names code. That code runs only if this user has named the same IMPL on a command
line or in gram-pairs.toml, in the same folder: a corpus from elsewhere cannot start anything.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gram import locations
from gram.errors import GramError

# Takes this run's IMPLs, each with its folder, to engines and workers.
_NAMED = "GRAM_NAMED_LEXERS"


def allow(impls: Iterable[str], folder: Path) -> None:
    """Call this only for IMPLs from the command line, or from the user's gram-pairs.toml."""
    for impl in impls:
        os.environ.update(variables_for([impl], folder))
        with suppress(OSError):  # With nowhere to remember it, the user names it each time.
            record = _record(impl, folder)
            record.parent.mkdir(parents=True, exist_ok=True)
            record.write_text(json.dumps({"impl": impl, "folder": str(folder)}) + "\n")


def variables_for(impls: Iterable[str], folder: Path) -> dict[str, str]:
    """The environment in which another process may run `impls`, in `folder`."""
    return {_NAMED: json.dumps(_named() | dict.fromkeys(impls, str(folder)))}


def folder_of(impl: str) -> Path:
    """Gives the folder in which `impl` runs. Raises GramError if it may not run."""
    if folder := _named().get(impl):
        return Path(folder)
    if _record(impl, Path.cwd()).exists():
        return Path.cwd()
    raise GramError(
        f"a case asks to run {impl}, which you have not named in this folder. "
        "If you trust it, name it once with --reference or --candidate"
    )


def _named() -> dict[str, str]:
    named: dict[str, str] = json.loads(os.environ.get(_NAMED, "{}"))
    return named


def _record(impl: str, folder: Path) -> Path:
    digest = hashlib.sha256(json.dumps([str(folder), impl]).encode()).hexdigest()
    return locations.state_home() / "named-lexers" / digest
