"""What a known case excuses, and what it must not."""

from dataclasses import replace

import pytest

from gram import language_file
from gram.conformance.minimize.minimizer import Minimizer
from gram.conformance.store.corpus import Case
from gram.conformance.store.cover import Cover
from gram.conformance.store.explain import Explainer, Precedent
from gram.conformance.testdata.toy_sandbox import ToySandbox
from gram.conformance.trial import Setup, Trial

GRAM = Setup(language_file.load("gram"))
IN_A_STRING = r'^(?:[^"]|"(?:\\.|[^"\\])*")*"(?:\\.|[^"\\])*?%s(?:\\.|[^"\\])*"'


def marked(source, setup=GRAM, agreed=(), **faults):
    """Marks a source known while the lexers have `faults`. Gives what judges later inputs, under later faults."""
    trial = Trial(setup, source.encode())
    cover = Minimizer(ToySandbox(**faults)).learn_cover(trial, 1000)
    precedent = Precedent(Case("x", trial, "known"), Cover.loads(cover.dumps().decode()), is_known=True)
    explainer = Explainer([precedent], [Trial(setup, it.encode()) for it in agreed])
    return lambda **later: Minimizer(ToySandbox(**(faults | later)), explainer)


def is_excused(minimizer, source, setup=GRAM):
    explanation = minimizer.explain(Trial(setup, source.encode()))
    assert explanation.signatures, "the lexers agree on it"
    return explanation.is_excused


@pytest.mark.parametrize("source", [r'"\a"', r'x "y\az" w', r'"\n\a"', r'"\\\a"', r'"\a\a" "\a"', r'"é\a"'])
def test_a_known_case_excuses_its_fault_in_any_surroundings(source):
    assert is_excused(marked(r'"\a"', reject=IN_A_STRING % r"\\a")(), source)


@pytest.mark.parametrize("source", [r'"\r"', r'"\ra"', r'"\a\r"', r'"\r" "\a"', r'"\\a"'])
def test_a_regression_beside_a_known_case_is_neither_excused_nor_shrunk_into_it(source):
    minimizer = marked(r'"\a"', reject=IN_A_STRING % r"\\a")(reject=IN_A_STRING % r"(?:\\[ar]|\\\\a)")
    explanation = minimizer.explain(Trial(GRAM, source.encode()))
    small = minimizer.minimize(explanation.trial, explanation.unexplained[0].signature)
    assert small.source == (rb'"\\a"' if "r" not in source else rb'"\r"')


@pytest.mark.parametrize("source", ["1e23", "0b11", "18446744073709551616", "a" * 40])
def test_a_known_number_excuses_no_other_of_its_shape(source):
    assert not is_excused(marked("0x11", value="^0x11$")(value="^0x11$|" + source), source)


def test_the_neighbours_that_diverged_at_marking_are_covered_and_no_later_ones():
    later = marked("1e5", value=r"\d[eE][5-9]")(value=r"\d[eE][+]?\d")
    assert all(is_excused(later, source) for source in ("2e7", "9E9", "x 31e88"))
    assert not any(is_excused(later, source) for source in ("1e4", "2e+7"))


def test_texts_that_diverge_only_one_at_a_time_are_not_covered_together():
    later = marked("11", value=r"^(1\d|\d1)$")(value=r"^\d\d$")
    assert is_excused(later, "17") and is_excused(later, "71")
    assert not is_excused(later, "77")


def test_a_fault_in_one_member_of_a_family_does_not_cover_a_fault_in_another():
    assert not is_excused(marked(",", value="[,:]")(), ":")
    assert is_excused(marked(",", value="[,:;.]")(), ":")


def test_a_longer_word_that_agreed_is_not_excused_for_holding_a_known_one():
    assert not is_excused(marked("if", value="^if$")(value="^(el)?if$"), "elif")


def test_a_fault_in_every_keyword_or_every_wide_letter_needs_one_case():
    assert is_excused(marked("fn", value=f"^({'|'.join(GRAM.language.keywords)})$")(), "x return")
    assert is_excused(marked("é", value=r"[^\0-\x7f]")(), "naïve 語")


def test_a_long_run_is_covered_at_any_greater_length():
    assert is_excused(marked("(" * 256, value=r"\({256}")(), "x " + "(" * 700)


def test_an_earlier_difference_is_never_repaired_away_with_a_later_known_one():
    later = marked("zq", value="zq")(column="^w")
    assert [it.signature for it in later.explain(Trial(GRAM, b"w zq")).unexplained] == ["column"]


def test_a_crash_is_not_excused_by_a_known_difference_in_the_same_input():
    assert not is_excused(marked("zq", value="zq")(crash="zq!"), "zq!")


def test_the_input_of_an_accepted_case_is_never_excused():
    assert not is_excused(marked("zq", agreed=["azq"], value="zq")(), "azq")


@pytest.mark.parametrize("needs", [{"batch": 0}, {"path": "scalar"}, {"options": {"forbid_nul": True}}])
def test_a_case_that_needed_a_setting_excuses_nothing_without_it(needs):
    later = marked("zq", replace(GRAM, **needs), value="zq")()
    assert is_excused(later, "zq", replace(GRAM, **needs))
    assert not is_excused(later, "zq")


@pytest.mark.parametrize("text", ["", "[]", '{"patterns": [{"places": [], "cut": [0, 1], "gaps": {}}]}'])
def test_a_damaged_cover_is_refused(text):
    with pytest.raises(ValueError):
        Cover.loads(text)
