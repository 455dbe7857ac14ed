"""`python` against CPython 3.11's C tokenizer: kinds, spans, positions and layout, and literals against its parser."""

import ast
import keyword
import re
import sys
import token
import tokenize
import warnings
from functools import lru_cache

from gram.conformance.oracles.oracle import (
    BYTE_ORDER_MARK,
    Fact,
    Lines,
    Oracle,
    OutOfScopeError,
    errors,
    number_literal,
)
from gram.errors import GramError
from gram.records import Output

# CPython gives these no position, or one of its own, so only their order is compared.
LAYOUT = ("NEWLINE", "INDENT", "DEDENT")

IS_AVAILABLE = sys.version_info[:2] == (3, 11)


def expected(source: bytes) -> list[Fact]:
    if not IS_AVAILABLE:
        raise GramError("the check against CPython must run on Python 3.11, whose tokens `python` describes")
    with warnings.catch_warnings(action="ignore"):
        try:
            text = source.decode("utf-8-sig")
            compile(source, "source", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise OutOfScopeError from error
        lines = Lines(source)
        if source.startswith(BYTE_ORDER_MARK):
            lines.starts[0] = len(BYTE_ORDER_MARK)
        tokens = tokenize._generate_tokens_from_c_tokenizer(text)  # type: ignore[attr-defined]
        return [_fact(item, lines) for item in tokens]


def observed(output: Output) -> list[Fact]:
    tokens = output[0][:-1]
    return errors(output) + [item[:1] if item[0] in LAYOUT else (*item[:5], item[7]) for item in tokens]


def _fact(item: tokenize.TokenInfo, lines: Lines) -> Fact:
    kind = token.tok_name[item.type]
    if kind in LAYOUT:
        return (kind,)
    span = lines.span(lines.offset(*item.start), lines.offset(*item.end))
    if kind == "NUMBER":
        value = ast.literal_eval(item.string)
        return (kind, *span, number_literal(value.imag if isinstance(value, complex) else value))
    if kind == "STRING":
        return (kind, *span, _string_literal(item.string))
    if kind in ("NAME", "ASYNC", "AWAIT"):
        return ("KEYWORD" if keyword.iskeyword(item.string) else "IDENT", *span, None)
    return ("SYMBOL", *span, None)


@lru_cache(maxsize=4096)
def _string_literal(text: str) -> bytes | None:
    """An f-string is decoded as if it had no `f`. A named escape leaves a string without a literal (7.9)."""
    quoted = text.lstrip("bfruBFRU")
    prefix = text.removesuffix(quoted).lower().replace("f", "")
    if prefix in ("", "u") and r"\N" in re.findall(r"(?s)\\.", quoted):
        return None
    value: str | bytes = ast.literal_eval(prefix + quoted)
    return value if isinstance(value, bytes) else value.encode("utf-8", "surrogatepass")


ORACLE = Oracle(language="python", name="CPython", suffixes=(".py",), expected=expected, observed=observed)
