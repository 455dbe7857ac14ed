"""Checks shipped languages against outside lexers, which it installs as it needs them.

With no path it takes the corpus's confirmed cases, and the real files that come with the outside lexer.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from gram.conformance.oracles.catalog import ORACLES
from gram.conformance.oracles.drivers.protocol import RejectedError
from gram.conformance.oracles.oracle import DriverOracle, Oracle
from gram.errors import GramError
from gram.locations import shipped_corpus
from gram.visible import visible_lines


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m gram.conformance.oracles", description=__doc__)
    parser.add_argument("language", nargs="?", choices=ORACLES, help="by default, all of them")
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a file, or a folder to walk")
    parser.add_argument("--lexer", choices=("c", "reference"), default="c")
    parser.add_argument("--serve", action="store_true", help="become the outside lexer, as a server: adapter")
    arguments = parser.parse_intermixed_args(argv)
    try:
        if arguments.serve:
            serve(ORACLES.get(arguments.language))
        if arguments.paths:
            return check(ORACLES[arguments.language], arguments.lexer, arguments.paths)
        status = 0
        for oracle in [ORACLES[arguments.language]] if arguments.language else ORACLES.values():
            print(f"{oracle.language}:", flush=True)
            status |= check(oracle, arguments.lexer, oracle.real_files(), confirmed_cases(oracle))
        return status
    except (GramError, OSError) as error:
        print(visible_lines(str(error)), file=sys.stderr)
        return 2


def serve(oracle: Oracle | None) -> NoReturn:
    if not isinstance(oracle, DriverOracle):
        raise GramError("--serve needs a language other than json")
    command = [*oracle.command(), *oracle.fuzzing_arguments]
    os.execvp(command[0], list(map(str, command)))


def confirmed_cases(oracle: Oracle) -> list[Path]:
    """The corpus holds Gram's output for these, so both lexers are held to the oracle where it is not installed."""
    return sorted((shipped_corpus() / oracle.language).glob("confirmed-*.in"))


def check(oracle: Oracle, impl: str, paths: list[Path], valid: Sequence[Path] = ()) -> int:
    """A file that the outside lexer rejects is left out, unless it is one of `valid`."""
    files = [*valid, *_files(paths, oracle.suffixes)]
    different = rejected = 0
    with oracle.checker(impl) as first_difference:
        for path in files:
            try:
                difference = first_difference(path.read_bytes())
            except RejectedError:
                difference = f"{oracle.name} refuses it" if path in valid else None
                rejected += difference is None
            except GramError as error:
                raise GramError(f"{path}: {error}") from None
            if difference is not None:
                different += 1
                print(visible_lines(f"{path}: {difference}"), flush=True)
    if rejected == len(files):
        raise GramError(f"found no file that {oracle.name} accepts")
    print(f"{len(files) - rejected - different} agree, {different} differ, {rejected} refused by {oracle.name}")
    return 1 if different else 0


def _files(paths: list[Path], suffixes: tuple[str, ...]) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            files += sorted(found for found in path.rglob("*") if found.suffix in suffixes and found.is_file())
        else:
            files.append(path)
    return files


if __name__ == "__main__":
    sys.exit(main())
