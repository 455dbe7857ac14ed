"""`c` against Clang's raw lexer: the span and position of each token and comment.

Diagnostics are not compared. The raw lexer has none, and real headers hold stray quotes and odd numbers in lines that
the preprocessor drops.
"""

import re
import shutil
import subprocess
from itertools import pairwise

from gram.conformance.oracles.oracle import Fact, Lines, Oracle
from gram.errors import GramError
from gram.records import Output

COMMAND = ("clang", "-cc1", "-std=c11", "-fno-trigraphs", "-x", "c", "-dump-raw-tokens", "-")
LOCATION = re.compile(rb"\tLoc=<<stdin>:(\d+):(\d+)>\n")
# Clang counts a splice at either end as part of a token, and Gram does not (1.8).
SPLICES = rb"(?:\\[ \t\v\f]*(?:\r\n|\r|\n))*"
TOKEN = re.compile(rb"(?s)%s(.*?)%s" % (SPLICES, SPLICES))
BLANK = re.compile(rb"(?:\s|\\[ \t\v\f]*[\r\n])*")


def expected(source: bytes) -> list[Fact]:
    lines = Lines(source)
    # White space is dumped too, so each token ends where the next one starts.
    starts = [lines.offset(int(line), int(column) - 1) for line, column in LOCATION.findall(_dump(source))]
    tokens = (TOKEN.fullmatch(source, start, end) for start, end in pairwise([*starts, len(source)]))
    return [lines.span(*token.span(1)) for token in tokens if token and not BLANK.fullmatch(token[1])]


def observed(output: Output) -> list[Fact]:
    return [token[1:5] for token in output[0][:-1]]


def _dump(source: bytes) -> bytes:
    if shutil.which(COMMAND[0]) is None:
        raise GramError("the check against Clang needs `clang` on PATH")
    result = subprocess.run(COMMAND, input=source, capture_output=True, check=False)
    if result.returncode != 0:
        raise GramError(f"clang failed: {result.stderr[-500:].decode(errors='replace')}")
    return result.stderr


ORACLE = Oracle(
    language="c",
    options={"comments": {"keep": True}},
    name="Clang",
    suffixes=(".h", ".c"),
    expected=expected,
    observed=observed,
)
