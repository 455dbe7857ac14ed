"""A language's vocabulary, together with what was learned of the lexers that really read it (learning.py)."""

import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from gram.fuzz.generate import edges, foreign_patterns
from gram.fuzz.generate.grammar import Choice, Part, maybe, some, weighted
from gram.fuzz.generate.learning import Frame, Learned
from gram.fuzz.generate.vocabulary import Vocabulary
from gram.language import Language

MOST_WORDS = 1000
MOST_PATTERNS = 300

_PRINTABLE: list[Part] = list(string.ascii_letters + string.digits + string.punctuation + " ")
_HEX_DIGITS: list[Part] = list("00" + string.hexdigits)
_CODES: list[Part] = [format(code, form) for code in edges.ESCAPED_CODES for form in ("x", "04x", "08x", "d")]
_VARIED_PLACES = 8  # From the start of a token, besides its last two.
_Constant = TypeVar("_Constant", bound=str | bytes)


class LearnedVocabulary(Vocabulary):
    def __init__(self, language: Language, learned: Learned) -> None:
        super().__init__(language)
        self._learned = learned
        self._words = _all_and_lone([side.words for side in learned.constants], MOST_WORDS)
        self._patterns = _all_and_lone([side.patterns for side in learned.constants], MOST_PATTERNS)

    def dictionary(self) -> Iterator[bytes]:
        return chain(self.words(), self._words[0])

    def roots(self) -> list[Choice]:
        usual, piece, gap, *others = super().roots()
        learned = self._learned
        word: list[Part] = [[*words] for words in self._words if words]
        matches = {pattern: foreign_patterns.matches(pattern) for pattern in self._patterns[0]}
        match: list[Part] = [[matches[pattern] for pattern in patterns] for patterns in self._patterns if patterns]
        constant = weighted((1, word), (1, match))
        inserted = weighted((3, _PRINTABLE), (3, piece), (1, self.stray), (1, constant))
        gap = weighted((1, gap), (1, ""), (2, [*learned.gaps]))

        def token_among(sorts: Sequence[list[bytes]]) -> Choice:
            varied: list[Part] = [[_varied(text, inserted) for text in texts] for texts in sorts]
            return weighted((4, [[*texts] for texts in sorts]), (3, varied), (3, usual), (3, constant))

        by_frame: dict[Frame, list[list[bytes]]] = defaultdict(list, {Frame(): []})
        for texts, frame in learned.sorts:
            by_frame[frame].append(texts)
        token = token_among([sort.texts for sort in learned.sorts])
        framed: list[Part] = []
        for frame, sorts in by_frame.items():
            inner = weighted((3, token_among(sorts)), (1, token))
            # A frame with many sorts is drawn more often.
            framed += [Choice([(frame.before, inner, maybe(some((gap, inner))), frame.after)])] * (1 + len(sorts) // 2)
        digits = weighted(
            (2, some(_HEX_DIGITS, 4)), (2, _CODES), (1, some(weighted((4, _HEX_DIGITS), (1, inserted)), 4))
        )
        filling = (weighted((8, _PRINTABLE), (1, inserted)), weighted((3, ""), (2, digits), (1, ("{", digits, "}"))))
        filled: list[Part] = [(slot.before, Choice([filling]), slot.after) for slot in learned.slots]
        # In a strict language a long draw is nearly always rejected before its one odd token is reached.
        alone = weighted((1, filled), (3, framed))
        return [weighted((5, token), (1, alone)), weighted((3, piece), (1, constant)), gap, *others, alone]


def _all_and_lone(sides: list[list[_Constant]], most: int) -> tuple[list[_Constant], list[_Constant]]:
    """What only one side has is drawn as often as all the rest: between two releases of a lexer, it is what changed."""
    in_turn: list[_Constant] = list(dict.fromkeys(filter(None, chain(*zip_longest(*sides)))))
    shared = set(in_turn).intersection(*sides)
    lone: list[_Constant] = [it for it in in_turn if it not in shared][: most // 2]
    return list(dict.fromkeys([*lone, *in_turn]))[:most], lone


def _varied(text: bytes, inserted: Part) -> list[Part]:
    """The text with something put in at one place, or in the place of one byte."""
    places = [at for at in range(len(text) + 1) if at < _VARIED_PLACES or at >= len(text) - 1]
    return [(text[:at], inserted, text[at + cut :]) for at in places for cut in (0, 1)]
