import pytest

from gram.conformance.compare.differences import differences, signatures
from gram.conformance.execute.lexers import Failure


def token(kind, start, length, line=1, column=None, flags=0, value=0, literal=None):
    return (kind, start, length, line, start if column is None else column, flags, value, literal)


def diagnostic(code, start, length=1, severity="error"):
    return (code, start, length, 1, start, severity)


TOKENS = [token("IDENT", 0, 2), token("NUMBER", 3, 1, literal=b"7"), token("SYMBOL", 5, 1), token("EOF", 6, 0)]


def with_token(index, new):
    return [*TOKENS[:index], new, *TOKENS[index + 1 :]], []


@pytest.mark.parametrize(
    ("index", "new", "signature"),
    [
        (0, token("KEYWORD", 0, 2), "kind:IDENT/KEYWORD"),
        (0, token("IDENT", 1, 1), "start:IDENT/IDENT"),
        (0, token("IDENT", 0, 1), "length:IDENT/IDENT"),
        (2, token("SYMBOL", 5, 1, line=2), "line"),
        (2, token("SYMBOL", 5, 1, column=9), "column"),
        (2, token("SYMBOL", 5, 1, flags=1), "flags:SYMBOL"),
        (2, token("SYMBOL", 5, 1, value=1), "value:SYMBOL"),
        (1, token("NUMBER", 3, 1, literal=b"8"), "literal:NUMBER"),
        (1, token("NUMBER", 3, 1), "literal:NUMBER"),
    ],
)
def test_every_field_of_a_token_counts(index, new, signature):
    assert signatures((TOKENS, []), with_token(index, new)) == [signature]


def test_a_missing_or_extra_last_token_counts():
    assert signatures((TOKENS, []), (TOKENS[:-1], [])) == ["kind:EOF/none"]
    assert signatures(([], []), (TOKENS, [])) == ["kind:none/IDENT"]


@pytest.mark.parametrize(
    ("other", "signature"),
    [
        ([], "diagnostic:bad-escape/none"),
        ([diagnostic("nul-byte", 3)], "diagnostic:bad-escape/nul-byte"),
        ([diagnostic("bad-escape", 3, 2)], "length:bad-escape"),
        ([diagnostic("bad-escape", 3, severity="warn")], "severity:bad-escape"),
    ],
)
def test_diagnostics_count(other, signature):
    assert signatures((TOKENS, [diagnostic("bad-escape", 3)]), (TOKENS, other)) == [signature]


def test_the_comparison_resumes_at_the_next_shared_boundary():
    split = [token("IDENT", 0, 1), token("IDENT", 1, 1), TOKENS[1], token("SYMBOL", 5, 1, value=4), TOKENS[3]]
    assert signatures((TOKENS, []), (split, [])) == ["length:IDENT/IDENT", "value:SYMBOL"]


def test_a_diagnostic_that_echoes_a_token_is_no_second_difference():
    wrong = with_token(1, token("ERROR", 3, 1))[0], [diagnostic("malformed-number", 3)]
    assert signatures((TOKENS, []), wrong) == ["kind:NUMBER/ERROR"]


def test_a_wrong_column_counts_where_it_begins_and_hides_no_value():
    shifted = [TOKENS[0], token("NUMBER", 3, 1, column=4, literal=b"7"), token("SYMBOL", 5, 1, column=6, value=1)]
    found = differences((TOKENS[:3], []), (shifted, []))
    assert [(it.signature, it.lead) for it in found] == [("column", 0), ("value:SYMBOL", 5)]


def test_failures():
    crash, refused = Failure("crash", "SEGV"), Failure("refused", detail="why")
    assert signatures((TOKENS, []), crash) == ["crash:candidate:SEGV"]
    assert signatures(crash, crash) == ["crash:reference:SEGV", "crash:candidate:SEGV"]
    assert signatures(refused, (TOKENS, [])) == ["refused:reference"]
    assert signatures(refused, Failure("refused", detail="in other words")) == []
    assert signatures((TOKENS, []), Failure("too-large")) == []
