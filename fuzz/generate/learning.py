"""Learns what the sources of a user's pair are made of, by watching its lexers in a sandbox."""

import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, pairwise
from typing import NamedTuple, TypeVar

from gram.conformance.adapters.adapter import Constants, Guidance
from gram.conformance.adapters.probe import SAMPLES
from gram.conformance.adapters.sides import AdaptedSide
from gram.conformance.adapters.view import rejection
from gram.conformance.compare.records import Token, named
from gram.conformance.execute.lexers import Failure, LoadedPair
from gram.conformance.execute.sandbox import Sandbox
from gram.conformance.trial import Setup, Trial

MOST_SOURCES = 200
MOST_SOURCES_FOR_A_COMMAND = 10  # Each takes a process.
LONGEST_TEXT = 48  # In bytes, of a token that is kept.
MOST_SORTS = 120
MOST_SHAPES = 16  # Of one sort.
MOST_PROBED_SORTS = 16
LONGEST_HOST = 256  # In bytes, of a source whose tokens are each replaced.
MOST_PLACES = 300
FRAME_PIECES = 24  # The tokens and gaps that a frame may have on each side.

_MARKS = [bytes([mark]) for mark in string.punctuation.encode()]
# What is a string, a comment or a variable in some language: "a", <a>, #a. No seed has to show these.
_GUESSES = [mark + b"a" + end for mark in _MARKS for end in (b"", mark.translate(bytes.maketrans(b"([{<", b")]}>")))]
# Between them they are an escape, a number's prefix or exponent, a string's prefix, and none of these.
_PROBING_LETTERS = (b"q", b"n", b"x", b"e")
_Answer = TypeVar("_Answer")


class Frame(NamedTuple):
    """The text around a place in a source."""

    before: bytes = b""
    after: bytes = b""


class Sort(NamedTuple):
    """The tokens of one kind that start alike. In YAML `"a"`, `'a'` and `a` are all scalars, of three sorts."""

    texts: list[bytes]  # One of each shape, the shortest first.
    frame: Frame  # The least that makes the first a token of this kind. In a template, a number needs `{{` before it.


@dataclass
class Learned:
    constants: list[Constants] = field(default_factory=list)  # Of each side that is a user's.
    sorts: list[Sort] = field(default_factory=list)
    gaps: list[bytes] = field(default_factory=list)  # What stands between two tokens.
    places: list[tuple[bytes, Frame]] = field(default_factory=list)  # Tokens, each in the whole of its source.
    slots: list[Frame] = field(default_factory=list)  # Where the lexer tells letters apart, as between `"\` and `"`.


class Learner:
    """Tokens come from the reference side. A crash is left for the engines to find, and a hang ends the learning."""

    def __init__(self, sandbox: Sandbox, setup: Setup, should_end: Callable[[], bool] = lambda: False) -> None:
        self._sandbox, self._setup, self._should_end = sandbox, setup, should_end
        self._has_hung = False
        sandbox.call(Trial(setup, b""), _load)

    def learn(self, sources: Iterable[bytes]) -> Learned:
        """It looks at the first of `sources`, and gives what it has when it is told to end."""
        is_slow = self._setup.pair.reference.startswith("cmd:")
        given = list(islice(sources, MOST_SOURCES_FOR_A_COMMAND if is_slow else MOST_SOURCES))
        constants = self._sandbox.call(Trial(self._setup, next(iter(given), b"a")), _constants)
        learned = Learned([] if isinstance(constants, Failure) else constants)
        seen: dict[tuple[str, bytes], list[tuple[Token, bytes]]] = defaultdict(list)
        for source in dict.fromkeys(given if is_slow else chain(given, SAMPLES, _GUESSES)):
            tokens = self._ask(_tokens, source) or []
            learned.gaps += (source[one.end : other.start] for one, other in pairwise(tokens))
            for token in tokens:
                text = source[token.start : token.end]
                if len(text) <= LONGEST_TEXT:
                    seen[token.kind, start_of(text)].append((token, source))
                if len(tokens) > 2 and len(source) <= LONGEST_HOST and len(learned.places) < MOST_PLACES:
                    learned.places.append((text, Frame(source[: token.start], source[token.end :])))
        learned.gaps = _one_of_each_shape(gap for gap in learned.gaps if len(gap) <= LONGEST_TEXT)
        for places in islice(seen.values(), MOST_SORTS):
            token, source = min(places, key=lambda place: (place[0].length, len(place[1])))
            texts = _one_of_each_shape([source[token.start : token.end], *(it[at.start : at.end] for at, it in places)])
            learned.sorts.append(Sort(texts, (not is_slow and self._ask(partial(_frame, token), source)) or Frame()))
        for text, frame in () if is_slow else islice(_worth_probing(learned.sorts), MOST_PROBED_SORTS):
            learned.slots += self._ask(partial(_slots, frame), text) or []
        return learned

    def _ask(self, question: Callable[[LoadedPair, bytes], _Answer], source: bytes) -> _Answer | None:
        if self._has_hung or self._should_end():
            return None
        answer = self._sandbox.call(Trial(self._setup, source), question)
        self._has_hung = isinstance(answer, Failure) and answer.kind == "hang"
        return None if isinstance(answer, Failure) else answer


def start_of(text: bytes) -> bytes:
    """It is the same for all names and keywords, and for all numbers."""
    return _shape(text[:1])


def _shape(text: bytes) -> bytes:
    """`"ab"` has the shape of `"xyz"`, but not of `"a\\n"`."""
    return re.sub(rb"[0-9]+", b"0", re.sub(rb"[A-Za-z\x80-\xff]+", b"a", text))


def _one_of_each_shape(texts: Iterable[bytes]) -> list[bytes]:
    by_shape: dict[bytes, bytes] = {}
    for text in sorted(dict.fromkeys(texts), key=len):
        by_shape.setdefault(_shape(text), text)
    return list(by_shape.values())[:MOST_SHAPES]


def _worth_probing(sorts: list[Sort]) -> Iterator[tuple[bytes, Frame]]:
    """An operator has no inside, and one name stands for all the keywords. What is quoted goes first."""
    by_start: dict[tuple[bytes, Frame], bytes] = {}
    for texts, frame in sorted(sorts, key=lambda sort: sort.texts[0][-1:].isalnum() and not sort.texts[0].isalnum()):
        if re.search(rb"\w", texts[0]):
            by_start.setdefault((start_of(texts[0]), frame), texts[0])
    return ((text, frame) for (_, frame), text in by_start.items())


# The rest runs in the sandbox.


def _load(loaded: LoadedPair, source: bytes) -> None:
    Guidance.is_wanted = True  # Only then does a server tell its constants.
    for side in (0, 1):
        loaded.lexer(side)


def _constants(loaded: LoadedPair, source: bytes) -> list[Constants]:
    return [side.constants(source) for side in map(loaded.lexer, (0, 1)) if isinstance(side, AdaptedSide)]


def _tokens(loaded: LoadedPair, source: bytes) -> list[Token]:
    """Those with a text, of a source that the reference accepts."""
    outcome = loaded.run(0, source)
    if isinstance(outcome, Failure) or rejection(outcome):
        return []
    return [token for token in named(outcome)[0] if source[token.start : token.end]]


def _frame(token: Token, loaded: LoadedPair, source: bytes) -> Frame:
    """Takes away as much of the source as leaves the token what it is."""
    text = source[token.start : token.end]

    def holds(before: list[bytes], after: list[bytes]) -> bool:
        start = b"".join(before)
        tokens = _tokens(loaded, start + text + b"".join(after))
        return (token.kind, len(start), len(text)) in (it.outline for it in tokens)

    if holds([], []):
        return Frame()
    cuts = sorted({0, len(source), *(cut for it in _tokens(loaded, source) for cut in (it.start, it.end))})
    before = [source[start:end] for start, end in pairwise(cuts) if end <= token.start]
    after = [source[start:end] for start, end in pairwise(cuts) if start >= token.end]
    after = next((after[:count] for count in range(FRAME_PIECES) if holds(before, after[:count])), after)
    tails = (before[len(before) - count :] for count in range(min(FRAME_PIECES, len(before))))
    before = next((tail for tail in tails if holds(tail, after)), before)
    if max(len(before), len(after)) > FRAME_PIECES:
        return Frame()
    for at in reversed(range(len(before))):
        before = shorter if holds(shorter := before[:at] + before[at + 1 :], after) else before
    for at in reversed(range(len(after))):
        after = shorter if holds(before, shorter := after[:at] + after[at + 1 :]) else after
    return Frame(b"".join(before), b"".join(after))


def _slots(frame: Frame, loaded: LoadedPair, token: bytes) -> list[Frame]:
    """Puts letters into a token, alone and after each punctuation mark, and sees whether it matters which."""

    def is_slot(place: Frame) -> bool:
        effects = (_tokens(loaded, place.before + letter + place.after) for letter in _PROBING_LETTERS)
        return len({tuple(token.outline for token in tokens) for tokens in effects}) > 1

    places = [(token[:1] + mark, token[1:] or b"1") for mark in (b"", *_MARKS)] + [(b"", token), (token, b"")]
    return list(filter(is_slot, (Frame(frame.before + before, after + frame.after) for before, after in places)))
