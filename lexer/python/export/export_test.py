"""What an export writes, keeps, refuses and checks."""

import errno
import hashlib
import json
import re
import sys

import pytest

from gram import LanguageError, Session, export_session_tables, locations
from gram.errors import GramError
from gram.export import MANIFEST
from gram.export.sources import ABI_VERSION
from gram.tools.cli.main import main
from gram.tools.testdata.c_build import LEXER, run

ROOT = locations.IMPORT_ROOT


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def gram(capsys):
    def call(*arguments):
        status = main(["export", *map(str, arguments)])
        return status, "".join(capsys.readouterr())

    return call


def test_the_first_python_example_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    example = """\
from gram import sessions
from tools.export_lexer_tables import export_session_tables

session = sessions.Session("MyLang", "Many")
session.add_keyword("fn")
session.add_keyword("let")
session.add_group("$TYPES", ["int", "float", "bool"])
manifest = export_session_tables(session, "build/lexer_tables")
print(manifest["content_hash"])
"""
    printed = run(sys.executable, "-c", example, cwd=tmp_path)
    files = contents(tmp_path / "build/lexer_tables")
    manifest = json.loads(files.pop(MANIFEST))
    assert (manifest["abi_version"], manifest["content_hash"]) == (ABI_VERSION, printed.strip())
    assert manifest["files"] == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    assert {f"gram_lexer_{it}" for it in ("config.h", "codes.h", "keywords.c", "groups.c", "symbols.c")} < set(files)
    assert b"GRAM_KEYWORD_BOOL = 4," in files["gram_lexer_codes.h"]
    assert b'#define GRAM_LINE_COMMENTS {"#", 0}' in files["gram_lexer_config.h"]


def test_the_script_writes_the_same_bytes_as_the_command(tmp_path, gram, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    run(sys.executable, ROOT / "tools/export_lexer_tables.py", "python", "one", cwd=tmp_path)
    assert gram("python", tmp_path / "two")[0] == 0
    assert contents(tmp_path / "one") == contents(tmp_path / "two")


def test_compare_lexers_needs_no_arguments(tmp_path):
    printed = run(sys.executable, ROOT / "tools/compare_lexers.py", cwd=tmp_path)
    assert printed == "2400 generated inputs in 12 languages: 0 diverge\n"


def test_the_emitter_lists_every_field_of_the_tables():
    headers = "".join(path.read_text("utf-8") for path in locations.c_files("runtime", "*.h"))
    headers = re.sub(r"/\*.*?\*/|\[.*?\]", "", headers, flags=re.DOTALL)
    bodies = {name: body for body, name in re.findall(r"typedef struct \w* ?\{([^{}]*)\} (\w+);", headers)}
    emitter = (LEXER / "compiler/emit/language.c").read_text("utf-8")
    functions = dict(re.findall(r"^\w[^\n]*const (Gram\w+) \*[^\n]*\{\n(.*?)^\}", emitter, re.MULTILINE | re.DOTALL))
    waiting = ["GramLanguage"]
    for struct in waiting:
        waiting += [name for name in re.findall(r"Gram\w+", bodies[struct]) if name in bodies and name not in waiting]
        if struct in functions:
            listed = {one or other for one, other in re.findall(r"[A-Z]\(\w+, (\w+)|(\w+)\(out", functions[struct])}
        else:  # A struct of one member is listed in place, as `owner.member`.
            listed = set(re.findall(r"[A-Z]\(\w+, \w+\.(\w+)", emitter))
        assert set(re.findall(r"(\w+)\s*[,;]", bodies[struct])) <= listed, struct
    assert "GramTrieNode" in waiting


def test_check_tells_edited_from_missing_and_stale(tmp_path_factory, gram):
    language, folder = tmp_path_factory.mktemp("in") / "demo.toml", tmp_path_factory.mktemp("out")
    language.write_text('keywords = ["a"]')
    gram(language, folder, "--prefix", "demo", "--no-runtime")
    assert gram("--check", language, folder) == (0, f"{folder}: up to date\n")
    assert gram("--check", language, folder, "--prefix", "other")[0] == 1

    (folder / "gram_lexer_groups.c").write_text("")
    (folder / "gram_lexer_symbols.c").unlink()
    status, said = gram("--check", language, folder)
    assert status == 1 and "groups.c: edited" in said and "symbols.c: missing" in said and "stale" not in said

    gram(language, folder, "--prefix", "demo", "--no-runtime", "--force")
    language.write_text('keywords = ["b"]')
    before = contents(folder)
    status, said = gram("--check", language, folder)
    assert status == 1 and "stale" in said and "gram_lexer_keywords.c" in said and "edited" not in said
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"abi_version": "0.9"}, 1, "ABI version '0.9'"),
        ({"content_hash": "0"}, 1, "manifest.json: edited"),
        ({"files": {"../mine.c": "0"}}, 2, "damaged"),
        ({"files": 3}, 2, "damaged"),
        ({"options": {"colour": 1}}, 2, "damaged"),
    ],
)
def test_check_judges_the_manifest_and_a_forced_export_mends_it(tmp_path, gram, change, status, words):
    gram("json", tmp_path)
    (tmp_path / MANIFEST).write_text(json.dumps(json.loads((tmp_path / MANIFEST).read_text()) | change))
    found, said = gram("--check", "json", tmp_path)
    assert found == status and words in said
    assert gram("c", tmp_path, "--force")[0] == gram("--check", "c", tmp_path)[0] == 0


def test_only_its_own_unchanged_files_are_removed(tmp_path):
    export_session_tables(Session("x"), tmp_path)
    (tmp_path / "main.c").write_text("mine")
    (tmp_path / "gram_lexer.h").write_text("edited")
    manifest = export_session_tables(Session("x"), tmp_path, runtime=False)
    assert set(contents(tmp_path)) == {*manifest["files"], MANIFEST, "main.c", "gram_lexer.h"}
    assert "gram_lexer.c" not in manifest["files"]


def test_a_users_file_of_the_same_name_stops_the_export(tmp_path):
    (tmp_path / "diagnostics_lite.c").write_text("mine")
    with pytest.raises(GramError, match=r"diagnostics_lite\.c is in the way"):
        export_session_tables(Session("x"), tmp_path)
    assert contents(tmp_path) == {"diagnostics_lite.c": b"mine"}


@pytest.mark.parametrize(
    ("damage", "again", "words"),
    [
        ({"gram_lexer_keywords.c": "// mine"}, ["json"], "gram_lexer_keywords.c was edited"),
        ({"gram_lexer.h": "// mine"}, ["json"], "gram_lexer.h was edited"),
        ({MANIFEST: "<<<<<<< HEAD", "gram_lexer.h": "// mine"}, ["json"], "manifest.json is damaged"),
        ({MANIFEST: '{"mine": 1}'}, ["json"], "manifest.json is damaged"),
        ({}, ["c"], "holds an export of 'json'"),
        ({}, ["json", "--prefix", "other"], "with the prefix 'gram'"),
    ],
)
def test_only_force_replaces_what_the_manifest_does_not_vouch_for(tmp_path, gram, damage, again, words):
    gram("json", tmp_path)
    for name, text in damage.items():
        (tmp_path / name).write_text(text)
    before = contents(tmp_path)
    status, said = gram(again[0], tmp_path, *again[1:])
    assert status == 2 and words in said and contents(tmp_path) == before
    assert gram(again[0], tmp_path, *again[1:], "--force")[0] == gram("--check", again[0], tmp_path)[0] == 0


def test_windows_line_ends_are_no_edit(tmp_path, gram):
    session = Session.load("json")
    export_session_tables(session, tmp_path)
    for name, data in contents(tmp_path).items():
        (tmp_path / name).write_bytes(data.replace(b"\n", b"\r\n"))
    assert gram("--check", "json", tmp_path)[0] == 0
    session.add_keyword("undefined")
    export_session_tables(session, tmp_path)
    assert b"GRAM_KEYWORD_UNDEFINED" in contents(tmp_path)["gram_lexer_codes.h"]


def test_a_failed_write_leaves_the_earlier_export_whole(tmp_path, monkeypatch):
    session = Session("x")
    export_session_tables(session, tmp_path)
    session.add_group("G", ["a"])
    before = contents(tmp_path)
    write, written = type(tmp_path).write_bytes, []

    def fill_the_disk(path, data):
        if len(written) == 3:
            raise OSError(errno.ENOSPC, "no space left")
        written.append(write(path, data))

    monkeypatch.setattr(type(tmp_path), "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        export_session_tables(session, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"keywords": ["self", "Self"]}, "'Self' collides with the keyword 'self': both are GRAM_KEYWORD_SELF"),
        ({"symbols": ["+", "plus"]}, "'plus' collides with the symbol '+'"),
        ({"groups": {"$A": [], "A": []}}, "'A' collides with the group '$A'"),
        ({"rule": [{"name": "eof", "token": "x"}]}, "'eof' collides with a name of Gram's run time"),
        ({"rule": [{"name": "A", "token": "x", "callback": "new"}]}, "callback 'new' collides"),
        ({"rule": [{"name": "A", "token": "x", "callback": "uint8_t"}]}, "callback 'uint8_t'"),
        ({"rule": [{"name": "A", "token": "x", "callback": "gram_lexer_init"}]}, "callback 'gram_lexer_init'"),
        *(
            ({"rule": [{"name": "A", "token": "x", "callback": name}]}, f"callback {name!r}")
            for name in ("free", "read", "log", "stdin", "assert")
        ),
        ({"keywords": ["a", "a"]}, '"a"'),
    ],
)
def test_a_collision_is_named_and_nothing_is_written(tmp_path, options, words):
    session = Session.blank("x")
    session.configure(**options)
    with pytest.raises(LanguageError, match=re.escape(words)):
        export_session_tables(session, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_keep_case_tells_keywords_apart(tmp_path):
    session = Session.blank("x")
    session.configure(keywords=["self", "Self", "count", "empty?"])
    export_session_tables(session, tmp_path, keep_case=True, runtime=False)
    found = re.findall(r"GRAM_KEYWORD_(\w+) =", (tmp_path / "gram_lexer_codes.h").read_text())
    assert found == ["self", "Self", "count", "empty_QUESTION"]


def test_a_callback_that_exists_only_in_python_is_refused_by_name(tmp_path):
    def on_word(match):
        match.value = 1

    session = Session.blank("x")
    session.add_rule("WORD", regex="[a-z]+", callback=on_word)
    with pytest.raises(LanguageError, match="'on_word' exists only in Python"):
        export_session_tables(session, tmp_path)


def test_a_prefix_must_be_an_identifier(tmp_path, gram):
    status, said = gram("json", tmp_path, "--prefix", "a-b")
    assert status == 2 and "'a-b'" in said
