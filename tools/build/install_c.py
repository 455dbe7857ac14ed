"""Installs the C library, its public headers and a pkg-config file."""

import shutil
from pathlib import Path

from gram import __version__
from gram.install.shell import capture, fail, say
from gram.locations import IMPORT_ROOT, include_flags
from gram.tools.build import bazel

PUBLIC_HEADERS = (
    "lexer/runtime/include/gram_lexer.h",
    "lexer/runtime/include/gram_diagnostics_lite.h",
    "lexer/runtime/include/gram_callback.h",
    "lexer/compiler/gram_builder.h",
)

PKG_CONFIG = f"""\
prefix=${{pcfiledir}}/../..

Name: gram
Description: A fast lexer, and the compiler of its tables
Version: {__version__}
Cflags: -I${{prefix}}/include/gram
Libs: -L${{prefix}}/lib -lgram
"""


def headers() -> set[Path]:
    """The public headers and all that they include."""
    result = capture(["clang", "-MM", *include_flags(Path("lexer")), *PUBLIC_HEADERS], IMPORT_ROOT)
    if result.returncode != 0:
        fail(f"the public headers do not compile:\n{result.stdout}")
    return {IMPORT_ROOT / word for word in result.stdout.split() if word.endswith(".h")}


def install(prefix: Path) -> None:
    for folder in ("include/gram", "lib/pkgconfig"):
        (prefix / folder).mkdir(parents=True, exist_ok=True)
    (library,) = bazel.build("//tools/build:libgram")
    shutil.copyfile(library, prefix / "lib" / library.name)
    for header in headers():
        shutil.copyfile(header, prefix / "include" / "gram" / header.name)
    (prefix / "lib" / "pkgconfig" / "gram.pc").write_text(PKG_CONFIG)
    say(f"installed in {prefix}; `pkg-config --cflags --libs gram` gives the flags")
