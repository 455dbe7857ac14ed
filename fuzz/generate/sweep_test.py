"""The sweep leaves out no class of bytes and no code point."""

import sys

import pytest

from gram import language_file
from gram.fuzz.generate import sweep
from gram.language import Language, Rule


def test_every_code_point_is_there():
    assert len(set(b"".join(sweep.code_points()).decode())) == sys.maxunicode + 1 - 0x800


def test_short_strings_are_all_there_once():
    strings = list(sweep.short_strings(b"ab"))
    assert len(strings) == len(set(strings)) == 2 ** (sweep.LONGEST_STRING + 1) - 1


@pytest.mark.parametrize("name", language_file.SHIPPED)
def test_a_shipped_language_is_swept_to_three_bytes(name):
    classes = sweep.byte_classes(language_file.load(name))
    assert set(b'\0\n\r "\\01.-\x80\xc3') < set(classes)
    assert len(classes) ** 3 <= sweep.MOST_STRINGS


def test_rules_split_the_classes():
    language = Language(name="two", rule=(Rule(name="R", regex="[c-f](x|[d-k])*"),))
    assert bytes(byte for byte in sweep.byte_classes(language) if bytes([byte]).islower()) == b"cdgx"
