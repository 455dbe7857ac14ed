from hypothesis import given, settings
from hypothesis import strategies as st

from gram.language import Language
from gram.reference.characters import ILL_FORMED
from gram.reference.source import Source, SourceOptions

# The bytes at which the table of well-formed sequences changes.
EDGES = bytes.fromhex("417f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff")


@settings(max_examples=500)
@given(st.lists(st.sampled_from(EDGES), max_size=12).map(bytes))
def test_units_are_those_of_pythons_decoder(data):
    units = Source(data, SourceOptions(Language(name="test"))).units[:-1]
    assert "".join("\ufffd" if unit == ILL_FORMED else chr(unit) for unit in units) == data.decode(errors="replace")
