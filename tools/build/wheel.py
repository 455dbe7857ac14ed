"""The build backend (PEP 517): packs the package and Bazel's outputs, built for the running Python."""

import base64
import hashlib
import os
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

from gram import __version__, checkout
from gram.checkout import HARNESSES, NATIVE, SANITIZED_PYTHON
from gram.install.shell import cache_folder, capture
from gram.locations import IMPORT_ROOT
from gram.tools.build import bazel, toolchain

PROJECT = tomllib.loads((IMPORT_ROOT / "pyproject.toml").read_text())["project"]
NAME = f"{PROJECT['name']}-{__version__}"

# The harnesses hold the reference as compiled for one version of Python.
_PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
TAG = f"{_PYTHON}-{_PYTHON}-{sysconfig.get_platform().replace('-', '_')}"

BUILT_PLACES = {NATIVE: "gram", SANITIZED_PYTHON: "gram/_data/conformance", HARNESSES: "gram/_data/fuzz"}
LEFT_OUT = ("gram/binding/", "gram/tools/bench/", "gram/fuzz/faults/", "/testdata/", ".bazel", ".bzl")


def metadata() -> str:
    fields = [
        "Metadata-Version: 2.2",
        f"Name: {PROJECT['name']}",
        f"Version: {__version__}",
        f"Summary: {PROJECT['description']}",
        f"Requires-Python: {PROJECT['requires-python']}",
        *(f"Requires-Dist: {requirement}" for requirement in PROJECT["dependencies"]),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join([*fields, "", (IMPORT_ROOT / PROJECT["readme"]).read_text(encoding="utf-8")])


def texts() -> dict[str, str]:
    """The files that exist only in the wheel, but for RECORD."""
    scripts = "".join(f"{name} = {function}\n" for name, function in PROJECT["scripts"].items())
    return {
        "gram/py.typed": "",
        f"{NAME}.dist-info/METADATA": metadata(),
        f"{NAME}.dist-info/WHEEL": f"Wheel-Version: 1.0\nGenerator: gram\nRoot-Is-Purelib: false\nTag: {TAG}\n",
        f"{NAME}.dist-info/entry_points.txt": f"[console_scripts]\n{scripts}",
    }


def source_files() -> dict[str, Path]:
    files = checkout.package_files()
    for folder in ("corpus", "lexer/runtime", "lexer/compiler", "lexer/python/binding"):
        files |= checkout.files_at(folder, f"gram/_data/{folder}")
    return {name: path for name, path in files.items() if not any(part in name for part in LEFT_OUT)}


def built_files(output_base: str) -> dict[str, Path]:
    """Builds apart from any Bazel server of the checkout, which may be using another Python, and leaves none behind."""
    startup = [f"--output_base={output_base}"]
    shutdown = bazel.command(*startup, "shutdown")
    options = [
        f"--repo_env=GRAM_PYTHON={toolchain.base_python()}",
        f"--disk_cache={cache_folder()}/bazel-results",
        "--experimental_convenience_symlinks=ignore",
    ]
    try:
        return {
            f"{place}/{path.name}": path
            for outputs, place in BUILT_PLACES.items()
            for path in bazel.build(*options, outputs.target, startup=startup)
        }
    finally:
        capture(shutdown, IMPORT_ROOT)


def write_wheel(path: Path, files: dict[str, Path]) -> None:
    contents = {name: file.read_bytes() for name, file in sorted(files.items())}
    contents |= {name: text.encode() for name, text in texts().items()}
    record = f"{NAME}.dist-info/RECORD"
    lines = []
    for name, data in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        lines.append(f'"{name}",sha256={digest},{len(data)}\n')
    contents[record] = "".join([*lines, f"{record},,\n"]).encode()
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in files and os.access(files[name], os.X_OK) else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def build_wheel(wheel_directory: str | Path, config_settings: object = None, metadata_directory: object = None) -> str:
    path = Path(wheel_directory, f"{NAME}-{TAG}.whl")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as output_base:
        write_wheel(path, source_files() | built_files(output_base))
    return path.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(f"{sdist_directory}/{NAME}.tar.gz", "w:gz") as archive:
        Path(scratch, "PKG-INFO").write_text(metadata(), encoding="utf-8")
        archive.add(scratch, NAME)
        for file in checkout.checkout_files():
            archive.add(IMPORT_ROOT / file, f"{NAME}/{file}")
    return f"{NAME}.tar.gz"
