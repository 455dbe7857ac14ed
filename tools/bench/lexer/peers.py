"""Builds each peer at a pinned version, in each way that might be the fastest."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from itertools import product
from pathlib import Path

import jinja2
import tomli_w

from gram import locations
from gram.conformance.oracles import install
from gram.install.conda import conda_prefix
from gram.install.shell import cached, run, say
from gram.locations import cache_folder
from gram.tools.bench.lexer.grammars import Grammar

HERE = Path(__file__).parent
LOGOS, MEMCHR = "0.16.2", "2.8.4"
SIMDJSON = ("simdjson", "4.6.11", "e313740ff17c7912994225ad62c795ef0fdc19d7e6a08a4e6bff3e597205f79c")
COMPILERS = ("gcc", "clang")


def rust_regex(pattern: str) -> str:
    """Translates from re2c's syntax, where texts are quoted and spaces mean nothing."""

    def translate(match: re.Match[str]) -> str:
        if match["text"]:
            return "".join(rf"\x{byte:02X}" for byte in json.loads(match["text"]).encode())
        return match["set"] or ""

    return "(?-u)" + re.sub(r'(?P<set>\[(?:\\.|[^]])+])|(?P<text>"(?:\\.|[^"])*")| ', translate, pattern)


def render(template: str, grammar: Grammar) -> str:
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(HERE), trim_blocks=True, lstrip_blocks=True)
    environment.filters["rust_regex"] = rust_regex
    return environment.get_template(template).render(grammar=grammar)


def build_once(name: str, source: str, build: Callable[[Path], None], pins: object = "") -> list[Path]:
    """The libraries that `build` makes in a folder, kept in the cache until their source or pins change."""

    def build_in(folder: Path) -> None:
        say(f"building the peer {name}")
        folder.mkdir()
        build(folder)

    key = hashlib.sha256(f"{source}{pins}".encode()).hexdigest()[:12]
    return sorted(cached(f"bench/{name}-{key}", build_in).glob("*.so"))


def compile_library(compiler: str, library: Path, *arguments: str | Path) -> None:
    flags = ["-O3", "-march=native", "-shared", "-fPIC", "-fno-semantic-interposition", "-Wl,-Bsymbolic", f"-I{HERE}"]
    command = [compiler, *flags, *locations.include_flags(), "-o", str(library), *arguments]
    run(command, f"{compiler} could not build {library}")


def build_crate(folder: Path, source: str, crates: dict[str, str], features: dict[str, str]) -> None:
    """Makes a library for each of `features`, under its name."""
    (folder / "src").mkdir()
    (folder / "src" / "lib.rs").write_text(source)
    manifest = {
        "package": {"name": "peer", "version": "0.0.0", "edition": "2021"},
        "workspace": {},
        "lib": {"crate-type": ["cdylib"]},
        "dependencies": {name: f"={version}" for name, version in crates.items()},
        "profile": {"release": {"lto": True, "codegen-units": 1, "panic": "abort"}},
    }
    (folder / "Cargo.toml").write_text(tomli_w.dumps(manifest))
    target = cache_folder() / "bench" / "cargo"
    for name, feature in features.items():
        options = ["--release", f"--target-dir={target}", f"--features={feature}"]
        install.cargo(folder, "build", *options, rust_flags="-Ctarget-cpu=native")
        shutil.copy(target / "release" / "libpeer.so", folder / f"{name}.so")


def re2c(grammar: Grammar) -> list[Path]:
    source = render("peer.re.jinja", grammar)

    def build(folder: Path) -> None:
        (folder / "peer.re").write_text(source)
        for style, compiler in product(("-b", "-g"), COMPILERS):
            run(["re2c", style, "-o", folder / "peer.c", folder / "peer.re"], "re2c failed")
            compile_library(compiler, folder / f"{style} {compiler}.so", folder / "peer.c")

    return build_once("re2c", source, build)


def logos(grammar: Grammar) -> list[Path]:
    source, crates = render("peer.rs.jinja", grammar), {"logos": LOGOS, "memchr": MEMCHR}
    styles = {"tail calls": "", "state machine": "logos/state_machine_codegen"}
    return build_once("logos", source, lambda folder: build_crate(folder, source, crates, styles), crates)


def rustc_lexer() -> list[Path]:
    source, crates = (HERE / "rustc_lexer_peer.rs").read_text(), install.RUSTC_LEXER
    return build_once("rustc_lexer", source, lambda folder: build_crate(folder, source, crates, {"lto": ""}), crates)


def llex() -> list[Path]:
    def build(folder: Path) -> None:
        lua = install.crate_sources(install.LUA_CRATE) / install.LUA_FOLDER
        # The library's other parts are hidden, so that link-time optimization may inline or drop them.
        (folder / "exports").write_text("{ global: lex; local: *; };")
        options = ["-flto", f"-Wl,--version-script={folder / 'exports'}", f"-I{lua}"]
        compile_library("gcc", folder / "lto.so", *options, HERE / "llex_peer.c", *lua.glob("*.c"), "-lm")

    return build_once("llex", (HERE / "llex_peer.c").read_text(), build, install.LUA_CRATE)


def simdjson() -> list[Path]:
    def build(folder: Path) -> None:
        prefix = conda_prefix(*SIMDJSON)
        # Its own C++ library is newer than the system's.
        libraries: list[str | Path] = [
            prefix / "lib" / "libsimdjson.so",
            prefix / "lib" / "libstdc++.so.6",
            f"-Wl,-rpath,{prefix / 'lib'}",
        ]
        compile_library("g++", folder / "dom.so", f"-I{prefix / 'include'}", HERE / "simdjson_peer.cpp", *libraries)

    return build_once("simdjson", (HERE / "simdjson_peer.cpp").read_text(), build, SIMDJSON)
