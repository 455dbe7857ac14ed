"""`gram tokens`, in both forms and on both lexers."""

import io
import json
import os
import random
import subprocess
import sys

import pytest

from gram import _native, language_file
from gram.c_lexer import compile_language
from gram.conformance.compare import json_form
from gram.tools.cli import source as source_module
from gram.tools.cli.main import main
from gram.tools.compare_lexers import generated_inputs

GRAM = [sys.executable, "-P", "-m", "gram.tools.cli"]

both_lexers = pytest.mark.parametrize("lexer", ["c", "reference"])


@pytest.fixture
def tokens(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(language, source, *options):
        (tmp_path / "a é.txt").write_bytes(source)
        return main(["tokens", language, "a é.txt", *options]), *capsys.readouterr()

    return call


def assert_agrees_with_the_json_form(tables, source):
    pieces = []
    has_errors = tables.write_json(source, pieces.append)
    output = tables.records(source)
    expected = [
        item | {"message": _native.MESSAGES[item["diagnostic"]]} if "diagnostic" in item else item
        for item in json_form.objects(output, source)
    ]
    assert b"".join(pieces).decode().splitlines() == [json.dumps(item) for item in expected]
    assert has_errors == any(diagnostic[5] in ("error", "fatal") for diagnostic in output[1])


@pytest.mark.parametrize("policy", ["recover", "stop-on-error"])
@pytest.mark.parametrize("name", language_file.SHIPPED)
def test_the_writer_in_c_agrees_with_the_json_form(name, policy):
    language = language_file.with_options(language_file.load(name), {"diagnostics": {"policy": policy}})
    tables = compile_language(language)
    sources = list(generated_inputs(language, 200))
    for source in [*sources, b"\n".join(sources)]:
        assert_agrees_with_the_json_form(tables, source)


@pytest.mark.parametrize(
    "source",
    [
        ('"' + "".join(map(chr, [*range(0x23, 0x5C), *range(0x5D, 0x300), 0x2028, 0xFFFF, 0x10FFFF])) + '"').encode(),
        b'"' + b"\x01" * 100_000 + b'" x',
        b'"' + b"\xff" * 40_000 + b'" x',
        " ".join(f"{10**n - 1} {10**n}" for n in range(21)).encode(),
        b" ".join(b"%d" % (number * 10_001) for number in range(10_000)),
        b"a\n" * 511 + b" " + b"\n ".join(b" " * n + b"b" for n in range(200)) + b"\nc $",
    ],
    ids=[
        "every-escape",
        "long-token",
        "errors-in-one-token",
        "powers-of-ten",
        "every-four-digits",
        "dedents-across-batches",
    ],
)
def test_the_writer_at_its_edges(source):
    assert_agrees_with_the_json_form(compile_language(language_file.load("gram")), source)


def test_the_writer_takes_many_kinds_and_long_names():
    rules = [{"name": "K" * (1 + number % 40) + str(number), "token": f"{number};"} for number in range(300)]
    tables = compile_language(language_file.from_table({"name": "many", "rule": rules}))
    assert_agrees_with_the_json_form(tables, "".join(rule["token"] for rule in rules).encode())


@both_lexers
def test_the_json_form(tokens, lexer):
    status, out, err = tokens("gram", b"let '\x7f", "--json", "--lexer", lexer)
    lines = out.splitlines()
    assert (status, err) == (1, "")
    assert lines[0] == (
        '{"kind": "KEYWORD", "start": 0, "length": 3, "line": 1, "column": 0, "flags": 0, "value": 1, "text": "let"}'
    )
    assert lines[1].endswith(""""text": "'\\u007f"}""")
    assert json.loads(lines[2])["message"] == _native.MESSAGES["unclosed-string"]


@both_lexers
def test_the_listing(tokens, lexer):
    status, out, err = tokens("gram", "let x = 0x1F\n1.5 '\\t\u202e'".encode(), "--lexer", lexer)
    assert (status, err) == (0, "")
    assert out.splitlines() == [
        " 1:0   KEYWORD  let",
        " 1:4   IDENT    x",
        " 1:6   SYMBOL   =",
        " 1:8   NUMBER   0x1F                      = 31  [hex]",
        " 1:12  NEWLINE  <LF>",
        " 2:0   NUMBER   1.5                       [float]",
        " 2:4   STRING   '\\t<U+202E>'              = \"<TAB><U+202E>\"  [escaped]",
        " 2:9   NEWLINE",
        " 2:9   EOF",
    ]


@both_lexers
def test_a_warning_is_shown_and_is_no_error(tokens, lexer):
    status, _, err = tokens("python", rb"x = '\q'", "--lexer", lexer)
    assert (status, err) == (0, f"a é.txt:1:5: warn: {_native.MESSAGES['unknown-escape']} [unknown-escape]\n")


@both_lexers
def test_warnings_do_not_hide_an_error(tokens, lexer):
    status, out, err = tokens("python", rb"'\q' " * 500 + b"$", "--lexer", lexer)
    assert status == 1 and "unexpected-character" in err and "480 more" in err and out.endswith("EOF\n")


@both_lexers
@pytest.mark.parametrize(
    ("source", "said"),
    [(random.Random(0).randbytes(20_000), "binary"), (("x = 1\n" * 999).encode("utf-16"), "UTF-16")],
    ids=["binary", "utf-16"],
)
def test_what_is_not_text_gives_no_flood(tokens, lexer, source, said):
    status, out, err = tokens("python", source, "--lexer", lexer)
    assert status == 1 and f"looks like {said}" in err and "--all" in err
    assert len((out + err).splitlines()) < 100 and (out + err).replace("\n", "").isprintable()
    assert tokens("python", source, "--lexer", lexer, "--all")[1].endswith("EOF\n")


def test_dead_rules_and_unbound_callbacks_are_warned_of(tokens, tmp_path):
    (tmp_path / "demo.toml").write_text(
        'rule = [{ name = "A", token = "a", callback = "on_a" }, { name = "B", regex = "[a]" }]'
    )
    status, _, err = tokens("demo.toml", b"a")
    assert status == 0 and "B can never win" in err and "callback on_a" in err


def test_a_corpus_case_is_lexed_with_its_options(tmp_path, capsys):
    (tmp_path / "case.in").write_text("# note")
    (tmp_path / "case.toml").write_text("batch = 1\n[options.comments]\nkeep = true")
    assert main(["tokens", "gram", str(tmp_path / "case.in")]) == 0
    assert "COMMENT" in capsys.readouterr().out


def test_mapped_files_and_spooled_input_give_the_same(tokens, monkeypatch, capsys):
    source = b"[1, 2]\n" * 50
    expected = tokens("json", source, "--json")
    monkeypatch.setattr(source_module, "_SMALL", 16)
    assert tokens("json", source, "--json") == expected
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(source)))
    assert (main(["tokens", "json", "-", "--json"]), *capsys.readouterr()) == expected


@pytest.mark.parametrize("options", [["--json"], []])
@pytest.mark.parametrize("source", [b"f(a, '\\q\xff',\n" + b"1, " * 600, b"if x:\n\t'a\n  $ f'{b\n", b"$ " * 300, b""])
def test_standard_input_gives_what_a_file_does(tokens, monkeypatch, capsys, source, options):
    status, printed, said = tokens("python", source, *options)
    for piece in (1, 5, 9999) if options else (9999,):  # A listing's columns widen as it goes.
        monkeypatch.setattr(source_module, "_PIECE", piece)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(source)))
        assert main(["tokens", "python", "-", *options]) == status
        assert tuple(capsys.readouterr()) == (printed, said.replace("a é.txt", "<stdin>"))


@pytest.mark.parametrize("options", [["--json"], []])
def test_tokens_are_printed_while_the_input_is_open(options):
    with subprocess.Popen([*GRAM, "tokens", "json", "-", *options], stdin=-1, stdout=-1, bufsize=0) as process:
        for line in b"true\n", b"12\n":
            process.stdin.write(line)
            assert line.strip() in process.stdout.readline()
        assert b"EOF" in process.communicate()[0]


def test_a_source_past_the_limit_is_refused_unread(tmp_path, capsys):
    with open(tmp_path / "huge", "wb") as sparse:
        sparse.truncate(2**32 - 1)
    assert main(["tokens", "json", str(tmp_path / "huge")]) == 2
    assert "4,294,967,294 bytes" in capsys.readouterr().err


@pytest.mark.parametrize(("language", "kind"), [("demo.toml", "KEYWORD"), ("python", "IDENT")])
def test_a_language_file_is_not_the_notes_of_a_source(tmp_path, monkeypatch, capsys, language, kind):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "demo.toml").write_text('keywords = ["let"]\n[identifiers]')
    (tmp_path / "demo.in").write_text("let")
    assert main(["tokens", language, "demo.in"]) == 0
    assert kind in capsys.readouterr().out


@pytest.mark.parametrize("lost", [5_000_000, 1], ids=["many-pages", "one-byte"])
def test_a_source_that_is_cut_short_is_named(tmp_path, lost):
    path = tmp_path / "long.json"
    path.write_bytes(b"1\n" * 100_000 + b" " * 5_000_000)
    with subprocess.Popen([*GRAM, "tokens", "json", path, "--json"], stdout=-1, stderr=-1) as process:
        process.stdout.readline()  # It now waits for the pipe to empty.
        os.truncate(path, path.stat().st_size - lost)
        said = process.communicate()[1].decode()
    assert (process.returncode, said) == (2, f"gram: {path} was cut short while it was read\n")


@pytest.mark.parametrize(
    ("closing", "status", "said"),
    [("<&-", 2, b"gram: standard input cannot be read: Bad file descriptor\n"), (">&-", 0, b""), ("2>&-", 0, b"")],
)
def test_a_closed_stream_is_no_traceback(closing, status, said):
    command = ["sh", "-c", f'exec "$@" {closing}', "sh", *GRAM, "tokens", "json", "-"]
    result = subprocess.run(command, input=b"[1]", capture_output=True)
    assert (result.returncode, result.stderr) == (status, said)
