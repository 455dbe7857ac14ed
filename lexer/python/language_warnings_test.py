import pytest

from gram import language_file
from gram.language_warnings import warnings_of

LONG_COMMENT = {"name": "LONG", "regex": r"--\[(?P<level>=*)\[", "until": "]{level}]"}
LINE_COMMENTS = {"line": ["--"]}


def warnings(*rules, **table):
    return warnings_of(language_file.from_table({"name": "test", "rule": list(rules)} | table), [])


@pytest.mark.parametrize("name", language_file.SHIPPED)
def test_shipped_languages_have_none(name):
    assert warnings_of(language_file.load(name), []) == []


def test_modes_that_only_enter_each_other_are_unused():
    found = warnings(
        {"name": "A", "token": "a", "push": "heir"},
        {"name": "B", "token": "b", "modes": ["parent"], "push": "inner"},
        {"name": "C", "token": "c", "modes": ["inner", "typo"]},
        {"name": "D", "token": "d", "modes": ["typo"], "push": "lost"},
        modes={"heir": {"inherit": "parent"}, "lost": {"inherit": "typo"}},
    )
    assert [text.split(":")[0] for text in found] == ["nothing enters the mode lost", "nothing enters the mode typo"]


@pytest.mark.parametrize(
    ("rule", "table", "expected"),
    [
        (LONG_COMMENT, {"comments": LINE_COMMENTS}, "comment that starts at '--[['"),
        ({"name": "DOC", "token": "/**", "until": "*/"}, {"comments": {"block": [["/*", "*/"]]}}, "at '/**'"),
        ({"name": "RAW", "regex": '[a-z]+"', "until": '"'}, {"strings": {}}, """string that starts at 'u"'"""),
        (
            LONG_COMMENT | {"modes": ["field"]},
            {"comments": LINE_COMMENTS, "modes": {"field": {"inherit": "main"}}},
            "rule LONG",
        ),
    ],
)
def test_an_opener_that_is_outrun(rule, table, expected):
    assert expected in warnings(rule, **table)[-1]


@pytest.mark.parametrize(
    ("rule", "table"),
    [
        (LONG_COMMENT | {"preempt": True}, {"comments": LINE_COMMENTS}),
        (LONG_COMMENT | {"modes": ["plain"]}, {"comments": LINE_COMMENTS}),
        ({"name": "BLOCK", "token": '"""', "until": '"""'}, {"strings": {"triple": False}}),
        ({"name": "RAW", "regex": 'r(?P<fence>#*)"', "until": '"{fence}'}, {"strings": {}}),
    ],
)
def test_an_opener_that_wins(rule, table):
    assert not [text for text in warnings(rule, **table) if "loses" in text]
