"""The short texts that a Python lexer's source spells out, for the engines' dictionary.

Coverage gives no hint towards `word == "async"`, which is one branch. Nothing is imported or run here.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gram.conformance.adapters import trust
from gram.conformance.pair import FIELDS, Pair

LONGEST_WORD = 32
MOST_WORDS = 1000
MOST_MODULES = 50


def words_of(pair: Pair) -> list[bytes]:
    """Reads each `python:` module, and what it imports from the user's folder."""
    modules = [(impl.split(":")[1], trust.folder_of(impl)) for impl in pair.impls if impl.startswith("python:")]
    waiting = [(_file_of(name, folder), folder) for name, folder in modules]
    words: dict[bytes, None] = {}
    read: set[Path] = set()
    while waiting and len(read) < MOST_MODULES:
        file, folder = waiting.pop(0)
        if file and file not in read:
            read.add(file)
            for node in _nodes(file):
                words |= dict.fromkeys(_texts(node))
                waiting += [(imported, folder) for imported in _imports(node, file, folder)]
    return list(words)[:MOST_WORDS]


def _nodes(file: Path) -> Iterator[ast.AST]:
    with suppress(SyntaxError, ValueError):  # The lexer may never import it.
        yield from ast.walk(ast.parse(file.read_bytes()))


def _texts(node: ast.AST) -> Iterator[bytes]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes) and node.value not in FIELDS:
        text = node.value.encode(errors="ignore") if isinstance(node.value, str) else node.value
        if 0 < len(text) <= LONGEST_WORD:
            yield text


def _imports(node: ast.AST, file: Path, folder: Path) -> list[Path | None]:
    if isinstance(node, ast.Import):
        return [_file_of(alias.name, folder) for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.level <= len(file.parents):
        root = file.parents[node.level - 1] if node.level else folder
        names = [node.module or "", *(f"{node.module or ''}.{alias.name}" for alias in node.names)]
        return [_file_of(name, root) for name in names]
    return []


def _file_of(module: str, folder: Path) -> Path | None:
    stem = folder.joinpath(*module.split("."))
    return next((path for path in (stem / "__init__.py", Path(f"{stem}.py")) if path.is_file()), None)
