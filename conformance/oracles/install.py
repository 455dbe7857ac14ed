"""Brings each outside lexer, at a pinned version, into the user's cache, and builds its driver there.

Each function that is named for a lexer gives the command that starts its driver, after installing whatever is missing.
"""

import hashlib
import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from gram.install.conda import conda_prefix
from gram.install.shell import Command, cached, run, say
from gram.locations import IMPORT_ROOT, cache_folder

DRIVERS = Path(__file__).with_name("drivers")

# From conda-forge: the package, its version, and the SHA-256 of its build for x86-64.
PYTHONS = {
    "3.11": ("python", "3.11.17", "4429baf50718406938c256b8b65bc4fbbaeb9b1513ba161f618908f302cc03e3"),
    "3.14": ("python", "3.14.8", "32a39d6b85fd55d9949ea48d63887bef0dc61dca46d9844d4b409eb993460617"),
}
LIBCLANG = ("libclang13", "23.1.3", "1875a40306f7f9740b1dffa3b96ff4dd06d7c7fe4ea7fcb74a63af0ff10891e3")
GO = ("go-nocgo", "1.26.3", "8af4794f821100ca88f14465f2fa99801cc6a7aecfbe471e340da6e58e11be39")
NODE = ("nodejs", "24.16.0", "a29ceb68173908a975fe5661b187b916be549bf89aa1b503d833333201a73b7e")
RUST = ("rust", "1.95.0", "0f7965acec00e5b35d7b4748ea0da57249ab3db2177d13eb87909c0a142148b5")
COMPILERS = {"go": GO, "node": NODE, "rust": RUST}

ACORN = "acorn@8.19.2"
RUSTC_LEXER = {
    "ra-ap-rustc_lexer": "0.160.0",
    "rustc-literal-escaper": "0.0.8",
    # The lexer builds only if these two have the same Unicode version.
    "unicode-ident": "1.0.24",
    "unicode-properties": "0.1.4",
}
LUA_CRATE, LUA_FOLDER = {"lua-src": "551.1.1"}, "lua-src/lua-5.4.9"
SQLITE_CRATE, SQLITE_FOLDER = {"libsqlite3-sys": "0.41.0"}, "libsqlite3-sys/sqlite3"  # SQLite 3.55.0


def cpython(version: str) -> Command:
    return _python_driver(conda_prefix(*PYTHONS[version]) / "bin" / "python", "cpython")


def clang(standard: str) -> Command:
    return [*_python_driver(sys.executable, "clang"), conda_prefix(*LIBCLANG) / "lib" / "libclang.so.13", standard]


def go_scanner() -> Command:
    def build(folder: Path) -> None:
        go = conda_prefix(*GO) / "bin" / "go"
        # A user's GOROOT or GOTOOLCHAIN would bring another go/scanner.
        settings = ["env", "-u", "GOROOT", "GOTOOLCHAIN=local", "GOFLAGS=", "CGO_ENABLED=0"]
        run(
            [*settings, go, "build", "-o", folder / "driver", folder / "go_scanner.go"], "Go could not build the driver"
        )

    return [_built("go_scanner.go", GO, build) / "driver"]


def rustc_lexer() -> Command:
    def build(folder: Path) -> None:
        _vendor(folder, RUSTC_LEXER, "rustc_lexer.rs")
        cargo(folder, "build", "--release", "--target-dir", folder / "target")

    return [_built("rustc_lexer.rs", RUSTC_LEXER, build) / "target" / "release" / "driver"]


def acorn() -> Command:
    built = _built("acorn.mjs", ACORN, lambda folder: _npm_install(folder, ACORN))
    return [conda_prefix(*NODE) / "bin" / "node", built / "acorn.mjs"]


def lua() -> Command:
    def build(folder: Path) -> None:
        sources = _vendor(folder, LUA_CRATE) / LUA_FOLDER
        _compile(folder, "lua.c", f"-I{sources}", *sources.glob("*.c"))

    return [_built("lua.c", LUA_CRATE, build) / "driver"]


def sqlite() -> Command:
    def build(folder: Path) -> None:
        _compile(folder, "sqlite.c", f"-I{_vendor(folder, SQLITE_CRATE) / SQLITE_FOLDER}")

    return [_built("sqlite.c", SQLITE_CRATE, build) / "driver"]


def crate_sources(crates: dict[str, str]) -> Path:
    """The folder that holds these crates, each under its name."""

    def fetch(folder: Path) -> None:
        folder.mkdir()
        _vendor(folder, crates)

    return cached(f"crates-{_key(crates)}", fetch) / "vendor"


def npm_packages(*packages: str) -> Path:
    """The folder that holds these packages, each under its name."""
    return cached(f"npm-{_key(packages)}", lambda folder: _npm_install(folder, *packages)) / "node_modules"


def _npm_install(folder: Path, *packages: str) -> None:
    programs = conda_prefix(*NODE) / "bin"
    npm = [programs / "node", (programs / "npm").resolve()]
    run(
        [*npm, "install", "--ignore-scripts", "--prefix", folder, *packages], f"npm could not get {', '.join(packages)}"
    )


def _key(pins: object, *sources: Path) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources)) + json.dumps(pins).encode()).hexdigest()[:12]


def _python_driver(python: str | Path, module: str) -> Command:
    settings = ["env", "-u", "PYTHONHOME", f"PYTHONPATH={IMPORT_ROOT}"]
    return [*settings, python, "-B", "-P", "-s", "-m", f"gram.conformance.oracles.drivers.{module}"]


def _built(driver: str, pins: object, build: Callable[[Path], None]) -> Path:
    """The cache's folder for this driver. It is built anew when its source or its pins change."""
    sources = [DRIVERS / driver, *([DRIVERS / "protocol.h"] if driver.endswith(".c") else [])]

    def install(folder: Path) -> None:
        say(f"building the outside check {driver}")
        folder.mkdir()
        for source in sources:
            shutil.copy(source, folder)
        build(folder)

    return cached(f"oracle-{Path(driver).stem}-{_key(pins, *sources)}", install)


def _vendor(folder: Path, crates: dict[str, str], program: str = "unused.rs") -> Path:
    """Makes `folder` a package that depends on these crates. Gives the folder that then holds their sources."""
    package = f'package = {{ name = "driver", edition = "2024" }}\nbin = [{{ name = "driver", path = "{program}" }}]\n'
    dependencies = "".join(f'{name} = "={version}"\n' for name, version in crates.items())
    (folder / "Cargo.toml").write_text(f"{package}[workspace]\n[dependencies]\n{dependencies}")
    cargo(folder, "vendor", folder / "vendor")
    return folder / "vendor"


def cargo(folder: Path, *arguments: str | Path, rust_flags: str = "") -> None:
    programs = conda_prefix(*RUST) / "bin"
    command: Command = [
        "env",
        f"RUSTC={programs / 'rustc'}",
        f"RUSTFLAGS=-Clinker=clang {rust_flags}",
        programs / "cargo",
        *arguments,
    ]
    run([*command, "--manifest-path", folder / "Cargo.toml"], "Cargo failed; check its access to crates.io")


def _compile(folder: Path, driver: str, *arguments: str | Path) -> None:
    run(["clang", "-w", "-o", folder / "driver", folder / driver, *arguments, "-lm"], f"Clang could not build {driver}")


if __name__ == "__main__":
    # Bazel runs this before a test, whose sandbox can neither download nor write there.
    groups = {"oracles": [*PYTHONS.values(), LIBCLANG], "compilers": [*COMPILERS.values()]}
    prefixes = [str(conda_prefix(*package)) for package in groups[sys.argv[1]]]
    print(json.dumps([str(cache_folder().parent), prefixes]))
