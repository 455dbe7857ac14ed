"""Writing files so that a kill or a full disk leaves either all of a file or none of it."""

import fcntl
import os
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

STAGING_PREFIX = ".staging-"


def write_together(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes every file aside, and only then moves them into `folder`, in order."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=STAGING_PREFIX, dir=folder) as staging:
        for index, data in enumerate(files.values()):
            try:
                Path(staging, str(index)).write_bytes(data)
            except OSError as error:
                error.filename = str(folder)  # A failed write names no file.
                raise
        for index, name in enumerate(files):
            _replace(folder / name, Path(staging, str(index)))


def _replace(path: Path, staged: Path) -> None:
    """A file that is replaced keeps who may read it: one of mode 600 stays private."""
    with suppress(FileNotFoundError):
        old = path.stat()
        with suppress(OSError):  # Only root can give a file away.
            os.chown(staged, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
        staged.chmod(stat.S_IMODE(old.st_mode))
    staged.replace(path)


def write_whole(path: Path, data: bytes) -> None:
    write_together(path.parent, {path.name: data})


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[None]:
    """Holds a folder against other processes. Without `wait`, raises BlockingIOError if one has it."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)
