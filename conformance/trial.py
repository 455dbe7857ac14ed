"""A trial: a source, and all else that it takes to run two lexers on it again."""

import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from gram import language_file
from gram.conformance.pair import OWN_PAIR, Pair
from gram.language import Language
from gram.language_file import Table

DEFAULT_BATCH = 256
LONGEST_TIMEOUT = 86_400  # A day, in seconds. The engines count it in 32 bits.
CODE_PATHS = ("scalar", "portable", "avx2", "neon")
CODE_PATHS_IN_C = (*CODE_PATHS, None)  # By GramPath. The one after the last stands for the fastest.

# The name of every language that exists only for its case, be it written or made by the fuzzer.
CUSTOM = "custom"
PLAIN_LANGUAGE = "gram"  # That of a named pair which has none. It only tells the mutator what tokens look like.


@dataclass(frozen=True)
class Setup:
    base: Language
    options: Table = field(default_factory=dict)  # Laid over `base`.
    pair: Pair = OWN_PAIR
    batch: int = DEFAULT_BATCH  # Tokens to a call of the C lexer; 0 takes them one by one.
    path: str | None = None  # The C lexer's code path; None is the fastest.
    check: str | None = None  # The one of conformance/checks that the C lexer must pass as well.

    @cached_property
    def language(self) -> Language:
        return language_file.with_options(self.base, self.options)

    @property
    def folder(self) -> str:
        """The folder of its cases in a corpus: that of the pair's name, or else of the language's."""
        return _as_folder(self.pair.label) if self.pair.label else folder_of(self.base)

    def runs_like(self, other: "Setup") -> bool:
        """Stricter than `==`, which overlooks a pair's rare fields."""
        return self is other or (self == other and self.pair.rare_fields == other.pair.rare_fields)

    def to_table(self) -> Table:
        """Gives what differs from the defaults. A shipped language goes by its name."""
        table: Table = {"language": self.base.name if is_shipped(self.base) else language_file.to_table(self.base)}
        default = Setup(self.base)
        for key in ("options", "pair", "batch", "path", "check"):
            value = getattr(self, key)
            if value != getattr(default, key):
                table[key] = value.to_table() if key == "pair" else value
        return table

    @staticmethod
    def from_table(table: Table, language: Language | None = None) -> "Setup":
        """Reads what `to_table` gave, and ignores other keys. `language` serves when the table has none."""
        named = table.get("language")
        if named is not None or language is None:
            language = language_file.load(named) if isinstance(named, str) else language_file.from_table(named or {})
        settings: dict[str, Any] = {key: table[key] for key in ("options", "batch", "path", "check") if key in table}
        return Setup(language, pair=Pair.from_table(table.get("pair", {})), **settings)


@dataclass(frozen=True)
class Trial:
    setup: Setup
    source: bytes
    timeout: float | None = field(default=None, compare=False)  # Seconds that make this source a hang, if it matters.

    @property
    def id(self) -> str:
        """Comes from the content alone, so that shards and branches agree. A pair's name stands for its setup."""
        table = self.setup.to_table()
        table.get("pair", {}).pop("rare_fields", None)
        setup = json.dumps(self.setup.pair.label or table, sort_keys=True).encode()
        return hashlib.sha256(setup + b"\0" + self.source).hexdigest()[:10]

    def with_source(self, source: bytes) -> "Trial":
        return Trial(self.setup, source)

    def with_setup(self, **changes: Any) -> "Trial":
        return replace(self, setup=replace(self.setup, **changes))


def is_shipped(language: Language) -> bool:
    return language.name in language_file.SHIPPED and language == language_file.load(language.name)


def folder_of(language: Language) -> str:
    return language.name if is_shipped(language) else _as_folder(language.name)


def _as_folder(name: str) -> str:
    return re.sub(r"[^\w+-]", "_", name)[:64] or "_"
