"""For each language: its pair for Gram, its own fuzzer, and how the releases are installed in the user's cache."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import tomli_w

from gram import locations
from gram.conformance.oracles.install import COMPILERS, NODE
from gram.conformance.pair import SIDES, Pair
from gram.install.conda import conda_prefix
from gram.install.shell import cached, run, say
from gram.tools.bench.real_bugs.bugs import BUGS, HERE, Bug
from gram.tools.build import toolchain
from gram.tools.cli import init

JAZZER = "@jazzer.js/core@4.0.0"
GLIBC = ("sysroot_linux-64", "2.39", "bcbe694a9660abbe76ba25fa1fca3127b8752fc29b733de72a904c21d144ace1")
CARGO_FUZZ, LIBFUZZER_SYS = "0.13.2", "=0.4.10"


class Runtime(NamedTuple):
    pair: Pair
    peer: str
    peer_command: Callable[[Path, Bug, Path], list[str]]  # From its folder, a bug and a corpus. Flags may follow.
    install: Callable[[list[Bug]], None]  # Into the current folder.


def folder_of(runtime: str) -> Path:
    """Holds the adapters and the releases. Each change of a version gives another. It puts the compiler on PATH."""
    if runtime in COMPILERS:
        path = f"{conda_prefix(*COMPILERS[runtime])}/bin:{os.environ['PATH']}"
        os.environ.update(PATH=path, RUSTFLAGS="-Clinker=clang", CXX="clang++")
    bugs = [bug for bug in BUGS.values() if bug.runtime == runtime]
    pins = [(bug.name, bug.package, bug.releases, bug.needs) for bug in bugs], JAZZER, LIBFUZZER_SYS, sys.version
    name = f"real-bugs-{runtime}-{hashlib.sha256(repr(pins).encode()).hexdigest()[:12]}"

    def install(folder: Path) -> None:
        say(f"installing the releases and the fuzzer for {runtime}")
        folder.mkdir()
        with chdir(folder):
            RUNTIMES[runtime].install(bugs)

    folder = cached(name, install)
    shutil.copytree(HERE / runtime, folder, dirs_exist_ok=True)
    if runtime == "rust":
        _build_rust(folder)
    return folder


def _install_python(bugs: list[Bug]) -> None:
    for bug in bugs:
        for side, version in bug.releases.items():
            packages = f"{bug.package}=={version}", *bug.needs
            toolchain.pip_install(
                toolchain.environment(), "--no-deps", f"--target={bug.name}-{side}-packages", *packages
            )


def _atheris(folder: Path, bug: Bug, corpus: Path) -> list[str]:
    toolchain.require_atheris()
    return [locations.python(), str(folder / "peer.py"), str(corpus)]


def _install_node(bugs: list[Bug]) -> None:
    aliases = [f"{bug.name}-{side}@npm:{bug.package}@{it}" for bug in bugs for side, it in bug.releases.items()]
    run(["npm", "install", "--ignore-scripts", "--prefix=.", JAZZER, *aliases], "npm could not get the releases")


def _jazzer(folder: Path, bug: Bug, corpus: Path) -> list[str]:
    """By default it leaves node_modules without coverage, and runs detectors that a lexer has no use for."""
    node, glibc = conda_prefix(*NODE), conda_prefix(*GLIBC) / "x86_64-conda-linux-gnu/sysroot/lib64"
    # Its engine comes built, for a newer C library than Debian 12 has.
    loader = [glibc / "ld-linux-x86-64.so.2", "--library-path", f"{glibc}:{node}/lib", node / "bin/node"]
    program = [*loader, folder / "node_modules/.bin/jazzer", folder / "peer.cjs", corpus]
    options = ["--sync", "--disableBugDetectors=.*", f"--includes={bug.name}", "--includes=adapters", "--excludes=none"]
    return [*map(str, program), *options, "--"]


def _install_rust(bugs: list[Bug]) -> None:
    """Cargo takes two releases such as 1.0.0 and 1.0.1 together only from folders, so each is copied into one."""
    releases = {}
    for bug in bugs:
        for side, version in bug.releases.items():
            name = f"{bug.name}-{side}".replace("-", "_")
            _write_package(Path("fetch"), {bug.package: f"={version}"}, lib={"path": "none.rs"})
            copy = Path(name).absolute()
            run(["cargo", "vendor", "--manifest-path=fetch/Cargo.toml", copy], f"Cargo could not get {bug.package}")
            releases[name] = {"package": bug.package, "path": str(copy / bug.package)}
    checks = {"release": {"debug-assertions": True}}  # As cargo-fuzz has them.
    _write_package(Path(), releases, lib={"crate-type": ["cdylib"]}, profile=checks, workspace={"exclude": [*releases]})
    peer = [{"name": "peer", "path": "peer.rs"}]
    _write_package(Path("fuzz"), releases | {"libfuzzer-sys": LIBFUZZER_SYS}, bin=peer)


def _write_package(folder: Path, dependencies: object, **tables: object) -> None:
    package = {"name": folder.name or "lexers", "edition": "2021", "metadata": {"cargo-fuzz": folder.name == "fuzz"}}
    folder.mkdir(exist_ok=True)
    manifest = {"package": package, "dependencies": dependencies, "workspace": {}} | tables
    (folder / "Cargo.toml").write_text(tomli_w.dumps(manifest))


def _build_rust(folder: Path) -> None:
    def install_cargo_fuzz(root: Path) -> None:
        say(f"building cargo-fuzz {CARGO_FUZZ}")
        options = f"--version={CARGO_FUZZ}", "--locked", "--debug", f"--root={root}"
        run(["cargo", "install", "cargo-fuzz", *options], "Cargo could not build cargo-fuzz")

    cargo_fuzz = cached(f"cargo-fuzz-{CARGO_FUZZ}", install_cargo_fuzz) / "bin" / "cargo-fuzz"
    with chdir(folder):
        for name in ("build.sh", "src/gram.rs"):
            shutil.copy2(init.TEMPLATES / "rust" / name, name)
        run(["sh", "build.sh"], "Cargo could not build the adapters")
        # Safe Rust needs no sanitizer, and runs faster without.
        run([cargo_fuzz, "fuzz", "build", "--sanitizer=none", "--target-dir=fuzz/target"], "cargo-fuzz could not build")


def _cargo_fuzz(folder: Path, bug: Bug, corpus: Path) -> list[str]:
    return [str(next(folder.glob("fuzz/target/*/release/peer"))), str(corpus)]


def _pair(impl: str, sides: tuple[str, ...] = ("before", "after"), code_points: tuple[str, ...] = ()) -> Pair:
    fields = ("kind", "start", "length", "line", "literal", "diagnostics", "severity")
    reference, candidate = map(impl.format, sides)
    return Pair(reference, candidate, fields, utf8_only=True, code_points=code_points, both_reject=True)


RUNTIMES = {
    "python": Runtime(_pair("python:adapters:{}", code_points=SIDES), "Atheris", _atheris, _install_python),
    "node": Runtime(_pair("server:node server.cjs {}"), "Jazzer.js", _jazzer, _install_node),
    "rust": Runtime(_pair("lib:lexers.so:{}", SIDES), "cargo-fuzz", _cargo_fuzz, _install_rust),
}
