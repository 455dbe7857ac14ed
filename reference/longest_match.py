"""The longest match of some patterns in one source (11.1), in linear time (11.10). It counts in units.

A search may read far past its match, and the next one may read the same again: `a|a*b` does on a run of `a`. Once such
reading has cost more than the source is long, one pass from the end finds at each unit the states that are *live*, from
which something still matches. From then on a search stops as soon as it is in no live state.
"""

from typing import Final

from gram.reference.derivatives import Derivatives, State

FREE_STEPS: Final = 200  # Past matches, besides one for each unit.


class LongestMatch:
    def __init__(self, units: list[int]) -> None:
        self.units = units
        self.wasted: dict[Derivatives, int] = {}
        self.live: dict[Derivatives, list[bytes]] = {}

    def find(self, derivatives: Derivatives, start: int) -> tuple[State | None, int]:
        """The state that lists the patterns with the longest match, and its end. An empty match counts as none."""
        units = self.units
        live = self.live.get(derivatives)
        best: State | None = None
        end = at = start
        before = units[start - 1]  # At the start of the text this is the END that follows the last unit.
        state = derivatives.after(derivatives.start(before), units[at])
        while state is not None and (live is None or live[at + 1][state.number]):
            at += 1
            settled = state if state.settling is None else self._settle(derivatives, state.settling, at)
            if settled.matched:
                best, end = settled, at
            state = derivatives.after(state, units[at])
        if at > end:
            self.wasted[derivatives] = self.wasted.get(derivatives, 0) + at - end
            if self.wasted[derivatives] > len(units) + FREE_STEPS:
                self.live[derivatives] = self._live_states(derivatives)
        return best, end

    def _settle(self, derivatives: Derivatives, state: State, at: int) -> State:
        """Reads past a match for as long as its assertions need (8.16). END settles them all."""
        while not state.is_settled:
            state = state.derivatives[derivatives.alphabet.letter(self.units[at])]
            at += 1
        return state

    def _live_states(self, derivatives: Derivatives) -> list[bytes]:
        """For each unit, a byte for each state: 1 if it is live there."""
        live = bytes([1 if state.matched else 0 for state in derivatives.states])
        known: dict[tuple[bytes, int], bytes] = {}
        from_the_end: list[bytes] = []
        for unit in reversed(self.units):
            key = (live, derivatives.alphabet.letter(unit))
            if key not in known:
                known[key] = bytes([1 if _is_live(state, key[1], live) else 0 for state in derivatives.states])
            live = known[key]
            from_the_end.append(live)
        return from_the_end[::-1]


def _is_live(state: State, letter: int, live_after: bytes) -> bool:
    """Whether the state matches before this letter, or leads by it to one that is live."""
    if state.matched or (state.settling is not None and _is_live(state.settling, letter, live_after)):
        return True
    after = state.derivatives.get(letter)
    return after is not None and live_after[after.number] == 1
