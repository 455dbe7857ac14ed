"""Draws the automaton that a language's rules compile to, as Mermaid or DOT text.

Edges are labelled in the syntax of patterns.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from gram._native import Tables
from gram.language import Language, Rule
from gram.visible import spell, visible

Ranges: TypeAlias = list[tuple[int, int]]  # The first and last code point of each, rising.

_DEAD = 0
_SURROGATES = range(0xD800, 0xE000)
_LAST_CODE_POINT = 0x10FFFF
_MOST_RANGES = 12
_BEFORE = ("", " after a word", " after LF", " after CR", " at the start")  # As in GramBefore.
_NAMED_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\f": r"\f", "\v": r"\v"}

# Mermaid reads HTML and Markdown in a label, so punctuation is an entity, but for what classes and names need most.
_ACTIVE_IN_MERMAID = re.compile(r"[^\w \[\]^-]|^-|(?<![^\W_])_|_(?![^\W_])")


class Edge(NamedTuple):
    source: int
    label: str
    target: int


@dataclass(frozen=True)
class Graph:
    starts: dict[int, list[str]]  # The modes that start in a state.
    exits: dict[int, list[str]]  # The rule that wins in a state, and then what else it does.
    edges: list[Edge]

    @property
    def states(self) -> list[int]:
        return sorted({*self.starts, *(edge.target for edge in self.edges)})

    def lines_of(self, state: int) -> list[str]:
        return self.starts.get(state) or self.exits.get(state, [])


def graph_of(language: Language, tables: Tables) -> Graph:
    """`tables` must be compiled from `language`."""
    start_states, winners, names, spans, transitions, decisions = tables.automaton()
    starts: dict[int, list[str]] = {}
    for mode, states in start_states.items():
        for before, state in zip(_BEFORE, states, strict=True):
            if not before or state not in (states[0], _DEAD):
                starts.setdefault(state, []).append(mode + before)

    @functools.cache
    def rules_of(winner: int) -> set[int]:
        if winner < len(names):
            return {winner}
        return {rule for answer in decisions[winner - len(names)] if answer is not None for rule in rules_of(answer)}

    def lines_of(winner: int) -> list[str]:
        if winner < len(names):
            return [names[winner], *actions[winner]]
        return [*(names[rule] for rule in sorted(rules_of(winner))), "by what follows"]

    actions = [_actions(rule) for rule in language.rule] + [[] for _ in language.skip]
    exits = {state: lines_of(winner) for state, winner in enumerate(winners) if winner is not None}
    edges = list(_edges(spans, transitions, len(winners)))
    return Graph(starts, exits, list(_compress(edges, {*starts, *exits})))


def _actions(rule: Rule) -> list[str]:
    texts = {"until": rule.until, "callback": rule.callback, "skip": rule.skip, "pop": rule.pop, "push": rule.push}
    return [key if text is True else f"{key} {visible(text)}" for key, text in texts.items() if text]


def _edges(spans: list[tuple[int, int, int]], transitions: bytes, state_count: int) -> Iterator[Edge]:
    """One from each state to each that it leads to, in the order of their first code points."""
    ranges: dict[int, Ranges] = {}
    for first, last, class_number in spans:
        ranges.setdefault(class_number, []).append((first, last))

    @functools.cache
    def label_of(*classes: int) -> str:
        return _label(_join(sorted(span for number in classes for span in ranges[number])))

    table = memoryview(transitions).cast("H")
    for state in range(_DEAD + 1, state_count):
        moves: dict[int, list[int]] = {}
        for number in ranges:
            moves.setdefault(table[number * state_count + state], []).append(number)
        yield from (Edge(state, label_of(*classes), target) for target, classes in moves.items() if target != _DEAD)


def _join(ranges: Ranges) -> Ranges:
    joined: Ranges = []
    for first, last in ranges:
        if joined and _after(joined[-1][1]) == first:
            joined[-1] = (joined[-1][0], last)
        else:
            joined.append((first, last))
    return joined


def _compress(edges: list[Edge], named: set[int]) -> Iterator[Edge]:
    """Drops each state that has no name, one way in and one way out, and joins the labels of its edges."""
    ways_in, ways_out = Counter(edge.target for edge in edges), Counter(edge.source for edge in edges)
    passes = {
        it.source: it for it in edges if it.source not in named and ways_in[it.source] == ways_out[it.source] == 1
    }
    for edge in edges:
        if edge.source not in passes:
            chain = [edge]
            while chain[-1].target in passes:
                chain.append(passes[chain[-1].target])
            yield Edge(edge.source, "".join(link.label for link in chain), chain[-1].target)


# Labels.


def _after(code: int) -> int:
    return _SURROGATES.stop if code + 1 in _SURROGATES else code + 1


def _before(code: int) -> int:
    return _SURROGATES.start - 1 if code - 1 in _SURROGATES else code - 1


def _negate(ranges: Ranges) -> Ranges:
    firsts = [0, *(_after(last) for _, last in ranges)]
    lasts = [*(_before(first) for first, _ in ranges), _LAST_CODE_POINT]
    return [(first, last) for first, last in zip(firsts, lasts, strict=True) if first <= last]


def _label(ranges: Ranges) -> str:
    first, last = ranges[0][0], ranges[-1][1]
    if first == last and first != ord(" "):
        return _character(first, special="\\.[()|*+?{^$")
    if last == _LAST_CODE_POINT and (others := _negate(ranges)):
        return "." if others == [(ord("\n"), ord("\n"))] else f"[^{_items(others)}]"
    return f"[{_items(ranges)}]"


def _items(ranges: Ranges) -> str:
    items = []
    for first, last in ranges[:_MOST_RANGES]:
        ends = [_character(code, special="\\[]^-") for code in sorted({first, last})]
        items.append(("-" if last > first + 1 else "").join(ends))
    if len(ranges) > _MOST_RANGES:
        items.append(f" … {len(ranges) - _MOST_RANGES} more")
    return "".join(items)


def _character(code: int, special: str) -> str:
    character = chr(code)
    if character in special:
        return "\\" + character
    return character if spell(character) == character else _NAMED_ESCAPES.get(character, f"\\u{{{code:X}}}")


# Formats. A start is a box, an exit has a double border, and any other state is a dot.


def to_mermaid(graph: Graph) -> str:
    def quote(*lines: str) -> str:
        escaped = (_ACTIVE_IN_MERMAID.sub(lambda match: f"#{ord(match[0])};", line) for line in lines)
        return '"' + ("<br>".join(escaped) or " ") + '"'

    lines = ["flowchart LR"]
    for state in graph.states:
        shape = "[{}]" if state in graph.starts else "((({})))" if state in graph.exits else "(({}))"
        lines.append(f"    s{state}{shape.format(quote(*graph.lines_of(state)))}")
    lines += [f"    s{edge.source} -->|{quote(edge.label)}| s{edge.target}" for edge in graph.edges]
    return "\n".join(lines) + "\n"


def to_dot(graph: Graph) -> str:
    def quote(*lines: str) -> str:
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
        return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'

    lines = ["digraph rules {", "    rankdir=LR", '    node [fontname="sans-serif"]', '    edge [fontname="monospace"]']
    for state in graph.states:
        look = "shape=box" if state in graph.starts else "peripheries=2" if state in graph.exits else "shape=point"
        lines.append(f"    s{state} [{look}, label={quote(*graph.lines_of(state))}]")
    lines += [f"    s{edge.source} -> s{edge.target} [label={quote(edge.label)}]" for edge in graph.edges]
    return "\n".join([*lines, "}"]) + "\n"


FORMATS = {"mermaid": to_mermaid, "dot": to_dot}
