"""Real source files from installed packages, split by their hashes into a set to tune on and a set to report on."""

import hashlib
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from gram.errors import GramError
from gram.install.shell import cached, run
from gram.tools.bench.lexer.peers import write_crate
from gram.tools.build import toolchain

C_CRATES = {"libgit2-sys": "0.19.0", "curl-sys": "0.4.91", "zstd-sys": "2.2.1"}
JSON_PACKAGES = ("botocore==1.29.27", "pycountry==24.6.1")

REPORTING_SIZE, TUNING_SIZE = 5_000_000, 2_000_000
LARGEST_FILE = 300_000  # so that no one file sets the figure


def fetch_crates(folder: Path) -> None:
    pinned = {name: {"version": f"={version}", "default-features": False} for name, version in C_CRATES.items()}
    manifest = write_crate(folder, "", dependencies=pinned)
    run(["cargo", "vendor", f"--manifest-path={manifest}", folder / "vendor"], "cargo could not fetch the C sources")


def c_files() -> Iterator[Path]:
    vendor = cached("bench/c-" + "-".join(C_CRATES.values()), fetch_crates) / "vendor"
    for crate in C_CRATES:
        # zstd's legacy decoders are near copies of one another.
        yield from (path for path in (vendor / crate).rglob("*.c") if "legacy" not in path.parts)


def header_files() -> Iterator[Path]:
    for pattern in "*.h", "linux/**/*.h", "*-linux-gnu/**/*.h", "asm-generic/*.h", "python3*/**/*.h":
        yield from Path("/usr/include").glob(pattern)


def python_files() -> Iterator[Path]:
    library = Path(sysconfig.get_path("stdlib"))
    tables_and_others = {"encodings", "pydoc_data", "site-packages"}
    return (path for path in library.rglob("*.py") if tables_and_others.isdisjoint(path.relative_to(library).parts))


def json_files() -> Iterator[Path]:
    def fetch(folder: Path) -> None:
        toolchain.pip_install(toolchain.environment(), "--no-deps", "--no-compile", "--target", folder, *JSON_PACKAGES)

    return cached("bench/json-" + "-".join(JSON_PACKAGES), fetch).rglob("*.json")


def gather(paths: Iterable[Path], tuning: bool, is_ordinary: Callable[[bytes], bool]) -> bytes:
    """Joins distinct files, in the order of their hashes. A quarter of all files are for tuning alone."""
    texts = (path.read_bytes() for path in paths if path.is_file() and path.stat().st_size <= LARGEST_FILE)
    by_hash = {hashlib.sha256(text).digest(): text + b"\n" for text in texts}
    wanted = TUNING_SIZE if tuning else REPORTING_SIZE
    joined = bytearray()
    for digest, text in sorted(by_hash.items()):
        if (digest[-1] % 4 == 0) == tuning and is_ordinary(text):
            joined += text
            if len(joined) >= wanted:
                return bytes(joined)
    if len(joined) < wanted / 2:
        raise GramError(f"found only {len(joined):,} of the {wanted:,} bytes of source that a workload needs")
    return bytes(joined)
