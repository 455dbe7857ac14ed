"""The lexer that you trust. Call yours here, and yield a dict for each token."""

from collections.abc import Iterator


def tokens(source: bytes) -> Iterator[dict[str, object]]:
    text, start = source.decode(), 0
    while start < len(text):
        end = start + 1
        if text[start] in "0123456789":
            while end < len(text) and text[end] in "0123456789":
                end += 1
            yield {"kind": "NUMBER", "start": start, "length": end - start}
        elif text[start] in "+-*/()":
            yield {"kind": "OPERATOR", "start": start, "length": 1}
        elif text[start] not in " \n":
            raise ValueError("unexpected character")
        start = end
