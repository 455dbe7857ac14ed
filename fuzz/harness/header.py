"""The two bytes before a source: the first picks a variant of the language, the second a batch size and a path."""

from array import array
from collections.abc import Iterator
from typing import Final

from gram.conformance.trial import CODE_PATHS_IN_C, DEFAULT_BATCH
from gram.language import Language
from gram.language_file import Table

SIZE: Final = 2
PLAIN: Final = bytes(SIZE)  # The language as it is, lexed in the default way.

_BATCHES: Final = (DEFAULT_BATCH, 0, 1, 2, 3, 7, 8, 15, 16, 17, 31, 33, 63, 64, 65, 1024)
_PATHS: Final = (None, "scalar", "portable", None, None, "scalar", None, "scalar")  # None is the processor's own.

# By the second byte, the batch size and the path.
WAYS: Final = tuple((_BATCHES[byte % 16], _PATHS[byte // 16 % len(_PATHS)]) for byte in range(256))


def variant_of(byte: int, count: int) -> int:
    """Which of `count` variants the first byte picks. Half of its values leave the language as it is."""
    return byte % count if byte >= 128 else 0


def tables(variant_count: int) -> bytes:
    """The meaning of each byte, as the `HeaderTables` of harness/checking.c."""
    variants = [variant_of(byte, variant_count) for byte in range(256)]
    return array(
        "I", variants + [batch for batch, _ in WAYS] + [CODE_PATHS_IN_C.index(path) for _, path in WAYS]
    ).tobytes()


def overlays(language: Language) -> Iterator[Table]:
    """Options that change how a language lexes, but leave its tokens familiar. It may refuse some of them."""
    yield {"diagnostics": {"policy": "stop-on-error"}}
    yield {"diagnostics": {"policy": "stop-on-fatal", "severity": {"invalid-utf8": "fatal", "bad-dedent": "fatal"}}}
    milder = {"unexpected-character": "advice", "malformed-number": "info", "invalid-utf8": "debug"}
    yield {"diagnostics": {"policy": "stop-on-error", "severity": milder | {"unknown-escape": "error"}}}
    yield {"forbid_nul": not language.forbid_nul, "keywords_ignore_case": not language.keywords_ignore_case}
    yield {"line_ends": ["\n", "\r\n"] if "\r" in language.line_ends else ["\n", "\r\n", "\r"]}
    yield {"encoding": "bytes" if language.encoding == "utf-8" else "utf-8"}
    if comments := language.comments:
        yield {"comments": {"keep": not comments.keep}}
        if comments.block:
            yield {"comments": {"keep": True, "nested": not comments.nested}}
    if indentation := language.indentation:
        yield {"indentation": {"mode": "spaces", "max_depth": 2}}
        yield {"indentation": {"mode": "tabs", "tab_width": 1}}
        yield {"indentation": {"mode": "mixed", "tab_width": 4, "consistent_tabs": not indentation.consistent_tabs}}
        yield {"indentation": {"tab_width": 3, "max_depth": 1}, "diagnostics": {"policy": "stop-on-fatal"}}
    else:
        yield {"splices": not language.splices}
