"""A quick sample of the checks that need no Go, Rust or Node, on both lexers."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from gram import language_file
from gram.conformance.oracles.__main__ import check, confirmed_cases, main
from gram.conformance.oracles.catalog import HEADERS, ORACLES
from gram.conformance.oracles.drivers.protocol import RejectedError
from gram.errors import GramError

# Each is under the first of its oracle's `real_files`.
PYTHON_FILES = ("tokenize.py", "fractions.py", "re/_casefix.py")
C_FILES = ("stdio.h", "math.h", "elf.h", "tgmath.h", "inttypes.h")
SAMPLES = {"python": PYTHON_FILES, "python3.11": PYTHON_FILES, "c": C_FILES, "c11": C_FILES, "cpp": (), "json": ()}


@pytest.fixture(autouse=True)
def installed_oracles(monkeypatch):
    """Bazel hides the user's cache from a test. Anywhere else an oracle is installed on first use."""
    if file := os.environ.get("CACHE_HOME_FILE"):
        monkeypatch.setenv("XDG_CACHE_HOME", Path(file).read_text())


def test_every_real_language_has_an_oracle_and_cases_that_it_confirmed():
    assert set(ORACLES) == set(language_file.SHIPPED) - {"gram"}
    assert all(map(confirmed_cases, ORACLES.values()))


@pytest.mark.parametrize("impl", ["c", "reference"])
@pytest.mark.parametrize("language", SAMPLES)
def test_a_sample_agrees(language, impl, capsys):
    oracle = ORACLES[language]
    files = [oracle.real_files()[0] / name for name in SAMPLES[language]] + confirmed_cases(oracle)
    assert main([language, "--lexer", impl, *map(str, files)]) == 0
    assert capsys.readouterr().out.startswith(f"{len(files)} agree")


@pytest.mark.parametrize("header", ["complex.h", "gnu/stubs.h", "linux/ethtool.h"])
def test_a_header_with_an_odd_number_or_a_stray_quote_gives_no_error(header):
    path = next(path for pattern in (header, f"*-linux-gnu/{header}") for path in HEADERS.glob(pattern))
    assert main(["c", str(path)]) == 0


@pytest.mark.parametrize(
    ("language", "options"),
    [
        ("python", {"strings": {"unknown_escapes": "drop", "octal_escapes": False}}),
        ("python", {"diagnostics": {"severity": {"unknown-escape": "error"}}}),
        ("python", {"symbols": [*language_file.load("python").symbols, "!r"]}),
        ("c", {"keywords": ["int"]}),
        ("c11", {"numbers": {"preprocessing": False}}),
        ("json", {"strings": {"surrogates": "keep"}}),
    ],
)
def test_a_wrong_language_is_caught(language, options, capsys):
    oracle = replace(ORACLES[language], options=ORACLES[language].options | options)
    assert check(oracle, "c", confirmed_cases(oracle)) == 1
    assert ", and Gram " in capsys.readouterr().out


def test_a_run_that_checks_nothing_fails(tmp_path, capsys):
    (tmp_path / "broken.json").write_text("[NaN]")
    assert main(["json", str(tmp_path)]) == 2
    assert "no file" in capsys.readouterr().err


def test_a_refused_file_is_left_out_unless_it_should_be_valid(tmp_path, capsys):
    good, bad = tmp_path / "good.py", tmp_path / "bad.py"
    good.write_text("x = 1")
    bad.write_text("x = (")
    assert check(ORACLES["python"], "c", [tmp_path]) == 0
    assert capsys.readouterr().out.startswith("1 agree, 0 differ, 1 refused")
    assert check(ORACLES["python"], "c", [good], valid=[bad]) == 1


@pytest.mark.parametrize("language", ["python", "python3.11"])
def test_cpython_refuses_what_its_tokenizer_does_and_no_more(language):
    with ORACLES[language].started() as cpython:
        for source in (b"x = (", b")", b"1_", b"$", b"'", b"a\\\n", b"a\\b", b"if a:\n  b\n c", rb"'\N'", b"'\0'"):
            with pytest.raises(RejectedError):
                cpython(source)
        assert [len(cpython(source)) for source in (b"", b"if if", b" a", b"# a")] == [0, 3, 4, 0]


def test_a_driver_that_ends_is_no_refusal():
    oracle = replace(ORACLES["c"], command=lambda: [sys.executable, "-c", "exit(3)"])
    with pytest.raises(GramError, match=r"elf\.h: .* ended with status 3"):
        check(oracle, "c", [HEADERS / "elf.h"])
