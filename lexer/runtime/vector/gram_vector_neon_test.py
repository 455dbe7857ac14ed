"""Runs gram_vector_test.c on the NEON path, under emulation. An Arm machine runs that test on it directly."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest

LEXER = Path(__file__).parents[1]
COMPILER, EMULATOR = "aarch64-linux-gnu-gcc", "qemu-aarch64"


@pytest.mark.skipif(platform.machine() == "aarch64", reason="gram_vector_test runs NEON on this machine")
@pytest.mark.skipif(not (shutil.which(COMPILER) and shutil.which(EMULATOR)), reason=f"needs {COMPILER} and {EMULATOR}")
def test_neon_agrees_with_the_scalar_path(tmp_path):
    folders = [LEXER / name for name in ("runtime", "compiler", "testing")]
    sources = [path for folder in folders for path in folder.glob("*.c") if not path.stem.endswith("_test")]
    flags = ["-std=c11", "-O2", "-Wall", "-Wextra", "-pedantic", "-Werror", "-static", *(f"-I{it}" for it in folders)]
    program = tmp_path / "test"
    subprocess.run([COMPILER, *flags, "-o", program, LEXER / "runtime" / "gram_vector_test.c", *sources], check=True)

    report = subprocess.run([EMULATOR, program, "500"], check=True, stdout=subprocess.PIPE, text=True).stdout

    texts_by_path = dict(line.split() for line in report.splitlines())
    assert int(texts_by_path["neon"]) > 2000
