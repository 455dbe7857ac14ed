"""Runs each formatter, linter and type checker on the files that it understands."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from gram import checkout
from gram.install.shell import capture, fail
from gram.locations import CHECKOUT_STATE, IMPORT_ROOT
from gram.tools.build import bazel, toolchain
from gram.tools.build.testing import Result

FOLDERS = ("lexer", "reference", "conformance", "fuzz", "tools", "docs", "corpus", ".github")
RELEASED_FILES = "tools/testdata/release-0.1.0"  # They stay as that release wrote them.


def passes(program: str | Path, *arguments: str | Path) -> bool:
    return subprocess.call([program, *arguments], cwd=IMPORT_ROOT) == 0


def pinned(program: str) -> Path:
    return toolchain.environment("linters.txt") / "bin" / program


def ruff_format(files: list[Path], fix: bool) -> bool:
    if fix:  # first, because a fix may leave a line to be formatted
        passes(pinned("ruff"), "check", "--quiet", "--fix-only", *files)
    return passes(pinned("ruff"), "format", "--quiet", *([] if fix else ["--diff"]), *files)


def ruff_check(files: list[Path], fix: bool) -> bool:
    return passes(pinned("ruff"), "check", "--quiet", "--output-format=concise", *files)


def passes_on_package(*command: str | Path) -> bool:
    """Runs a checker beside a real package `gram`. If it fails, shows its output with the checkout's paths."""
    with tempfile.TemporaryDirectory() as folder:
        checkout.stage(Path(folder))
        Path(folder, "gram/_native.py").touch()  # To import-linter, only a source file is a module.
        shutil.copy(IMPORT_ROOT / "gram.py", Path(folder, "checkout_gram.py"))
        result = capture(command, Path(folder))
    for place, origin in reversed(checkout.package_folders().items()):
        result.stdout = re.sub(f"(?m)^{place}/", f"{origin}/", result.stdout)
    if result.returncode != 0:
        print(result.stdout.replace("checkout_gram.py", "gram.py"), end="", flush=True)
    return result.returncode == 0


def mypy(files: list[Path], fix: bool) -> bool:
    """Checks the whole package, since a change can break the files that import it."""
    settings = f"--config-file={IMPORT_ROOT}/pyproject.toml", f"--cache-dir={CHECKOUT_STATE}/mypy"
    return passes_on_package(sys.executable, "-P", "-m", "mypy", *settings, "gram", "checkout_gram.py")


def import_linter(files: list[Path], fix: bool) -> bool:
    return passes_on_package(pinned("lint-imports"), "--config", IMPORT_ROOT / "pyproject.toml")


def clang_format(files: list[Path], fix: bool) -> bool:
    return passes(pinned("clang-format"), *(["-i"] if fix else ["--dry-run", "--Werror"]), *files)


def clang_tidy(files: list[Path], fix: bool) -> bool:
    """Bazel runs it on the C targets of the files' packages: it knows their flags, and caches the verdicts."""
    packages = {next(up for up in file.parents if (IMPORT_ROOT / up / "BUILD.bazel").exists()) for file in files}
    patterns = " + ".join(f"//{'/'.join(package.parts)}:all" for package in sorted(packages))
    targets = bazel.query(f'kind("^cc_(binary|library|test) rule", {patterns})')
    options = ["--aspects=//tools/build:clang_tidy.bzl%clang_tidy", "--output_groups=clang_tidy", "--keep_going"]
    options.append(f"--aspects_parameters=program={pinned('clang-tidy')}")
    return not targets or bazel.run("build", *options, *bazel.QUIET, "--show_result=0", *targets)[0]


def buildifier(files: list[Path], fix: bool) -> bool:
    program = toolchain.conda_package("buildifier") / "bin" / "buildifier"
    if fix:
        passes(program, "--mode=fix", "--lint=fix", "--warnings=-function-docstring-args", *files)
    return passes(program, "--mode=check", "--lint=warn", "--warnings=-function-docstring-args", *files)


def actionlint(files: list[Path], fix: bool) -> bool:
    return passes(toolchain.conda_package("actionlint") / "bin" / "actionlint", *files)


LINTERS: dict[Callable[[list[Path], bool], bool], tuple[str, ...]] = {
    ruff_format: ("*.py", "*.pyi"),
    ruff_check: ("*.py", "*.pyi"),
    mypy: ("*.py", "*.pyi"),
    import_linter: ("*.py", "pyproject.toml"),
    clang_format: ("*.c", "*.h"),
    clang_tidy: ("*.c", "*.h"),
    buildifier: ("*.bazel", "*.bzl", "*.BUILD", "WORKSPACE"),
    actionlint: ("workflows/*.yml",),
}


def files_under(paths: list[Path]) -> list[Path]:
    """The checkout's files at or under any of the paths, or all of them if there are none."""
    tops = [Path(os.path.relpath(path.resolve(), IMPORT_ROOT.resolve())) for path in paths]
    for path, top in zip(paths, tops, strict=True):
        if not path.exists() or ".." in top.parts:
            fail(f"{path} is not in this checkout")
    everything = [*IMPORT_ROOT.iterdir(), *(path for folder in FOLDERS for path in (IMPORT_ROOT / folder).rglob("*"))]
    files = sorted(path.relative_to(IMPORT_ROOT) for path in everything if path.is_file())
    files = [file for file in files if not file.is_relative_to(RELEASED_FILES)]
    return [file for file in files if any(map(file.is_relative_to, tops or [Path()]))]


def run_linters(paths: list[Path], fix: bool) -> list[Result]:
    files = files_under(paths)
    results = []
    for linter, patterns in LINTERS.items():
        if chosen := [file for file in files if any(map(file.match, patterns))]:
            results.append(Result(linter.__name__.replace("_", "-"), "passed" if linter(chosen, fix) else "failed"))
    return results
