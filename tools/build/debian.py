"""The system packages that Gram uses, and how to tell on any Linux that each is there."""

import platform
import shutil
import subprocess
import sysconfig
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from gram.install.shell import capture

# The packages of cross-architecture tests, which a 64-bit Arm machine runs natively.
ARM_EMULATION = (
    () if platform.machine() == "aarch64" else ("qemu-user", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross")
)


def afl_runtime() -> Path | None:
    """The folder of AFL++'s run-time objects, beside whichever afl-fuzz is on PATH."""
    fuzzer = shutil.which("afl-fuzz")
    # Debian has lib/afl, and Fedora lib64/afl.
    drivers = sorted(Path(fuzzer).resolve().parents[1].glob("lib*/afl/libAFLDriver.a")) if fuzzer else []
    return drivers[0].parent if drivers else None


def has_libfuzzer() -> bool:
    if not shutil.which("clang"):
        return False
    resources = Path(capture(["clang", "-print-resource-dir"]).stdout.strip())
    return any((resources / "lib").glob("*/libclang_rt.fuzzer*"))


# A package that is not listed holds a program of its own name.
PROBES: dict[str, Callable[[], object]] = {
    "afl++": afl_runtime,
    "gcc-aarch64-linux-gnu": lambda: shutil.which("aarch64-linux-gnu-gcc"),
    "gcc-mingw-w64-x86-64-win32": lambda: shutil.which("x86_64-w64-mingw32-gcc"),
    "graphviz": lambda: shutil.which("dot"),
    "libc6-dev-arm64-cross": Path("/usr/aarch64-linux-gnu/include/stdio.h").exists,
    "libclang-rt-dev": has_libfuzzer,
    "libstb-dev": Path("/usr/include/stb/stb_c_lexer.h").exists,
    "llvm": lambda: shutil.which("llvm-symbolizer"),
    "locales": Path("/usr/share/i18n/locales/en_US").exists,
    "python3-dev": Path(sysconfig.get_path("include"), "Python.h").exists,
    "python3-venv": lambda: find_spec("ensurepip"),
    "qemu-user": lambda: shutil.which("qemu-aarch64"),
    "wasi-libc": Path("/usr/include/wasm32-wasi/stdio.h").exists,
}


def is_present(package: str) -> bool:
    return bool(PROBES[package]() if package in PROBES else shutil.which(package))


def install(*packages: str) -> None:
    """Installs those that are missing, or stops with status 2 after one line that says what to get."""
    missing = [package for package in packages if not is_present(package)]
    if missing and subprocess.call([Path(__file__).with_name("install_debian.sh"), *missing]) != 0:
        raise SystemExit(2)
