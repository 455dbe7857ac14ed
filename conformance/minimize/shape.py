"""What "simpler" means, and when two minimized divergences are one case."""

import json
import re
import string
from collections.abc import Hashable, Iterator

from gram.conformance.trial import CUSTOM, Setup, Trial
from gram.visible import decode, encode

# One character of each length in bytes. The first stands for a byte that is never UTF-8.
WIDE_CHARACTERS = "\udcffé→😀"

_PLAINEST = 'a0 \n"' + string.digits + string.ascii_letters + string.punctuation + "\t\r\f" + WIDE_CHARACTERS
_BYTE_ORDER = bytes(dict.fromkeys(encode(_PLAINEST) + bytes(range(256))))
_RANKS = bytes.maketrans(_BYTE_ORDER, bytes(range(256)))

LONGEST_SPELLED_OUT = 32  # A minimized source that is longer is so because its length matters.


def text_simplicity(text: str) -> tuple[int, bytes]:
    """Shorter in bytes, then plainer from the left."""
    source = encode(text)
    return len(source), source.translate(_RANKS)


def simplicity(trial: Trial) -> tuple[int, tuple[int, bytes], str]:
    """A total order, simplest first."""
    return len(_settings(trial.setup)), text_simplicity(decode(trial.source)), trial.id


def shape_of(trial: Trial, signature: str) -> Hashable:
    """Keeps all of a minimized trial but what shrinking cannot settle, such as the digits of a long number."""
    text = re.sub(r"[^\0-\x7f]", lambda match: _stand_in(match[0]), decode(trial.source))
    if len(trial.source) > LONGEST_SPELLED_OUT:
        outline: Hashable = (len(trial.source).bit_length() // 3, frozenset(re.sub(r"(?a)[\w \n]", "", text)))
    else:
        outline = re.sub(r"[0-9][0-9a-f]{2,}", "000", text)
    # The language is left out: one fault in a lexer is one case, in whichever language it was met.
    return signature, outline, _settings(trial.setup), trial.setup.pair


def _stand_in(character: str) -> str:
    return WIDE_CHARACTERS[len(encode(character)) - 1]


def _settings(setup: Setup) -> frozenset[str]:
    """Names each setting that the divergence needs."""
    table = setup.to_table()
    table.pop("pair", None)
    if setup.base.name != CUSTOM:
        del table["language"]
    return frozenset(_keys(table, ""))


def _keys(value: object, path: str) -> Iterator[str]:
    yield path
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _keys(item, f"{path}.{json.dumps(key)}")
    elif isinstance(value, list):
        for item in value:
            yield from _keys(item, path)
