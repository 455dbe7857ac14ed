"""`gram compare`: runs both lexers on files, and shows the first difference in each."""

import argparse
import os
from functools import partial
from pathlib import Path
from typing import Final, Literal

from gram import locations
from gram.checkout import COMPILED_REFERENCE
from gram.conformance.compare.differences import agree_on, differences
from gram.conformance.execute.compiled_reference import agree_when_compiled
from gram.conformance.execute.lexers import Failure
from gram.conformance.execute.pool import Pool
from gram.conformance.show.alignment import Alignment, align
from gram.conformance.show.display import counted, paint, render
from gram.conformance.store.explain import Explainer
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError
from gram.tools.build.outputs import update
from gram.tools.cli import options, pairs
from gram.visible import visible

EXAMPLE = """\
gram compare python src/ setup.py
git bisect run ./gram compare --bisect c /tmp/case.in"""

SHOWN_IN_FULL = 10
LARGE = 2_000_000  # From so many bytes in all, the compiled reference runs first. It has to be built once.
SKIPPED: Final = "skipped"
EXCUSED: Final = "excused"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_language_argument(parser)
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a folder to walk, or - for standard input")
    pairs.add_pair_arguments(parser)
    parser.add_argument(
        "--bisect", action="store_true", help="exit 125 if the build or the tool is broken, as `git bisect run` expects"
    )


def run(arguments: argparse.Namespace) -> int:
    setup, settings = pairs.setup_from(arguments)
    explainer = Explainer(causes=settings.causes)
    files = list(dict.fromkeys(file for name in arguments.files for file in _expand(name)))
    diverging = skipped = excused = 0
    size = sum(os.path.getsize(file) for file in files if file != options.STANDARD_INPUT)
    if is_compiled := size >= LARGE and "reference" in setup.pair.impls:
        update(COMPILED_REFERENCE)
    with Pool() as pool:
        verdicts = pool.map(partial(_compare, pool, setup, explainer, is_compiled), files)
        for file, alignment in zip(files, verdicts, strict=True):
            if alignment == SKIPPED:
                options.warn(f"{file} is not valid UTF-8, so the lexers did not run on it")
                skipped += 1
            elif alignment == EXCUSED:
                excused += 1
            elif alignment:
                shown = render(alignment) + "\n" if diverging < SHOWN_IN_FULL else alignment.headline
                print(f"{paint(visible(file), 'red')}: {shown}", flush=True)
                diverging += 1
    if skipped == len(files):
        raise GramError("nothing was compared")
    compared = counted(len(files) - skipped, "file")
    if excused:
        print(f"The pair's causes excuse {counted(excused, 'file')}.")
    if diverging:
        print(paint(f"The lexers differ on {diverging:,} of {compared}.", "red"))
        return 1
    print(paint(f"No {'other ' * bool(excused)}difference in {compared}.", "green"))
    return 0


def _expand(name: str) -> list[str]:
    if name == options.STANDARD_INPUT:
        return [name]
    if not Path(name).is_dir():
        os.stat(name)  # A missing file stops the run before it starts.
        return [name]
    if files := [os.path.join(name, path.relative_to(name)) for path in options.files_under(Path(name))]:
        return files
    raise GramError(f"{name}: the folder holds no file")


def _compare(
    pool: Pool, setup: Setup, explainer: Explainer, is_compiled: bool, file: str
) -> Alignment | Literal["skipped", "excused"] | None:
    trial = options.read_trial(file, setup.base, setup.pair)
    if not trial.setup.pair.admits(trial.source):
        return SKIPPED
    sandbox = pool.sandbox(trial.setup.pair)
    if not is_compiled:
        return None if sandbox.holds(trial, agree_on) else _confirm(pool, explainer, trial, file)
    if sandbox.holds(trial, partial(agree_when_compiled, locations.compiled_reference())):
        return None
    sandbox.replace_child()  # Only what the interpreted reference gives is shown.
    verdict = _confirm(pool, explainer, trial, file)
    sandbox.replace_child()
    return verdict


def _confirm(pool: Pool, explainer: Explainer, trial: Trial, file: str) -> Alignment | Literal["excused"]:
    outcomes = pool.run(trial)
    if found := differences(*outcomes):
        rest = explainer.explain(trial, found, lambda it: differences(*pool.run(it)))
        if rest.is_excused:
            return EXCUSED
        return align(rest.trial.source, pool.run(rest.trial)) if rest.causes else align(trial.source, outcomes)
    if too_large := [it for it in outcomes if isinstance(it, Failure) and it.kind == "too-large"]:
        raise GramError(f"{file}: nothing was compared: {too_large[0].detail}")
    raise GramError(f"{file}: the lexers differed once and then agreed, so one depends on what ran before it")
