"""The texts that test an implementation of the rules, in levels that each guarantee more (docs/suites.md)."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from gram.fuzz.generate.suite.automaton import DEAD, Automaton

FEW_RANGES = 12  # \p{L} has hundreds. The first level takes those of ASCII, and so many others of each state.
FEW_CHARACTERS, MOST_SPELLINGS = 4, 1000  # In a class of a word, such as [fFtT]; and starts of words, from one start.
ASCII = "\t\n\v\f\r" + "".join(map(chr, range(0x20, 0x7F)))


class Probe(NamedTuple):
    start: int  # The state in which a match must begin at the text's first character.
    text: str
    ends_source: bool = False


class Level(NamedTuple):
    guarantee: str
    texts: Callable[[Automaton, int], Iterable[str]]  # What follows the shortest text that leads to a state.


def _targets(automaton: Automaton, state: int) -> dict[int, str]:
    """Each live state that comes next, with the plainest letter that leads there."""
    return {target: letter for letter, target in reversed(list(automaton.transitions(state))) if target != DEAD}


def _edges(automaton: Automaton, state: int, most: int | None) -> Iterator[str]:
    """Both ends of each range, completed to a match. Where the range is dead, it is completed as its neighbour is."""
    ranges = automaton.ranges(state)
    wide = [at for at, ((first, _), _) in enumerate(ranges) if first >= 0x80]
    left_out = set(wide[most // 2 : -most // 2] if most else ())
    for at, ((first, last), target) in enumerate(ranges):
        for code, neighbour in () if at in left_out else ((first, at - 1), (last, at + 1)):
            if like := target or (ranges[neighbour][1] if 0 <= neighbour < len(ranges) else DEAD):
                yield chr(code) + automaton.completions[like]


def _transitions(automaton: Automaton, state: int) -> Iterator[str]:
    yield from automaton.identifiers(state)  # Where it does not match, "" makes a scan back up from here.
    yield from (text for text, _ in automaton.look_aheads(state))
    yield from _edges(automaton, state, FEW_RANGES)
    for target, letter in _targets(automaton, state).items():
        yield from (letter + text for text in automaton.identifiers(target))
        # A step too many or too few, as where + is written for *.
        yield from (letter * 2 + text for text in automaton.endings(target))
        for further, second in _targets(automaton, target).items():
            yield from (second + text for text in automaton.endings(further))


def _ascii(automaton: Automaton, state: int, tried: set[object]) -> Iterator[str]:
    """Where a state has a class, such as [^"], each character of ASCII in it and out of it. Of the states that have the
    same class with the same target, as the starts of all keywords do, the first stands for the rest."""
    targets = {character: automaton.after(state, character) for character in ASCII}
    dead = "".join(character for character, target in targets.items() if target == DEAD)
    for target, size in Counter(targets.values()).items():
        if target != DEAD and size > 1:
            keys = {character: (target, target == state, dead, character, it) for character, it in targets.items()}
            untried = [character for character, key in keys.items() if key not in tried]
            tried.update(keys.values())
            looping = "".join(it for it in untried if targets[it] == state == target)  # One match can hold them all.
            yield looping + automaton.completions[target]
            for character in (it for it in untried if it not in looping):
                is_rival = targets[character] not in (DEAD, target)  # Its own match could hide that it is in the class.
                yield from (character + text for text in automaton.identifiers(target)[: None if is_rival else 1])


def _words(automaton: Automaton, start: int) -> Iterator[str]:
    """The matches that are spelled out, as keywords are, with no wide class and no repeat; shortest first."""
    waiting: deque[tuple[str, tuple[int, ...]]] = deque([("", (start,))])
    for _ in range(MOST_SPELLINGS):
        if not waiting:
            return
        text, states = waiting.popleft()
        if text and automaton.winners[states[-1]] is not None:
            yield text
        targets = {character: automaton.after(states[-1], character) for character in ASCII}
        sizes = Counter(targets.values())
        steps = ((it, target) for it, target in targets.items() if sizes[target] <= FEW_CHARACTERS)
        waiting += ((text + it, (*states, target)) for it, target in steps if target not in (DEAD, *states))


def _misspellings(automaton: Automaton, start: int, tried: set[object]) -> Iterator[str]:
    """In a minimal automaton `import` and `export` share their last states, so to test those is not to test both."""
    for word in _words(automaton, start):
        if (key := (word, automaton.after(start, word))) not in tried:
            tried.add(key)
            yield word
            yield from (word[:at] + word[at] * times + word[at + 1 :] for at in range(len(word)) for times in (0, 2))


def _classes(automaton: Automaton, state: int) -> Iterator[str]:
    likes = {automaton.completions[it] for it in (state, *_targets(automaton, state))}
    for letter, target in automaton.transitions(state):
        yield from (letter + text for text in (automaton.identifiers(target) if target != DEAD else sorted(likes)))


def _all_edges(automaton: Automaton, state: int) -> Iterator[str]:
    return _edges(automaton, state, None)


def _complete(automaton: Automaton, state: int) -> Iterator[str]:
    yield from (text for other in automaton.states for text in automaton.identifiers(other))
    for letter, target in automaton.transitions(state):
        yield from (letter + text for text in automaton.identifiers(target))


LEVELS = (
    Level("every transition is taken, and the state that it leads to is told from every other", _transitions),
    Level("every class of characters is tried in every state", _classes),
    Level("both ends of every range of characters are tried in every state", _all_edges),
    Level("every other automaton with the same classes and no more states fails (the Wp-method)", _complete),
)


def probes(automaton: Automaton, starts: Iterable[int], most: int) -> tuple[list[Probe], list[Level]]:
    """Those of the first level, and of as many more as have `most` probes in all. Also gives these levels."""
    paths = automaton.paths_from(starts)
    chosen = dict.fromkeys(Probe(start, path, ends_source=True) for start, path in paths.values() if path)
    tried: set[object] = set()
    for state, (start, path) in paths.items():
        texts = [*_ascii(automaton, state, tried), *(() if path else _misspellings(automaton, state, tried))]
        chosen |= dict.fromkeys(Probe(start, path + text) for text in texts if path or text)
    for count, level in enumerate(LEVELS):
        more = dict(chosen)
        for state, (start, path) in paths.items():
            more |= dict.fromkeys(Probe(start, path + text) for text in level.texts(automaton, state) if path or text)
            if count > 0 and len(more) > most:
                return list(chosen), list(LEVELS[:count])
        chosen = more
    return list(chosen), list(LEVELS)
