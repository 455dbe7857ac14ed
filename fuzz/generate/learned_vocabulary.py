"""A language's vocabulary, together with what was learned of the lexers that really read it (learning.py)."""

import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from gram.fuzz.generate import edges, foreign_patterns
from gram.fuzz.generate.grammar import Choice, Part, maybe, some, weighted
from gram.fuzz.generate.learning import Frame, Learned, start_of
from gram.fuzz.generate.vocabulary import Vocabulary
from gram.language import Language

MOST_WORDS = 1000
MOST_PATTERNS = 300

_PRINTABLE: list[Part] = list(string.ascii_letters + string.digits + string.punctuation + " ")
_HEX_DIGITS: list[Part] = list("00" + string.hexdigits)
_CODES: list[Part] = [format(code, form) for code in edges.ESCAPED_CODES for form in ("x", "04x", "08x", "d")]
_ESCAPES_WITH_DIGITS: list[Part] = list("uuUxoN")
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
        constant = self._constant()
        inserted = weighted((3, _PRINTABLE), (3, piece), (1, [*edges.BLANKS]), (1, self.stray), (1, constant))
        gap = weighted((1, gap), (1, ""), (2, [*self._learned.gaps]))
        sorts = [
            weighted((4, [*texts]), (3, [_varied(text, inserted) for text in texts]))
            for texts, _ in self._learned.sorts
        ]
        token = weighted((7, [*sorts]), (3, usual), (3, constant))
        # In a strict language a long draw is nearly always rejected before its one odd token is reached.
        alone = weighted(
            (2, self._filled_slots(inserted)),
            (3, self._framed(sorts, token, gap)),
            (2, self._replaced(token, gap)),
        )
        return [weighted((5, token), (1, alone)), weighted((3, piece), (1, constant)), gap, *others, alone]

    def _constant(self) -> Part:
        matches = {pattern: foreign_patterns.matches(pattern) for pattern in self._patterns[0]}
        words: list[Part] = [[*words] for words in self._words if words]
        patterns: list[Part] = [[matches[it] for it in patterns] for patterns in self._patterns if patterns]
        return weighted((1, words), (1, patterns))

    def _filled_slots(self, inserted: Part) -> list[Part]:
        """Such as `"\\e"`, `"\\u{10FFFF}"` and `0b1`."""
        letter = weighted((6, _PRINTABLE), (2, _ESCAPES_WITH_DIGITS), (1, self.stray), (1, inserted))
        odd_digits = some(weighted((4, _HEX_DIGITS), (1, inserted)), 4)
        digits = weighted((2, some(_HEX_DIGITS, 4)), (2, _CODES), (1, odd_digits), (1, ""))
        filling = Choice([(letter, weighted((3, ""), (1, digits), (1, ("{", digits, "}"))))])
        return [(slot.before, filling, slot.after) for slot in self._learned.slots]

    def _framed(self, sorts: Sequence[Part], token: Part, gap: Part) -> list[Part]:
        """A few tokens, mostly of the sorts that need the frame. A frame with many sorts is drawn more often."""
        by_frame: dict[Frame, list[Part]] = defaultdict(list, {Frame(): []})
        for sort, (_, frame) in zip(sorts, self._learned.sorts, strict=True):
            by_frame[frame].append(sort)
        framed: list[Part] = []
        for frame, own in by_frame.items():
            inner = weighted((1, own), (1, token))
            framed += [Choice([(frame.before, inner, maybe(some((gap, inner))), frame.after)])] * (1 + len(own) // 2)
        return framed

    def _replaced(self, token: Part, gap: Part) -> list[Part]:
        """A source that the reference accepts, with one token changed, added or gone: `a.b()` may become `a.if()`."""
        texts = list(dict.fromkeys(text for text, _ in self._learned.places))
        by_start: dict[bytes, list[Part]] = defaultdict(list)
        for text in dict.fromkeys([*texts, *(sort.texts[0] for sort in self._learned.sorts)]):
            by_start[start_of(text)].append(text)
        choices: dict[bytes, Part] = {}
        for text in texts:
            alike = by_start[start_of(text)]
            added = weighted((1, (text, gap, token)), (1, (token, gap, text)), (1, (text, gap, text)))
            choices[text] = weighted((min(4, len(alike) - 1), alike), (1, token), (1, added), (1, gap))
        return [(frame.before, choices[text], frame.after) for text, frame in self._learned.places]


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
