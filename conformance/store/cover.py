r"""What a case covers: the texts that show its divergence, and what to take out of them.

Invariant 4: a known case covers what was seen when it was marked. That is its own input, and the neighbours that
diverged then in the same way (minimize/neighbours.py tries them). A neighbour on which the lexers agreed is kept out.

For a lexer that rejects `"\a"` and `"\v"`, the pattern is

    places    "      \    a or v      "
    gaps         1                3            other text may stand here, but not a lone `\` at 1
    cut              [1, 2)                    the backslash goes, so `["x\vy"]` is repaired to `["xvy"]`

A cover only proposes a repair. Whether that explains an input is for explain.py to find out.
"""

import bisect
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from gram.conformance.compare.differences import Difference
from gram.visible import decode, encode

Span = tuple[int, int]  # From a byte up to another.

MOST_REPEATS = 256  # Of a place. With no limit, searching a long run would take quadratic time.


def group_of(character: str) -> str:
    """Characters past ASCII are tried by length in bytes and Unicode category: `é` is in 2Ll, and `→` in 3Sm."""
    return f"{len(encode(character))}{unicodedata.category(character)}"


@dataclass(frozen=True)
class Place:
    """Stands for one of some texts, `count` times over."""

    characters: str = ""
    words: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    count: int = 1
    may_repeat: bool = False  # As the digits of `0x1p0` do, if `0x11p0` diverges too.

    def regex(self, wide: frozenset[str]) -> bytes:
        """`wide` holds the characters past ASCII of the source to be searched."""
        texts = {*self.characters, *self.words, *(it for it in wide if group_of(it) in self.groups)}
        choices = sorted(map(encode, texts), key=lambda text: (-len(text), text))
        most = self.count + MOST_REPEATS * self.may_repeat
        return b"((?:%s){%d,%d})" % (b"|".join(map(re.escape, choices)) or b"(?!)", self.count, most)


@dataclass(frozen=True)
class Pattern:
    places: tuple[Place, ...]
    cut: Span  # The places that a repair takes out.
    # Before which places other text may stand, each with the characters that made the lexers agree when one stood
    # there alone. The two ends are always open, and are listed only for those characters.
    gaps: dict[int, str] = field(default_factory=dict)

    def cuts(self, source: bytes, difference: Difference) -> Iterator[Span]:
        """What to take out of `source` for each occurrence that touches the difference."""
        is_placed = difference.stream != "outcome"
        first, last = (difference.lead, difference.end) if is_placed else (0, len(source))
        for spans in self._occurrences(source):
            is_touching = spans[0][0] <= last and first <= spans[-1][1]
            if is_touching and not self._agreed_once(source, spans, difference):
                yield from spans[slice(*self.cut)]

    @cached_property
    def _pieces(self) -> list[Span]:
        """The places between two gaps."""
        return list(pairwise(sorted({0, *self.gaps, len(self.places)})))

    def _occurrences(self, source: bytes) -> Iterator[list[Span]]:
        """Gives the span of each place. Around the piece that is cut, it takes the nearest of each other piece."""
        wide = frozenset(re.findall(r"[^\0-\x7f]", decode(source))) if any(it.groups for it in self.places) else None
        found = []
        for first, last in self._pieces:
            regex = b"".join(place.regex(wide or frozenset()) for place in self.places[first:last])
            # Occurrences may overlap, as `aa` does in `aaa`. Those of a long run would take quadratic time.
            is_long = any(place.count > 1 for place in self.places[first:last])
            found.append([list(it.regs[1:]) for it in re.finditer(regex if is_long else b"(?=%s)" % regex, source)])
            if not found[-1]:
                return
        middle = next(index for index, (_, last) in enumerate(self._pieces) if self.cut[0] < last)
        for spans in found[middle]:
            for before in reversed(found[:middle]):
                at = bisect.bisect_right(before, spans[0][0], key=lambda it: it[-1][1])
                spans = before[at - 1] + spans if at else spans
            for after in found[middle + 1 :]:
                at = bisect.bisect_left(after, spans[-1][1], key=lambda it: it[0][0])
                spans = spans + after[at] if at < len(after) else spans
            if len(spans) == len(self.places):
                yield spans

    def _agreed_once(self, source: bytes, spans: list[Span], difference: Difference) -> bool:
        """Whether this occurrence is a neighbour that agreed, such as `elif` where `if` diverged and `lif` did not."""
        start, end = spans[0][0], spans[-1][1]
        if difference.stream == "outcome":
            # Nothing says where it is, so only the very neighbour can be told from a source that holds more.
            edges = ("", "") if start > 0 and end < len(source) else (decode(source[:start]), decode(source[end:]))
        else:
            edges = decode(source[difference.start : start])[-1:], decode(source[end : difference.end])[:1]
        between = {at: decode(source[spans[at - 1][1] : spans[at][0]]) for at in self.gaps if 0 < at < len(spans)}
        between |= {0: edges[0], len(spans): edges[1]}
        return any(len(text) == 1 and text in self.gaps.get(at, "") for at, text in between.items())


@dataclass(frozen=True)
class Cover:
    signatures: tuple[str, ...]  # All that the case's input had.
    languages: tuple[str, ...]  # The folders in whose language it had them.
    patterns: tuple[Pattern, ...]

    @staticmethod
    def of_text(text: str, signatures: list[str], language: str) -> "Cover":
        """Covers one text and no neighbour."""
        patterns = (Pattern((Place(words=(text,)),), (0, 1)),) if text else ()
        return Cover(tuple(sorted(set(signatures))), (language,), patterns)

    def dumps(self) -> bytes:
        return json.dumps(asdict(self), sort_keys=True).encode() + b"\n"

    @staticmethod
    def loads(text: str) -> "Cover":
        """Raises ValueError on anything that `dumps` could not have given."""
        try:
            table = json.loads(text)
            patterns = tuple(_read_pattern(**it) for it in table["patterns"])
            return Cover(tuple(table["signatures"]), tuple(table["languages"]), patterns)
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"it is damaged ({error})") from None


def _read_pattern(places: list[dict[str, Any]], cut: list[int], gaps: dict[str, str]) -> Pattern:
    read = tuple(replace(Place(**it), words=tuple(it["words"]), groups=tuple(it["groups"])) for it in places)
    first, last = cut
    if not 0 <= first < last <= len(read) or not all(0 <= int(at) <= len(read) for at in gaps):
        raise ValueError("a cut or a gap lies outside its pattern")
    return Pattern(read, (first, last), {int(at): text for at, text in gaps.items()})
