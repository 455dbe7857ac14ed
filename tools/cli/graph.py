"""`gram graph`: draws the automaton of a language's rules."""

import argparse
import sys

from gram import graph, language_file
from gram.errors import GramError
from gram.tools.cli import options

EXAMPLE = """\
gram graph demo.toml
gram graph demo.toml --format dot | dot -Tsvg > demo.svg"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_language_argument(parser)
    parser.add_argument("--format", choices=graph.FORMATS, default="mermaid", help="default: mermaid")


def run(arguments: argparse.Namespace) -> int:
    language = language_file.load(arguments.language)
    tables = options.compile_tables(language, arguments.language)
    if not language.rule and not language.skip:
        raise GramError(
            f"{arguments.language}: there is nothing to draw, as the language has no [[rule]] and no skip pattern; "
            "the built-in scanners are not part of the automaton"
        )
    sys.stdout.buffer.write(graph.FORMATS[arguments.format](graph.graph_of(language, tables)).encode())
    return 0
