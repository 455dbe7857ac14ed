"""Opens a source of any size without holding it in memory, and refuses one that is past the limit."""

import io
import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import IO, TypeAlias, cast

from gram import _native
from gram.errors import GramError
from gram.visible import visible

Source: TypeAlias = bytes | mmap.mmap

_SMALL = 1 << 22  # Up to this many bytes, reading is as good as mapping.
_PIECE = 1 << 16


@contextmanager
def open_source(file: str) -> Iterator[Source]:
    """`file` may be `-`. If another program cuts a mapped file short meanwhile, the command ends with status 2."""
    name = "standard input" if file == "-" else file
    with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as stream:
        try:
            source = _open(stream, name)
        except OSError as error:
            raise GramError(f"{name} cannot be read: {error.strerror}") from None
    cut_short = f"{name} was cut short while it was read"
    _native.exit_on_bus_error(f"gram: {visible(cut_short)}\n")
    try:
        yield source
    finally:
        _native.exit_on_bus_error(None)
    if isinstance(source, mmap.mmap) and source.size() < len(source):  # Within its last page, it only reads as zeros.
        raise GramError(cut_short)


def read_standard_input() -> Iterator[bytes]:
    """Each piece as soon as it is there."""
    try:
        while piece := cast(io.BufferedReader, sys.stdin.buffer).read1(_PIECE):
            yield piece
    except OSError as error:
        raise GramError(f"standard input cannot be read: {error.strerror}") from None


def _open(stream: IO[bytes], name: str) -> Source:
    with suppress(io.UnsupportedOperation):  # It is no file.
        if stream.seekable() and stream.tell() == 0 and (size := os.fstat(stream.fileno()).st_size) > _SMALL:
            _check_size(size, name)
            return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    if len(piece := stream.read(_SMALL)) < _SMALL:
        return piece
    import tempfile

    with tempfile.TemporaryFile() as spool:  # A pipe cannot be mapped.
        while piece:
            _check_size(spool.tell() + len(piece), name)
            spool.write(piece)
            piece = stream.read(_SMALL)
        spool.flush()
        return mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ)


def _check_size(size: int, name: str) -> None:
    if size > _native.MAX_SOURCE_LENGTH:
        raise GramError(
            f"{name} is too large: offsets have 32 bits, so the limit is {_native.MAX_SOURCE_LENGTH:,} bytes"
        )
