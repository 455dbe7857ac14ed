"""`gram cflags`: prints the Clang flags that build a lexer of your own as a library that guides the engines."""

import argparse

from gram.conformance.adapters.library import BUILD_FLAGS, HEADER

EXAMPLE = "clang $(gram cflags) adapter.c -o lexer.so"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--header", action="store_true", help="print gram_adapter.h, which declares the entry point")


def run(arguments: argparse.Namespace) -> int:
    print(HEADER.read_text().rstrip() if arguments.header else " ".join(BUILD_FLAGS))
    return 0
