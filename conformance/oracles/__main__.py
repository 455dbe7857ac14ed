"""Checks a shipped language against an outside lexer, on files or whole folders."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from gram.conformance.oracles import clang, cpython, python_json
from gram.conformance.oracles.oracle import Oracle, OutOfScopeError
from gram.errors import GramError
from gram.visible import visible_lines

ORACLES = {oracle.language: oracle for oracle in (cpython.ORACLE, clang.ORACLE, python_json.ORACLE)}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m gram.conformance.oracles", description=__doc__)
    parser.add_argument("language", choices=ORACLES)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder to walk")
    parser.add_argument("--lexer", choices=("c", "reference"), default="c")
    arguments = parser.parse_args(argv)
    oracle = ORACLES[arguments.language]
    try:
        return check(oracle, arguments.lexer, _files(arguments.paths, oracle.suffixes))
    except (GramError, OSError) as error:
        print(visible_lines(str(error)), file=sys.stderr)
        return 2


def check(oracle: Oracle, impl: str, files: list[Path]) -> int:
    lex = oracle.open_lexer(impl)
    different = skipped = 0
    for path in files:
        try:
            difference = oracle.first_difference(lex, path.read_bytes())
        except OutOfScopeError:
            skipped += 1
            continue
        if difference is not None:
            different += 1
            print(visible_lines(f"{path}: {difference}"))
    if skipped == len(files):
        raise GramError(f"found no file that {oracle.name} accepts")
    print(f"{len(files) - skipped - different} agree, {different} differ, {skipped} refused by {oracle.name}")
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
