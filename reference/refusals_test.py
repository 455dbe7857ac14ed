"""A refusal names its cause. Which languages are refused is the corpus's to check."""

import pytest

from gram.language import LanguageError
from gram.language_file import from_table
from gram.reference.lexer import Lexer


def refusal(**table):
    with pytest.raises(LanguageError) as raised:
        Lexer(from_table({"name": "test"} | table))
    return str(raised.value)


@pytest.mark.parametrize(
    ("regex", "position", "cause"),
    [
        ("(?<!a)b", 0, "`after`"),
        ("a(?=b*c)", 1, "at most 32"),
        ("a(?=b(?!c))", 1, "cannot hold another"),
        (r"a\Z", 1, r"write \z"),
        (r"\<if\>", 0, r"write \b"),
        (r"\e", 0, r"write \x1b"),
        (r"\33", 0, r"write \033"),
        (r"\400", 0, r"write \x{100}"),
        ("a{,2}", 2, "{0,2}"),
        ("a{1, 2}", 4, "{0,2}"),
        ("{DIGIT}+", 0, "(?&name)"),
        ("[:alpha:]", 0, "write [[:alpha:]]"),
        ("[a[b]]", 5, r"write \["),
        ("[+--/]", 2, r"write \-"),
        ("[a||b]", 2, "write one '|'"),
        ("[a-z&&b-y--c]", 9, "brackets of its own"),
        ("a(?i)b", 1, "write (?i:...)"),
        (r"\p{^L}", 0, r"write \P"),
        (r"(a)\1", 3, "back-references"),
        ("(a)(?P=x)", 3, "back-references"),
        ("ab(c", 2, "not closed"),
        ("ab)", 2, "closes no group"),
        ("a**", 2, "no atom"),
        ("a{1001}", 2, "0 to 1000"),
        ("a{" + "9" * 5000 + "}", 2, "0 to 1000"),
        ("a{2,1}", 1, "upper count"),
        ("a[z-a]", 2, "out of order"),
        (r"[\w-.]", 3, r"write \-"),
        (r"a\p{Klingon}", 1, "general category"),
        (r"a[^\s\S]", 1, "no code point"),
        (r"\uD800", 0, "surrogate"),
        (r"/\*.*?\*/", 3, "`until`"),
        ("a(?&missing)", 1, "'missing'"),
        ("(" * 101 + "a" + ")" * 101, 100, "100 deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_pattern_gets_its_rule_and_position(regex, position, cause):
    message = refusal(rule=[{"name": "BAD", "regex": regex}])
    assert message.startswith(f"rule BAD, position {position}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"skip": ["(?&a)"], "patterns": {"a": "x(?&a)"}}, "rule skip[0], entry a, position 1"),
        ({"skip": ["a*"]}, "skip[0] matches the empty text"),
        ({"keywords": ["if"], "rule": [{"name": "WORD", "regex": "[a-z]+"}]}, "WORD matches the keyword 'if'"),
        ({"keywords": ["a-b"], "identifiers": {}}, "keyword 'a-b' is not a name"),
        ({"symbols": ["+", "+"]}, "symbol '+' is given twice"),
        ({"symbols": ["\ud800"]}, "holds a surrogate"),
        ({"strings": {"escapes": {"x": "y"}}}, "escape 'x' starts an escape that is on"),
        ({"indentation": {"tab_width": 65}}, "tab_width 65"),
        ({"rule": [{"name": "A", "token": "a", "push": "nowhere"}]}, "rule A: the pushed mode 'nowhere'"),
        ({"diagnostics": {"severity": {"oops": "warn"}}}, "'oops' is no diagnostic code"),
    ],
)
def test_a_bad_language_gets_its_cause(table, cause):
    assert cause in refusal(**table)
