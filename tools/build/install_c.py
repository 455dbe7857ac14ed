"""Installs the C library, its public headers and a pkg-config file."""

import shutil
from pathlib import Path

from gram import __version__
from gram.install.shell import say
from gram.locations import c_files
from gram.tools.build import bazel

PKG_CONFIG = f"""\
prefix=${{pcfiledir}}/../..

Name: gram
Description: A fast lexer, and the compiler of its tables
Version: {__version__}
Cflags: -I${{prefix}}/include/gram
Libs: -L${{prefix}}/lib -lgram
"""


def install(prefix: Path) -> None:
    for folder in ("include/gram", "lib/pkgconfig"):
        (prefix / folder).mkdir(parents=True, exist_ok=True)
    (library,) = bazel.build("//tools/build:libgram")
    shutil.copyfile(library, prefix / "lib" / library.name)
    for header in [*c_files("runtime/include"), *c_files("compiler", "gram_builder.h")]:
        shutil.copyfile(header, prefix / "include" / "gram" / header.name)
    (prefix / "lib" / "pkgconfig" / "gram.pc").write_text(PKG_CONFIG)
    say(f"installed in {prefix}; `pkg-config --cflags --libs gram` gives the flags")
