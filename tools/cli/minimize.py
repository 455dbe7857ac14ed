"""`gram minimize`: shrinks a diverging input, keeping it the same divergence."""

import argparse
import sys
from pathlib import Path

from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT, open_sandbox
from gram.conformance.minimize.minimizer import DEFAULT_SECONDS, Minimizer
from gram.conformance.store.explain import Explainer
from gram.errors import GramError
from gram.tools.cli import options, pairs
from gram.visible import visible

EXAMPLE = "gram minimize python big.py > small.py"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_language_argument(parser)
    parser.add_argument("file", metavar="FILE", help="a source on which the lexers differ, or - for standard input")
    parser.add_argument("--output", "-o", metavar="FILE", type=Path, help="(default: standard output)")
    text = f"when to stop trying (default: {DEFAULT_SECONDS:.0f})"
    parser.add_argument("--time", metavar="SECONDS", type=options.positive_number, default=DEFAULT_SECONDS, help=text)
    pairs.add_pair_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    setup, settings = pairs.setup_from(arguments)
    trial = options.read_trial(arguments.file, setup.base, setup.pair)
    if not trial.setup.pair.admits(trial.source):
        raise GramError(f"{arguments.file} is not valid UTF-8, so the lexers cannot run on it")
    with open_sandbox(
        trial.setup.pair, trial.timeout or settings.timeout or DEFAULT_TIMEOUT, symbolize=False
    ) as sandbox:
        # Only the source is written out, so it must diverge under the settings that it came with.
        minimizer = Minimizer(sandbox, Explainer(causes=settings.causes), keep_setup=True)
        rest = minimizer.explain(trial)
        if not rest.unexplained:
            why = f"the cause {rest.causes[0].name} excuses it" if rest.causes else "the lexers agree"
            print(visible(f"{arguments.file}: {why}, so there is nothing to minimize"), file=sys.stderr)
            return 0
        size, trial, first = len(trial.source), rest.trial, rest.unexplained[0]
        source = minimizer.minimize(trial, first.signature, arguments.time, (first.lead, first.end)).source
        if first.signature not in (it.signature for it in minimizer.differences(trial.with_source(source))):
            source = trial.source  # A hang is shrunk under a short timeout, and may have become merely slow.
    if arguments.output:
        arguments.output.write_bytes(source)
    elif sys.stdout.isatty():
        print(visible(source))
    else:
        sys.stdout.buffer.write(source)
    print(f"{visible(first.signature)}: from {size:,} bytes to {len(source):,}", file=sys.stderr)
    return 1
