"""Session, and the sequence that it gives, on both lexers."""

import copy
import gc
import pickle
import struct
import sys
import threading
import weakref
from collections.abc import Sequence

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gram import Action, Flag, LanguageError, Session, language_file

both_lexers = pytest.mark.parametrize("backend", ["c", "python"])


def kinds(tokens):
    return [token.kind for token in tokens]


def words(callback):
    session = Session.blank("words")
    session.add_skip(" +")
    session.add_rule("WORD", regex="[a-zé]+", callback=callback)
    return session


def test_it_builds_the_language_that_a_file_does(tmp_path):
    session = Session.blank("demo")
    session.add_keyword("if")
    session.add_group("$TYPES", ["int"])
    session.add_symbol("+")
    session.add_pattern("digit", "[0-9]")
    session.add_rule("INT", regex="(?&digit)+", priority=3, modes=["main"], callback="on_int")
    session.add_skip(";")
    session.configure(identifiers={}, comments={"line": ["#"]})
    session.configure(comments={"keep": True})
    (tmp_path / "demo.toml").write_text("""
        keywords = ["if"]
        symbols = ["+"]
        skip = [";"]
        groups = { "$TYPES" = ["int"] }
        patterns = { digit = "[0-9]" }
        identifiers = {}
        comments = { line = ["#"], keep = true }
        rule = [{ name = "INT", regex = "(?&digit)+", priority = 3, callback = "on_int" }]
    """)
    assert session.language == language_file.load(tmp_path / "demo.toml")
    session.save(tmp_path / "saved é.toml")
    assert Session.load(tmp_path / "saved é.toml").language == session.language


def test_it_starts_from_gram_with_no_keywords_and_leaves_gram_alone():
    session = Session("MyLang", "Some")
    assert (session.keywords, session.groups, session.language.multiplicity) == ([], {}, "Some")
    assert kinds(session.tokenize("let 1 # note")) == ["IDENT", "NUMBER", "NEWLINE", "EOF"]
    session.add_keyword("let")
    session.add_symbol("$")
    assert kinds(session.tokenize("let $"))[:2] == ["KEYWORD", "SYMBOL"]
    assert "$" not in Session("other").language.symbols


def test_a_session_that_has_lexed_can_go_to_another_process():
    session = Session.load("json")
    tokens = list(session.tokenize("[null]"))
    assert list(pickle.loads(pickle.dumps(session)).tokenize("[null]")) == tokens


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_changes_alone(duplicate):
    session = words(lambda match: setattr(match, "value", 1))
    language, other = session.language, duplicate(session)
    other.add_symbol("+")
    other.bind("on_WORD", lambda match: setattr(match, "value", 2))
    assert session.add_symbol("+") == 0 and session.language == other.language != language
    assert [it.tokenize("a")[0].value for it in (session, other)] == [1, 2]


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_saving_keeps_the_mode_of_the_file(tmp_path, mode):
    path = tmp_path / "secret.toml"
    path.touch()
    path.chmod(mode)
    Session("x").save(path)
    assert path.stat().st_mode & 0o777 == mode and Session.load(path).language.name == "x"


def test_a_callback_that_was_a_function_cannot_be_saved(tmp_path):
    with pytest.raises(LanguageError, match="'on_WORD' exists only in Python"):
        words(lambda match: Action.REJECT).save(tmp_path / "words.toml")
    assert not list(tmp_path.iterdir())


def test_a_language_may_be_unfinished_while_keywords_are_added():
    session = Session("x")
    session.add_rule("OPEN", token="`", push="later")
    session.add_group("G", ["a"])
    assert session.add_keyword("b") == 1


def test_ids_follow_the_order_of_declaration():
    session = Session("x")
    ids = [session.add_keyword("a"), session.add_group("G", ["b", "a"]), *map(session.add_keyword, "cb")]
    assert ids == [0, 0, 2, 1]
    assert (session.keywords, session.groups) == (["a", "b", "c"], {"G": [0, 1]})


def test_where_case_is_ignored_a_keyword_has_one_id_in_any_case():
    session = Session("x")
    session.configure(keywords_ignore_case=True)
    session.add_group("G", ["ÉTÉ", "été", "b"])
    assert [session.add_keyword("Été"), session.add_keyword("c")] == [0, 2]
    with pytest.raises(LanguageError, match="'C' is a duplicate"):
        session.add_keyword("C")
    assert [token.value for token in session.tokenize("c B été")[:3]] == [2, 1, 0]


def test_additions_take_linear_time():
    """Were each to go through the earlier ones, this would take many minutes."""
    session = Session.blank("x")
    for number in range(10_000):
        session.add_group(f"G{number}", [f"member{number}"])
        assert session.add_keyword(f"keyword{number}") == 2 * number + 1
        assert session.add_symbol(f"+{number}") == number
    assert [token.value for token in session.tokenize("member9999 keyword9999 +9999")[:3]] == [19_998, 19_999, 9999]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda it: it.add_keyword("fn"), "'fn' is a duplicate"),
        (lambda it: it.add_keyword(""), "not empty"),
        (lambda it: it.add_symbol("+"), r"'\+' is a duplicate"),
        (lambda it: it.add_group("$TYPES", []), "duplicate"),
        (lambda it: it.add_group("G", "abc"), "must be a list"),
        (lambda it: it.add_rule("A", regexp="a"), "regexp"),
        (lambda it: it.configure(numbers={"hex": "yes"}), "numbers.hex"),
        (lambda it: it.bind("nobody", print), "nobody"),
        (lambda it: Session("x", "Few"), "multiplicity"),
    ],
)
def test_a_bad_call_is_named_and_changes_nothing(change, said):
    session = Session.load("gram")
    with pytest.raises(LanguageError, match=said):
        change(session)
    assert session.language == language_file.load("gram")


@both_lexers
def test_a_bad_language_is_refused_on_first_use(backend):
    session = Session("x")
    session.add_keyword("a b")
    with pytest.raises(LanguageError, match="a b"):
        session.tokenize("", backend=backend)


@both_lexers
def test_fields_count_bytes_and_columns_count_characters(backend):
    tokens = Session.load("gram").tokenize("é = let", backend=backend)
    it = tokens[2]
    assert (it.kind, it.kind_id, it.flags, it.value, it.text) == ("KEYWORD", 6, 0, 1, "let")
    assert (it.start, it.length, it.end, it.line, it.column) == (5, 3, 8, 1, 4)
    assert (repr(it), tokens.source, tokens.kinds[6]) == ("<KEYWORD 'let' at 1:4>", "é = let".encode(), "KEYWORD")


@both_lexers
def test_literals(backend):
    source = rb"0x10 1.5 18446744073709551615 18446744073709551616 '\u00e9' b'\xff' '\ud800' '\x' x" + b" '\xff'"
    tokens = Session.load("python").tokenize(source, backend=backend)
    assert [it.literal for it in tokens[:9]] == [16, 1.5, 2**64 - 1, None, "é", b"\xff", "\ud800", None, None]
    assert tokens[3].flags == Flag.UNREPRESENTABLE and tokens[9].text == "'\ufffd'"
    assert Session.load("json").tokenize("-7", backend=backend)[0].literal == -7


@both_lexers
def test_it_is_a_sequence(backend):
    tokens = Session.load("json").tokenize("[1, 2]", backend=backend)
    every = list(tokens)
    assert isinstance(tokens, Sequence) and len(tokens) == len(set(every)) == 6
    assert tokens[-1].kind == "EOF" and tokens[-6] == tokens[0] != tokens[1]
    assert tokens[1:-1:2] == every[1:-1:2] and tokens[::-1] == list(reversed(tokens)) and tokens[9:] == []
    assert (tokens.index(every[3]), tokens.count(every[3]), every[3] in tokens) == (3, 1, True)
    for index in (6, -7, 2**80):
        with pytest.raises(IndexError):
            tokens[index]


@both_lexers
def test_the_buffer_is_the_array_of_tokens(backend):
    tokens = Session.load("json").tokenize(" null", backend=backend)
    view = memoryview(tokens)
    assert view.readonly and view.tolist() == [[6, 0, 1, 4, 1, 1, 2], [0, 0, 5, 0, 1, 5, 0]]
    assert struct.unpack_from("7I", tokens, 28) == (0, 0, 5, 0, 1, 5, 0)


@both_lexers
def test_diagnostics_have_messages(backend):
    first, second = Session("x").tokenize("$\n'a", backend=backend).diagnostics
    assert first[:6] == ("unexpected-character", 0, 1, 1, 0, "error")
    assert (second.code, second.line, second.length) == ("unclosed-string", 2, 2) and "string" in second.message


def test_sources_of_each_type():
    session = Session("x")
    expected = list(session.tokenize("a é"))
    for convert in (bytes, bytearray, memoryview):
        assert list(session.tokenize(convert("a é".encode()))) == expected
    assert session.tokenize("\ud800").diagnostics[0].code == "invalid-utf8"
    with pytest.raises(TypeError):
        session.tokenize(5)
    with pytest.raises(ValueError, match="rust"):
        session.tokenize("", backend="rust")


def test_a_token_outlives_its_session_and_a_session_in_a_cycle_is_freed():
    def callback(match):
        pass

    callback.session = words(callback)
    callback.session.configure(strings={})
    callback.token = token = callback.session.tokenize("'a\\n'")[0]
    watcher = weakref.ref(callback)
    del callback
    gc.collect()
    assert watcher() is None and token.literal == "a\n"


def test_a_long_source_and_its_errors_all_arrive():
    tokens = Session.load("json").tokenize("$" * 200_000)
    assert (len(tokens), len(tokens.diagnostics), tokens[-2].column) == (200_001, 200_000, 199_999)


def test_other_threads_run_while_it_scans():
    session, source = Session("x"), b"word " * 2_000_000
    session.tokenize("")
    counts, has_run = [], threading.Event()

    def scan_until_the_other_has_run():
        while not has_run.is_set() and len(counts) < 100:
            counts.append(len(session.tokenize(source)))

    worker = threading.Thread(target=scan_until_the_other_has_run)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now this thread can go on only when the worker lets go of the GIL.
    worker.start()
    has_run.set()
    sys.setswitchinterval(interval)
    worker.join()
    assert len(counts) < 100 and set(counts) == {2_000_002}


@both_lexers
def test_an_exception_in_a_callback_ends_the_run(backend):
    def fail(match):
        match.context.append(match.text)
        raise KeyError(match.start)

    seen = []
    with pytest.raises(KeyError, match="1"):
        words(fail).tokenize(" a b c", backend=backend, context=seen)
    assert seen == ["a"]


@both_lexers
@pytest.mark.parametrize("callback", [lambda match: True, lambda match: setattr(match, "value", "one")])
def test_a_wrong_answer_names_the_callback(backend, callback):
    with pytest.raises(TypeError, match="on_WORD"):
        words(callback).tokenize("a", backend=backend)


def test_each_lambda_stays_with_its_rule():
    session = words(lambda match: setattr(match, "value", 1))
    session.add_rule("WORD", regex="[A-Z]+", callback=lambda match: setattr(match, "value", 2))
    session.add_rule("DIGIT", regex="[0-9]", callback="unbound")
    assert [token.value for token in session.tokenize("a A 1")] == [1, 2, 0, 0]


ANSWERS = st.tuples(
    st.sampled_from([None, *Action]),
    st.integers(-3, 6) | st.just(2**70),
    st.sampled_from(["WORD", "OPEN", "KEYWORD", "NUMBER", "STRING", "COMMENT", "NEWLINE", "ERROR", "EOF", "unknown"]),
    st.integers(-2, 2**33),
)
PIECES = st.sampled_from([b"@a", b"@\xc3\xa9", b"<", b">", b"`x`", b"`", b" ", b"\n", b"\r\n", b"\n  ", b"1", b"\xff"])


@pytest.fixture(scope="module")
def scripted():
    def answer(match):
        answers, calls = match.context
        action, more, kind, value = answers[len(calls) % len(answers)]
        calls.append((match.source, match.start, match.length, match.kind, match.value))
        match.length, match.kind, match.value = match.length + more, kind, value
        return action

    session = Session("scripted")
    session.add_rule("WORD", regex="@[a-zé]+", modes=["main", "inner"], callback=answer)
    session.add_rule("OPEN", token="<", push="inner", modes=["main", "inner"], callback=answer)
    session.add_rule("CLOSE", token=">", pop=True, skip=True, modes=["main", "inner"], callback=answer)
    session.add_rule("RAW", token="`", until="`", callback=answer)
    return session


@settings(max_examples=500)
@given(st.lists(PIECES, max_size=20).map(b"".join), st.lists(ANSWERS, min_size=1, max_size=5))
def test_callbacks_act_alike_on_both_lexers(scripted, source, answers):
    def outcome(backend):
        calls = []
        tokens = scripted.tokenize(source, backend=backend, context=(answers, calls))
        return calls, memoryview(tokens).tolist(), [(it.kind, it.literal) for it in tokens], tokens.diagnostics

    assert outcome("c") == outcome("python")
