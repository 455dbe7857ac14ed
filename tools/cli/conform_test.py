"""`gram conform`, and the runner behind it."""

import pytest

from gram import locations
from gram.conformance.store.corpus import Corpus


@pytest.fixture
def written(gram, lexer, corpus):
    """Adds a case as a person does: the input, and then `--update` on a sound lexer."""

    def write(label, source, notes=""):
        path = corpus.root / f"{label}.in"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(source)
        if notes:
            path.with_suffix(".toml").write_text(notes)
        lexer.is_faulty = False
        assert f"NEW {label}" in gram("conform", "--update")
        lexer.is_faulty = True
        return path.with_suffix(".jsonl")

    return write


def outdate(expectation):
    expectation.write_text(expectation.read_text().replace('"column": 0', '"column": 7', 1))


def test_nothing_to_run_exits_2(gram, corpus, written):
    assert "no case" in gram("conform", "--corpus", corpus.root, status=2)
    assert "no such corpus" in gram("conform", "--corpus", corpus.root / "missing", status=2)
    written("gram/one", b"x")
    assert "no case for json" in gram("conform", "gram", "json", status=2)


def test_with_no_corpus_here_the_shipped_one_runs(gram, corpus, written, monkeypatch):
    written("json/one", b"1")
    monkeypatch.setattr(locations, "shipped_corpus", lambda: corpus.root)
    monkeypatch.setattr(locations, "default_corpus", lambda: corpus.root.with_name("missing"))
    assert "1 case: 1 passed" in gram("conform")
    with Corpus(locations.default_corpus()).editing():  # As a clean campaign leaves it.
        pass
    assert "1 case: 1 passed" in gram("conform")


def test_both_lexers_are_held_to_the_expectation(gram, written):
    expectation = written("gram/one", b"x")
    gram("conform")
    outdate(expectation)
    assert "column differs at line 1, column 0: expected 7, reference 0" in gram("conform", status=1)
    assert "expected 7, C lexer 0" in gram("conform", "--candidate", "c", status=1)


@pytest.mark.parametrize(("source", "shown"), [(b"bug", "batch 256"), (b"single", "batch 0, "), (b"boom", "crashes")])
def test_a_fault_in_any_way_of_running_the_c_lexer_fails(gram, written, source, shown):
    written("gram/faulty", source)
    written("gram/sound", b"x")
    printed = gram("conform", status=1)
    assert shown in printed
    assert "1 passed" in printed
    gram("conform", "gram/sound")
    gram("conform", "--candidate", "reference")


def test_options_and_refusals_are_part_of_a_case(gram, written):
    assert "COMMENT" in written("gram/kept", b"# x", "[options.comments]\nkeep = true").read_text()
    assert "refused" in written("custom/empty", b"", "[language]\nname = 'custom'\nskip = ['a*']").read_text()
    assert "2 passed" in gram("conform")


def test_a_refusal_by_another_clause_fails(gram, written):
    expectation = written("custom/twice", b"", "[language]\nname = 'custom'\nsymbols = ['+', '+']")
    assert '"cause": "12.2"' in expectation.read_text()
    expectation.with_suffix(".toml").write_text("[language]\nname = 'custom'\nkeywords = ['a', 'a']")
    printed = gram("conform", status=1)
    assert "(spec 12.2)" in printed and "(spec 12.1)" in printed


def test_files_as_editors_save_them(gram, written):
    expectation = written("gram/é one", b"\xef\xbb\xbfx\r\n")
    expectation.write_bytes(b"\xef\xbb\xbf" + expectation.read_bytes().rstrip().replace(b"\n", b"\r\n"))
    gram("conform")
    expectation.write_text("{")
    assert "é one.jsonl: line 1" in gram("conform", status=2)


def test_a_language_file_serves_the_cases_in_its_folder(gram, corpus, tmp_path):
    (tmp_path / "demo.toml").write_text("symbols = ['+']")
    (corpus.root / "demo").mkdir()
    (corpus.root / "demo/plus.in").write_text("+")
    assert "name its language file" in gram("conform", status=2)
    assert "no expectation yet" in gram("conform", tmp_path / "demo.toml", status=1)
    gram("conform", tmp_path / "demo.toml", "--update")
    gram("conform", tmp_path / "demo.toml")


@pytest.mark.parametrize(
    ("status", "while_faulty", "once_fixed"),
    [
        ("open", (1, "1 open"), (0, "1 fixed")),
        ("known", (0, "1 known"), (1, "is fixed")),
        ("unconfirmed", (1, "1 open"), (0, "1 unconfirmed")),
    ],
)
def test_each_status_of_a_divergence(gram, lexer, divergence, status, while_faulty, once_fixed):
    divergence(b"bug", status=status)
    assert while_faulty[1] in gram("conform", status=while_faulty[0])
    lexer.is_faulty = False
    assert once_fixed[1] in gram("conform", status=once_fixed[0])


def test_no_other_fault_shelters_under_a_known_one(gram, corpus, divergence):
    corpus.path(divergence(b"bug", status="known")).write_bytes(b"bug odd")
    assert "in another way" in gram("conform", status=1)


def test_update_rewrites_a_written_case_only_when_it_is_named(gram, corpus, written, snapshot):
    kept, generated = written("gram/one", b"x"), written("gram/two", b"y", "origin = 'generated'")
    right = snapshot(corpus.root)
    outdate(kept)
    outdate(generated)
    outdated = snapshot(corpus.root)
    assert "old 7, new 0" in gram("conform", "gram", "--update", "--dry-run", status=1)
    assert snapshot(corpus.root) == outdated
    assert "until named: gram conform gram --update" in gram("conform", "--update", status=1)
    assert snapshot(corpus.root) == right | {"gram/one.jsonl": outdated["gram/one.jsonl"]}
    gram("conform", "gram/one", "--update")
    assert snapshot(corpus.root) == right


@pytest.mark.parametrize("source", ["bug", "single", "boom"])
def test_update_writes_nothing_that_the_lexers_dispute(gram, corpus, source):
    (corpus.root / "gram").mkdir()
    (corpus.root / "gram/new.in").write_text(source)
    assert "DISPUTED gram/new" in gram("conform", "gram", "--update", status=1)
    assert not list(corpus.root.rglob("*.jsonl"))


def test_another_format_is_refused(gram, corpus):
    (corpus.root / "FORMAT").write_text("3\n")
    assert "format '3'" in gram("conform", status=2)


def test_the_lexers_must_find_the_same_groups(gram, written):
    written("gram/one", b"x", '[options.groups]\nlost = ["if"]\n')
    assert "keywords or groups" in gram("conform", status=1)


@pytest.mark.parametrize(
    ("notes", "complaint"),
    [
        ('path = "sse"', "path must be one of"),
        ("batch = 99999999999", "batch must be"),
        ("timeout = 0", "timeout must be"),
        ("reason = [1]", "reason must be a string"),
        ("language = 3", "language must be a table"),
        ('status = "known"', "gram/open"),
        ('[language]\nname = "other"', "pus/other"),
    ],
)
def test_bad_notes_are_refused_by_name(gram, written, notes, complaint):
    written("gram/one", b"x").with_suffix(".toml").write_text(notes)
    printed = gram("conform", status=2)
    assert "gram/one." in printed
    assert complaint in printed


def test_an_expectation_with_an_outdated_text_fails_and_is_updated(gram, written):
    expectation = written("gram/one", b"x")
    expectation.with_suffix(".in").write_text("y")
    assert "text differs" in gram("conform", status=1)
    gram("conform", "gram", "--update")
    assert '"text": "y"' in expectation.read_text()
