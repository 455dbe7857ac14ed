"""`json` against Python's json module: the tokens, with their literals, must spell the value that it parses."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import NoReturn

from gram import language_file
from gram.conformance.oracles.drivers.protocol import RejectedError, number_literal
from gram.conformance.oracles.oracle import Fact, Oracle, OutsideLexer
from gram.records import Output, TokenRecord


class JsonOracle(Oracle):
    """The module tells no token's place, so it needs no driver."""

    def started(self) -> AbstractContextManager[OutsideLexer]:
        return nullcontext(_expected)

    def observed(self, output: Output) -> list[Fact]:
        return [_fact(token) for token in output[0][:-1]]


def _expected(source: bytes) -> list[Fact]:
    try:
        # An object becomes a tuple of pairs, which keeps a key that is given twice.
        value = json.loads(source.decode("utf-8-sig"), object_pairs_hook=tuple, parse_constant=_refuse)
        return list(_spell(value))
    except (ValueError, RecursionError) as error:
        raise RejectedError from error


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not in RFC 8259")


def _spell(value: object) -> Iterator[Fact]:
    if value is None or isinstance(value, bool):
        yield "KEYWORD", json.dumps(value)
    elif isinstance(value, int | float):
        yield "NUMBER", number_literal(value)
    elif isinstance(value, str):
        yield "STRING", value.encode("utf-8", "surrogatepass")
    elif isinstance(value, list | tuple):
        opener, closer = ("[", "]") if isinstance(value, list) else ("{", "}")
        yield "SYMBOL", opener
        for index, item in enumerate(value):
            if index > 0:
                yield "SYMBOL", ","
            yield from _spell(item) if opener == "[" else (*_spell(item[0]), ("SYMBOL", ":"), *_spell(item[1]))
        yield "SYMBOL", closer


def _fact(token: TokenRecord) -> Fact:
    kind, *_, value, literal = token
    language = language_file.load("json")
    if kind == "KEYWORD":
        return kind, language.keywords[value]
    return kind, language.symbols[value] if kind == "SYMBOL" else literal
