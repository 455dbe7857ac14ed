"""Runs gram_vector_test.c on the NEON path, under emulation. An Arm machine runs that test on it directly."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from gram import locations

COMPILER, EMULATOR = "aarch64-linux-gnu-gcc", "qemu-aarch64"


@pytest.mark.skipif(platform.machine() == "aarch64", reason="gram_vector_test runs NEON on this machine")
@pytest.mark.skipif(not (shutil.which(COMPILER) and shutil.which(EMULATOR)), reason=f"needs {COMPILER} and {EMULATOR}")
def test_neon_agrees_with_the_scalar_path(tmp_path):
    sources = [path for folder in ("runtime", "compiler", "testing") for path in locations.c_files(folder, "*.c")]
    includes = [*locations.include_flags(), f"-I{locations.LEXER_SOURCES}/testing"]
    flags = ["-std=c11", "-O2", "-Wall", "-Wextra", "-pedantic", "-Werror", "-static", *includes]
    program = tmp_path / "test"
    subprocess.run(
        [COMPILER, *flags, "-o", program, Path(__file__).with_name("gram_vector_test.c"), *sources], check=True
    )

    report = subprocess.run([EMULATOR, program, "500"], check=True, stdout=subprocess.PIPE, text=True).stdout

    texts_by_path = dict(line.split() for line in report.splitlines())
    assert int(texts_by_path["neon"]) > 2000
