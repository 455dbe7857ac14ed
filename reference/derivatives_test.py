"""Patterns and their derivatives, against Python's `re` and against sizes that a simple matcher cannot take."""

import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gram.language import Language, LanguageError, LanguageTooLargeError, Rule
from gram.reference.characters import END
from gram.reference.derivatives import DEFAULT_BUDGET, Budget, Derivatives
from gram.reference.lexer import Lexer
from gram.reference.longest_match import LongestMatch
from gram.reference.pattern_parser import Entries, PatternParser

LETTERS = "abB\né"
TEXTS = ["".join(letters) for length in range(5) for letters in itertools.product(LETTERS, repeat=length)]

atoms = st.sampled_from(["a", "b", "B", "é", r"\n", ".", "[ab]", "[^a]", "[A-a]", r"\x61", r"[\t-\r]", "()"])
repeats = st.sampled_from(["*", "+", "?", "{2}", "{0,}", "{2,}", "{0,2}", "{1,3}"])
patterns = st.recursive(
    atoms,
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds("(?:{}){}".format, inner, repeats),
        st.builds("(?i:{})".format, inner),
    ),
    max_leaves=8,
)

anchors = st.sampled_from(["^", "$", r"\A", r"\z", r"\b", r"\B"])
short = st.lists(st.one_of(atoms, anchors, st.just("(?:a|b$){0,2}")), max_size=3).map("".join)
assertions = st.one_of(anchors, st.builds("(?={})".format, short), st.builds("(?!{}|{})".format, atoms, short))
asserting_patterns = st.recursive(
    st.one_of(atoms, assertions),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds("(?:{}){}".format, inner, repeats),
    ),
    max_leaves=5,
)


def parse(regex, **entries):
    return PatternParser(regex, "test", False, Entries(entries), depth=0).parse()


def derive(*regexes, **entries):
    return Derivatives([parse(regex, **entries) for regex in regexes], list(regexes), Budget(DEFAULT_BUDGET))


def lexer_of(*regexes, **options):
    rules = tuple(Rule(name=f"R{index}", regex=regex, priority=index) for index, regex in enumerate(regexes))
    return Lexer(Language(name="test", rule=rules), **options)


@settings(max_examples=200)
@given(st.lists(patterns, min_size=1, max_size=3))
def test_derivatives_match_what_re_matches(regexes):
    derivatives = derive(*regexes)
    compiled = [re.compile(regex) for regex in regexes]
    for text in TEXTS:
        assert derivatives.matching(text) == [index for index, regex in enumerate(compiled) if regex.fullmatch(text)]


@settings(max_examples=200)
@given(st.lists(patterns, min_size=1, max_size=3), st.text(LETTERS, max_size=8))
def test_the_longest_match_wins_and_then_the_priority(regexes, text):
    regexes = [f"{regex}[ab]" for regex in regexes]
    expected, start = [], 0
    while start < len(text):
        ends = range(start + 1, len(text) + 1)
        found = [(end, i) for end in ends for i, regex in enumerate(regexes) if re.fullmatch(regex, text[start:end])]
        end, index = max(found, default=(start + 1, None))
        expected.append(("ERROR" if index is None else f"R{index}", len(text[start:end].encode())))
        start = end
    tokens, _ = lexer_of(*regexes).lex(text.encode())
    assert [(kind, length) for kind, _, length, *_ in tokens[:-1]] == expected


@settings(max_examples=300)
@given(st.lists(st.builds("{}[^B]{}".format, asserting_patterns, asserting_patterns), min_size=1, max_size=2))
def test_assertions_hold_where_they_do_in_re(regexes):
    derivatives = derive(*regexes)
    spelled = [regex.replace(r"\z", r"\Z") for regex in regexes]
    # `re` cannot end a match early and still look past it, so the length of the rest is part of the pattern.
    ending = [[re.compile(rf"(?am)(?:{regex})(?=(?s:.){{{rest}}}\Z)") for regex in spelled] for rest in range(4)]
    for text in TEXTS[: 1 + 5 + 25 + 125]:
        longest, knowing = LongestMatch([*map(ord, text), END]), LongestMatch([*map(ord, text), END])
        knowing.live[derivatives] = knowing._live_states(derivatives)
        for start in range(len(text)):
            found = {
                len(text) - rest: [i for i, it in enumerate(ending[rest]) if it.match(text, start)] for rest in range(4)
            }
            end = max((end for end in found if found[end]), default=start)
            state, reached = longest.find(derivatives, start)
            assert (state.matched if state else [], reached) == (found.get(end, []), end), (text, start)
            assert knowing.find(derivatives, start) == (state, reached)


@pytest.mark.parametrize("regexes", [("[a-z]{1,255}@", "[a-z]"), ("a", "(a{100})*b|a{100}c"), ("a", "a+(?=a{9}!)")])
def test_searches_read_past_their_matches_for_no_longer_than_twice_the_source(regexes):
    derivatives, longest = derive(*regexes), LongestMatch([*b"a" * 30_000, END])
    assert all(longest.find(derivatives, start)[1] == start + 1 for start in range(30_000))
    assert longest.wasted[derivatives] <= 2 * 30_000


@pytest.mark.parametrize(
    ("line_ends", "starts", "ends"),
    [
        (("\n", "\r\n", "\r"), [0, 3, 5, 7], [0, 3, 5, 9]),
        (("\n", "\r\n"), [0, 3, 7], [0, 3, 5, 9]),
        (("\n", "\u2028"), [0, 3, 7, 9], [1, 5, 7, 9]),
    ],
)
def test_line_anchors_follow_the_line_ends(line_ends, starts, ends):
    units = [*map(ord, "a\r\nb\rc\nd\u2028e"), END]

    def matches(regex):
        derivatives = Derivatives([parse(regex)], [regex], Budget(DEFAULT_BUDGET), line_ends)
        return [at for at in range(len(units) - 1) if LongestMatch(units).find(derivatives, at)[0]]

    assert (matches("(?s)^."), matches("(?s).$")) == (starts, ends)


@pytest.mark.parametrize(
    ("regex", "members", "others"),
    [
        (r"\d", "09", "a٣"),
        (r"\w", "aZ_0", "-é"),
        (r"\s", " \t\n\r\f\v", "\x1c\xa0"),
        (r"\p{L}", "aÉ語\U0002ebf0\U0003d000", "1_\U0003ffff"),
        (r"\P{Lu}", "a1", "AÉ"),
        (r"[\p{XID_Continue}-]", "a1·-", " +"),
        (r"(?i)k", "kK\u212a", "j"),
        (r"(?i)i", "iI", "İı"),
        (r"(?i)\W", "-", "k\u212aſ"),
        (r"(?i)[^ß]", "s", "ßẞ"),
    ],
)
def test_classes(regex, members, others):
    derivatives = derive(regex)
    assert [char for char in members + others if derivatives.matching(char)] == list(members)


@pytest.mark.parametrize(
    ("regex", "score"), [("abc", 6), ("[a]", 1), ("ab*", 2), ("ab|.", 1), (r"\d{3,}x?", 3), (r"\x41+", 2)]
)
def test_default_priority(regex, score):
    assert parse(regex).score == score


def test_long_and_deep_patterns_do_not_recurse():
    assert derive("a" * 5000).matching("a" * 5000) == [0]
    assert derive("a?" * 300 + "b").matching("aab") == [0]
    assert derive("(" * 100 + "a" + ")+" * 100).matching("aaa") == [0]


def test_entries_that_double_at_each_level_are_parsed_once():
    entries = {f"e{level}": f"(?&e{level + 1})|(?&e{level + 1})" for level in range(60)} | {"e60": "a"}
    assert derive("(?&e0)", **entries).matching("a") == [0]


def test_a_language_past_the_budget_is_too_large_and_names_its_rule():
    assert lexer_of("[01]*1[01]{4}", budget=10_000).dead_rules == []
    with pytest.raises(LanguageTooLargeError, match="rule R0"):
        lexer_of("[01]*1[01]{30}", budget=10_000)


def test_a_tie_shows_a_shortest_text():
    rules = (Rule(name="A", regex="x[a-c]+y"), Rule(name="B", regex="x[c-e]+y"))
    with pytest.raises(LanguageError, match="A and B both match 'xcy'"):
        Lexer(Language(name="test", rule=rules))
