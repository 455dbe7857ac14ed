"""The outside check of each shipped language."""

from functools import partial
from pathlib import Path

from gram import language_file
from gram.conformance.oracles import install
from gram.conformance.oracles.oracle import DriverOracle, Oracle
from gram.conformance.oracles.python_json import JsonOracle
from gram.install.conda import conda_prefix

SPANS = ("start", "length")
PLACES = (*SPANS, "line", "column")
KEEP_COMMENTS = {"comments": {"keep": True}}
HEADERS = Path("/usr/include")


def _python(language: str, version: str) -> Oracle:
    return DriverOracle(
        language=language,
        name=f"CPython {version}",
        suffixes=(".py",),
        command=partial(install.cpython, version),
        real_files=lambda: [conda_prefix(*install.PYTHONS[version]) / "lib" / f"python{version}"],
    )


_ALL = (
    _python("python", "3.14"),
    _python("python3.11", "3.11"),
    DriverOracle(
        language="c",
        options=KEEP_COMMENTS,
        name="Clang",
        suffixes=(".h", ".c"),
        command=partial(install.clang, "c23"),
        real_files=lambda: [HEADERS],
        fields=("kind", *PLACES),
    ),
    DriverOracle(
        language="c11",
        # Clang reads `::` as one token in every C, for its attributes.
        options=KEEP_COMMENTS | {"symbols": [*language_file.load("c11").symbols, "::"]},
        name="Clang",
        suffixes=(".h", ".c"),
        command=partial(install.clang, "c11"),
        real_files=lambda: [HEADERS],
        # Real headers hold stray quotes and odd numbers in lines that the preprocessor drops. Here each is an ERROR.
        fields=PLACES,
        allows_errors=True,
    ),
    JsonOracle(language="json", name="Python's json", suffixes=(".json",)),
    DriverOracle(
        language="cpp",
        options=KEEP_COMMENTS,
        name="Clang",
        suffixes=(".h", ".hh", ".hpp", ".tcc", ".cc", ".cpp", ".cxx"),
        command=partial(install.clang, "c++23"),
        real_files=lambda: [path for path in (HEADERS / "c++").rglob("*") if path.is_file()],
        fields=("kind", *PLACES),
    ),
    DriverOracle(
        language="go",
        name="go/scanner",
        suffixes=(".go",),
        command=install.go_scanner,
        real_files=lambda: [conda_prefix(*install.GO) / "go" / "src" / "go"],
    ),
    DriverOracle(
        language="rust",
        name="rustc_lexer",
        suffixes=(".rs",),
        command=install.rustc_lexer,
        real_files=lambda: [Path(install.rustc_lexer()[0]).parents[2] / "vendor"],
        fields=("kind", *SPANS, "literal"),
        knows_keywords=False,
    ),
    DriverOracle(
        language="javascript",
        name="acorn",
        suffixes=(".js", ".cjs", ".mjs"),
        command=install.acorn,
        fuzzing_arguments=("--fragments",),
        real_files=lambda: [conda_prefix(*install.NODE) / "lib" / "node_modules"],
    ),
    DriverOracle(language="lua", name="llex.c", suffixes=(".lua", ".nse"), command=install.lua),
    DriverOracle(
        language="sqlite",
        name="SQLite",
        suffixes=(".sql", ".sqlite"),
        command=install.sqlite,
        fields=("kind", *SPANS, "literal"),
    ),
)

ORACLES = {oracle.language: oracle for oracle in _ALL}
