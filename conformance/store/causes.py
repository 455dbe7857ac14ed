"""A cause: an intended difference between two lexers, written as a rewrite that takes it out of a source."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from gram.conformance.adapters.function import imported
from gram.errors import GramError
from gram.visible import clip, decode, encode

# A rewrite that is still at work after so many rounds, or has made the source so much longer, would never end.
SPARE_ROUNDS = 100  # Beyond one for each byte, which `\(\)` needs to take `((()))` apart.
MOST_GROWTH = 64


@dataclass(frozen=True)
class Cause:
    name: str
    reason: str = field(default="", compare=False)
    match: str | None = None  # With `replace`, as re.sub takes them.
    replace: str = ""
    repair: str | None = None  # Or else MODULE:FUNCTION, from bytes to bytes,
    folder: Path = field(default=Path(), compare=False)  # which is imported from here.

    def check(self) -> None:
        """Raises ValueError, naming the key that is wrong."""
        if (self.match is None) == (self.repair is None):
            raise ValueError("a cause needs either match and replace, or repair")
        if self.match is not None:
            try:
                pattern = re.compile(self.match)
            except (re.error, OverflowError) as error:
                raise ValueError(f"match: {error}") from None
            try:
                pattern.sub(self.replace, "")
            except (re.error, IndexError) as error:
                raise ValueError(f"replace: {error}") from None
        elif not re.fullmatch(r"[\w.]+:\w+", self.repair or ""):
            raise ValueError("repair: the form is MODULE:FUNCTION")

    def apply(self, source: bytes) -> bytes:
        """Rewrites the source until nothing changes."""
        last = source
        for _ in range(len(source) + SPARE_ROUNDS):
            if (rewritten := self._rewrite(last)) == last:
                return last
            if len(last := rewritten) > MOST_GROWTH * (len(source) + 1):
                break
        raise GramError(f"the cause {self.name} never stops changing `{clip(source, 60)}`")

    def _rewrite(self, source: bytes) -> bytes:
        if self.match is not None:
            return encode(re.sub(self.match, self.replace, decode(source)))
        try:
            rewritten = _function(self.repair, self.folder)(source)
        except Exception as error:
            raise GramError(f"the repair of the cause {self.name} failed on `{clip(source, 60)}`: {error!r}") from None
        if not isinstance(rewritten, bytes):
            raise GramError(f"the repair of the cause {self.name} must give bytes, not {type(rewritten).__name__}")
        return rewritten


@cache
def _function(name: str, folder: Path) -> Callable[[bytes], object]:
    return imported(name, folder)
