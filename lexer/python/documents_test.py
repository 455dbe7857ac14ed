"""Documents. conformance/checks/edits.c has the C lexer's side."""

import random

import pytest

from gram import Session
from gram.streams_test import SAMPLES, peeking, searching, whole, with_callback


@pytest.mark.parametrize("name", SAMPLES)
def test_any_edits_give_one_pass(name):
    session, dice = Session.load(name), random.Random(name)
    source = b"\n".join(it for it in SAMPLES[name] * 9 if len(it) < 500)[:6000]
    document = session.document(source)
    for _ in range(10):
        start, before = dice.randrange(len(source) + 1), list(document.tokens)
        end, text = min(len(source), start + dice.choice((0, 1, 2000))), source[dice.randrange(len(source) + 1) :][:9]
        first, removed, added = document.edit(start, end, text)
        source = source[:start] + text + source[end:]
        tokens = session.tokenize(source)
        assert (whole(document.tokens), document.source) == (whole(tokens), source)
        before[first : first + removed] = tokens[first : first + added]
        assert [(it.kind, it.text) for it in before] == [(it.kind, it.text) for it in tokens]


def test_an_edit_lexes_and_names_only_what_it_must():
    seen = []
    session = Session.load("c")
    session.add_rule("AT", token="@", callback=lambda match: seen.append(match.start))
    document = session.document("int a = @; /* b */\n" * 20_000)
    seen.clear()
    middle = 19 * 10_000
    assert document.edit(middle + 5, middle + 5, "bc") == (50_001, 1, 1)
    assert document.edit(middle, middle, "  \n") == (50_000, 0, 0)
    assert document.edit(middle, middle, "/*") == (50_000, 5, 0)
    assert seen and all(abs(start - middle) < 4000 for start in seen)
    assert repr(document.tokens[-2]) == "<SYMBOL ';' at 20001:9>"


def test_the_tokens_are_a_sequence():
    session, source = Session.load("json"), b"[1, 2.5, true]" * 400
    tokens, expected = session.document(source).tokens, session.tokenize(source)
    assert tokens == expected == tokens != expected[:-1]
    for part in slice(3, 9), slice(None, None, -7), slice(-2, 99_999), slice(5, 2):
        assert tokens[part] == expected[part]
    assert tokens[-1] == expected[-1] and tokens.index(expected[4]) == 4
    for index in len(expected), -len(expected) - 1:
        with pytest.raises(IndexError):
            tokens[index]


def test_places_are_those_of_the_language_server_protocol():
    document = Session.load("python").document("a = '😀' + b\r\nc\n")
    assert document.locate(13) == (13, 1, 10, 10, 11, 11)
    assert [document.offset(1, column) for column in (5, 6, 7, 11, 99)] == [5, 5, 9, 13, 14]
    assert [document.offset(line, 0) for line in (2, 3, 99)] == [16, 18, 18]
    assert [document.token_at(offset) for offset in (0, 1, 6, 18)] == [0, 1, 2, 8]


@pytest.mark.parametrize(("start", "end"), [(-1, 0), (2, 1), (0, 4), (4, 4), (0, 2**70)])
def test_an_edit_out_of_range_changes_nothing(start, end):
    document = Session.load("json").document("[1]")
    with pytest.raises(ValueError, match="does not lie within the document's 3 bytes"):
        document.edit(start, end, b"x")
    assert document.edit(1, 2, "2, 3") == (1, 1, 3)


@pytest.mark.parametrize("callback", [searching, peeking])
def test_an_edit_is_seen_by_a_callback_that_looked_there(callback):
    session = with_callback(callback)
    document = session.document(b"1:a " + b"b " * 3000 + b"; a")
    for edit in (6004, 6005, b""), (5000, 5000, b";"), (4, 5, b"c"):
        document.edit(*edit)
        assert whole(document.tokens) == whole(session.tokenize(document.source))


def test_an_edit_whose_callback_raises_changes_nothing():
    document = with_callback(lambda match: document.source).document("a b")
    with pytest.raises(RuntimeError, match="being edited"):
        document.edit(1, 1, "1:")
    assert (document.source, len(document.tokens)) == (b"a b", 3)
