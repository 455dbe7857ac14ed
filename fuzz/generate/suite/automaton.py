"""The minimal DFA of a language's rules, with what tells its states apart.

A text is a str. In a language of bytes, each of its characters stands for the byte of that number.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Final, TypeAlias

from gram import _native

DEAD: Final = 0  # The state, and the class of the characters that no rule has.
MOST_ENDINGS = 8
_SURROGATES = range(0xD800, 0xE000)

Range: TypeAlias = tuple[int, int]  # The first and the last code point.


def _plainness(code: int) -> tuple[bool, bool, int]:
    """Prefers letters and digits, then what else can be seen."""
    return not (chr(code).isalnum() and code < 0x80), not 0x20 < code < 0x7F, code


class Automaton:
    def __init__(self, tables: _native.Tables, code_points: int) -> None:
        _, self.winners, self.names, spans, transitions, self.decisions = tables.automaton()
        self.states = range(len(self.winners))
        # The spans of each class, in order and with no gap but that of the surrogates.
        class_from = {0: DEAD, _SURROGATES.stop: DEAD} | {last + 1: DEAD for _, last, _ in spans}
        class_from |= {first: number for first, _, number in spans}
        firsts = sorted(code for code in {*class_from, _SURROGATES.start} if code < code_points)
        ends = zip(firsts, [*firsts[1:], code_points], strict=True)
        self.spans = [(first, end - 1, class_from[first]) for first, end in ends if first not in _SURROGATES]
        members: dict[int, list[int]] = {}
        for first, last, number in self.spans:
            members.setdefault(number, []).extend(range(first, min(last, max(first, 0x7F)) + 1))
        # A *letter* stands for its class.
        self.letters = {number: chr(min(codes, key=_plainness)) for number, codes in members.items()}
        self.letters = dict(sorted(self.letters.items(), key=lambda item: _plainness(ord(item[1]))))
        flat, count = memoryview(transitions).cast("H"), len(self.states)
        self.next = {number: flat[number * count : (number + 1) * count].tolist() for number in self.letters}
        self._class_of = cache(lambda code: next(number for first, last, number in self.spans if first <= code <= last))
        self.identifiers = cache(self._identifiers)
        self.endings = cache(self._endings)
        self._after_text = cache(self._all_after)
        self.completions = self._completions()

    def after(self, state: int, text: Iterable[str]) -> int:
        for character in text:
            if (state := self.next[self._class_of(ord(character))][state]) == DEAD:
                break
        return state

    def transitions(self, state: int) -> Iterator[tuple[str, int]]:
        return ((letter, self.next[number][state]) for number, letter in self.letters.items())

    def ranges(self, state: int) -> list[tuple[Range, int]]:
        """Each longest range of code points that leads from the state to one target, with that target."""
        ranges: list[tuple[Range, int]] = []
        for first, last, number in self.spans:
            target = self.next[number][state]
            if ranges and ranges[-1][1] == target:
                first = ranges.pop()[0][0]
            ranges.append(((first, last), target))
        return ranges

    def paths_from(self, starts: Iterable[int]) -> dict[int, tuple[int, str]]:
        """For each state that they lead to, the start and the shortest text."""
        paths = {start: (start, "") for start in starts if start != DEAD}
        waiting = deque(paths)
        while waiting:
            start, text = paths[state := waiting.popleft()]
            for letter, target in self.transitions(state):
                if target != DEAD and target not in paths:
                    paths[target] = (start, text + letter)
                    waiting.append(target)
        return paths

    def look_aheads(self, state: int) -> list[tuple[str, int | None]]:
        """Texts that put each letter to each decision of a state, where what follows a match has a say; and answers."""
        ways, seen = [("", self.winners[state])], set()
        for text, decision in ways:  # The list grows meanwhile.
            if decision is not None and decision >= len(self.names) and decision not in seen:
                seen.add(decision)
                answers = self.decisions[decision - len(self.names)][1:]
                ways += [(text + letter, answers[number]) for number, letter in self.letters.items()]
        return ways[1:]

    def confirmation(self, state: int) -> str:
        """What must follow for a match to end in this state. If some such text ends the scan too, that one."""
        texts = [text for text, rule in self.look_aheads(state) if rule is not None and rule < len(self.names)]
        return min(texts, key=lambda text: self.after(state, text) != DEAD, default="")

    def _completions(self) -> dict[int, str]:
        """For each live state, a shortest text after which some rule may match."""
        sources: dict[int, list[tuple[int, str]]] = {}
        for state in self.states:
            for letter, target in self.transitions(state):
                sources.setdefault(target, []).append((state, letter))
        completions = {state: "" for state in self.states if self.winners[state] is not None}
        waiting = deque(completions)
        while waiting:
            for state, letter in sources.get(target := waiting.popleft(), ()):
                if state not in completions:
                    completions[state] = letter + completions[target]
                    waiting.append(state)
        return completions

    def _endings(self, state: int) -> list[str]:
        """A shortest text to each of the nearest winners."""
        texts: dict[int | None, str] = {}
        for end, (_, text) in self.paths_from([state]).items():
            texts.setdefault(self.winners[end], text)
        return [text for winner, text in texts.items() if winner is not None][:MOST_ENDINGS]

    def _identifiers(self, state: int) -> list[str]:
        """The Wp-method's identification set: every other state has another winner after one of these texts."""
        texts: list[str] = []
        alike = [other for other in self.states if other != state]
        while alike:
            text = self.completions[state] if not texts and state != DEAD else self._separator(state, alike[0])
            if text is None:
                del alike[0]
                continue
            ends = self._after_text(text)
            alike = [other for other in alike if self.winners[ends[other]] == self.winners[ends[state]]]
            texts.append(text)
        return texts

    def _all_after(self, text: str) -> list[int]:
        ends = list(self.states)
        for character in text:
            ends = list(map(self.next[self._class_of(ord(character))].__getitem__, ends))
        return ends

    def _separator(self, one: int, other: int) -> str | None:
        texts = {(one, other): ""}
        waiting = deque(texts)
        while waiting:
            one, other = pair = waiting.popleft()
            if self.winners[one] != self.winners[other]:
                return texts[pair]
            for number, letter in self.letters.items():
                after = self.next[number][one], self.next[number][other]
                if after[0] != after[1] and after not in texts:
                    texts[after] = texts[pair] + letter
                    waiting.append(after)
        return None
