"""Runs each formatter, linter and type checker on the files that it understands."""

import os
import re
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


def mypy(files: list[Path], fix: bool) -> bool:
    """Checks a staged copy of the package, and reports on `files` alone, by their paths in the checkout."""
    staged = checkout.package_files() | {"checkout_gram.py": IMPORT_ROOT / "gram.py"}
    origins = {name: path.relative_to(IMPORT_ROOT) for name, path in staged.items()}
    wanted = [name for name, origin in origins.items() if origin in files]
    if not wanted:
        return True
    settings = [
        f"--config-file={IMPORT_ROOT}/pyproject.toml",
        f"--cache-dir={CHECKOUT_STATE}/mypy",
        "--follow-imports=silent",
    ]
    with tempfile.TemporaryDirectory() as folder:
        checkout.stage(Path(folder), staged)
        result = capture([sys.executable, "-P", "-m", "mypy", "--no-error-summary", *settings, *wanted], Path(folder))
    print(re.sub(r"(?m)^[^:\n]+", lambda name: str(origins.get(name[0], name[0])), result.stdout), end="", flush=True)
    return result.returncode == 0


def import_linter(files: list[Path], fix: bool) -> bool:
    """Checks the layers that pyproject.toml states, always on the whole package."""
    staged = checkout.package_files()
    staged["gram/_native.py"] = staged["gram/_native.pyi"]  # Only a source file counts as a module.
    with tempfile.TemporaryDirectory() as folder:
        checkout.stage(Path(folder), staged)
        result = capture([pinned("lint-imports"), "--config", IMPORT_ROOT / "pyproject.toml"], Path(folder))
    if result.returncode != 0:
        print(result.stdout, flush=True)
    return result.returncode == 0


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
    # Without downloads, the built-in rules are the only ones there are.
    built_in = ["cc-binary", "cc-common", "cc-info", "cc-library", "cc-test", "sh-binary", "sh-test"]
    warnings = ",".join([*(f"-native-{name}" for name in built_in), "-function-docstring-args"])
    program = toolchain.conda_package("buildifier") / "bin" / "buildifier"
    if fix:
        passes(program, "--mode=fix", "--lint=fix", f"--warnings={warnings}", *files)
    return passes(program, "--mode=check", "--lint=warn", f"--warnings={warnings}", *files)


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
    return [file for file in checkout.checkout_files() if any(map(file.is_relative_to, tops or [Path()]))]


def run_linters(paths: list[Path], fix: bool) -> list[Result]:
    files = files_under(paths)
    results = []
    for linter, patterns in LINTERS.items():
        if chosen := [file for file in files if any(map(file.match, patterns))]:
            results.append(Result(linter.__name__.replace("_", "-"), "passed" if linter(chosen, fix) else "failed"))
    return results
