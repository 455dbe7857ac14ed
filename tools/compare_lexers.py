#!/usr/bin/env python3
"""A front to `gram compare`. With no arguments it compares both lexers on generated inputs."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

if __name__ == "__main__" and not __package__:
    sys.path[0] = str(Path(__file__).absolute().parents[1])  # Where `gram` is found.

from gram import language_file
from gram.conformance.compare.differences import signatures
from gram.conformance.execute.lexers import LoadedPair
from gram.conformance.trial import Setup
from gram.language import Language
from gram.tools.cli.main import main

INPUTS_PER_LANGUAGE = 200

_TEXTS = r"""
    x _name1 é 名前 0 007 1_000 0x1F 0b10 0o17 1.5 .5 1. 1e-3 1e999 0x1.8p3 18446744073709551616 -0 3j 10ul 1.0f
    " ' "" ''' "text" 'c' L u8 b r \ \n \x41 \101 \u00e9 \U0001F600 \ud83d \N{DASH} \q # // /* */ $ 😀
"""
_LAYOUT = [b" ", b" ", b"\t", b"\f", b"\n", b"\n", b"\r\n", b"\r", b"\n    ", b"\n        ", b"\n\t", b"\\\n"]
_HOSTILE = [b"\0", b"\xff", b"\xe2\x82", b"\xed\xa0\x80", b"\xef\xbb\xbf"]


def generated_inputs(language: Language, count: int) -> Iterator[bytes]:
    """The same on every run: the language's own words among literals, layout and bad bytes."""
    chance = random.Random(language.name)
    words = [text.encode() for text in (*language.keywords, *language.symbols)]
    pools = [pool for pool in (words, _TEXTS.encode().split(), _LAYOUT) if pool] * 6 + [_HOSTILE]
    for _ in range(count):
        yield b"".join(chance.choice(chance.choice(pools)) for _ in range(chance.randrange(40)))


def compare_on_generated_inputs() -> int:
    diverging = 0
    for name in language_file.SHIPPED:
        loaded = LoadedPair(Setup(language_file.load(name)))
        for source in generated_inputs(loaded.setup.language, INPUTS_PER_LANGUAGE):
            if found := signatures(loaded.run(0, source), loaded.run(1, source)):
                print(f"{name}: {found[0]} on {source!r}")
                diverging += 1
    total = INPUTS_PER_LANGUAGE * len(language_file.SHIPPED)
    print(f"{total} generated inputs in {len(language_file.SHIPPED)} languages: {diverging} diverge")
    return int(diverging > 0)


if __name__ == "__main__":
    sys.exit(main(["compare", *sys.argv[1:]]) if sys.argv[1:] else compare_on_generated_inputs())
