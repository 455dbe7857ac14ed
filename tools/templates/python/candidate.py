"""The lexer to test. Call yours here, and yield a dict for each token."""

import re
from collections.abc import Iterator

TOKEN = re.compile(r"(?P<NUMBER>[0-9]+)|(?P<OPERATOR>[-+*/()])|[^ \n]")


def tokens(source: bytes) -> Iterator[dict[str, object]]:
    for match in TOKEN.finditer(source.decode()):
        if not match.lastgroup:
            raise ValueError("unexpected character")
        yield {"kind": match.lastgroup, "start": match.start(), "length": len(match[0])}
