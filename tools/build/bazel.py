"""Finds or installs the pinned Bazel, runs it on this checkout and reads what it reports."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from gram.install import shell
from gram.install.shell import cache_folder, capture, fail
from gram.locations import IMPORT_ROOT
from gram.tools.build import debian, toolchain

VERSION = toolchain.CONDA_PACKAGES["bazel"][0]
QUIET = ("--ui_event_filters=-info", "--noshow_progress")

Event = dict[str, Any]


def users_bazel() -> str | None:
    for name in ("bazel", "bazelisk"):
        if shutil.which(name) and f"bazel {VERSION}" in capture([name, "--version"], IMPORT_ROOT).stdout:
            return name
    return None


def compile_locale(folder: Path) -> None:
    debian.install("locales")
    folder.mkdir()
    shell.run(
        ["localedef", "-i", "en_US", "-f", "ISO-8859-1", folder / "en_US.ISO-8859-1"], "use an ASCII path instead"
    )


def locale_settings() -> list[str]:
    """Bazel reads a path with accents only in a Latin-1 locale, which few machines have."""
    if f"{IMPORT_ROOT.resolve()}{cache_folder()}".isascii():
        return []
    return [f"LOCPATH={shell.cached('locale', compile_locale)}"]


def command(*arguments: str) -> list[str]:
    """The command line that runs Bazel with these arguments, once all that it needs is installed."""
    debian.install(*toolchain.CORE)  # here, where sudo can still ask the user
    if not (cache_folder() / f"bazel-{VERSION}").exists() and (program := users_bazel()):
        return ["env", *locale_settings(), program, *arguments]
    # As the package's own bin/bazel does, which splits arguments at spaces. Bazel's helper programs find their
    # libraries only from this output root.
    prefix = toolchain.conda_package("bazel")
    real = [f"{prefix}/bin/bazel-real", f"--output_user_root={prefix}/share/bazel"]
    return ["env", *locale_settings(), f"JAVA_HOME={prefix}/lib/jvm", *real, *arguments]


def run(verb: str, *arguments: str, startup: Sequence[str] = ()) -> tuple[bool, list[Event]]:
    """Runs `bazel build` or `bazel test`, with its output on standard error. Returns its success and its events."""
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "events.json")
        log.touch()
        line = command(*startup, verb, f"--build_event_json_file={log}", *arguments)
        status = subprocess.call(line, cwd=IMPORT_ROOT, stdin=subprocess.DEVNULL, stdout=2)
        return status == 0, [json.loads(event) for event in log.read_bytes().splitlines()]


def file_path(file: Event) -> Path:
    return Path(unquote(urlparse(file["uri"]).path))


def build(*arguments: str, startup: Sequence[str] = ()) -> list[Path]:
    """Builds targets and returns their files. Only a terminal is shown the progress."""
    succeeded, events = run("build", "--show_result=0", *(() if os.isatty(2) else QUIET), *arguments, startup=startup)
    if not succeeded:
        fail(f"Bazel could not build {arguments[-1]}")
    return [file_path(file) for event in events for file in event.get("namedSetOfFiles", {}).get("files", [])]


def query(expression: str) -> list[str]:
    result = subprocess.run(command("query", *QUIET, expression), cwd=IMPORT_ROOT, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        fail("Bazel could not read the BUILD files")
    return result.stdout.split()
