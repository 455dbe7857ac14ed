"""Runs a target of gram_lexer_pair (pair.bzl), which passes its settings in GRAM_PAIR."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from gram.tools.cli.main import BROKEN, main


def run(settings: dict[str, Any], more: list[str]) -> int:
    os.chdir(settings["package"] or ".")  # In the runfiles, where built files lie beside the sources.
    command, language, pair = settings["command"], settings["language"], settings["pair"]
    if command == ["conform"]:
        return _test(language, Path(settings["corpus"]), settings["seeds"], pair)
    corpus = Path(os.environ["BUILD_WORKSPACE_DIRECTORY"], settings["package"], settings["corpus"])
    if command[0] == "fuzz":
        command = [*command, language, *(["--seeds", settings["seeds"]] if settings["seeds"] else [])]
    return main([*command, "--corpus", str(corpus), *pair, *more])


def _test(language: str, corpus: Path, seeds: str | None, pair: list[str]) -> int:
    checks = [["conform", language, "--corpus", str(corpus)]] if any(corpus.rglob("*.in")) else []
    checks += [["compare", language, seeds]] if seeds else []
    if not checks:
        print(f"gram: there is nothing to test: {corpus} has no case, and the target has no seeds", file=sys.stderr)
        return BROKEN
    return max(main([*check, *pair]) for check in checks)


if __name__ == "__main__":
    sys.exit(run(json.loads(os.environ["GRAM_PAIR"]), sys.argv[1:]))
