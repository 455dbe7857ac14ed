"""Matching by partial derivatives of patterns (Antimirov, 1996).

The derivative of a pattern by a character is what is left to match after that character. It is a set of *terms*, each
a list of patterns to match in turn. Equal terms are one object, and so are equal sets of them, the *states*, so there
are finitely many, and each derivative is worked out once. Nothing here recurses.
"""

from bisect import bisect_left, bisect_right
from typing import Final

from gram.language import LanguageTooLargeError
from gram.reference.characters import END, NON_ASCII
from gram.reference.charsets import CharSet, ranges
from gram.reference.patterns import UNBOUNDED, Character, Choice, Pair, Pattern, Repeat

DEFAULT_BUDGET: Final = 4_000_000
COST_OF_TERM: Final = 20  # In steps. A new term takes memory too.


class Budget:
    """The steps that the patterns of one language may still take to explore (12.13)."""

    def __init__(self, steps: int) -> None:
        self.steps = steps

    def spend(self, steps: int, owner: str) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise LanguageTooLargeError(f"{owner}: the patterns are too large for the reference lexer")


class Alphabet:
    """Sorts the code points into *letters*: two are the same letter when no set of a pattern tells them apart."""

    def __init__(self, sets: list[CharSet]) -> None:
        changes = {END: 0}  # At each boundary, one bit for each set that starts or ends there.
        for index, members in enumerate(sets):
            for boundary in members:
                changes[boundary] = changes.get(boundary, 0) | 1 << index
        self.boundaries = sorted(changes)
        self.letters: list[int] = []  # From each boundary to the next.
        self.examples: list[int] = []  # A code point of each letter.
        letter_by_membership: dict[int, int] = {}
        membership = 0
        for boundary in self.boundaries:
            membership ^= changes[boundary]
            if membership not in letter_by_membership:
                letter_by_membership[membership] = len(self.examples)
                self.examples.append(boundary)
            self.letters.append(letter_by_membership[membership])
        self.letters_in = {members: self._letters_in(members) for members in sets}
        self.ascii = [self._search(char) for char in range(NON_ASCII)]

    def letter(self, char: int) -> int:
        return self.ascii[char] if 0 <= char < NON_ASCII else self._search(char)

    def _search(self, char: int) -> int:
        return self.letters[bisect_right(self.boundaries, char) - 1]

    def _letters_in(self, members: CharSet) -> list[int]:
        letters: set[int] = set()
        for start, end in ranges(members):
            letters.update(self.letters[bisect_left(self.boundaries, start) : bisect_left(self.boundaries, end)])
        return list(letters)


class Term:
    """A pattern, of which `rounds` are done if it is a repeat, and then the rest. With no rest, all has matched."""

    def __init__(self, pattern: Pattern, rounds: int, rest: "Term | None", origin: int) -> None:
        self.pattern = pattern
        self.rounds = rounds
        self.rest = rest
        self.origin = origin  # The index of the whole pattern that this is left of.
        self.letters: list[int] = []  # What it starts with, if the pattern is a Character.


class State:
    def __init__(self, number: int, terms: list[Term], parent: "State | None", char: int) -> None:
        self.number = number
        self.terms = terms
        self.matched = sorted([term.origin for term in terms if term.rest is None])
        self.derivatives: dict[int, State] = {}  # By letter. A letter that leaves nothing is missing.
        self.parent = parent
        self.char = char

    def example(self) -> str:
        """A shortest text that leads here."""
        characters: list[str] = []
        state = self
        while state.parent is not None:
            characters.append(chr(state.char))
            state = state.parent
        return "".join(reversed(characters))


class Derivatives:
    """All derivatives of some patterns taken together. `owners` names each pattern, for messages."""

    def __init__(self, patterns: list[Pattern], owners: list[str], budget: Budget) -> None:
        self.owners = owners
        self.budget = budget
        self.alphabet = Alphabet(_sets_in(patterns))
        self.terms: dict[tuple[Pattern, int, Term], Term] = {}
        self.states: list[State] = []
        self.state_by_terms: dict[frozenset[Term], State] = {}
        self.state_by_rests: dict[tuple[Term, ...], State] = {}
        self._explore(patterns)

    def after(self, state: State, char: int) -> State | None:
        return state.derivatives.get(self.alphabet.letter(char))

    def matching(self, text: str) -> list[int]:
        """The indices of the patterns that match the whole of a text."""
        state = self.states[0]
        for character in text:
            derivative = self.after(state, ord(character))
            if derivative is None:
                return []
            state = derivative
        return state.matched

    def _explore(self, patterns: list[Pattern]) -> None:
        ends = [Term(Pattern(), 0, None, index) for index in range(len(patterns))]
        self._state([self._term(pattern, 0, ends[index]) for index, pattern in enumerate(patterns)], None, 0)
        for state in self.states:  # The list grows meanwhile, so this goes breadth first.
            self._derive(state)

    def _derive(self, state: State) -> None:
        rests: dict[int, list[Term]] = {}
        for term in state.terms:
            if term.rest is not None:
                self.budget.spend(len(term.letters), self.owners[term.origin])
                for letter in term.letters:
                    rests.setdefault(letter, []).append(term.rest)
        for letter in sorted(rests):
            key = tuple(rests[letter])
            if key not in self.state_by_rests:
                self.state_by_rests[key] = self._state(rests[letter], state, self.alphabet.examples[letter])
            state.derivatives[letter] = self.state_by_rests[key]

    def _state(self, pending: list[Term], parent: State | None, char: int) -> State:
        """Rewrites terms until each starts with a Character or has matched, and gives the state that they make."""
        seen: set[Term] = set()
        terms: list[Term] = []
        while pending:
            term = pending.pop()
            self.budget.spend(1, self.owners[term.origin])
            if term in seen:
                continue
            seen.add(term)
            if term.rest is None or term.letters:
                terms.append(term)
            else:
                pending.extend(self._unfold(term.pattern, term.rounds, term.rest))
        key = frozenset(terms)
        if key not in self.state_by_terms:
            self.state_by_terms[key] = State(len(self.states), terms, parent, char)
            self.states.append(self.state_by_terms[key])
        return self.state_by_terms[key]

    def _unfold(self, pattern: Pattern, rounds: int, rest: Term) -> list[Term]:
        """Simpler terms that together match the same as this one."""
        if isinstance(pattern, Pair):
            return [self._term(pattern.head, 0, self._term(pattern.tail, 0, rest))]
        if isinstance(pattern, Choice):
            return [self._term(option, 0, rest) for option in pattern.options]
        if isinstance(pattern, Repeat) and rounds != pattern.most:
            # With no upper count, rounds past the lower count need not be told apart.
            done = min(rounds + 1, pattern.least) if pattern.most == UNBOUNDED else rounds + 1
            again = self._term(pattern.atom, 0, self._term(pattern, done, rest))
            return [again, rest] if rounds >= pattern.least else [again]
        return [rest]

    def _term(self, pattern: Pattern, rounds: int, rest: Term) -> Term:
        key = (pattern, rounds, rest)
        term = self.terms.get(key)
        if term is None:
            self.budget.spend(COST_OF_TERM, self.owners[rest.origin])
            term = self.terms[key] = Term(pattern, rounds, rest, rest.origin)
            if isinstance(pattern, Character):
                term.letters = self.alphabet.letters_in[pattern.first]
        return term


def _sets_in(patterns: list[Pattern]) -> list[CharSet]:
    sets: set[CharSet] = set()
    seen: set[Pattern] = set()
    pending = list(patterns)
    while pending:
        pattern = pending.pop()
        if pattern in seen:
            continue
        seen.add(pattern)
        if isinstance(pattern, Character):
            sets.add(pattern.first)
        elif isinstance(pattern, Pair):
            pending += [pattern.head, pattern.tail]
        elif isinstance(pattern, Choice):
            pending += pattern.options
        elif isinstance(pattern, Repeat):
            pending.append(pattern.atom)
    return list(sets)
