import re
from types import SimpleNamespace

import pytest

from gram import language_file
from gram.conformance.minimize.minimizer import Minimizer
from gram.conformance.minimize.shape import shape_of
from gram.conformance.minimize.text import TextShrinker
from gram.conformance.trial import CUSTOM, Setup, Trial

GRAM = Setup(language_file.load("gram"))


class Faulty:
    """A sandbox whose candidate gets a field wrong wherever a fault's test says so."""

    timeout = 1.0

    def __init__(self, **faults):
        self.faults = faults

    def run(self, trial):
        wrong = {field: int(bool(test(trial))) for field, test in self.faults.items()}
        candidate = ("IDENT", 0, 0, 1, wrong.get("column", 0), 0, wrong.get("value", 0), None)
        return ([("IDENT", 0, 0, 1, 0, 0, 0, None)], []), ([candidate], [])


@pytest.mark.parametrize(
    ("pattern", "text", "simplest"),
    [
        (r"0x\w*_", "let z = 0xFF_A1 + 2", "0x_"),
        (r"(['\"]).*[\x80-\ud7ff].*\1", "x = 'naïve 語' # hm", '"é"'),
        (r"\r\n", "a\r\n" * 500, "\r\n"),
        (r"(?s).{64}\\", "word, " * 30 + "\\n", "a" * 64 + "\\"),
    ],
)
def test_text_comes_to_its_simplest_form(pattern, text, simplest):
    assert TextShrinker(text, lambda it: bool(re.search(pattern, it))).shrink() == simplest


def test_a_fault_past_64_kib_leaves_a_plain_text():
    text = TextShrinker("x = f(1, 'é')\n" * 6000 + "@", lambda it: it.encode().find(b"@") > 65535).shrink()
    assert text == "a" * 65536 + "@"


def test_a_fault_in_every_keyword_always_shows_on_the_same_one():
    keywords = {word.encode() for word in GRAM.language.keywords}
    minimizer = Minimizer(Faulty(value=lambda trial: keywords & set(trial.source.split())))
    sources = {minimizer.minimize(Trial(GRAM, it), "value:IDENT").source for it in (b"x while y", b"return 1")}
    assert sources == {b"fn"}


def test_the_search_never_slides_to_another_signature():
    minimizer = Minimizer(Faulty(column=lambda trial: b"a" in trial.source, value=lambda trial: b"zq" in trial.source))
    assert minimizer.minimize(Trial(GRAM, b"aaa zq aaa"), "value:IDENT").source == b"zq"


def test_the_span_picks_among_faults_with_one_signature():
    minimizer = Minimizer(Faulty(value=lambda trial: re.search(rb"~|0x_", trial.source)))
    assert minimizer.minimize(Trial(GRAM, b"~ 0x_1 ~"), "value:IDENT", span=(2, 6)).source == b"0x_"


def test_a_fault_in_one_keyword_stays_on_it_beside_a_fault_in_another():
    minimizer = Minimizer(Faulty(value=lambda trial: trial.source.strip() in (b"let", b"return")))
    assert minimizer.minimize(Trial(GRAM, b" return "), "value:IDENT").source == b"return"


def test_a_fault_on_every_input_is_not_taken_for_the_cause_of_another():
    def run(trial):
        first, last = ("BEGIN", 0, 0, 1, 0, 0, 0, None), ("EOF", 1, 0, 1, 0, 0, 0, None)
        spoiled = [(*first[:6], 1, None), (*last[:6], int(b"@" in trial.source), None)]
        return ([first, last], []), (spoiled, [])

    minimizer = Minimizer(SimpleNamespace(timeout=1.0, run=run))
    assert minimizer.minimize_cause(Trial(GRAM, b"a @"), "value:EOF", 10, (0, 0)) == (Trial(GRAM, b"@"), "value:EOF")


def test_needless_settings_go():
    setup = Setup(GRAM.base, {"indentation": {"mode": "tabs", "tab_width": 3}, "forbid_nul": True}, batch=7, path="x")
    minimizer = Minimizer(Faulty(value=lambda trial: trial.setup.language.indentation.mode == "tabs"))
    small = minimizer.minimize(Trial(setup, b"abc"), "value:IDENT")
    assert small == Trial(Setup(GRAM.base, {"indentation": {"mode": "tabs"}}), b"")


def test_a_made_up_language_shrinks_too():
    rules = [{"name": "A", "token": "if"}, {"name": "B", "regex": "[x-z]+(q|r){2}", "priority": 3}]
    language = language_file.from_table({"name": CUSTOM, "symbols": ["+", "-"], "numbers": {}, "rule": rules})
    minimizer = Minimizer(Faulty(value=lambda trial: any("{2}" in (it.regex or "") for it in trial.setup.base.rule)))
    small = minimizer.minimize(Trial(Setup(language), b"xqq"), "value:IDENT")
    assert language_file.to_table(small.setup.base) == {"name": CUSTOM, "rule": [{"name": "B", "regex": "{2}"}]}


def test_shapes_tell_faults_apart_but_not_their_instances():
    def shape(source):
        return shape_of(Trial(GRAM, source.encode()), "value:NUMBER")

    assert shape("18446744073709551616") == shape("20000000000000000000")
    assert shape("é") == shape("ß")
    assert len({shape("0x0"), shape("0b0"), shape("while"), shape("return"), shape("é"), shape("語")}) == 6
