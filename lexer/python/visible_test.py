"""Long runs, shown as a count."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gram.visible import condense, width


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (b"", ""),
        (b"a" + b"(" * 23, "a" + "(" * 23),
        (b"(" * 256, '"(" × 256'),
        (b"x = " + b"(" * 256 + b"1" + b")" * 255, '"x = " "(" × 256 "1" ")" × 255'),
        (b"\r\n" * 65_536 + b"\xff", '"<CR><LF>" × 65,536 "<0xFF>"'),
        (b"    a\n" * 30, '"    a<LF>" × 30'),
        ("é".encode() * 40, '"é" × 40'),
    ],
    ids=range(7),
)
def test_a_long_run_is_a_count(text, shown):
    assert condense(text) == shown


@given(st.lists(st.tuples(st.binary(max_size=4), st.integers(0, 60))))
def test_it_is_always_one_short_printable_line(runs):
    shown = condense(b"".join(unit * count for unit, count in runs), 40)
    assert shown.isprintable() and width(shown) <= 41
