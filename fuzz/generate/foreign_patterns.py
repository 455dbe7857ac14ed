"""Texts that a user's regular expression matches, and that it just misses. Coverage sees nothing of its inside.

These are read by Python's own parser, since a lexer's patterns are full of what Gram's dialect refuses, such as `.*?`.
"""

import importlib
import re
import warnings
from typing import Any

from gram.fuzz.generate import edges
from gram.fuzz.generate.grammar import Choice, Part, maybe, some, weighted

_PARSER: Any = importlib.import_module("re._parser")
_MOST_REPEATS = 16
_MOST_EDGES = 64  # Of one class.

_ANY = weighted((4, "a"), (4, list("\\\"'`/*#$ 0")), (1, edges.LINE_ENDS), (1, edges.ODD_CHARACTERS))
_CATEGORIES: dict[str, Part] = {
    "CATEGORY_DIGIT": list("00123456789\u0660"),
    "CATEGORY_WORD": list("aaabexzAZ_019é\u0660"),
    "CATEGORY_SPACE": list("     \t\n\n\r\f\v\xa0\u2028"),
}


def matches(pattern: str) -> Part:
    """Gives the empty text for a pattern that Python cannot read."""
    pattern = re.sub(r"\(\?<(?=\w)", "(?P<", pattern).replace("[^]", r"[\s\S]")  # JavaScript's spellings.
    pattern = re.sub(r"\\[pP]\{[^}]*\}", r"\\w", re.sub(r"\\u\{(\w+)\}", lambda it: rf"\U{it[1]:0>8}", pattern))
    try:
        with warnings.catch_warnings(action="ignore"):
            return Choice([_sequence(_PARSER.parse(pattern), {})])
    except (re.error, RecursionError, OverflowError, ValueError):
        return ""


def _sequence(nodes: Any, groups: dict[int, Part]) -> Part:
    return tuple(_node(str(name), value, groups) for name, value in nodes)


def _node(name: str, value: Any, groups: dict[int, Part]) -> Part:
    match name:
        case "LITERAL":
            return chr(value)
        case "ANY" | "NOT_LITERAL":
            return _ANY
        case "IN":
            return _member(value)
        case "BRANCH":
            return [_sequence(option, groups) for option in value[1]]
        case "SUBPATTERN":
            groups[value[0]] = group = Choice([_sequence(value[3], groups)])
            return group
        case "ATOMIC_GROUP":
            return _sequence(value, groups)
        case "GROUPREF":
            return groups.get(value, "")  # Another draw, which for a group of quotes is often the same.
        case "ASSERT" | "ASSERT_NOT":
            return maybe(_sequence(value[1], groups))
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, atom = min(value[0], _MOST_REPEATS), value[1], Choice([_sequence(value[2], groups)])
            if most > _MOST_REPEATS:
                return ((atom,) * least, weighted((1, ""), (2, some(atom))))
            return [(atom,) * count for count in (least, most) * 4 + (most + 1,)]
    return ""


def _member(items: Any) -> Part:
    """Of a class, or now and then one that lies next to it."""
    inside: list[Part] = []
    outside: list[Part] = []
    for name, value in items[:_MOST_EDGES]:
        if str(name) in ("LITERAL", "RANGE"):
            first, last = value if str(name) == "RANGE" else (value, value)
            inside.append([chr(code) for code in (first, (first + last) // 2, last)])
            outside += map(chr, edges.range_edges((first, last + 1)))
        elif str(name) == "CATEGORY":
            inside.append(_CATEGORIES.get(str(value), _ANY))
    if str(items[0][0]) == "NEGATE":
        return weighted((7, _ANY), (1, inside))
    return weighted((15, inside), (1, outside))
