"""Reads the faults from the TOML files of this folder. Each file is a set, and each of its tables a fault."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gram import locations

SWITCH = "GRAM_FAULTS"  # The environment variable that names the faults to switch on, with commas between.


@dataclass(frozen=True, kw_only=True)
class Fault:
    name: str
    set: str
    models: str  # The real bug that it stands for.
    rare: bool = False
    trigger: bytes
    setup: dict[str, Any]  # What the trigger is lexed with, as `Setup.from_table` takes it.
    file: str
    old: str
    new: str

    @property
    def harness(self) -> str:
        """A fault that no shipped language shows needs the harness that makes languages up."""
        return "differential" if isinstance(self.setup["language"], str) else "language"


def load_faults() -> dict[str, Fault]:
    faults: dict[str, Fault] = {}
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items():
            if name in faults:
                raise ValueError(f"{path.name}: {faults[name].set}.toml has a fault named {name} too")
            setup = {key: table.pop(key) for key in ("language", "options", "batch", "path", "check") if key in table}
            faults[name] = Fault(name=name, set=path.stem, setup=setup, trigger=_text(table.pop("trigger")), **table)
    return faults


def built_programs(target: str = "faulty") -> Path:
    """The folder of a target of this package, once Bazel has built it."""
    outputs = locations.CHECKOUT_STATE / "bazel-bin" if locations.IS_CHECKOUT else locations.IMPORT_ROOT
    return outputs / "fuzz/faults" / target


def environment(programs: Path, names: Iterable[str]) -> dict[str, str]:
    """Has any command use a folder of faulty programs, with these faults on."""
    return {"GRAM_PROGRAMS": str(programs.absolute()), SWITCH: ",".join(names)}


def _text(piece: str | list[Any] | dict[str, Any]) -> bytes:
    match piece:
        case str():
            return piece.encode()
        case list():
            return b"".join(map(_text, piece))
        case {"hex": str(digits)}:
            return bytes.fromhex(digits)
        case {"repeat": repeated, "times": int(times)}:
            return _text(repeated) * times
        case {"stairs": line, "times": int(times)}:
            return b"".join(b" " * depth + _text(line) for depth in range(times))
    raise ValueError(f"{piece!r} is no piece of a trigger")
