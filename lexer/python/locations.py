"""Where Gram's files are: in a checkout, in Bazel's runfiles, or installed by pip."""

import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).absolute().parent  # not resolved: runfiles are links into the checkout

IS_INSTALLED = _PACKAGE.name == "gram"

IMPORT_ROOT = _PACKAGE.parent if IS_INSTALLED else _PACKAGE.parents[1]
"""The folder that another Python needs on its path to import this copy of `gram`."""

SOURCE_ROOT = _PACKAGE / "_data" if IS_INSTALLED else IMPORT_ROOT
LEXER_SOURCES = SOURCE_ROOT / "lexer"

# Whether the harnesses are built when they are needed. In runfiles, Bazel has built them already.
BUILDS_PROGRAMS = (SOURCE_ROOT / "WORKSPACE").is_file()

# After `pip install -e`, the files are a checkout's, but the Python and the C lexer are pip's.
_IS_EDITABLE = any(name.startswith("__editable___gram_") for name in sys.modules)
IS_CHECKOUT = BUILDS_PROGRAMS and not IS_INSTALLED and not _IS_EDITABLE
CHECKOUT_STATE = IMPORT_ROOT / ".gram"

# Under lexer/, the folders that an #include may start from.
INCLUDE_FOLDERS = ("runtime/include", "runtime/scan", "runtime/rules", "runtime/vector", "compiler")


def c_files(folder: str, pattern: str = "*.[ch]") -> list[Path]:
    """The C files under a folder of lexer/, such as "runtime", without its tests."""
    return sorted(path for path in (LEXER_SOURCES / folder).rglob(pattern) if not path.stem.endswith("_test"))


def include_flags(lexer: Path = LEXER_SOURCES) -> list[str]:
    """What a C compiler needs to build the lexer, or a copy of it."""
    return [f"-I{lexer / folder}" for folder in INCLUDE_FOLDERS]


def shipped_corpus() -> Path:
    """The corpus that comes with Gram. Only a checkout's may be written to."""
    return SOURCE_ROOT / "corpus"


def default_corpus() -> Path:
    """The corpus that commands use when none is named."""
    return Path("corpus") if IS_INSTALLED else shipped_corpus()


def state_home() -> Path:
    """The folder for what Gram remembers for this user between runs."""
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state", "gram")


def cache_folder() -> Path:
    """Where tools and Bazel's results are kept, for all copies of Gram."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "gram"


def build_folder() -> Path:
    """Where the copies of Bazel's outputs are. They embed a Python, so each install has a folder of its own."""
    if IS_CHECKOUT:
        return CHECKOUT_STATE
    import hashlib

    key = hashlib.sha256(os.fsencode(f"{SOURCE_ROOT} {sys.base_prefix} {sys.version}")).hexdigest()[:12]
    return cache_folder() / f"programs-{key}"


def python() -> str:
    """The Python that the harnesses embed, with Gram's packages."""
    return str(CHECKOUT_STATE / "venv" / "bin" / "python") if IS_CHECKOUT else sys.executable


def built(name: str) -> Path:
    """The file of //fuzz:harnesses that has this name."""
    folder = build_folder() / "harnesses" if BUILDS_PROGRAMS else SOURCE_ROOT / "fuzz"
    return _replaced(name) or next(folder.rglob(name), folder / name)


def sanitized_python() -> Path:
    """A Python with the C lexer built in, under the sanitizers."""
    folder = build_folder() / "sanitized_python" if BUILDS_PROGRAMS else SOURCE_ROOT / "conformance"
    return _replaced("sanitized_python") or folder / "sanitized_python"


def compiled_reference() -> Path:
    """The reference as a library that mypyc has compiled."""
    name = "compiled_reference.so"
    return build_folder() / name / name if BUILDS_PROGRAMS else SOURCE_ROOT / "fuzz" / name


def _replaced(name: str) -> Path | None:
    """GRAM_PROGRAMS names a folder of programs built from another copy of the lexers, such as one with faults."""
    folder = os.environ.get("GRAM_PROGRAMS")
    if folder and not Path(folder, name).is_file():  # Gram's own program in its place would find no fault.
        from gram.errors import GramError

        raise GramError(f"GRAM_PROGRAMS is {folder}, which has no program {name}")
    return Path(folder, name).absolute() if folder else None
