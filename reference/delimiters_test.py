"""The fence that the reference finds is the only one that Python's `re` allows."""

import itertools
import re

from gram.language import Language, LanguageError, Rule
from gram.reference.lexer import Lexer

PARTS = ["", "a", "a*", "b+", "[ab]?", "(a|ab)", "(ab|ba)"]
OPENERS = ["".join(letters) for size in range(1, 6) for letters in itertools.product("ab", repeat=size)]


def fences_in(opener, parts):
    cuts = itertools.combinations_with_replacement(range(len(opener) + 1), 2)
    pieces = [(opener[:start], opener[start:end], opener[end:]) for start, end in cuts]
    return [piece[1] for piece in pieces if all(map(re.fullmatch, parts, piece))]


def test_an_accepted_opener_has_one_fence_and_the_closer_repeats_it():
    checked = 0
    for parts in itertools.product(PARTS, repeat=3):
        rule = Rule(name="A", regex="{}(?P<fence>{}){}".format(*parts), until="<{fence}>")
        try:
            lexer = Lexer(Language(name="test", rule=(rule,)))
        except LanguageError:
            continue
        for opener in OPENERS:
            if fences := fences_in(opener, parts):
                (fence,) = fences
                source = f"{opener}<{fence}>".encode()
                assert lexer.lex(source)[0][0][:3] == ("A", 0, len(source)), (parts, opener)
                checked += 1
    assert checked > 500
