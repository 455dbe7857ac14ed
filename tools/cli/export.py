"""`gram export`: writes a language's static C tables and the run-time sources, or checks an export."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from gram import export
from gram.export.sources import Options
from gram.language import LanguageError
from gram.tools.cli import options
from gram.visible import visible

EXAMPLE = """\
gram export json build/json && cc -std=c11 -O2 -c build/json/*.c
gram export demo.toml build/demo --prefix demo --no-runtime
gram export --check json build/json"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_language_argument(parser)
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if missing; files of your own there are kept")
    add = parser.add_argument
    add("--check", action="store_true", help="write nothing; exit 1 if a file was edited or the export is stale")
    add("--force", action="store_true", help="replace files that were edited, or are of another export")
    add("--prefix", metavar="NAME", help="start every generated name with this (default: gram)")
    add("--no-runtime", dest="runtime", action="store_false", default=None, help="leave out the run-time sources")
    add("--keep-case", action="store_true", default=None, help="keep the case of keywords and names in their ids")


def run(arguments: argparse.Namespace) -> int:
    language = options.load_language(arguments.language)
    folder: Path = arguments.folder
    given = {key: value for key in ("prefix", "runtime", "keep_case") if (value := getattr(arguments, key)) is not None}
    # A check needs no reminder of how the export was made.
    settings = replace(export.recorded_options(folder) if arguments.check else Options(), **given)
    try:
        if not arguments.check:
            manifest = export.export(language, folder, settings, force=arguments.force)
            print(visible(f"{folder}: {len(manifest['files'])} files, content hash {manifest['content_hash']}"))
            return 0
        faults = export.check(language, folder, settings)
    except LanguageError as error:
        raise LanguageError(f"{arguments.language}: {error}") from None
    for line in faults or [f"{folder}: up to date"]:
        print(visible(line))
    if faults:
        print("gram: export again to bring it up to date; --force replaces your own changes too", file=sys.stderr)
    return int(bool(faults))
