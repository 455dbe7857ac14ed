"""Opens a source of any size without holding it in memory, and refuses one that is past the limit."""

import io
import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, TypeAlias

from gram import _native
from gram.errors import GramError
from gram.visible import visible

Source: TypeAlias = bytes | mmap.mmap

_SMALL = 1 << 22  # Up to this many bytes, reading is as good as mapping.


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


def forget_pages(source: Source) -> None:
    """Takes what has been read of a mapped file out of this process's memory. It comes back if it is read again."""
    if isinstance(source, mmap.mmap):
        source.madvise(mmap.MADV_DONTNEED)


def _open(stream: IO[bytes], name: str) -> Source:
    if stream.seekable() and stream.tell() == 0 and (size := _size(stream)) > _SMALL:
        _check_size(size, name)
        return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    piece = stream.read(_SMALL)
    return piece if len(piece) < _SMALL else _spool(piece, stream, name)


def _size(stream: IO[bytes]) -> int:
    try:
        return os.fstat(stream.fileno()).st_size
    except io.UnsupportedOperation:
        return 0


def _spool(piece: bytes, stream: IO[bytes], name: str) -> Source:
    """A pipe cannot be mapped, so a long one goes through a temporary file."""
    import tempfile

    with tempfile.TemporaryFile() as spool:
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
