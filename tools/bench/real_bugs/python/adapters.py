"""Both releases of the Python lexer that BUG names, as `before` and `after`. Gram and Atheris both call these."""

import importlib
import os
import sys
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import Any

Tokens = Iterator[dict[str, Any]]
Lexer = Callable[[str], Tokens]


def tinycss2(package: Any) -> Lexer:
    def flattened(nodes: list[Any]) -> Iterator[Any]:
        for node in nodes:
            yield node
            yield from flattened(getattr(node, "content", None) or getattr(node, "arguments", []))

    def lex(text: str) -> Tokens:
        nodes = list(flattened(package.parse_component_value_list(text)))
        lines = [0, *accumulate(len(line) + 1 for line in text.replace("\r", "\n").replace("\f", "\n").split("\n"))]
        starts = [lines[node.source_line - 1] + node.source_column - 1 for node in nodes]
        for node, (start, end) in zip(nodes, pairwise([*starts, len(text)]), strict=True):
            literal = str(getattr(node, "value", ""))
            yield {"kind": node.type, "start": start, "length": max(0, end - start), "literal": literal}

    return lex


def jinja2(package: Any) -> Lexer:
    lexer = package.Environment(lstrip_blocks=True).lexer

    def lex(text: str) -> Tokens:
        end = 0
        for _, kind, value in lexer.tokeniter(text, None):
            start = max(end, text.find(value, end))
            end = start + len(value)
            yield {"kind": kind, "start": start, "length": len(value)}

    return lex


def sqlparse(package: Any) -> Lexer:
    def lex(text: str) -> Tokens:
        start = 0
        for kind, value in package.lexer.tokenize(text):
            yield {"kind": str(kind), "start": start, "length": len(value)}
            start += len(value)

    return lex


def adapter(side: str) -> Callable[[bytes], list[dict[str, Any]]]:
    """Python holds one module of a name, so each release is forgotten once it is imported."""
    name = os.environ["PACKAGE"]
    sys.path.insert(0, os.path.join(os.path.dirname(__file__), f"{os.environ['BUG']}-{side}-packages"))
    lex = {"tinycss2": tinycss2, "jinja2": jinja2, "sqlparse": sqlparse}[name](importlib.import_module(name))
    del sys.path[0]
    for loaded in [it for it in sys.modules if it.partition(".")[0] == name]:
        del sys.modules[loaded]

    def tokens(source: bytes) -> list[dict[str, Any]]:
        try:
            return list(lex(source.decode()))
        except Exception:
            return [{"diagnostic": "rejected", "start": 0, "length": 0}]

    return tokens


before, after = adapter("before"), adapter("after")
