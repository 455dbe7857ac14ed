"""`gram compare`."""

import io
import os
import sys

import pytest

from gram.conformance.execute import pool
from gram.tools.cli import compare


def test_folders_are_walked_and_each_diverging_file_is_shown(gram, tmp_path):
    for name, text in {"a": "x = 1", "deep/é r/b": "x\ny = bug2", "c": "boom", ".git/d": "bug"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "circle").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    printed = gram("compare", "gram", tmp_path, status=1)
    assert "é r/b: length differs at line 2, column 4: reference 4, candidate 3" in printed
    assert "/c: candidate crashes (signal-6)" in printed
    assert "The lexers differ on 2 of 3 files." in printed


def test_large_files_give_the_same_report(gram, tmp_path, monkeypatch, shelves):
    for name, text in {"a": "x = 1", "b": "x\ny = bug2", "c": "boom", "d": "é = 'z'"}.items():
        (tmp_path / name).write_text(text)
    interpreted = gram("compare", "gram", tmp_path, status=1)
    monkeypatch.setattr(compare, "LARGE", 0)
    assert gram("compare", "gram", tmp_path, status=1) == interpreted
    for sandbox in shelves[True]:
        sandbox.replace_child()


def test_standard_input_with_lexical_errors_is_no_difference(gram, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'\xef\xbb\xbf"\xff\r\n')))
    assert gram("compare", "json", "-") == "No difference in 1 file.\n"


def test_the_notes_beside_a_case_are_honoured(gram, tmp_path):
    (tmp_path / "case.in").write_text("single")
    gram("compare", "gram", tmp_path / "case.in")
    (tmp_path / "case.toml").write_bytes(b"\xef\xbb\xbfbatch = 0\r\n")
    gram("compare", "gram", tmp_path / "case.in", status=1)


def test_nothing_to_compare_is_no_success(gram, tmp_path):
    assert "holds no file" in gram("compare", "gram", tmp_path, status=2)
    assert "No such file" in gram("compare", "gram", tmp_path / "missing", status=2)


def test_bisect_tells_good_from_bad(gram, lexer, tmp_path):
    (tmp_path / "case").write_text("bug")
    gram("compare", "--bisect", "gram", tmp_path, status=1)
    lexer.is_faulty = False
    gram("compare", "--bisect", "gram", tmp_path)


@pytest.mark.parametrize("failure", [SystemExit(2), ImportError("the C lexer is not built"), OSError("no space")])
def test_bisect_skips_a_broken_build(gram, tmp_path, monkeypatch, failure):
    def fail(_pair):
        raise failure

    (tmp_path / "case").write_text("x")
    monkeypatch.setattr(pool, "open_sandbox", fail)
    gram("compare", "--bisect", "gram", tmp_path, status=125)
    gram("compare", "gram", tmp_path, status=2)


def test_a_file_that_the_lexers_did_not_run_on_does_not_count(gram, tmp_path):
    (tmp_path / "bad").write_bytes(b"\xff")
    assert "nothing was compared" in gram("compare", "json", tmp_path, "--utf8-only", status=2)
    assert "not valid UTF-8" in gram("minimize", "json", tmp_path / "bad", "--utf8-only", status=2)
    (tmp_path / "good").write_text("1")
    assert "No difference in 1 file." in gram("compare", "json", tmp_path, "--utf8-only")
