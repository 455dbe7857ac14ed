"""`gram explain`: says what keeps a language's text off the vector path, and how much of some files that is."""

import argparse
import textwrap

from gram import language_file
from gram.slow_steps import Cause, Survey, causes_in
from gram.tools.cli import options
from gram.tools.cli.source import open_source
from gram.visible import clip, visible

EXAMPLE = """\
gram explain demo.toml
gram explain javascript src/*.js"""

_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_language_argument(parser)
    parser.add_argument("files", nargs="*", metavar="FILE", help="text to measure each cause on; - is standard input")


def run(arguments: argparse.Namespace) -> int:
    language = language_file.load(arguments.language)
    tables = options.compile_tables(language, arguments.language)
    if not arguments.files:
        _print_causes(causes_in(language, tables))
        return 0
    survey = Survey(language, tables)
    for file in arguments.files:
        with open_source(file) as source:
            survey.add(file, source)
    _print_costs(survey)
    return 0


def _print_causes(causes: list[Cause]) -> None:
    if not causes:
        print("No rule or option keeps text off the fast path.")
        return
    print("These keep text off the fast path. Name some files to see how much.")
    by_advice: dict[str, list[str]] = {}
    for what, advice in causes:
        by_advice.setdefault(advice, []).append(visible(what))
    for advice, whats in by_advice.items():
        print("", *whats, _paragraph(advice, 2), sep="\n")


def _print_costs(survey: Survey) -> None:
    steps = sum(cost.steps for cost in survey.costs.values())
    if steps == 0:
        print(f"All {survey.matches:,} matches stay on the fast path.")
        return
    print(f"{steps:,} of {survey.matches:,} matches ({steps / survey.matches:.1%}) leave the fast path.")
    print("\nmatches   bytes  cause")
    advised = set()
    for cause, cost in sorted(survey.costs.items(), key=lambda item: -item[1].steps):
        file, line, text = cost.first
        print(f"{cost.steps / survey.matches:7.2%} {cost.size / survey.size:7.2%}  {visible(cause.what)}")
        print(f"{'':17}first at {visible(file)}:{line}: {clip(text, 40)}")
        if cause.advice not in advised:
            print(_paragraph(cause.advice, 17))
        advised.add(cause.advice)


def _paragraph(text: str, indent: int) -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=" " * indent, subsequent_indent=" " * indent, break_on_hyphens=False
    )
