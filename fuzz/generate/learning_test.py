"""What is learned from a lexer of templates, whose tokens are tokens only inside braces."""

import random
import re

import pytest

from gram import language_file
from gram.conformance.adapters import trust
from gram.conformance.execute.sandbox import open_sandbox
from gram.conformance.pair import Pair
from gram.conformance.trial import Setup
from gram.fuzz.generate import foreign_patterns
from gram.fuzz.generate.grammar import Choice
from gram.fuzz.generate.learned_vocabulary import LearnedVocabulary
from gram.fuzz.generate.learning import Frame, Learner, Sort

TEMPLATES = r"""
import os, re
TOKEN = re.compile(rb"(?P<NAME>[a-z]+)|(?P<STRING>`(?:[^`^]|\^[nt])*`)|(?P<CLOSE>}})|(?P<SPACE> )")
RARE = {"colour": [re.compile("#[0-9a-f]{6}!").match]}

def lex(source):
    if source == b"crash":
        os.abort()
    while source == b"hang":
        pass
    at = source.find(b"{{") + 2
    while 1 < at < len(source):
        if not (match := TOKEN.match(source, at)):
            raise ValueError("unexpected character")
        if match.lastgroup != "SPACE":
            yield {"kind": match.lastgroup, "start": at, "length": match.end() - at}
        at = match.end()
"""
SEED = b"Dear {{ name `sir` }}"


@pytest.fixture
def learn(tmp_path, monkeypatch):
    (tmp_path / "templates.py").write_text(TEMPLATES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setenv("GRAM_NAMED_LEXERS", "{}")
    trust.allow([impl := "python:templates:lex"], tmp_path)
    setup = Setup(language_file.load("json"), pair=Pair(impl, impl, both_reject=True))

    def learn(*sources, timeout=60):
        with open_sandbox(setup.pair, timeout) as sandbox:
            return Learner(sandbox, setup).learn(sources)

    return learn


def draws(part, count):
    dice = random.Random(1)

    def draw(part):
        if isinstance(part, Choice | list):
            return draw(dice.choice((part.options if isinstance(part, Choice) else part) or [""]))
        if isinstance(part, tuple):
            return b"".join(map(draw, part))
        return part.encode(errors="surrogatepass") if isinstance(part, str) else part

    return [draw(part) for _ in range(count)]


def test_tokens_their_frames_and_their_escapes_are_learned(learn):
    learned = learn(SEED, b"crash")
    assert Sort([b"`sir`"], Frame(b"Dear {{ ", b"")) in learned.sorts
    assert learned.slots == [Frame(b"Dear {{ `^", b"sir`")]
    assert learned.gaps == [b" "]
    vocabulary = LearnedVocabulary(language_file.load("json"), learned)
    assert b"colour" in vocabulary.dictionary()
    drawn = b"\n".join(draws(vocabulary.roots()[-1], 10_000))
    assert b"{{ `^tsir`" in drawn  # No seed has an escape.
    assert re.search(rb"\{\{ #[0-9a-f]{6}!", drawn)  # No source has come to this pattern.


def test_a_hang_ends_the_learning_and_keeps_what_it_has(learn):
    learned = learn(SEED, b"hang", b"hang", b"{{ `` }}", timeout=2)
    assert [sort.texts for sort in learned.sorts] == [[b"name"], [b"`sir`"], [b"}}"]]


@pytest.mark.parametrize("pattern", [r"(?s)/\*.*?\*/", r"0[xX][\da-f]{1,4}(?<!_)", r"(['\"])[^'\"]+\1", r"(?x) a | b+"])
def test_most_draws_from_a_pattern_match_it(pattern):
    texts = draws(foreign_patterns.matches(pattern), 1000)
    assert sum(bool(re.fullmatch(pattern, text.decode())) for text in texts) > 200
    assert len(set(texts)) > 3


def test_patterns_of_javascript_are_read_and_others_give_nothing():
    assert set(draws(foreign_patterns.matches(r"(?<name>\u{1F600})"), 5)) == {"😀".encode()}
    assert foreign_patterns.matches("(") == ""
