"""What "simpler" means, and when two minimized divergences are one case."""

import json
import re
import string
from collections.abc import Hashable, Iterator

from gram.conformance.trial import CUSTOM, Setup, Trial

# The characters that shrinking tries, simplest first. The last stands for a byte that is never UTF-8.
ALPHABET = "".join(dict.fromkeys("a0 \n\"" + string.digits + string.ascii_letters + string.punctuation))
ALPHABET += "\t\r\f\v\x01\0é→😀\udcff"
_RANKS = {ord(character): rank for rank, character in enumerate(ALPHABET)}
_RANKS |= {code: len(ALPHABET) + code for code in range(0x80) if code not in _RANKS}
_RANKS |= {code: 0x110 + code for code in range(0x80, 0x110) if code not in _RANKS}

LONGEST_SPELLED_OUT = 32  # A minimized source that is longer is so because its length matters.


def as_text(source: bytes) -> str:
    return source.decode(errors="surrogateescape")


def as_source(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def text_simplicity(text: str) -> tuple[int, str]:
    """Shorter in bytes, then earlier in the order of ALPHABET."""
    return len(as_source(text)), text.translate(_RANKS)


def simplicity(trial: Trial) -> tuple[int, tuple[int, str], str]:
    """A total order, simplest first."""
    return len(_settings(trial.setup)), text_simplicity(as_text(trial.source)), trial.id


def shape_of(trial: Trial, signature: str) -> Hashable:
    """Keeps all of a minimized trial but what shrinking cannot settle, such as the digits of a long number."""
    text = re.sub(r"[^\0-\x7f]", lambda match: _stand_in(match[0]), as_text(trial.source))
    if len(trial.source) > LONGEST_SPELLED_OUT:
        outline: Hashable = (len(trial.source).bit_length() // 3, frozenset(re.sub(r"(?a)[\w \n]", "", text)))
    else:
        outline = re.sub(r"[0-9][0-9a-f]{2,}", "000", text)
    # The language is left out: one fault in a lexer is one case, in whichever language it was met.
    return signature, outline, _settings(trial.setup), trial.setup.pair


def _stand_in(character: str) -> str:
    return {1: "\udcff", 2: "é", 3: "→", 4: "😀"}[len(as_source(character))]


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
