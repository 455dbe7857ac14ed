"""How a difference looks: spelling, carets, alignment and colour."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gram.conformance.execute.lexers import Failure
from gram.conformance.show.alignment import align
from gram.conformance.show.display import paint, render
from gram.conformance.show.excerpt import excerpt, position
from gram.visible import visible


def token(kind, start, length, line=1, column=None, literal=None):
    return kind, start, length, line, start if column is None else column, 0, 0, literal


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        (b"a\\n\r\n\t\0", "a\\n<CR><LF><TAB><NUL>"),
        (b"\x1b[31m\x7f\xc2\x9b", "<ESC>[31m<U+007F><U+009B>"),
        (b"\xff\xe2\x82 \xed\xa0\x80", "<0xFF><0xE2><0x82> <0xED><0xA0><0x80>"),
        ("\ufeff\u202e\u200b\xa0\u3164\ufe0f\ud800", "<BOM><U+202E><U+200B><U+00A0><U+3164><U+FE0F><U+D800>"),
        ("é名😀", "é名😀"),
    ],
)
def test_what_would_not_show_is_spelled_out(text, spelled):
    assert visible(text) == spelled


@pytest.mark.parametrize(
    ("before", "marked", "after", "lines"),
    [
        ("名前\te\u0301 ", "😀x", "\r\nnext", ("名前<TAB>e\u0301 😀x<CR><LF>", " " * 11 + "^~~")),
        ("one\rtwo", "", "", ("two", "   ^")),
        ("a", "\n", "b", ("a<LF>", " ^~~~")),
        ("é" * 10**6, "x" * 10**6, "y" * 99, (f"…{'é' * 40}{'x' * 40}…{'y' * 24}…", " " * 41 + "^" + "~" * 40)),
    ],
    ids=["wide", "empty", "line end", "long"],
)
def test_the_caret_stands_under_the_place(before, marked, after, lines):
    start = len(before.encode())
    assert excerpt((before + marked + after).encode(), start, start + len(marked.encode())).lines() == lines


def test_positions_follow_the_specification():
    assert position(b"a\r\nb\rc\n\xc3\xa9x", 9) == (4, 1)
    assert position(b"\xef\xbb\xbfab", 4) == (1, 1)


def test_streams_are_aligned_and_the_field_is_marked():
    common = [token("IDENT", 0, 1), token("NUMBER", 3, 3, 2, 0), token("EOF", 6, 0, 2, 3)]
    split = [common[0], token("NUMBER", 3, 1, 2, 0), token("IDENT", 4, 2, 2, 1), common[2]]
    assert render(align(b"x\r\n1e5", ((common, []), (split, [])))).split("\n") == [
        "length differs at line 2, column 0: reference 3, candidate 1",
        "",
        "  1 | x<CR><LF>",
        "  2 | 1e5",
        "    | ^~~",
        "",
        "  reference                 candidate",
        "  IDENT   0+1  1:0  x       IDENT   0+1  1:0  x",
        "  NUMBER  3+3  2:0  1e5  |  NUMBER  3+1  2:0  1",
        "          ^^^                       ^^^",
        "                         >  IDENT   4+2  2:1  e5",
        "  EOF     6+0  2:3          EOF     6+0  2:3",
    ]


def test_long_literals_are_shown_where_they_part():
    left, right = ([token("STRING", 0, 1, literal=("x" * 500 + end).encode())] for end in "éè")
    assert align(b"s", ((left, []), (right, []))).headline.endswith(f'xé", candidate "…{"x" * 20}è"')


def test_a_missing_diagnostic_is_shown_beside_its_token():
    tokens = [token("ERROR", 0, 1)]
    rows = align(b"$", ((tokens, [("unexpected-character", 0, 1, 1, 0, "error")]), (tokens, []))).rows
    assert [(row.left[0].text, row.sign, row.is_focus) for row in rows] == [
        ("ERROR", " ", False),
        ("unexpected-character", "<", True),
    ]


_NUMBERS = st.integers(-2, 12) | st.just(2**32 - 1)
_TOKENS = st.tuples(st.sampled_from(["A", "\x1b"]), *[_NUMBERS] * 6, st.none() | st.binary(max_size=3))
_DIAGNOSTICS = st.tuples(st.sampled_from(["a", "\n"]), *[_NUMBERS] * 4, st.sampled_from(["warn", "\x9b"]))
_OUTCOMES = st.tuples(st.lists(_TOKENS, max_size=3), st.lists(_DIAGNOSTICS, max_size=2)) | st.builds(Failure)


@given(st.binary(max_size=10), _OUTCOMES, _OUTCOMES)
def test_whatever_a_faulty_lexer_gives_can_be_shown_safely(source, left, right):
    if left != right:
        assert render(align(source, (left, right))).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("terminal", "no_color", "painted"), [(True, "", True), (True, "1", False), (False, "", False)]
)
def test_colour_follows_the_terminal_and_no_color(monkeypatch, terminal, no_color, painted):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    assert (paint("x", "red") != "x") == painted
