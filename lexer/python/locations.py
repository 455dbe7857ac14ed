"""Where Gram's files are: in a checkout, in Bazel's runfiles or in an installed wheel."""

import functools
import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).absolute().parent  # not resolved: runfiles are links into the checkout

IMPORT_ROOT = _PACKAGE.parent
"""The folder that another Python needs on its path to import this copy of `gram`."""

IS_INSTALLED = (_PACKAGE / "_data").is_dir()
IS_CHECKOUT = not IS_INSTALLED and (IMPORT_ROOT / "WORKSPACE").is_file()

_DATA = _PACKAGE / "_data" if IS_INSTALLED else IMPORT_ROOT


def runtime_sources() -> Path:
    """The folder of the C run time, which an export copies."""
    return _DATA / "lexer" / "runtime"


def shipped_corpus() -> Path:
    """The corpus that comes with Gram. Only a checkout's may be written to."""
    return _DATA / "corpus"


def default_corpus() -> Path:
    """The corpus that commands use when none is named."""
    return Path("corpus") if IS_INSTALLED else shipped_corpus()


def state_home() -> Path:
    """The folder for what Gram remembers for this user between runs."""
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state", "gram")


def python() -> str:
    """The Python that the harnesses embed, with Gram's packages."""
    if not IS_CHECKOUT:
        return sys.executable
    program = IMPORT_ROOT / ".gram" / "venv" / "bin" / "python"
    if not program.exists():  # imported from another Python, before ./gram has ever run
        from gram.tools.build.shell import run

        run([IMPORT_ROOT / "gram", "python", "--version"], "./gram could not set this checkout up")
    return str(program)


def built(name: str) -> Path:
    """The file of //fuzz:harnesses that has this name. A checkout first rebuilds them if their sources changed."""
    if (replacement := _replaced(name)) is not None:
        return replacement
    if IS_CHECKOUT:
        return _checkout_harnesses() / name
    folder = _DATA / "fuzz"
    return next(folder.rglob(name), folder / name)


@functools.cache  # So that an edit does not stall a running campaign with a build.
def _checkout_harnesses() -> Path:
    from gram.tools.build.outputs import HARNESSES

    return HARNESSES.up_to_date()


def sanitized_python() -> Path:
    """A Python with the C lexer built in, under the sanitizers."""
    if (replacement := _replaced("sanitized_python")) is not None:
        return replacement
    if IS_CHECKOUT:
        from gram.tools.build.outputs import SANITIZED_PYTHON

        return SANITIZED_PYTHON.up_to_date() / "sanitized_python"
    return _DATA / "conformance" / "sanitized_python"


def _replaced(name: str) -> Path | None:
    """GRAM_PROGRAMS names a folder of programs built from another copy of the lexers, such as one with faults."""
    folder = os.environ.get("GRAM_PROGRAMS")
    return Path(folder, name).absolute() if folder and Path(folder, name).exists() else None


def native_extension() -> Path:
    """The file of gram._native where no wheel has put it on the path. A checkout first rebuilds it if need be."""
    if IS_CHECKOUT:
        from gram.tools.build.outputs import NATIVE

        return NATIVE.up_to_date() / "_native.abi3.so"
    return IMPORT_ROOT / "lexer" / "python" / "_native.abi3.so"
