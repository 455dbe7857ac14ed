"""Real source files from pinned packages, split by their hashes into a set to tune on and a set to report on."""

import hashlib
import sysconfig
import tarfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from gram.conformance.oracles import install
from gram.errors import GramError
from gram.install.conda import conda_prefix
from gram.install.shell import cached
from gram.tools.build import toolchain

C_CRATES = {"libgit2-sys": "0.19.0", "curl-sys": "0.4.91", "zstd-sys": "2.2.1"}
RUST_CRATES = {"syn": "3.0.16", "regex-automata": "0.4.19", "serde_derive": "1.0.230", "clap_builder": "4.6.10"}
SQL_CRATE = {"proj-sys": "0.27.0"}
PYTHON_PACKAGES = ("django==5.2.1", "sqlalchemy==2.0.41", "pylint==3.3.7")
JSON_PACKAGES = ("botocore==1.29.27", "pycountry==24.6.1")
NPM_PACKAGES = ("typescript@5.9.3", "react-dom@19.3.1", "lodash@4.18.1", "three@0.160.1", "simdjson@0.9.2")
LUA_PACKAGES = (
    ("luarocks", "3.13.0", "49203122bfb117ebc1cafe6c507f7a184de56b5d7d978ba8241e92cdc817fc21"),
    ("lmod", "8.7.25", "ad7090bafec3297c6b881bbb21b5a2f76980af22ada517fc5da3e2901fd56ff1"),
)

REPORTING_SIZE, TUNING_SIZE = 5_000_000, 2_000_000
LEAST_SHARE = 0.15  # of those sizes, for a language with few files
LARGEST_FILE = 300_000  # so that no one file sets the figure


def _under(root: Path, folders: Iterable[str], pattern: str) -> Iterator[Path]:
    return (path for folder in folders for path in (root / folder).rglob(pattern))


def pypi(packages: tuple[str, ...]) -> Path:
    def fetch(folder: Path) -> None:
        toolchain.pip_install(toolchain.environment(), "--no-deps", "--no-compile", "--target", folder, *packages)

    return cached("bench/pypi-" + "-".join(packages), fetch)


def npm_file(name: str) -> Path:
    return install.npm_packages(*NPM_PACKAGES) / name


def c_files() -> Iterator[Path]:
    # zstd's legacy decoders are near copies of one another.
    return (path for path in _under(install.crate_sources(C_CRATES), C_CRATES, "*.c") if "legacy" not in path.parts)


def header_files() -> Iterator[Path]:
    for pattern in "linux/**/*.h", "*-linux-gnu/**/*.h", "asm-generic/*.h", "python3*/**/*.h":
        yield from (path for path in Path("/usr/include").glob(pattern) if "c++" not in path.parts)


def cpp_files() -> Iterator[Path]:
    return Path("/usr/include/c++").rglob("*")


def go_files() -> Iterator[Path]:
    files = _under(conda_prefix(*install.GO) / "go" / "src", ("net", "crypto", "cmd/compile", "cmd/go"), "*.go")
    return (path for path in files if "testdata" not in path.parts)


def rust_files() -> Iterator[Path]:
    return _under(install.crate_sources(RUST_CRATES), RUST_CRATES, "*.rs")


def lua_files() -> Iterator[Path]:
    rocks, lmod = (conda_prefix(*package) for package in LUA_PACKAGES)
    return (path for folder in (rocks / "share", lmod / "lmod") for path in folder.rglob("*.lua"))


def sql_files() -> Iterator[Path]:
    """PROJ's database of coordinate systems: its schema, triggers and rows."""

    def unpack(folder: Path) -> None:
        folder.mkdir()
        with tarfile.open(next(_under(install.crate_sources(SQL_CRATE), SQL_CRATE, "proj-*.tar.gz"))) as archive:
            for member in archive:
                if (
                    "/data/sql/" in member.name
                    and member.name.endswith(".sql")
                    and (file := archive.extractfile(member))
                ):
                    (folder / Path(member.name).name).write_bytes(file.read())

    return cached("bench/sql-" + "-".join(SQL_CRATE.values()), unpack).glob("*.sql")


def javascript_files() -> Iterator[Path]:
    return _under(npm_file(""), ("react-dom", "lodash", "three/src", "three/examples"), "*.js")


def python_files() -> Iterator[Path]:
    return pypi(PYTHON_PACKAGES).rglob("*.py")


def standard_library_files() -> Iterator[Path]:
    library = Path(sysconfig.get_path("stdlib"))
    tables_and_others = {"encodings", "pydoc_data", "site-packages"}
    return (path for path in library.rglob("*.py") if tables_and_others.isdisjoint(path.relative_to(library).parts))


def json_files() -> Iterator[Path]:
    return pypi(JSON_PACKAGES).rglob("*.json")


def shuffled(paths: Iterable[Path], tuning: bool) -> list[tuple[Path, bytes]]:
    """Distinct files in the order of their hashes. A quarter of all files are for tuning alone."""
    files = ((path, path.read_bytes()) for path in paths if path.is_file() and path.stat().st_size <= LARGEST_FILE)
    by_hash = {hashlib.sha256(text).digest(): (path, text) for path, text in files}
    return [file for digest, file in sorted(by_hash.items()) if (digest[-1] % 4 == 0) == tuning]


def gather(paths: Iterable[Path], tuning: bool, is_ordinary: Callable[[bytes], bool]) -> bytes:
    wanted = TUNING_SIZE if tuning else REPORTING_SIZE
    joined = bytearray()
    for _, text in shuffled(paths, tuning):
        if len(joined) < wanted and is_ordinary(text + b"\n"):
            joined += text + b"\n"
    if len(joined) < wanted * LEAST_SHARE:
        raise GramError(f"found only {len(joined):,} of the {wanted:,} bytes of source that a workload needs")
    return bytes(joined)
