"""The target for Atheris. It adds each source on which the releases differ to the file DIVERGED, in hex."""

import functools
import importlib
import os
import sys
from typing import TextIO

# Its optional hooks are left off: one breaks `pattern.match(text, position)`, and the other mostly slows it.
atheris = importlib.import_module("atheris")
with atheris.instrument_imports(include=[os.environ["PACKAGE"], "adapters"]):
    adapters = importlib.import_module("adapters")


@functools.cache
def log() -> TextIO:
    return open(os.environ["DIVERGED"], "a", buffering=1)


def compare(data: bytes) -> None:
    diverged, source = log(), data.decode(errors="ignore").encode()
    if adapters.before(source) != adapters.after(source):
        print(source.hex(), file=diverged)


atheris.Setup(sys.argv, compare)
atheris.Fuzz()
