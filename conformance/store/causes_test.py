"""gram-pairs.toml and its causes."""

import pytest

from gram import language_file
from gram.conformance import pairs_file
from gram.conformance.compare.differences import differences
from gram.conformance.minimize.minimizer import Minimizer
from gram.conformance.pair import Pair
from gram.conformance.store.causes import Cause
from gram.conformance.store.explain import Explainer
from gram.conformance.store.today import Today
from gram.conformance.testdata.toy_sandbox import ToySandbox
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError
from gram.language import Language

PAIR = '[toy]\nreference = "python:a:b"\ncandidate = "python:a:c"\n'
CAUSE = '[[toy.cause]]\nname = "x"\nreason = "y"\n'
SETUP = Setup(language_file.load("json"), pair=Pair("python:a:b", "python:a:c", label="toy"))
TILDE, CARET = Cause("tilde", match="~"), Cause("caret", match=r"\^")


def read(tmp_path, data):
    (tmp_path / pairs_file.FILE_NAME).write_bytes(data)
    return pairs_file.read(tmp_path / pairs_file.FILE_NAME)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (PAIR + "bothreject = true", "toy: unknown key 'bothreject'"),
        (PAIR + "both_reject = 'yes'", "toy: both_reject must be true or false"),
        (PAIR + "ignore = 'line'", "toy: ignore must be a list"),
        (PAIR + "map_kind = ['A=B']", "toy: map_kind must be a table"),
        (PAIR + "timeout = 0", "toy: timeout must be"),
        (PAIR + "cause = [1]", "toy.cause 1 must be a table"),
        (PAIR + "[toy.cause]", "toy: cause must be a list"),
        (PAIR + CAUSE, "either match and replace, or repair"),
        (PAIR + CAUSE + "match = 'a'", "match and replace go together"),
        (PAIR + CAUSE + "match = '('\nreplace = ''", r"toy.cause 1 \(x\): match: missing \)"),
        (PAIR + CAUSE + "match = 'a'\nreplace = '\\1'", "replace: invalid group"),
        (PAIR + CAUSE + "repair = 'causes.py'", "repair: the form is"),
        (PAIR + 2 * (CAUSE + "repair = 'a:b'\n"), "toy.cause 2: name: there is a cause 'x' already"),
        (PAIR + "[[toy.cause]]\nname = 'x'", "reason is needed"),
        ("[toy]\nreference = 'lib:a.so'", "toy: language is needed"),
        ("[toy]\nlanguage = 'c'", "must name a lexer of your own"),
        (PAIR.replace("toy", '"../up"'), "cannot name a pair"),
        ("reference = 'x'", "reference must be a table"),
        ("[toy", "line 1|end of document"),
    ],
)
def test_a_mistake_names_its_key(tmp_path, text, complaint):
    with pytest.raises(GramError, match=complaint):
        read(tmp_path, text.encode())


@pytest.mark.parametrize("text", [PAIR, "\ufeff" + PAIR.replace("\n", "\r\n"), PAIR + PAIR.replace("toy", "z").strip()])
@pytest.mark.parametrize("match", [r"\t'", r"\d+", "\x1b\n"])
def test_saving_a_cause_keeps_the_file_as_it_was_saved(tmp_path, text, match):
    cause = Cause("new", 'say "why"', match, "\\g<0>")
    pairs_file.add_cause(read(tmp_path, text.encode())["toy"], cause)
    saved = (tmp_path / pairs_file.FILE_NAME).read_bytes()
    assert saved.startswith(text.encode()) and read(tmp_path, saved)["toy"].causes == (cause,)
    with pytest.raises(GramError, match="already"):
        pairs_file.add_cause(read(tmp_path, saved)["toy"], cause)


def test_a_rewrite_runs_until_nothing_changes():
    assert Cause("x", match=r"\(\)").apply(b"(" * 300 + b")" * 300 + b"\xff") == b"\xff"
    for endless in (Cause("x", match="a", replace="aa"), Cause("x", match=r"\Z", replace="a")):
        with pytest.raises(GramError, match="the cause x never stops"):
            endless.apply(b"a")


def explain(source, causes, agreed=(), **faults):
    sandbox = ToySandbox(**faults)
    explainer = Explainer((), [Trial(SETUP, it) for it in agreed], causes)
    return Minimizer(sandbox, explainer).explain(Trial(SETUP, source))


def test_only_a_cause_that_makes_a_difference_gets_the_credit():
    explanation = explain(b"a^ b~", [CARET, TILDE], value="~")
    assert explanation.is_excused and explanation.causes == [TILDE]


def test_what_still_differs_is_the_finding():
    explanation = explain(b"a~ b!", [TILDE], value="[~!]")
    assert not explanation.is_excused and explanation.trial.source == b"a b!"


def test_no_cause_excuses_a_crash_or_an_accepted_input():
    assert not explain(b"~", [TILDE], crash="~").is_excused
    assert not explain(b"~", [TILDE], [b"~"], value="~").is_excused


def test_shrinking_does_not_slide_into_a_cause():
    sandbox = ToySandbox(value="ab|axyb")
    minimizer = Minimizer(sandbox, Explainer(causes=[Cause("x", match="ab")]))
    trial = Trial(SETUP, b"one axyb")
    assert minimizer.minimize(trial, differences(*sandbox.run(trial))[0].signature).source == b"axyb"


def test_a_case_runs_with_todays_language_file_and_spelling():
    old, mended = Language(name="mine"), Language(name="mine", keywords=("if",))
    assert Today({"mine": mended}).trial(Trial(Setup(old), b"if")) == Trial(Setup(mended), b"if")
    assert Pair("c", "lib:./x.so").has_lexers_of(Pair("c", "lib:x.so", both_reject=True))
    assert not Pair("c", "lib:y.so").has_lexers_of(Pair("c", "lib:x.so"))
    assert Trial(SETUP, b"a").id == Trial(Setup(old, pair=SETUP.pair.ignoring(["line"])), b"a").id
