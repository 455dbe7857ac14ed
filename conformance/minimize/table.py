"""Shrinks a table of settings, such as a whole language: fewer keys, shorter lists, simpler texts."""

import copy
from collections.abc import Callable, Iterator
from typing import Any

from gram.conformance.minimize.text import TextShrinker
from gram.language_file import Table

Place = tuple[str | int, ...]

# Texts that say something. The others are names and choices, which have no simpler form.
_FREE_TEXTS = {"regex", "token", "until", "skip", "patterns", "keywords", "symbols", "line", "block", "whitespace"}


def without_needless_parts(table: Table, holds: Callable[[Table], bool]) -> Table:
    # Large parts go first. Removing an item of a list brings the next one to the same place.
    for place in sorted(_places(table), key=len):
        while _exists(table, place) and holds(smaller := _replaced(table, place, None)):
            table = smaller
    return table


def with_simpler_texts(table: Table, holds: Callable[[Table], bool]) -> Table:
    for place in list(_places(table)):
        if isinstance(_at(table, place), str) and _FREE_TEXTS.intersection(place):
            table = _with_simpler_text(table, place, holds)
    return table


def _with_simpler_text(table: Table, place: Place, holds: Callable[[Table], bool]) -> Table:
    def holds_with(text: str) -> bool:
        return "\udcff" not in text and holds(_replaced(table, place, text))

    return _replaced(table, place, TextShrinker(_at(table, place), holds_with).shrink())


def _places(value: Any, place: Place = ()) -> Iterator[Place]:
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield (*place, key)
        yield from _places(item, (*place, key))


def _at(value: Any, place: Place) -> Any:
    for key in place:
        value = value[key]
    return value


def _exists(table: Table, place: Place) -> bool:
    try:
        _at(table, place)
    except LookupError:
        return False
    return True


def _replaced(table: Table, place: Place, new: str | None) -> Table:
    """Gives a copy with `new` at `place`, or with nothing there."""
    table = copy.deepcopy(table)
    if new is None:
        del _at(table, place[:-1])[place[-1]]
    else:
        _at(table, place[:-1])[place[-1]] = new
    return table
