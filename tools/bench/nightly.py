"""PyYAML against libyaml as a nightly job: green for what they mean to differ in, and red for a planted regression."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gram.conformance.pairs_file import FILE_NAME
from gram.install import shell
from gram.locations import IMPORT_ROOT
from gram.tools.build import toolchain
from gram.tools.cli.options import positive_integer, positive_number

PYYAML = "6.0.5"
WAYS = ("causes", "since")
SECONDS_TO_FIND = 120

# Each is an edit of yaml/scanner.py, close to text that a cause rewrites.
REGRESSIONS = {
    "the escape \\e": (r"""'e':    '\x1B'""", r"""'e':    '\x1A'"""),
    "NEL as a line end": (r"if ch in '\r\n\x85':", r"if ch in '\r\n':"),
    "a key after a closer": (
        "after ']' or '}'.\n        self.allow_simple_key = False",
        "after ']' or '}'.\n        self.allow_simple_key = True",
    ),
    "chomping after an indent": (
        "\n                if ch == '+':\n                    chomping = True",
        "\n                if ch == '+':\n                    chomping = False",
    ),
    "a tilde in a tag": (r"""'-;/?:@&=+$,_.!~*\'()[]%'""", r"""'-;/?:@&=+$,_.!*\'()[]%'"""),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--way",
        choices=WAYS,
        action="append",
        help="with the example's causes, or with none and --since (default: both)",
    )
    add("--nights", metavar="N", type=int, default=3, help="campaigns that must be green (default: 3)")
    add("--time", metavar="SECONDS", type=positive_number, default=300.0, help="of each (default: 300)")
    add("--jobs", metavar="N", type=positive_integer, default=1, help="(default: 1)")
    add("--keep", metavar="DIR", type=Path, help="a new folder for the campaigns")


def run(arguments: argparse.Namespace) -> int:
    is_right = True
    with tempfile.TemporaryDirectory() as scratch:
        for way in arguments.way or WAYS:
            top = (arguments.keep or Path(scratch)) / way
            for number, (name, edit) in enumerate(REGRESSIONS.items()):
                found = _first_case(_start(top / f"regression-{number}", way, SECONDS_TO_FIND, arguments.jobs, edit))
                print(f"{way:8}{name:28}{found or 'MISSED'}", flush=True)
                is_right &= found is not None
            for night in range(1, arguments.nights + 1):
                folder = top / f"night-{night}"
                with _start(folder, way, arguments.time, arguments.jobs) as campaign:
                    campaign.communicate()
                summary = json.loads((folder / "out/summary.json").read_bytes())
                counts = f"{summary['executions']:,} inputs, {summary['excused']:,} excused"
                print(f"{way:8}{f'night {night}':28}{summary['verdict']}: {counts}, seed {summary['seed']}", flush=True)
                is_right &= campaign.returncode == 0
    return int(not is_right)


def _start(
    folder: Path, way: str, seconds: float, jobs: int, edit: tuple[str, str] | None = None
) -> "subprocess.Popen[str]":
    """Each campaign has a new repository, with no corpus and no state."""
    shutil.copytree(IMPORT_ROOT / "conformance/examples", folder)
    shutil.copytree(shell.cached(f"pyyaml-{PYYAML}-{sys.implementation.cache_tag}", _install) / "yaml", folder / "yaml")
    options = ["--pair=yaml", "--state=state", "--out=out", f"--time={seconds}", f"--jobs={jobs}"]
    if way == "since":
        pairs = folder / FILE_NAME
        pairs.write_text(pairs.read_text("utf-8").partition("[[yaml.cause]]")[0], "utf-8")
        git = ["git", "-C", str(folder), "-c", "user.name=gram", "-c", "user.email=gram@example.com"]
        for step in (["init"], ["add", "--all", "--force"], ["commit", "--message=Before"]):
            shell.run([*git, *step], "git could not make a repository")
        options.append("--since=HEAD")
    if edit:
        scanner = folder / "yaml/scanner.py"
        before, after = scanner.read_text("utf-8").split(edit[0])
        scanner.write_text(before + edit[1] + after, "utf-8")
    command = [sys.executable, "-P", "-m", "gram.tools.cli", "fuzz", *options]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def _first_case(campaign: "subprocess.Popen[str]") -> str | None:
    """How long after the command's start the first case was filed, and which."""
    started = time.monotonic()
    with campaign:
        assert campaign.stdout
        line = next((it for it in campaign.stdout if it.startswith("open ")), None)
        seconds = time.monotonic() - started
        campaign.terminate()
        campaign.stdout.read()
    return (
        f"red after {seconds:.0f} s: {line.split(maxsplit=2)[2].strip()}" if line and campaign.returncode == 1 else None
    )


def _install(folder: Path) -> None:
    toolchain.pip_install(toolchain.environment(), "--only-binary=:all:", f"--target={folder}", f"pyyaml=={PYYAML}")
