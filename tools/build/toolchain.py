"""Installs the compilers, engines and pinned packages. Run as a module, it describes them to Bazel, as JSON."""

import hashlib
import json
import shlex
import sys
import sysconfig
from pathlib import Path

from gram.install.conda import conda_prefix
from gram.install.shell import cached, fail, run, say
from gram.tools.build import debian

CORE = ("clang", "libclang-rt-dev", "llvm", "afl++", "python3-dev", "python3-venv")
HERE = Path(__file__).parent
ATHERIS = "3.0.0"  # Only the benchmarks need it.

# From conda-forge: the version, and the SHA-256 of the package for x86-64. Other processors have the version alone.
CONDA_PACKAGES = {
    "actionlint": ("1.7.12", "1fff5ee0d83045ef90104ca83f52b4c44feb4ab2036fc7903fe9733f50721209"),
    "bazel": ("7.7.1", "39feb603a7d8ba32f89c090529905b8e17dbef75c72e84bf1e57c1ec874cbb91"),
    "buildifier": ("8.5.1", "21c716b97094f4b5fd3183072d4055ebf774662e82565684a0997c406b1bc97e"),
}


def base_python() -> Path:
    """The running Python, from outside any virtual environment."""
    return Path(sysconfig.get_config_var("BINDIR"), f"python{sysconfig.get_config_var('LDVERSION')}")


def pip_install(environment: Path, *arguments: str | Path) -> None:
    advice = "pip could not install the pinned packages; check its access to PyPI"
    run([environment / "bin" / "python", "-I", "-m", "pip", "install", "--quiet", *arguments], advice)


def environment(pins: str = "requirements.txt") -> Path:
    """The virtual environment of one file of pinned packages, for the running Python. Checkouts share it."""

    def create(folder: Path) -> None:
        say(f"installing the Python packages of {pins}")
        run([base_python(), "-I", "-m", "venv", folder], f"{base_python()} needs its venv module")
        pip_install(folder, "--require-hashes", "--requirement", HERE / pins)

    debian.install(*CORE)
    key = hashlib.sha256(bytes(base_python()) + (HERE / pins).read_bytes()).hexdigest()[:12]
    return cached(f"python-{key}", create)


def site_packages(virtual_environment: Path | None = None) -> Path:
    base = virtual_environment or environment()
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(base)}))


def conda_package(name: str) -> Path:
    """Where one of CONDA_PACKAGES is installed."""
    return conda_prefix(name, *CONDA_PACKAGES[name], python=environment() / "bin" / "python")


def require_atheris() -> None:
    if not (site_packages() / f"atheris-{ATHERIS}.dist-info").exists():
        say(f"installing atheris {ATHERIS}")
        pip_install(environment(), f"atheris=={ATHERIS}")


def embed_flags() -> list[str]:
    """The linker flags of a program that holds the running Python."""
    config = sysconfig.get_config_vars()
    # Py_ENABLE_SHARED is no guide: conda's Python sets it to 0, and has only the shared library.
    if Path(config["LIBDIR"], f"libpython{config['LDVERSION']}.so").exists():
        return [f"-L{config['LIBDIR']}", f"-Wl,-rpath,{config['LIBDIR']}", f"-lpython{config['LDVERSION']}"]
    archive = Path(config["LIBPL"], config["LIBRARY"])
    if not archive.exists():
        fail(f"{base_python()} has no library to embed; name another Python in GRAM_PYTHON")
    return [str(archive), "-rdynamic", *shlex.split("{LIBS} {MODLIBS} {SYSLIBS}".format_map(config))]


def describe() -> dict[str, object]:
    return {
        "python": str(environment() / "bin" / "python"),
        "python_home": sys.base_prefix,
        "python_headers": sysconfig.get_path("include"),
        "embed_flags": embed_flags(),
        "mypyc_runtime": str(site_packages() / "mypyc" / "lib-rt"),
        "afl_runtime": str(debian.afl_runtime()),
    }


if __name__ == "__main__":
    print(json.dumps(describe()))
