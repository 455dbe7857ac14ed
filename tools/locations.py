"""Where Gram's files are: in a checkout, in Bazel's runfiles or in an installed wheel."""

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


def built(name: str) -> Path:
    """The file of //fuzz:harnesses that has this name. A checkout first rebuilds them if their sources changed."""
    if IS_CHECKOUT:
        from gram.build.outputs import HARNESSES

        return HARNESSES.up_to_date() / name
    folder = _DATA / "fuzz"
    return next(folder.rglob(name), folder / name)


def native_extension() -> Path:
    """The file of gram._native where no wheel has put it on the path. A checkout first rebuilds it if need be."""
    if IS_CHECKOUT:
        from gram.build.outputs import NATIVE

        return NATIVE.up_to_date() / "_native.abi3.so"
    return IMPORT_ROOT / "lexer" / "python" / "_native.abi3.so"
