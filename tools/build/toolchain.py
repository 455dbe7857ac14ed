"""Installs the compilers, engines and pinned packages. Run as a module, it describes them to Bazel, as JSON."""

import hashlib
import json
import shlex
import shutil
import sys
import sysconfig
from functools import partial
from pathlib import Path

from gram.tools.build import debian
from gram.tools.build.shell import cached, fail, run, say

CORE = ("clang", "libclang-rt-dev", "llvm", "afl++", "python3-dev", "python3-venv")
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
PYTHON_EXTRAS = {"atheris": "3.0.0", "coverage": "7.18.1", "py-rattler": "0.30.0"}
CONDA_PROGRAMS = {"actionlint": "1.7.12", "buildifier": "8.5.1"}


def base_python() -> Path:
    """The running Python, from outside any virtual environment."""
    return Path(sysconfig.get_config_var("BINDIR"), f"python{sysconfig.get_config_var('LDVERSION')}")


def pip_install(environment: Path, *arguments: str | Path) -> None:
    advice = "pip could not install the pinned packages; check its access to PyPI"
    run([environment / "bin" / "python", "-I", "-m", "pip", "install", "--quiet", *arguments], advice)


def create_environment(folder: Path) -> None:
    say("installing Python packages")
    run([base_python(), "-I", "-m", "venv", folder], f"{base_python()} needs its venv module")
    pip_install(folder, "--requirement", REQUIREMENTS)


def environment() -> Path:
    """The virtual environment of the pinned packages, for the running Python. Checkouts share it."""
    debian.install(*CORE)
    key = hashlib.sha256(bytes(base_python()) + REQUIREMENTS.read_bytes()).hexdigest()[:12]
    return cached(f"python-{key}", create_environment)


def site_packages(virtual_environment: Path | None = None) -> Path:
    base = virtual_environment or environment()
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(base)}))


def create_conda_prefix(package: str, version: str, prefix: Path) -> None:
    say(f"installing {package} {version}")
    spec, advice = f"{package}=={version}", f"could not get {package} {version} from conda-forge; put it on PATH"
    if shutil.which("micromamba"):
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        run(["micromamba", "create", *options, "--prefix", prefix, spec], advice)
    else:
        require("py-rattler")
        run(
            [environment() / "bin" / "python", "-I", Path(__file__).with_name("conda_install.py"), spec, prefix], advice
        )


def conda_prefix(package: str, version: str) -> Path:
    return cached(f"{package}-{version}", partial(create_conda_prefix, package, version))


def conda_program(name: str) -> Path:
    """One of CONDA_PROGRAMS: the user's own if there is one on PATH."""
    return Path(shutil.which(name) or conda_prefix(name, CONDA_PROGRAMS[name]) / "bin" / name)


def require(*names: str) -> None:
    """Installs whichever of these is missing. A name is one of PYTHON_EXTRAS, or else a Debian package."""
    debian.install(*(name for name in names if name not in PYTHON_EXTRAS))
    for name in PYTHON_EXTRAS.keys() & names:
        version = PYTHON_EXTRAS[name]
        if not (site_packages() / f"{name.replace('-', '_')}-{version}.dist-info").exists():
            say(f"installing {name} {version}")
            pip_install(environment(), f"{name}=={version}")


def embed_flags() -> list[str]:
    """The linker flags of a program that holds the running Python."""
    config = sysconfig.get_config_vars()
    if config["Py_ENABLE_SHARED"]:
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
