"""What a rule's callback sees and answers, the same behind both lexers (11.6, 11.7)."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias


class Action(IntEnum):
    ACCEPT = 0
    SKIP = 1
    REJECT = 2


@dataclass
class Match:
    """A callback may change `kind` and `value`, and raise `length` to consume more. Offsets count bytes."""

    source: bytes
    start: int
    length: int
    kind: str
    value: int = 0
    context: object = None

    @property
    def text(self) -> str:
        return self.source[self.start : self.start + self.length].decode(errors="replace")


# Returning None accepts.
Callback: TypeAlias = Callable[[Match], Action | None]
