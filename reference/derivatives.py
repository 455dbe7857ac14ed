"""Matching by partial derivatives of patterns (Antimirov, 1996).

The derivative of a pattern by a character is what is left to match after that character. It is a set of *terms*, each
a list of patterns to match in turn. Equal terms are one object, and so are equal sets of them, the *states*, so there
are finitely many, and each derivative is worked out once.

A term that has passed an assertion carries it on as a *condition*: the state of what the assertion looks for, which is
derived along with the term until it has matched or failed. After `a`, what is left of `a(?!bc)b+` is `b+` if not `bc`;
after `ab` it is `b*` if not `c`. Only conditions recurse, and they nest two deep: an anchor in a look-ahead.
"""

from typing import Final, TypeAlias

from gram.language import LanguageTooLargeError
from gram.reference.alphabet import Alphabet
from gram.reference.anchors import KINDS_BEFORE, Anchors
from gram.reference.characters import END
from gram.reference.charsets import CharSet
from gram.reference.patterns import UNBOUNDED, Anchor, Character, Choice, LookAhead, Pair, Pattern, Repeat, nodes_in

DEFAULT_BUDGET: Final = 4_000_000
COST_OF_TERM: Final = 20  # In steps. A new term takes memory too.
USUAL_LINE_ENDS: Final = ("\n", "\r\n", "\r")

# What a state is for.
MATCHING: Final = 0  # It reads the text of a match.
SETTLING: Final = 1  # It reads on past a match, to learn which of the terms that matched meet their conditions.
LOOKING: Final = 2  # It reads for an assertion.

Conditions: TypeAlias = "frozenset[tuple[bool, State]]"  # Each state must match or, with True, must not.


class Budget:
    """The steps that the patterns of one language may still take to explore (12.13)."""

    def __init__(self, steps: int) -> None:
        self.steps = steps

    def spend(self, steps: int, owner: str) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise LanguageTooLargeError(f"{owner}: the patterns are too large for the reference lexer")


class Term:
    """A pattern, of which `rounds` are done if it is a repeat, and then the rest. With no rest, all has matched."""

    def __init__(self, pattern: Pattern, rounds: int, rest: "Term | None", origin: int) -> None:
        self.pattern = pattern
        self.rounds = rounds
        self.rest = rest
        self.origin = origin  # The index of the whole pattern that this is left of.
        self.letters: list[int] = []  # What it starts with, if the pattern is a Character.
        self.conditions: Conditions | None = None
        self.plain: Term | None = None  # With conditions, the same term without them.


class State:
    def __init__(self, role: int, terms: list[Term], parent: "State | None", char: int) -> None:
        self.number = -1  # Its index in `Derivatives.states`, which holds none that is LOOKING.
        self.role = role
        self.terms = terms
        self.finished = [term for term in terms if term.rest is None]
        self.has_match = any(term.conditions is None for term in self.finished)
        self.is_settled = all(term.conditions is None for term in self.finished)
        # The patterns that match. If that depends on what follows, `settling` leads to the state that lists them.
        self.matched = sorted([term.origin for term in self.finished]) if self.is_settled else []
        self.settling: State | None = None
        self.derivatives: dict[int, State] = {}  # By letter. A letter that leaves nothing may be missing.
        self.parent = parent
        self.char = char

    def example(self) -> str:
        """A shortest text whose match leads here."""
        characters: list[str] = []
        state = self
        while state.parent is not None:
            if state.role == MATCHING:
                characters.append(chr(state.char))
            state = state.parent
        return "".join(reversed(characters))


class Derivatives:
    """All derivatives of some patterns taken together. `owners` names each pattern, for messages."""

    def __init__(
        self, patterns: list[Pattern], owners: list[str], budget: Budget, line_ends: tuple[str, ...] = USUAL_LINE_ENDS
    ) -> None:
        self.owners = owners
        self.budget = budget
        nodes = nodes_in(patterns)
        has_assertion = any(isinstance(node, Anchor | LookAhead) for node in nodes)
        self.anchors = Anchors(line_ends) if has_assertion else None
        anchor_sets = [] if self.anchors is None else self.anchors.sets()
        self.anchor_patterns = {members: Character(members, 0) for members in anchor_sets}
        sets: set[CharSet] = {node.first for node in nodes if isinstance(node, Character)}
        self.alphabet = Alphabet(list(sets.union(anchor_sets)))
        self.ends = [Term(Pattern(), 0, None, index) for index in range(len(patterns))]
        self.terms: dict[tuple[Pattern, int, Term], Term] = {}
        self.conditional_terms: dict[tuple[Term, Conditions], Term] = {}
        self.states: list[State] = []
        self.state_by_terms: dict[tuple[int, frozenset[Term]], State] = {}
        self.state_by_rests: dict[tuple[int, int, tuple[Term, ...]], State] = {}
        self.starts: dict[int, State] = {}  # By the kind of unit before the match.
        self._explore(patterns)

    def start(self, before: int) -> State:
        """The state in which a match starts after this unit, or after END at the start of the text."""
        return self.states[0] if self.anchors is None else self.starts[self.anchors.kind_before(before)]

    def after(self, state: State, char: int) -> State | None:
        return state.derivatives.get(self.alphabet.letter(char))

    def matching(self, text: str) -> list[int]:
        """The indices of the patterns that match the whole of a text, in some context (8.17)."""
        states = set(self.starts.values())
        for character in text:
            derivatives = [self.after(state, ord(character)) for state in states]
            states = {state for state in derivatives if state is not None}
        states = {state.settling or state for state in states}
        matched: set[int] = set()
        while states:
            matched.update([index for state in states for index in state.matched])
            states = {later for state in states if not state.is_settled for later in state.derivatives.values()}
        return sorted(matched)

    def _explore(self, patterns: list[Pattern]) -> None:
        terms = [self._term(pattern, 0, self.ends[index]) for index, pattern in enumerate(patterns)]
        for before in (END,) if self.anchors is None else KINDS_BEFORE:
            self.starts[before] = self._state(MATCHING, terms, None, before)
        for state in self.states:  # The list grows meanwhile, so this goes breadth first.
            if state.role == MATCHING:
                self._derive(state)
                if not state.is_settled:
                    state.settling = self._state(SETTLING, state.finished, state, END)
            elif not state.is_settled:
                for letter in range(len(self.alphabet.examples)):
                    self._look(state, letter)

    def _derive(self, state: State) -> None:
        rests: dict[int, list[Term]] = {}
        for term in state.terms:
            if term.rest is not None:
                self.budget.spend(len(term.letters), self.owners[term.origin])
                for letter in term.letters:
                    rest = term.rest if term.conditions is None else self._carry(term, term.rest, letter)
                    if rest is not None:
                        rests.setdefault(letter, []).append(rest)
        for letter in sorted(rests):
            state.derivatives[letter] = self._state(MATCHING, rests[letter], state, self.alphabet.examples[letter])

    def _look(self, state: State, letter: int) -> State:
        """The derivative of a state that reads ahead. There a term that has matched stays, whatever follows."""
        if letter not in state.derivatives:
            rests: list[Term] = []
            for term in state.terms:
                self.budget.spend(1, self.owners[term.origin])
                if term.rest is None or letter in term.letters:
                    rest = self._carry(term, term.rest or term.plain or term, letter)
                    rests += [] if rest is None else [rest]
            state.derivatives[letter] = self._state(state.role, rests, state, self.alphabet.examples[letter])
        return state.derivatives[letter]

    def _carry(self, term: Term, rest: Term, letter: int) -> Term | None:
        """`rest`, with the conditions of `term` as they stand after the letter."""
        conditions = term.conditions or ()
        self.budget.spend(len(conditions), self.owners[term.origin])
        return self._under(rest, [(is_negative, self._look(state, letter)) for is_negative, state in conditions])

    def _under(self, term: Term, conditions: list[tuple[bool, State]]) -> Term | None:
        """A plain term with those of the conditions that are still open, or None if one has failed."""
        still_open: list[tuple[bool, State]] = []
        for is_negative, state in conditions:
            if state.terms and not state.has_match:
                still_open.append((is_negative, state))
            elif state.has_match == is_negative:
                return None
        if not still_open:
            return term
        key = (term, frozenset(still_open))
        if key not in self.conditional_terms:
            self.budget.spend(COST_OF_TERM + len(still_open), self.owners[term.origin])
            copy = self.conditional_terms[key] = Term(term.pattern, term.rounds, term.rest, term.origin)
            copy.letters, copy.plain, copy.conditions = term.letters, term, key[1]
        return self.conditional_terms[key]

    def _state(self, role: int, rests: list[Term], parent: State | None, char: int) -> State:
        """The state that these terms make, after a character."""
        before = END if self.anchors is None else self.anchors.kind_before(char)
        rests_key = (role, before, tuple(rests))
        if rests_key not in self.state_by_rests:
            terms = self._closure(list(rests), before)
            key = (role, frozenset(terms))
            if key not in self.state_by_terms:
                state = self.state_by_terms[key] = State(role, terms, parent, char)
                if role != LOOKING:
                    state.number = len(self.states)
                    self.states.append(state)
            self.state_by_rests[rests_key] = self.state_by_terms[key]
        return self.state_by_rests[rests_key]

    def _closure(self, pending: list[Term], before: int) -> list[Term]:
        """Rewrites terms until each starts with a Character or has matched."""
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
                continue
            simpler = self._unfold(term.pattern, term.rounds, term.rest)
            if self.anchors is not None:
                conditions = [*(term.conditions or ()), *self._conditions(term, self.anchors, before)]
                conditional = [self._under(plain, conditions) for plain in simpler]
                simpler = [made for made in conditional if made is not None]
            pending += simpler
        return terms

    def _conditions(self, term: Term, anchors: Anchors, before: int) -> list[tuple[bool, State]]:
        """The one that a term sets by starting with an assertion, or else none."""
        pattern, end = term.pattern, self.ends[term.origin]
        if isinstance(pattern, LookAhead):
            return [(pattern.is_negative, self._state(LOOKING, [self._term(pattern.inside, 0, end)], None, before))]
        if isinstance(pattern, Anchor):
            is_negative, members = anchors.demand(pattern.sign, before)
            terms = [self._term(self.anchor_patterns[members], 0, end)] if members else []
            return [(is_negative, self._state(LOOKING, terms, None, before))]
        return []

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
