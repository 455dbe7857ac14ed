"""Builds re2c's and logos's lexers for a language, in each way that might be the fastest."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import jinja2
import tomli_w

from gram import locations
from gram.install.shell import cache_folder, cached, run
from gram.tools.bench.lexer.grammars import Grammar

HERE = Path(__file__).parent
LOGOS, MEMCHR = "0.16.2", "2.8.4"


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


def build_once(name: str, source: str, build: Callable[[str, Path], None]) -> list[Path]:
    """The libraries that `build` makes from `source`, kept in the cache until the source changes."""
    key = hashlib.sha256(source.encode()).hexdigest()[:12]
    return sorted(cached(f"bench/{name}-{key}", partial(build, source)).glob("*.so"))


def build_re2c(source: str, folder: Path) -> None:
    folder.mkdir()
    (folder / "peer.re").write_text(source)
    for style, compiler in product(("-b", "-g"), ("gcc", "clang")):
        generated, library = folder / f"peer{style}.c", folder / f"{style} {compiler}.so"
        run(["re2c", style, "-o", generated, folder / "peer.re"], "re2c failed")
        flags = ["-O3", "-march=native", "-shared", "-fPIC", f"-I{HERE}", *locations.include_flags()]
        run([compiler, *flags, "-o", library, generated], f"{compiler} could not build the re2c peer")


def write_crate(folder: Path, source: str, **manifest: object) -> Path:
    """Writes a crate of one file, and returns its manifest."""
    (folder / "src").mkdir(parents=True)
    (folder / "src" / "lib.rs").write_text(source)
    package = {"name": "peer", "version": "0.0.0", "edition": "2021"}
    (folder / "Cargo.toml").write_text(tomli_w.dumps({"package": package, "workspace": {}, **manifest}))
    return folder / "Cargo.toml"


def build_logos(source: str, folder: Path) -> None:
    manifest = write_crate(
        folder,
        source,
        lib={"crate-type": ["cdylib"]},
        dependencies={"logos": f"={LOGOS}", "memchr": f"={MEMCHR}"},
        profile={"release": {"lto": True, "codegen-units": 1, "panic": "abort"}},
    )
    target = cache_folder() / "bench" / "cargo"
    for style, features in ("tail calls", ""), ("state machine", "logos/state_machine_codegen"):
        options = ["--release", f"--manifest-path={manifest}", f"--target-dir={target}", f"--features={features}"]
        native = '--config=build.rustflags=["-Ctarget-cpu=native"]'
        run(["cargo", "build", native, *options], f"cargo could not build logos {LOGOS}, which needs Rust 1.80")
        shutil.copy(target / "release" / "libpeer.so", folder / f"{style}.so")


def re2c_libraries(grammar: Grammar) -> list[Path]:
    return build_once("re2c", render("peer.re.jinja", grammar), build_re2c)


def logos_libraries(grammar: Grammar) -> list[Path]:
    return build_once("logos", render("peer.rs.jinja", grammar), build_logos)
