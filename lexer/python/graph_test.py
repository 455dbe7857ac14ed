"""`gram graph`: compressed edges, readable labels, named exits, and text that stays text."""

import html
import re
import shutil
import subprocess

import pytest

from gram import graph
from gram.c_lexer import compile_language
from gram.language import Language, Rule
from gram.tools.cli.main import main

HOSTILE = '"]);<b>&lt;\\N`$$%%*_#35;'


def graph_of(*rules, skip=()):
    language = Language(name="drawn", rule=rules, skip=skip)
    return graph.graph_of(language, compile_language(language))


def labels_of(regex):
    return [edge.label for edge in graph_of(Rule(name="R", regex=regex)).edges]


def test_a_chain_is_one_edge():
    drawn = graph_of(*(Rule(name=text.upper(), token=text) for text in ("a", "bc", "d")))
    named = [(drawn.lines_of(source), label, drawn.lines_of(target)) for source, label, target in drawn.edges]
    assert named == [(["main"], "a", ["A"]), (["main"], "bc", ["BC"]), (["main"], "d", ["D"])]


def test_a_chain_stops_at_an_exit_a_branch_and_a_join():
    assert labels_of("ab(cd)?") == ["ab", "cd"]
    assert sorted(labels_of("ab(cd|ef)gh")) == ["ab", "cd", "ef", "gh"]
    assert labels_of("a{1000}b{1000}") == ["a" * 1000 + "b" * 1000]


@pytest.mark.parametrize(
    "regex",
    ["[0-9A-Z_a-z]", r'[^"\\]', ".", "é→😀", "[α-ω]", r"\(\n\u{0}[ ]", r"[\-\]ab]", r"\u{202E}", r"[^\u{0}-\u{7F}]"],
)
def test_labels_read_as_patterns(regex):
    assert labels_of(regex) == [regex]


def test_a_large_class_is_cut_short():
    [label] = labels_of(r"\p{L}")
    assert re.fullmatch(r"\[A-Za-z.{,40} … \d+ more\]", label)


def test_modes_and_exits_are_named():
    drawn = graph_of(
        Rule(name="IN", token="<", push="tag", callback="enter"),
        Rule(name="OUT", token="?", until="\n", pop=True, modes=("tag",)),
        skip=(" ",),
    )
    assert sorted(drawn.starts.values()) == [["main"], ["tag"]]
    assert sorted(drawn.exits.values()) == [
        ["IN", "callback enter", "push tag"],
        ["OUT", "until <LF>", "pop"],
        ["skip[0]"],
    ]


def test_what_depends_on_context_says_so():
    drawn = graph_of(Rule(name="A", regex=r"a(?=bc)"), Rule(name="B", regex=r"a(?!b)"), Rule(name="C", regex=r"\Ac"))
    assert sorted(drawn.starts.values()) == [["main"], ["main at the start"]]
    assert sorted(drawn.exits.values()) == [["A", "B", "by what follows"], ["C"]]


def test_mermaid_keeps_text_as_text():
    text = graph.to_mermaid(graph_of(Rule(name="R", token="x", until=HOSTILE)))
    [label] = re.findall(r'"R<br>until ([^"<>&`$%*_\\]*)"', text)
    assert re.sub(r"#(\d+);", lambda match: chr(int(match[1])), label) == HOSTILE


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_text_as_it_was_written():
    text = graph.to_dot(graph_of(Rule(name="R", token='\\"&', until=HOSTILE)))
    svg = subprocess.run(["dot", "-Tsvg"], input=text, capture_output=True, text=True, check=True).stdout
    shown = {html.unescape(it) for it in re.findall(r"<text[^>]*>(.*?)</text>", svg)}
    assert shown == {"main", "R", f"until {HOSTILE}", '\\\\"&'}


def test_the_command(tmp_path, capsys):
    path = tmp_path / "one.toml"
    path.write_text('name = "one"\n[[rule]]\nname = "BC"\ntoken = "bc"\n')
    assert main(["graph", str(path)]) == 0
    assert capsys.readouterr().out.startswith("flowchart LR\n")
    assert main(["graph", str(path), "--format", "dot"]) == 0
    assert '[label="bc"]' in capsys.readouterr().out

    path.write_text('name = "one"\n[[rule]]\nname = "BC"\nregex = "b(c"\n')
    assert main(["graph", str(path)]) == 2
    assert f'{path}: rule "BC": at position 2 of "b(c"' in capsys.readouterr().err
    assert main(["graph", "json"]) == 2
    assert "nothing to draw" in capsys.readouterr().err
