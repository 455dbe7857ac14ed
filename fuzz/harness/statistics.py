"""What a harness has done so far. The files outlive it, and a harness that starts again adds to them."""

import os
import struct
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Final

# The `Statistics` of harness/job.c, which maps this file: two counters, the names reached, and an error message.
_SHARED = struct.Struct("=QQ16384s4096s")
_COUNT = struct.Struct("=Q")

# The places in the file "counts". After them comes one for each cause and case, for the inputs that it repaired.
REJECTED_BY_BOTH: Final = 0
EXCUSED: Final = 1
UNEXCUSED: Final = 2
FIRST_REPAIR: Final = 3


@dataclass(frozen=True)
class Inputs:
    run: int = 0
    compared: int = 0  # Both lexers gave tokens.
    rejected_by_both: int = 0  # Both rejected the source, or refused the language.
    excused: int = 0  # They differed, and agreed once what is known was taken out.
    unexcused: int = 0

    def __add__(self, other: "Inputs") -> "Inputs":
        return Inputs(*map(sum, zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Statistics:
    executions: int
    compared: int  # Inputs that were really lexed, so not those whose language was refused.
    reached: frozenset[str]  # Token kinds and diagnostic codes.
    hits: dict[str, int]  # By the name of a finding's file, the differences that it stands for.
    counts: list[int]

    @property
    def inputs(self) -> Inputs:
        return Inputs(self.executions, self.compared, *self.counts[:FIRST_REPAIR])

    @property
    def repairs(self) -> list[int]:
        return self.counts[FIRST_REPAIR:]


def empty_files() -> dict[str, bytes]:
    """The zeros take their room now, so that a harness can still say that the disk is full."""
    return {"statistics": bytes(_SHARED.size), "counts": bytes(FIRST_REPAIR * _COUNT.size), "hits": b""}


def finding_name(number: int) -> str:
    return f"{number}.json"


def read(folder: Path) -> Statistics:
    executions, compared, names, _ = _SHARED.unpack((folder / "statistics").read_bytes())
    reached = frozenset(names.decode(errors="replace").split("\n")[:-1])
    hits = {finding_name(number): count for number, count in enumerate(_read_counts(folder / "hits")) if count}
    return Statistics(executions, compared, reached, hits, _read_counts(folder / "counts"))


def read_error(folder: Path) -> str | None:
    message: bytes = _SHARED.unpack((folder / "statistics").read_bytes())[-1]
    return message.partition(b"\0")[0].decode(errors="replace") or None


class Counts:
    """The harness's side of `Statistics.counts` and `Statistics.hits`."""

    def __init__(self, folder: Path) -> None:
        self._counts, self._hits = (os.open(folder / name, os.O_RDWR) for name in ("counts", "hits"))

    def add(self, place: int) -> None:
        _add_one(self._counts, place)

    def new_finding(self) -> int:
        """Takes a number that no finding of this job has had."""
        number = os.fstat(self._hits).st_size // _COUNT.size
        os.pwrite(self._hits, _COUNT.pack(0), number * _COUNT.size)
        return number

    def add_hit(self, number: int) -> None:
        _add_one(self._hits, number)


def _add_one(file: int, place: int) -> None:
    (count,) = _COUNT.unpack(os.pread(file, _COUNT.size, place * _COUNT.size) or bytes(_COUNT.size))
    os.pwrite(file, _COUNT.pack(count + 1), place * _COUNT.size)


def _read_counts(path: Path) -> list[int]:
    return [count for (count,) in _COUNT.iter_unpack(path.read_bytes())]
