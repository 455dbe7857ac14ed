"""`gram init`: writes a working pair to edit, from the files in tools/templates."""

import argparse
import json
import os
import shlex
from pathlib import Path

from gram.conformance.adapters.library import HEADER
from gram.errors import GramError
from gram.visible import visible

EXAMPLE = "gram init node lexer-fuzz && cd lexer-fuzz && gram fuzz --pair lexer"

TEMPLATES = Path(__file__).absolute().parents[1] / "templates"
WORKFLOW = ".github/workflows/gram-nightly.yml"

# Each language, with the files in which the user's lexers are to be called.
TO_EDIT = {
    "c": "reference.c and candidate.c",
    "python": "reference.py and candidate.py",
    "rust": "src/lib.rs",
    "go": "lexers.go",
    "node": "reference.cjs and candidate.cjs",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("language", choices=TO_EDIT, help="what your lexers are written in")
    parser.add_argument("folder", metavar="DIR", type=Path, nargs="?", default=Path(), help="(default: this one)")


def run(arguments: argparse.Namespace) -> int:
    folder: Path = arguments.folder
    whole = folder.resolve()
    top = next((above for above in (whole, *whole.parents) if (above / ".git").exists()), whole)
    files = template(arguments.language) | {WORKFLOW: _workflow(whole.relative_to(top))}
    if taken := [name for name in files if _is_taken(folder / name)]:
        advice = f"Name another folder, as in: gram init {arguments.language} {shlex.quote(str(folder / 'lexer-fuzz'))}"
        raise GramError(f"nothing was written, since {folder} has no room for {', '.join(taken)}. {advice}")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(content)
    enter = "" if whole == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
    move = "" if top == whole else f", and move it to {top / '.github/workflows'}"
    for line in (
        f"Wrote {', '.join(files)}.",
        f"It fuzzes as it is: {enter}gram fuzz --pair lexer",
        f"Then call your own lexers in {TO_EDIT[arguments.language]}, and put a few sources in seeds.",
        f"To fuzz nightly, set GRAM_SOURCE in {WORKFLOW}{move}.",
    ):
        print(visible(line))
    return 0


def template(language: str) -> dict[str, bytes]:
    """A language's files by their paths, but for the workflow."""
    files = {
        str(path.relative_to(root)): path.read_bytes()
        for root in (TEMPLATES / language, TEMPLATES / "common")
        for path in sorted(root.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    return files | ({HEADER.name: HEADER.read_bytes()} if language in ("c", "go") else {})


def _workflow(pairs_folder: Path) -> bytes:
    text = (TEMPLATES / "workflows" / Path(WORKFLOW).name).read_text("utf-8")
    quoted = json.dumps(str(pairs_folder), ensure_ascii=False)  # JSON is YAML.
    return os.fsencode(text.replace('PAIRS_FOLDER: "."', f"PAIRS_FOLDER: {quoted}"))


def _is_taken(path: Path) -> bool:
    """By a file or a link of that name, even a broken one, or by one in the place of a folder above it."""
    return os.path.lexists(path) or any(os.path.lexists(above) and not above.is_dir() for above in path.parents)
