"""Streams, saved states and locations. conformance/checks/stream.c has the C lexer's side."""

import gc
import random
import weakref

import pytest

from gram import Action, Session, Verdict, language_file, locations

SAMPLES = {
    name: [path.read_bytes() for path in sorted((locations.shipped_corpus() / name).glob("*.in"))[::7]]
    for name in language_file.SHIPPED
}


def whole(tokens):
    return [(it, it.literal, it.location, it.end_location) for it in tokens], list(tokens.diagnostics)


def fed(stream, source, size):
    parts = [stream.feed(source[start : start + size]) for start in range(0, len(source), size)] + [stream.close()]
    return [it for part in parts for it in whole(part)[0]], [it for part in parts for it in part.diagnostics]


def texts(tokens):
    return [token.text for token in tokens]


@pytest.mark.parametrize("trivia", [False, True])
@pytest.mark.parametrize("name", SAMPLES)
def test_any_pieces_give_one_pass(name, trivia):
    session, dice = Session.load(name), random.Random(name)
    session.configure(trivia=trivia)
    for source in (it for it in SAMPLES[name] if len(it) < 5000):
        tokens = session.tokenize(source)
        assert fed(session.stream(), source, dice.choice((1, 2, 7, 100))) == whole(tokens)
        assert not trivia or b"".join(source[it.start : it.end] for it in tokens) == source[: tokens[-1].end]


def test_a_token_comes_as_soon_as_nothing_can_change_it():
    stream = Session.load("python").stream()
    assert texts(stream.feed(b"x = 1")) == ["x", "="]
    assert texts(stream.feed("0 + f(é)")) == ["10", "+", "f", "(", "é", ")"]
    assert texts(stream.feed(bytearray(b"\r"))) == []
    last = stream.feed(b"\n")
    assert (texts(last), last.offset, last.source, memoryview(last).tolist()) == (
        ["\r\n"],
        14,
        b"\r\n",
        [[1, 0, 14, 2, 1, 13, 0]],
    )
    assert [token.kind for token in stream.close()] == ["EOF"]


def test_feeding_after_the_close_is_refused():
    stream = Session.load("json").stream()
    assert len(stream.close()) == 1
    for piece in b"1", b"":
        with pytest.raises(ValueError, match="the stream is closed"):
            stream.feed(piece)
    assert (len(stream.close()), stream.verdict, stream.save()) == (0, Verdict.COMPLETE, None)


LONG_TOKENS = [
    ("json", b'"', b'ab\\"', b'" '),
    ("c", b"/*", b"* /\n", b"*/"),
    ("c", b"//", b"a\\\nb", b"\n"),
    ("c", b"a", b"bcde", b";"),
    ("rust", b"/*", b"/**/", b"*/"),
    ("rust", b'r##"', b'a"#b', b'"##;'),
    ("javascript", b"`", b"a$b\n", b"`;"),
    ("python", b"'''", b"a''\n", b"'''\n"),
    (str(locations.LEXER_SOURCES / "examples/shell.toml"), b"<<END\n", b"ENDx", b"\nEND\n"),
]


@pytest.mark.parametrize(("name", "opener", "body", "closer"), LONG_TOKENS)
def test_a_long_token_is_read_once_and_comes_with_its_last_piece(name, opener, body, closer):
    # Read anew at each piece, these 8 MB would take many minutes.
    session = Session.load(name)
    session.configure(trivia=True)
    stream, piece = session.stream(), body * 25
    stream.feed(opener)
    assert not any(stream.feed(piece) for _ in range(80_000))
    assert max(token.length for token in stream.feed(closer)) >= 8_000_000


def test_a_long_number_is_not_read_at_each_piece():
    stream = Session.load("json").stream()
    assert not any(stream.feed(b"1" * 100) for _ in range(80_000))
    assert stream.close()[0].length == 8_000_000


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("", Verdict.COMPLETE),
        ("x = 1", Verdict.COMPLETE),
        ("x = (1,\n", Verdict.INCOMPLETE),
        ("x = '''a\n", Verdict.INCOMPLETE),
        ("x = 1 + \\\n", Verdict.INCOMPLETE),
        ("x = f'{a\n", Verdict.INCOMPLETE),
        ("x = 0x", Verdict.INCOMPLETE),
        ("x = 0x\n", Verdict.WRONG),
        ("x = 'a\n", Verdict.WRONG),
        ("x = )", Verdict.WRONG),
    ],
)
def test_verdict(text, verdict):
    session = Session.load("python")
    stream = session.stream()
    given = list(stream.feed(text))
    assert stream.verdict is verdict
    assert given + list(stream.close()) == list(session.tokenize(text))


def test_a_state_takes_over_in_changed_text():
    session = Session.load("python")
    stream, other = session.stream(), session.stream()
    stream.feed("def f():\n    if a:\n        g(1,\n")
    other.feed("class Longer:\n    while b:\n        x = [\n")
    assert stream.save() == other.save() != session.stream().save()
    assert len(stream.save()) < 24

    text, rest = "class Longer:\n    while b:\n        x = [\n", "2]\ny\n"
    stream.restore(stream.save(), other.location)
    assert fed(stream, rest.encode(), 2)[0] == whole(session.tokenize(text + rest))[0][-8:]


def test_a_stream_passes_4_gib():
    session = Session.load("python")
    stream, far = session.stream(), 2**32 - 2
    stream.restore(stream.save(), (far,) * 6)
    assert [(it.start, it.line, it.column) for it in stream.feed("a bc (\n d ")] == [
        *((far, far, far), (far + 2, far, far + 2), (far + 5, far, far + 5), (far + 8, far + 1, 1))
    ]
    stream.feed("\n\n e ")
    last = stream.close()
    assert last.diagnostics[0][:5] == ("unclosed-bracket", far + 5, 1, far, far + 5)
    assert last[-1].location == (far + 15, far + 3, 3, far + 15, far + 15, 3)


def test_a_wrong_state_is_refused_and_changes_nothing():
    stream, changed = Session.load("python").stream(), Session.load("python")
    changed.add_keyword("unless")
    stream.feed("x = (ab")
    for state, said in [
        (Session.load("c").stream().save(), "another language"),
        (changed.stream().save(), "another language"),
        (stream.save()[:-1], "damaged"),
        (stream.save() + b"\0", "damaged"),
        (b"", "damaged"),
    ]:
        with pytest.raises(ValueError, match=said):
            stream.restore(state)
    assert texts(stream.feed("c)")) == ["abc", ")"]


@pytest.mark.parametrize("backend", ["c", "python"])
def test_locations_count_as_python_and_javascript_do(backend):
    text = "\ufeffa = '😀é'; b\r\nc = '''\n\ud800😀''' + d\r" * 9
    tokens = Session.load("python").tokenize(text, backend=backend)
    for token in tokens:
        for place, offset in (token.location, token.start), (token.end_location, token.end):
            before = text[: place.character]
            line = before.replace("\r", "\n").rpartition("\n")[2].removeprefix("\ufeff" if place.line == 1 else "")
            assert place.offset == offset == len(before.encode(errors="surrogatepass"))
            assert [2 * place.utf16_offset, 2 * place.utf16_column] == [
                len(it.encode("utf-16-le", "surrogatepass")) for it in (before, line)
            ]
        assert token.location[1:3] == (token.line, token.column)
    assert [(it.end_line, it.end_column) for it in tokens[:9:2]] == [(1, 1), (1, 8), (1, 11), (2, 1), (3, 7)]
    with pytest.raises(ValueError, match="outside"):
        tokens.locate(len(tokens.source) + 1)


def counted(match):
    match.value = match.start
    match.length += int(match.text[0])


def checked(match):
    match.length += int(match.text[0])
    return Action.REJECT if match.start + match.length > len(match.source) else None


def searching(match):
    if (end := match.source.find(b";", match.start)) < 0:
        return Action.REJECT
    match.length = end + 1 - match.start
    return None


def peeking(match):
    end = match.start + match.length
    return Action.SKIP if match.source[end : end + 3] == b"a b" or match.source.startswith(b"x", end) else None


def with_callback(callback):
    session = Session.blank("blobs")
    session.add_skip(" ")
    session.add_rule("WORD", regex="[a-z;]")
    session.add_rule("BLOB", regex="[0-9]:", callback=callback)
    return session


@pytest.mark.parametrize("size", [1, 3, 100])
@pytest.mark.parametrize("callback", [counted, checked, searching, peeking])
def test_callbacks_see_what_they_would_in_one_pass(callback, size):
    session, source = with_callback(callback), b"3:a b 0: 2:xy; 9:x"
    assert fed(session.stream(), source, size) == whole(session.tokenize(source))


def test_a_callback_cannot_read_what_is_gone():
    stream = with_callback(lambda match: match.source[0] and None).stream()
    with pytest.raises(ValueError, match="before its match"):
        stream.feed(b"a 1:bc")
    with pytest.raises(RuntimeError, match="cannot go on"):
        stream.feed(b"d")


def test_a_callback_can_neither_use_its_stream_nor_keep_its_text():
    kept = []
    stream = with_callback(lambda match: kept.append(match) or stream.feed(b"a")).stream()
    with pytest.raises(RuntimeError, match="in use"):
        stream.feed(b"1:bc")
    with pytest.raises(ValueError, match="released"):
        kept[0].text  # noqa: B018


def test_a_stream_in_a_cycle_is_collected():
    context = type("Context", (), {})()
    context.stream = Session.load("json").stream(context=context)
    alive = weakref.ref(context)
    del context
    gc.collect()
    assert alive() is None
