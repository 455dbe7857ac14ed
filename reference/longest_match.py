"""The longest match of some patterns in one source (11.1), in linear time (11.10). It counts in units."""

from gram.reference.derivatives import Derivatives, State


class LongestMatch:
    def __init__(self, units: list[int]) -> None:
        self.units = units
        # Nothing more matches from these states at these units. Stopping there keeps time linear.
        self.hopeless: set[tuple[State, int]] = set()

    def find(self, derivatives: Derivatives, start: int) -> tuple[State | None, int]:
        """The state that lists the patterns with the longest match, and its end. An empty match counts as none."""
        units = self.units
        best: State | None = None
        end = at = start
        since_match: list[tuple[State, int]] = []
        before = units[start - 1]  # At the start of the text this is the END that follows the last unit.
        state = derivatives.after(derivatives.start(before), units[at])
        while state is not None:
            at += 1
            settled = state if state.settling is None else self._settle(derivatives, state.settling, at)
            if settled.matched:
                best, end = settled, at
                since_match.clear()
            elif (state, at) in self.hopeless:
                break
            else:
                since_match.append((state, at))
            state = derivatives.after(state, units[at])
        if since_match:
            self.hopeless.update(since_match)
        return best, end

    def _settle(self, derivatives: Derivatives, state: State, at: int) -> State:
        """Reads past a match for as long as its assertions need (8.16). END settles them all."""
        while not state.is_settled:
            state = state.derivatives[derivatives.alphabet.letter(self.units[at])]
            at += 1
        return state
