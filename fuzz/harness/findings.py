"""Findings: the few diverging inputs, out of perhaps millions, that a harness hands to the campaign.

A common fault must not bury a rare one with the same signature. So a difference is judged by the text that it stands
on, and kept unless that text has every trait of one kept before. The kept ones soon shrink to the bare triggers of
the common fault, and from then on whatever lacks those triggers stands out.
"""

import json
import string
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from gram import files
from gram.conformance.compare.differences import Difference
from gram.conformance.trial import Setup, Trial

# How many to keep for one signature and size: with new classes of bytes, and with new letters alone.
MOST_NEW_CLASSES: Final = 48
MOST_NEW_LETTERS: Final = 8
SEEN_BYTES: Final = 512  # Of a longer text, only this much of each end.


@dataclass(frozen=True)
class Finding:
    trial: Trial
    signature: str = ""  # Empty when an engine saw a crash or a hang.
    start: int = 0  # The text that the difference stands on.
    end: int = 0
    log: str = ""  # What the engine printed as the harness failed.

    def save(self, path: Path) -> None:
        trial = {"setup": self.trial.setup.to_table(), "source_hex": self.trial.source.hex()}
        table = trial | {"signature": self.signature, "start": self.start, "end": self.end, "log": self.log}
        files.write_whole(path, json.dumps(table).encode())

    @staticmethod
    def load(path: Path) -> "Finding":
        table = json.loads(path.read_bytes())
        trial = Trial(Setup.from_table(table["setup"]), bytes.fromhex(table["source_hex"]))
        return Finding(trial, table["signature"], table["start"], table["end"], table["log"])


def _class_of(byte: int) -> int:
    if chr(byte) in string.digits:
        return ord("0")
    if chr(byte) in string.ascii_letters:
        return ord("a")
    if byte < 0x80:
        return byte
    return byte & 0xC0 if byte < 0xE0 else byte & 0xF0  # A continuation byte, or the lead of 2, 3 or 4.


_CLASSES: Final = bytes(_class_of(byte) for byte in range(256))
_LETTERS: Final = bytes(byte if chr(byte) in string.ascii_letters else _class_of(byte) for byte in range(256))


class Sieve:
    """Decides which differences are unlike those that came before."""

    def __init__(self) -> None:
        self.count = 0
        self._kept: dict[tuple[str, int], list[tuple[frozenset[int], frozenset[int], int]]] = {}

    def sift(self, source: bytes, difference: Difference) -> tuple[int, bool]:
        """Gives the number of the kept difference that stands for this one, and whether it is this one."""
        # Nothing says where in the source an exception came from, so most of its text is noise.
        is_placed = difference.stream != "outcome"
        text = source[difference.lead : difference.end] if is_placed else source
        size = len(text).bit_length() // 2 if is_placed else 0
        if len(text) > 2 * SEEN_BYTES:
            text = text[:SEEN_BYTES] + text[-SEEN_BYTES:]
        classes, letters = frozenset(text.translate(_CLASSES)), frozenset(text.translate(_LETTERS))
        kept = self._kept.setdefault((difference.signature, size), [])
        alike = [entry for entry in kept if entry[0] <= classes]
        for _, kept_letters, number in alike:
            if kept_letters <= letters:
                return number, False
        if len(alike) >= (MOST_NEW_LETTERS if is_placed else 1):
            return alike[0][2], False
        # What has the traits of this one and more no longer needs a place, which leaves room for a rare fault.
        kept[:] = [entry for entry in kept if not letters < entry[1]]
        if len(kept) >= MOST_NEW_CLASSES:
            richest = max(kept, key=lambda entry: len(entry[0]))
            if len(richest[0]) <= len(classes):
                return richest[2], False
            kept.remove(richest)
        kept.append((classes, letters, self.count))
        self.count += 1
        return self.count - 1, True
