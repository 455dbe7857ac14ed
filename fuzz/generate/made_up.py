"""Seeded languages for the vector path, from the familiar to the very odd, and texts made of their words.

Usage: python -m gram.fuzz.generate.made_up COUNT OUTPUT writes them in the form that lexer/testing/made_up.h reads.
"""

import random
import sys
from pathlib import Path

from gram.description import describe
from gram.fuzz.generate import edges
from gram.fuzz.generate.choices import FIRST_ODD_BYTE, Choices
from gram.fuzz.generate.recipe_draft import OPTION_CLAUSES, Draft
from gram.language import LanguageError

TEXTS_PER_LANGUAGE = 12  # As in made_up.h, like the next.
LONGEST_TEXT = 700

_TIDY = b" , ,\n,\n  ,\n    ,\r\n,x,name ,in,0 , 12 ,\"a\",'b',(),+,int,/* */,// c\n".split(b",")
_UNTIDY = r"""
    \ \n \" \0 " " ''' ' ` 0 1 -1 09 . - e E _ 1.5 99999999 u8'b' L'b' u8"a" b'é' r"\"
    LET /* */ * / // # @ $ < > ab a_long_wore
"""

_OFTEN_IN_THE_WAY = ["symbols"] * 4 + ["keywords", "identifiers.extra_continue", "strings.prefixes", "comments.line"]
_OF_SOURCES = ["whitespace", "splices", "forbid_nul"]
_OF_CONTEXT = [
    "trivia",
    "encoding",
    "line_ends",
    "newline_after",
    *(it for it in OPTION_CLAUSES if it.startswith("modes.")),
]
_OF_RULES = [option for option in OPTION_CLAUSES if option.startswith("rule.")]
_OF_SCANNERS = [
    it for it in OPTION_CLAUSES if it not in _OF_SOURCES + _OF_CONTEXT + _OF_RULES and not it.startswith("diagnostics.")
]


def make_up(dice: random.Random) -> Draft:
    """Familiar scanners or rules or both, and then some options and rules at random. The lexers may refuse it."""

    def choices() -> Choices:
        return Choices(bytes(dice.randrange(FIRST_ODD_BYTE) for _ in range(24)))

    def bend(options: list[str], chance: float) -> None:
        for option in options:
            if dice.random() < chance:
                OPTION_CLAUSES[option](draft, choices())

    draft, oddness, has_scanners = Draft(), dice.choice((0.03, 0.1, 0.25, 0.5)), dice.random() < 0.65
    (draft.add_familiar_scanners if has_scanners else draft.add_familiar_rules)(choices())
    bend(_OF_SCANNERS, oddness if has_scanners else oddness / 100)
    bend(_OFTEN_IN_THE_WAY, oddness if has_scanners else 0)
    bend(["comments.nested", "comments.keep", "strings.triple"], 0.3 if has_scanners else 0)
    bend(_OF_SOURCES, oddness / 2 + 0.1)
    bend(_OF_CONTEXT, 0.04)
    bend(["diagnostics.policy", "diagnostics.severity"], 0.06)  # A run that stops shows little.
    if not has_scanners or dice.random() < 0.4:
        for _ in range(dice.randint(0, 2 + int(10 * oddness))):
            draft.add_rule(choices())
            bend(_OF_RULES, oddness / 5)
    while dice.random() < 0.25:
        draft.add_construct(choices())
    if draft.table.get("splices") or draft.table.get("newline_after") or dice.random() < 0.3:
        draft.table.pop("indentation", None)
    return draft


def make_text(dice: random.Random, own_words: list[bytes], untidy_words: list[bytes]) -> bytes:
    tidiness, length, text = dice.choice((0.2, 0.5, 0.8, 0.95)), dice.randrange(LONGEST_TEXT), b""
    while len(text) < length:
        word = dice.choice(_TIDY if dice.random() < tidiness else own_words if dice.random() < 0.5 else untidy_words)
        if dice.random() < 0.03:
            word = word[:1] + b"\\\n" + word[1:]  # A splice, inside a token.
        text += word * (dice.randrange(80) if dice.random() < 0.02 else 1)  # A run crosses blocks.
    return text[:LONGEST_TEXT]


def main() -> None:
    texts = [*_UNTIDY.split(), *edges.COMMON_WORDS, *"\r\t\f\v\x7f", "\n\t", "\n\t", '"""'] * 3
    untidy = [text.encode() for text in texts] + edges.ILL_FORMED
    records = []
    for seed in range(int(sys.argv[1])):
        dice = random.Random(seed)
        draft = make_up(dice)
        words = draft.spelled_words()
        try:
            records.append(describe(draft.language()))
        except LanguageError:
            records.append(b"")  # It is refused too, and keeps each later language at the place of its seed.
        records += [make_text(dice, words, untidy) for _ in range(TEXTS_PER_LANGUAGE)]
    Path(sys.argv[2]).write_bytes(b"".join(len(record).to_bytes(4, "little") + record for record in records))


if __name__ == "__main__":
    main()
