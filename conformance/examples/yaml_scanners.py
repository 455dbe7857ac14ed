"""Adapters for PyYAML's two scanners: the one in Python, and libyaml. Also a repair that no regex can make."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml


def _tokens(source: bytes, loader: type) -> Iterator[dict[str, Any]]:
    for token in yaml.scan(source.decode(), loader):
        start, end = token.start_mark, token.end_mark
        value = getattr(token, "value", None)
        yield {
            "kind": type(token).__name__.removesuffix("Token"),
            "start": start.index,
            "length": end.index - start.index,
            "line": start.line,
            "column": start.column,
            "literal": None if value is None else str(value),
        }


def pure(source: bytes) -> Iterator[dict[str, Any]]:
    return _tokens(source, yaml.BaseLoader)


def compiled(source: bytes) -> Iterator[dict[str, Any]]:
    return _tokens(source, yaml.CBaseLoader)


def drop_stray_closer(source: bytes) -> bytes:
    """Takes out the first `]` or `}` that closes nothing. Only a scanner can tell, since `"["` opens nothing."""
    if b"]" not in source and b"}" not in source:
        return source
    text = source.decode()
    with suppress(yaml.YAMLError, ValueError, OverflowError):
        scanner = yaml.BaseLoader(text)
        while not scanner.done:
            scanner.fetch_more_tokens()
            if scanner.flow_level < 0:
                return (text[: scanner.index - 1] + text[scanner.index :]).encode()
    return source
