"""The C tokenizer of the Python that runs this module. Literals are its parser's."""

import ast
import keyword
import re
import sys
import token
import tokenize
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from gram.conformance.oracles.drivers.protocol import BYTE_ORDER_MARK, RejectedError, Token, number_literal, serve

# Python 3.11's `tokenize` is a second tokenizer, written in Python. The C one is private there, and counts bytes.
IS_3_11 = sys.version_info[:2] == (3, 11)

OPERATORS = {*token.EXACT_TOKEN_TYPES, "<>"}
UNSEEN = ("COMMENT", "NL", "ENDMARKER")


class Lines:
    """Turns CPython's lines and columns into places in the source."""

    def __init__(self, source: bytes) -> None:
        body = source.removeprefix(BYTE_ORDER_MARK)
        lines = body.splitlines(keepends=True)
        self.starts = list(accumulate(map(len, lines), initial=len(source) - len(body)))
        self.texts = [line.decode() for line in lines]
        if not body or body.endswith((b"\n", b"\r")):
            self.texts.append("")

    def translated(self) -> list[str]:
        """The lines as the compiler reads them, with LF for every line end."""
        return [re.sub(r"\r\n?", "\n", text) for text in self.texts]

    def place(self, line: int, column: int) -> Token:
        text = self.texts[line - 1]
        width = column
        if not text.isascii() and IS_3_11:
            column = len(text.encode()[:width].decode())
        elif not text.isascii():
            width = len(text[:column].encode())
        return {"start": self.starts[line - 1] + width, "length": 0, "line": line, "column": column}

    def line_end(self, line: int) -> Token:
        text = self.texts[line - 1]
        content = text.rstrip("\r\n")
        start = self.starts[line - 1] + len(content.encode())
        return {"start": start, "length": len(text) - len(content), "line": line, "column": len(content)}

    def span(self, start: tuple[int, int], end: tuple[int, int]) -> Token:
        place = self.place(*start)
        return place | {"length": int(self.place(*end)["start"]) - int(place["start"])}


def lex(source: bytes) -> list[Token]:
    try:
        lines = Lines(source)
        return list(_tokens(lines, _tokenize(lines.translated())))
    except (SyntaxError, ValueError, tokenize.TokenError) as error:
        raise RejectedError from error


def _tokens(lines: Lines, items: list[tokenize.TokenInfo]) -> Iterator[Token]:
    indents: list[str] = []
    for kind, item in _with_whole_texts(items):
        if kind in ("INDENT", "DEDENT"):
            indents.append(kind)
            continue
        ours = lines.line_end(item.start[0]) if kind == "NEWLINE" else lines.span(item.start, item.end)
        # Gram puts INDENT and DEDENT at the token that follows them (9.5).
        for indent in indents:
            yield {**ours, "kind": indent, "length": 0}
        indents.clear()
        yield ours | _kind_and_literal(kind, item.string)
    yield from (lines.line_end(len(lines.texts)) | {"kind": indent} for indent in indents)


def _tokenize(lines: list[str]) -> list[tokenize.TokenInfo]:
    """As the compiler has it. The public `tokenize` passes over faults such as `1_` and `)`."""
    generate = tokenize._generate_tokens_from_c_tokenizer  # type: ignore[attr-defined]
    if not IS_3_11:
        return list(generate(iter(lines).__next__))
    # At some faults 3.11 just stops. So it must also reach a statement that is put after the source.
    text = "".join(lines)
    items = [it for it in generate("\npass\n" + text.removesuffix("\n") + "\nlast_line\n") if it.type != token.DEDENT]
    if [it.type for it in items[-3:]] != [token.NEWLINE, token.NAME, token.NEWLINE] or items[-2].string != "last_line":
        raise RejectedError
    return list(generate(text))


def _with_whole_texts(items: list[tokenize.TokenInfo]) -> Iterator[tuple[str, tokenize.TokenInfo]]:
    """CPython cuts the text of an f-string at each `{{`, and gives empty pieces. Gram gives one token, or none."""
    before = None
    in_text = False
    for item in items:
        kind = token.tok_name[item.type].replace("TSTRING", "FSTRING")
        if kind == "FSTRING_MIDDLE":
            in_text = True
        elif kind not in UNSEEN:
            if in_text and before and before.end != item.start:
                yield "FSTRING_MIDDLE", item._replace(start=before.end, end=item.start)
            yield kind, item
            before, in_text = item, False


def _kind_and_literal(kind: str, text: str) -> Token:
    literal = None
    if kind == "NUMBER":
        value = ast.literal_eval(text)
        literal = number_literal(value.imag if isinstance(value, complex) else value)
    elif kind == "STRING":
        literal = _string_literal(text)
    elif kind in ("NAME", "ASYNC", "AWAIT"):
        kind = "KEYWORD" if keyword.iskeyword(text) else "IDENT"
    elif kind != "NEWLINE" and not kind.startswith("FSTRING"):
        if text not in OPERATORS:  # Any ASCII is a token, and the parser refuses `$` or `?`.
            raise RejectedError
        kind = "SYMBOL"
    return {"kind": kind} if literal is None else {"kind": kind, "literal_hex": literal.hex()}


@lru_cache(maxsize=4096)
def _string_literal(text: str) -> bytes | None:
    """An f-string of 3.11 is decoded as if it had no `f`. A named escape leaves a string without a literal (7.9)."""
    quoted = text.lstrip("bfruBFRU")
    prefix = text.removesuffix(quoted).lower().replace("f", "")
    value: str | bytes = ast.literal_eval(prefix + quoted)
    if prefix in ("", "u") and r"\N" in re.findall(r"(?s)\\.", quoted):
        return None
    return value if isinstance(value, bytes) else value.encode("utf-8", "surrogatepass")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.set_int_max_str_digits(0)
    serve(lex)
