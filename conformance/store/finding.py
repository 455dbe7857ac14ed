"""A finding: an input on which the lexers differed, as it was found, on its way to a case."""

import base64
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gram import files
from gram.conformance.store import first_release
from gram.conformance.trial import Setup, Trial

LONGEST_PLAIN_SOURCE = 1024  # A longer one is nearly always one text repeated, and is stored compressed.


@dataclass(frozen=True)
class Finding:
    trial: Trial
    signature: str = ""  # Empty when an engine saw the harness crash, hang or fail a check.
    start: int = 0  # The text that the difference stands on.
    end: int = 0
    log: str = ""  # What the engine printed as the harness failed.
    is_confirmed: bool = False  # A replay has shown it, so if the lexers agree on it later, it has been fixed.

    def dumps(self) -> bytes:
        """One line of JSON."""
        source = self.trial.source
        table: dict[str, Any] = {"setup": self.trial.setup.to_table()}
        if len(source) <= LONGEST_PLAIN_SOURCE:
            table["source_hex"] = source.hex()
        else:
            table["source_zlib"] = base64.b64encode(zlib.compress(source)).decode()
        table |= {"signature": self.signature, "start": self.start, "end": self.end, "log": self.log}
        return json.dumps(table | {"confirmed": self.is_confirmed}, sort_keys=True).encode() + b"\n"

    @staticmethod
    def loads(line: bytes) -> "Finding":
        """Raises ValueError on anything else."""
        match json.loads(line):
            case {"setup": dict(setup), "signature": str(name), "start": int(start), "end": int(end)} as table:
                if "confirmed" not in table:  # Only the first release left it out.
                    setup = first_release.renamed(setup)
                try:
                    trial = Trial(Setup.from_table(setup), _source(table))
                    return Finding(trial, name, start, end, str(table["log"]), table.get("confirmed") is True)
                except (KeyError, TypeError, zlib.error) as error:
                    raise ValueError(f"it is damaged ({error})") from None
        raise ValueError("it is no finding")

    def save(self, path: Path) -> None:
        files.write_whole(path, self.dumps())

    @staticmethod
    def load(path: Path) -> "Finding":
        return Finding.loads(path.read_bytes())


def _source(table: dict[str, Any]) -> bytes:
    if "source_hex" in table:
        return bytes.fromhex(table["source_hex"])
    return zlib.decompress(base64.b64decode(table["source_zlib"]))
