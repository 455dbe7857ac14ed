"""Decides which lexers may run.

A case records its pair, and so names code. That code runs only if this user has named the same IMPL on a command
line, in the same folder: a corpus from elsewhere cannot start anything.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from gram import locations
from gram.errors import GramError

# Takes this run's IMPLs, each with its folder, to engines and workers.
_NAMED = "GRAM_NAMED_LEXERS"


def allow(impl: str) -> None:
    """Call this only for an IMPL from the command line."""
    os.environ[_NAMED] = json.dumps(_named() | {impl: os.getcwd()})
    with suppress(OSError):  # With nowhere to remember it, the user names it each time.
        record = _record(impl)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps({"impl": impl, "folder": os.getcwd()}) + "\n")


def folder_of(impl: str) -> Path:
    """Gives the folder in which `impl` runs. Raises GramError if it may not run."""
    if folder := _named().get(impl):
        return Path(folder)
    if _record(impl).exists():
        return Path.cwd()
    raise GramError(
        f"a case asks to run {impl}, which you have not named in this folder. "
        "If you trust it, name it once with --reference or --candidate"
    )


def _named() -> dict[str, str]:
    named: dict[str, str] = json.loads(os.environ.get(_NAMED, "{}"))
    return named


def _record(impl: str) -> Path:
    digest = hashlib.sha256(json.dumps([os.getcwd(), impl]).encode()).hexdigest()
    return locations.state_home() / "named-lexers" / digest
