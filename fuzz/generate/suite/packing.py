"""Joins many short texts into few sources, such that each is still lexed from the state that it was made for."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from gram.fuzz.generate.suite.automaton import DEAD
from gram.fuzz.generate.suite.probes import Probe
from gram.fuzz.generate.suite.tracing import Tracer

PIECES_IN_A_SOURCE = 60


class Piece(NamedTuple):
    text: str
    start: tuple[int, int] | None  # Where in the text a scan must begin, and in which state.
    ends_source: bool
    is_valid: bool


def piece_of_probe(tracer: Tracer, probe: Probe, prefixes: list[str]) -> Piece | None:
    """None if no source starts a scan of this text in that state: after a word, `1` may always be part of the word."""
    automaton = tracer.automaton
    assert automaton is not None
    for prefix in prefixes:
        if (start := (len(prefix), probe.start)) in tracer.trace(prefix + probe.text).starts:
            # What comes next must not make the match longer, or it would hide where the match ends.
            confirmed = probe.text + automaton.confirmation(automaton.after(probe.start, probe.text))
            state = automaton.after(probe.start, confirmed)
            stops = (it for it in ("", " ", *automaton.letters.values()) if automaton.after(state, it or "\n") == DEAD)
            text = prefix + (probe.text if probe.ends_source else confirmed + next(stops, ""))
            return piece_of(tracer, text, start, probe.ends_source)
    return None


def piece_of(tracer: Tracer, text: str, start: tuple[int, int] | None = None, ends_source: bool = False) -> Piece:
    closed = None if ends_source else tracer.closed(text)
    trace = tracer.trace(closed or text)
    if closed and start and start not in trace.starts:
        return piece_of(tracer, text, start, ends_source=True)
    return Piece(closed or text, start, closed is None, trace.is_valid)


def pack(tracer: Tracer, pieces: Iterable[Piece]) -> Iterator[str]:
    """Valid pieces stay apart from the others, for a lexer that gives up at the first error."""
    distinct = list(dict.fromkeys(pieces))
    for is_valid in (True, False):
        left = [piece for piece in distinct if piece.is_valid == is_valid]
        while left:
            groups, left = _groups(left), []
            for group in groups:
                while spoiled := _spoiled(tracer, group):
                    left += spoiled
                    group = [piece for piece in group if piece not in spoiled]
                yield "".join(piece.text for piece in group)


def _groups(pieces: list[Piece]) -> list[list[Piece]]:
    middles, lasts = ([piece for piece in pieces if piece.ends_source == is_last] for is_last in (False, True))
    groups = [middles[at : at + PIECES_IN_A_SOURCE] for at in range(0, len(middles), PIECES_IN_A_SOURCE)]
    return [[*(groups.pop() if groups else ()), last] for last in lasts] + groups


def _spoiled(tracer: Tracer, group: list[Piece]) -> list[Piece]:
    """The pieces whose scan begins otherwise after the ones before them. The first is never among them."""
    starts = set(tracer.trace("".join(piece.text for piece in group)).starts)
    placed = zip(group[1:], accumulate(len(piece.text) for piece in group), strict=False)
    return [piece for piece, at in placed if piece.start and (at + piece.start[0], piece.start[1]) not in starts]
