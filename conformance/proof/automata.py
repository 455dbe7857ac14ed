"""Shows that the C lexer's DFA and the reference's derivatives give the same rule for every text, or finds the shortest
text for which they do not.

The two are walked together, breadth first, over one code point of each sort that either tells apart. There are finitely
many pairs of states, so the walk ends. From each pair a second walk goes over what may follow the match, for as long as
either side looks ahead.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from gram import _native
from gram.conformance.proof.situations import Situation, situations
from gram.language import Language
from gram.reference.characters import CR, END, ILL_FORMED, LF, SPACE, UNDERSCORE
from gram.reference.derivatives import Derivatives, State
from gram.reference.lexer import Lexer

BEFORE = (SPACE, UNDERSCORE, LF, CR, END)  # A unit of each GramBefore. END stands for the start of the text.
DEAD = 0  # The state and the class.
_SURROGATES = range(0xD800, 0xE000)


class Counterexample(NamedTuple):
    situation: str
    before: str
    text: str
    after: tuple[int, ...]  # Code points, ILL_FORMED and END.
    reference: str | None  # The rule that matches `text` there.
    candidate: str | None

    def __str__(self) -> str:
        names = {END: "the end", ILL_FORMED: "an ill-formed unit"}
        after = ", ".join(names.get(unit) or ascii(chr(unit)) for unit in self.after)
        return (
            f"in {self.situation}, the text {self.text!a} after {ascii(self.before) if self.before else 'nothing'}"
            f"{f' and before {after}' * bool(after)} is {self.reference or 'no match'} to the reference, "
            f"and {self.candidate or 'no match'} to the C lexer"
        )


class _Letter(NamedTuple):
    unit: int
    ours: int  # The reference's letter.
    theirs: int  # The DFA's class.


class _Place(NamedTuple):
    """A pair of states and the text that leads there. Once `after` is set, `theirs` is a rule or a decision."""

    situation: int
    ours: State | None
    theirs: int | None
    before: int
    text: str
    after: tuple[int, ...] | None = None


def shortest_difference(language: Language, reference: Lexer, tables: _native.Tables) -> Counterexample | None:
    """None means that there is none. Both lexers must be those of `language`."""
    if not (language.rule or language.skip or reference.string_suffix):
        return None
    return _Walk(language, list(situations(language, reference, tables)), tables).run()


class _Walk:
    def __init__(self, language: Language, situations: list[Situation], tables: _native.Tables) -> None:
        _, self.winners, self.names, self.spans, transitions, self.decisions = tables.automaton()
        self.next = memoryview(transitions).cast("H")
        self.situations = situations
        self.code_points = 0x100 if language.encoding == "bytes" else 0x110000
        self.letters = [self._letters(it.derivatives) for it in situations]
        self.seen: set[tuple[int, State | None, int | None, bool]] = set()
        self.waiting: deque[_Place] = deque()

    def _letters(self, derivatives: Derivatives | None) -> list[_Letter]:
        """One for each pair of a letter and a class that some unit has. The last two are ILL_FORMED and END."""
        class_from = {last + 1: DEAD for _, last, _ in self.spans} | {first: number for first, _, number in self.spans}
        letter_from = (
            dict(zip(derivatives.alphabet.boundaries, derivatives.alphabet.letters, strict=True)) if derivatives else {}
        )
        ill_formed, end = (derivatives.alphabet.letter(unit) if derivatives else 0 for unit in (ILL_FORMED, END))
        ours, theirs, found = ill_formed, DEAD, dict[tuple[int, int], int]()
        for unit in sorted({0, _SURROGATES.stop, *class_from, *letter_from}):
            ours, theirs = letter_from.get(unit, ours), class_from.get(unit, theirs)
            if 0 <= unit < self.code_points and unit not in _SURROGATES:
                found.setdefault((ours, theirs), unit)
        letters = [_Letter(unit, *pair) for pair, unit in found.items()]
        return [*letters, _Letter(ILL_FORMED, ill_formed, DEAD), _Letter(END, end, -1)]

    def run(self) -> Counterexample | None:
        for index, situation in enumerate(self.situations):
            for before, theirs in zip(BEFORE, situation.start_states, strict=True):
                ours = situation.derivatives.start(before) if situation.derivatives else None
                self._read_on(_Place(index, ours, theirs, before, ""))  # An empty match counts as none.
        while self.waiting:
            place = self.waiting.popleft()
            if place.after is None:
                self._read_on(place)
                ours = place.ours and (place.ours.settling or place.ours)
                place = place._replace(ours=ours, theirs=self.winners[place.theirs or DEAD], after=())
            if found := self._judge(place):
                return found
        return None

    def _read_on(self, place: _Place) -> None:
        situation, ours, theirs, before, text, _ = place
        derivatives, state_count, state = ours.derivatives if ours else {}, len(self.winners), theirs or DEAD
        for unit, letter, number in self.letters[situation][:-1]:
            key = (situation, derivatives.get(letter), self.next[number * state_count + state], False)
            if key not in self.seen:
                self.seen.add(key)
                self.waiting.append(_Place(*key[:3], before, text + (chr(unit) if unit >= 0 else "\ufffd")))

    def _judge(self, place: _Place) -> Counterexample | None:
        """Compares the two rules, or if either side must first look ahead, has the walk go on there."""
        situation, ours, theirs = self.situations[place.situation], place.ours, place.theirs
        if (ours and not ours.is_settled) or (theirs is not None and theirs >= len(self.names)):
            for ahead in self._look_ahead(place):
                if (key := (*ahead[:3], True)) not in self.seen:
                    self.seen.add(key)
                    self.waiting.append(ahead)
            return None
        expected = situation.winners[ours.number] if ours else None
        if expected == theirs or (situation.is_suffix and expected is not None and theirs is not None):
            return None
        rules = (
            None if rule is None else "a match" if situation.is_suffix else f"rule {self.names[rule]}"
            for rule in (expected, theirs)
        )
        return Counterexample(
            situation.title, "" if place.before == END else chr(place.before), place.text, place.after or (), *rules
        )

    def _look_ahead(self, place: _Place) -> Iterator[_Place]:
        for unit, letter, number in self.letters[place.situation]:
            ours, theirs = place.ours, place.theirs
            if ours and not ours.is_settled:
                ours = ours.derivatives[letter]
            while theirs is not None and theirs >= len(self.names):
                theirs = self.decisions[theirs - len(self.names)][number + 1]
                if unit != END:  # Which a decision may read more than once.
                    break
            yield place._replace(ours=ours, theirs=theirs, after=(*(place.after or ()), unit))
