"""Reads a fuzzer's bytes as a language and a source in it. Any bytes will do, and most give an accepted language.

A recipe is a source and then clauses, each after a byte FF. A clause's first byte says which option it sets, or that it
adds a rule, and the rest are its decisions, so a mutation in one clause leaves the others alone. In the source a byte
from 80 up stands for one of the language's own words.
"""

import random
import re

from gram.fuzz.generate.choices import Choices
from gram.fuzz.generate.recipe_draft import OPTION_CLAUSES, Clause, Draft
from gram.language import Language

_CLAUSE = b"\xff"
_LONGEST_SOURCE = 4096
_EXAMPLES = 64
_CLAUSES: list[Clause] = [
    *OPTION_CLAUSES.values(),
    *[clause for option, clause in OPTION_CLAUSES.items() if option.startswith("rule.")],
    *[Draft.add_rule] * 32,
    *[Draft.add_familiar_scanners, Draft.add_entry, Draft.add_skip] * 3,
    *[Draft.add_construct, Draft.add_construct, Draft.add_jumbled_rule] * 4,
    Draft.add_familiar_rules,
]


def read(recipe: bytes) -> tuple[Language, bytes]:
    source, *clauses = recipe.split(_CLAUSE)
    draft = Draft()
    for clause in filter(None, clauses):
        _CLAUSES[clause[0] % len(_CLAUSES)](draft, Choices(clause[1:]))
    words = draft.spelled_words()

    def spell(code: re.Match[bytes]) -> bytes:
        return bytes([code[0][1] ^ 0x80]) if len(code[0]) == 2 else words[code[0][0] % len(words)]

    return draft.language(), re.sub(rb"\xfe[\0-\x7f]|[\x80-\xfe]", spell, source)[:_LONGEST_SOURCE]


def for_source(source: bytes) -> bytes:
    """The recipe of a source as it is, in the empty language. A byte from 80 up goes as FE and its low bits."""
    return re.sub(rb"[\x80-\xff]", lambda byte: bytes([0xFE, byte[0][0] ^ 0x80]), source)


def clause_starts() -> list[bytes]:
    return [_CLAUSE + bytes([number]) for number in range(len(_CLAUSES))]


def examples(count: int = _EXAMPLES) -> list[bytes]:
    """Recipes to start from. They are random, the same every time, and together hold every clause."""
    dice, starts = random.Random(0), clause_starts()

    def recipe(number: int) -> bytes:
        chosen = dice.sample(starts, dice.randint(1, 8)) + starts[number % _EXAMPLES :: _EXAMPLES]
        source = bytes(dice.randrange(0x80, 0xFE) for _ in range(24))
        return source + b"".join(start + dice.randbytes(16) for start in chosen)

    return [recipe(number) for number in range(count)]
