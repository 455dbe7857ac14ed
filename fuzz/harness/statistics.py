"""What a harness has done so far. The files outlive it, and a harness that starts again adds to them."""

import os
import struct
from dataclasses import dataclass
from pathlib import Path

# The `Statistics` of harness/job.c, which maps this file: two counters, the names reached, and an error message.
_SHARED = struct.Struct("=QQ16384s4096s")
_HIT_COUNT = struct.Struct("=Q")


@dataclass(frozen=True)
class Statistics:
    executions: int
    compared: int  # Inputs that were really lexed, so not those whose language was refused.
    reached: frozenset[str]  # Token kinds and diagnostic codes.
    hits: dict[str, int]  # By the name of a finding's file, the differences that it stands for.


def empty_files() -> dict[str, bytes]:
    """The zeros take their room now, so that a harness can still say that the disk is full."""
    return {"statistics": bytes(_SHARED.size), "hits": b""}


def finding_name(number: int) -> str:
    return f"{number}.json"


def read(folder: Path) -> Statistics:
    executions, compared, names, _ = _SHARED.unpack((folder / "statistics").read_bytes())
    reached = frozenset(names.decode(errors="replace").split("\n")[:-1])
    counts = enumerate(_HIT_COUNT.iter_unpack((folder / "hits").read_bytes()))
    return Statistics(executions, compared, reached, {finding_name(number): hits for number, (hits,) in counts if hits})


def read_error(folder: Path) -> str | None:
    message: bytes = _SHARED.unpack((folder / "statistics").read_bytes())[-1]
    return message.partition(b"\0")[0].decode(errors="replace") or None


class HitCounts:
    """The harness's side of `Statistics.hits`: a count for each finding, by number."""

    def __init__(self, folder: Path) -> None:
        self._file = os.open(folder / "hits", os.O_RDWR)

    def new_number(self) -> int:
        """Takes a number that no finding of this job has had."""
        number = os.fstat(self._file).st_size // _HIT_COUNT.size
        os.pwrite(self._file, _HIT_COUNT.pack(0), number * _HIT_COUNT.size)
        return number

    def add_hit(self, number: int) -> None:
        offset = number * _HIT_COUNT.size
        (hits,) = _HIT_COUNT.unpack(os.pread(self._file, _HIT_COUNT.size, offset))
        os.pwrite(self._file, _HIT_COUNT.pack(hits + 1), offset)
