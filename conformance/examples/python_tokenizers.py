"""CPython 3.11's two tokenizers: the `tokenize` module, and the one in C that the compiler uses."""

import tokenize
import warnings
from collections.abc import Iterable, Iterator
from itertools import accumulate

warnings.filterwarnings("ignore", "invalid .* literal")  # The C tokenizer warns of `1if`.

LAYOUT = ("NEWLINE", "INDENT", "DEDENT", "ENDMARKER")


def pure(source: bytes) -> Iterator[dict[str, object]]:
    """Its columns count code points."""
    lines = [line.decode() for line in source.splitlines(keepends=True)]
    # Every line end reaches it as LF, as from a file that is open for text.
    text = (line.rstrip("\r\n") + "\n" if line[-1] in "\r\n" else line for line in lines)
    return _placed(tokenize.generate_tokens(text.__next__), map(len, lines))


def compiled(source: bytes) -> Iterator[dict[str, object]]:
    """Its columns count bytes."""
    tokens = tokenize._generate_tokens_from_c_tokenizer(source.decode())  # type: ignore[attr-defined]
    return _placed(tokens, map(len, source.splitlines(keepends=True)))


def _placed(tokens: Iterable[tokenize.TokenInfo], line_lengths: Iterable[int]) -> Iterator[dict[str, object]]:
    line_starts = [0, 0, *accumulate(line_lengths)]
    start = end = 0
    for token in tokens:
        kind = tokenize.tok_name[token.exact_type]
        if kind in LAYOUT:
            start = end  # The C tokenizer gives these no place, so they go at the end of the token before.
        elif kind in ("COMMENT", "NL"):
            continue
        else:
            start, end = (line_starts[line] + column for line, column in (token.start, token.end))
        yield {"kind": kind, "start": start, "length": end - start}
