"""Recipes: any bytes make a language, most are accepted, and their sources use them."""

import contextlib
import dataclasses
import random
import re
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gram import language_file
from gram.fuzz.generate import recipe
from gram.fuzz.generate.choices import FIRST_ODD_BYTE, Choices
from gram.fuzz.generate.recipe_draft import OPTION_CLAUSES, Draft, option_clauses
from gram.fuzz.generate.recipe_patterns import PatternMaker
from gram.fuzz.generate.recipe_values import CONSTRUCTS, VALUES
from gram.language import Language, LanguageError, Rule
from gram.reference import codes
from gram.reference.lexer import Lexer


@given(st.lists(st.binary(max_size=40), max_size=8))
def test_any_bytes_give_a_language_that_a_case_can_hold(parts):
    language, _ = recipe.read(b"\xff".join(parts))
    assert language_file.from_table(language_file.to_table(language)) == language


def test_most_languages_are_accepted_and_their_sources_hold_their_tokens():
    outputs, refusals = [], set()
    for example in recipe.examples(150):
        language, source = recipe.read(example)
        try:
            outputs.append(Lexer(language).lex(source))
        except LanguageError as error:
            refusals.add(str(error))
    assert len(outputs) > 90
    assert len(refusals) > 10
    assert sum(any(token[0] not in ("ERROR", "EOF") for token in tokens) for tokens, _ in outputs) > 0.8 * len(outputs)


@pytest.mark.parametrize("option", OPTION_CLAUSES)
def test_each_option_can_be_set_in_a_language_that_is_accepted(option):
    def is_set_and_accepted(byte):
        draft = Draft()
        draft.add_familiar_scanners(Choices(b""))
        draft.add_rule(Choices(b""))
        before = draft.language()
        OPTION_CLAUSES[option](draft, Choices(bytes([byte] * 3)))
        with contextlib.suppress(LanguageError):
            return draft.language() != before and Lexer(draft.language())

    assert any(map(is_set_and_accepted, range(8)))


@pytest.mark.parametrize("number", range(len(CONSTRUCTS)))
def test_each_construct_is_accepted_and_its_words_use_it(number):
    draft = Draft()
    draft.add_construct(Choices(bytes([number])))
    tokens, _ = Lexer(draft.language()).lex("".join(CONSTRUCTS[number].words).encode())
    assert any(kind == "NEWLINE" or flags & codes.RULE for kind, _, _, _, _, flags, *_ in tokens)


def test_a_new_switch_or_word_is_generated_with_no_edit():
    model = dataclasses.make_dataclass("Numbers", [("roman", bool, False), ("base", Literal["ten", "sixty"], "ten")])
    draft = Draft()
    for _, clause in option_clauses(model, "numbers."):
        clause(draft, Choices(b"\1"))
    assert draft.table["numbers"] == {"roman": True, "base": "sixty"}


def test_any_other_new_option_must_be_given_values():
    model = dataclasses.make_dataclass("Numbers", [("point", str, ".")])
    with pytest.raises(KeyError, match="point needs values"):
        list(option_clauses(model, "numbers."))


def test_no_values_are_left_of_an_option_that_has_gone():
    assert VALUES.keys() <= OPTION_CLAUSES.keys()


def test_a_pattern_matches_its_sample():
    dice = random.Random(1)
    for _ in range(300):
        made = PatternMaker(Choices(bytes(dice.randrange(FIRST_ODD_BYTE) for _ in range(30))), {}, []).pattern()
        if re.search(r"(?<!\[)[$^]|\\[bBAz]|\(\?[=!]", made.pattern):
            continue  # Its assertions need not hold.
        source = ("x" + made.sample).encode()  # A byte order mark would be skipped at the start.
        language = Language(name="one", rule=(Rule(name="R", regex="x(?&p)"),), patterns={"p": made.pattern})
        assert Lexer(language).lex(source)[0][0][:3] == ("R", 0, len(source)), made
