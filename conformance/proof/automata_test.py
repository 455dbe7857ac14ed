"""The walk over both automata: it proves every language of the corpus, and finds what was made to differ."""

import pytest

from gram import language_file, locations
from gram.c_lexer import compile_language
from gram.conformance.compare.differences import signatures
from gram.conformance.execute.lexers import LoadedPair
from gram.conformance.proof.automata import shortest_difference
from gram.conformance.store.corpus import Corpus
from gram.conformance.trial import Setup
from gram.description import describe
from gram.language import Language, LanguageError, Mode, Rule
from gram.reference.lexer import Lexer


def language(regex, **keys):
    rules = Rule(name="A", regex=regex, **keys), Rule(name="B", token="<", push="inner", mark="OPEN")
    modes = {"inner": Mode(inherit="main", brackets=(("(", ")"),))}
    return Language(name="x", symbols=("(", ")"), rule=rules, modes=modes)


def difference(ours, theirs):
    return shortest_difference(ours, Lexer(ours), compile_language(theirs))


def test_every_language_of_the_corpus_is_proven():
    languages = [case.trial.setup.language for case in Corpus(locations.shipped_corpus()).own_cases()]
    languages += map(language_file.load, language_file.SHIPPED)
    proven = set()
    for each in {id(it): it for it in languages if it.rule or it.skip}.values():
        try:
            if (description := describe(each)) in proven:
                continue
            reference, tables = Lexer(each), compile_language(each)
        except LanguageError:
            continue
        assert str(shortest_difference(each, reference, tables)) == "None"
        proven.add(description)
    assert len(proven) > 200


def test_two_spellings_of_one_pattern_agree():
    assert difference(language(r"(ab)+\b"), language(r"a(ba)*b(?!\w)")) is None


@pytest.mark.parametrize(
    ("ours", "theirs", "before", "text", "after"),
    [
        ("a{1,300}", "a{1,301}", " ", "a" * 301, ()),
        (r"x[\u{100}-\u{10FFFE}]", r"x[\u{100}-\u{10FFFF}]", " ", "x\U0010ffff", ()),
        ("a(?!bc)", "a(?!bc|bd)", " ", "a", (ord("b"), ord("d"))),
        (r"a(?!b)", r"a(?!b|\z)", " ", "a", (-2,)),
        (r"a(?!b)", r"a(?=[^b]|\z)", " ", "a", (-1,)),
        (r"\ba", "a", "_", "a", ()),
    ],
)
def test_the_shortest_difference_is_found(ours, theirs, before, text, after):
    assert difference(language(ours), language(theirs))[1:4] == (before, text, after)


@pytest.mark.parametrize(
    ("ours", "theirs", "situation"),
    [
        ({"not_after": ("')'", "OPEN")}, {"not_after": ("OPEN",)}, "mode main, after ')'"),
        ({"not_after": ("')'", "OPEN")}, {"not_after": ("')'",)}, "mode main, after OPEN"),
        ({"at_depth_zero": True}, {}, "mode inner, in brackets"),
        ({"suffix": "x+"}, {"suffix": "xx?"}, "the suffix of rule A"),
    ],
)
def test_each_situation_is_walked(ours, theirs, situation):
    assert difference(language("a", **ours), language("a", **theirs)).situation == situation


def test_a_pair_differs_on_any_source_if_its_automata_do():
    loaded = LoadedPair(Setup(language("a{1,9}")))
    loaded.lexer(1).tables = compile_language(language("a{1,10}"))
    outcomes = loaded.outcomes(b"aa")
    assert signatures(*outcomes) == ["check:automata"]
    assert "'aaaaaaaaaa' after ' ' is no match to the reference, and rule A to the C lexer" in outcomes[1].detail
