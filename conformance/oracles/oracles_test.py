"""A quick sample of each check, on both lexers."""

import sysconfig
from dataclasses import replace
from pathlib import Path

import pytest

from gram.conformance.oracles import cpython
from gram.conformance.oracles.__main__ import ORACLES, main

LIBRARY = Path(sysconfig.get_path("stdlib"))
REAL_FILES = {
    "python": [LIBRARY / name for name in ("tokenize.py", "fractions.py", "html/entities.py", "re/_casefix.py")],
    "c": [Path("/usr/include", name) for name in ("stdio.h", "math.h", "elf.h", "tgmath.h", "inttypes.h")],
}

# What real files seldom hold.
ODD_SOURCES = {
    "python": (
        "\ufeffé = '''ü\r\n語''' + Rb'\\'' + f'{é!r}\\x41' + '\\N{EM DASH}\\q' [:0] + '\\ud83d\\777\\\n'\r"
        "if 1if 0_0 else 0x_for 1.e-3j:\n\t\f  \\\n   x = (1e999,\n"
        "18446744073709551616)  # c\n  \n  async def f(): ..."
    ),
    "c": (
        "\ufeff#define é$(\\u00e9) 0xe+1 1..2 .5e-x %:%: <::> ... ..\r\n"
        "\\\nin\\ \r\nt\\\n /\\\n* a *\\\n/ u8'a' u8\"\\\"\" L'' // b\\\nc\r"
        "#error don't\n??/ @ `"
    ),
    "json": '\ufeff{"a":[-0,-0.0,1E400,18446744073709551616,5e-324,true,null],\r"a":"\\ud83d\\ude00\\udc00\\/é","":{}}',
}

needs_cpython = pytest.mark.skipif(not cpython.IS_AVAILABLE, reason="`python` describes Python 3.11")
languages = pytest.mark.parametrize("language", [pytest.param("python", marks=needs_cpython), "c", "json"])
lexers = pytest.mark.parametrize("impl", ["c", "reference"])


@lexers
@pytest.mark.parametrize("language", [pytest.param("python", marks=needs_cpython), "c"])
def test_real_files(language, impl, capsys):
    files = REAL_FILES[language]
    assert main([language, "--lexer", impl, *map(str, files)]) == 0
    assert capsys.readouterr().out.startswith(f"{len(files)} agree")


@lexers
@languages
def test_odd_sources(language, impl):
    oracle = ORACLES[language]
    assert oracle.first_difference(oracle.open_lexer(impl), ODD_SOURCES[language].encode()) is None


@pytest.mark.parametrize(
    ("language", "options"),
    [
        pytest.param("python", {"strings": {"unknown_escapes": "drop", "octal_escapes": False}}, marks=needs_cpython),
        ("c", {"comments": {"keep": True}, "numbers": {"preprocessing": False}}),
        ("json", {"strings": {"surrogates": "keep"}}),
    ],
)
def test_a_wrong_language_is_caught(language, options):
    oracle = replace(ORACLES[language], options=options)
    assert oracle.name in oracle.first_difference(oracle.open_lexer("c"), ODD_SOURCES[language].encode())


def test_a_run_that_checks_nothing_fails(tmp_path, capsys):
    (tmp_path / "broken.json").write_text("[NaN]")
    assert main(["json", str(tmp_path)]) == 2
    assert "no file" in capsys.readouterr().err
