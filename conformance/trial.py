"""A trial: a source, and all else that it takes to run two lexers on it again."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from gram.reference import language_file
from gram.reference.language import Language
from gram.reference.language_file import Table

DEFAULT_BATCH = 256

# The name of every language that exists only for its case, be it written or made by the fuzzer.
CUSTOM = "custom"


@dataclass(frozen=True)
class Pair:
    """Which two lexers run, and what of their output counts."""

    reference: str = "reference"
    candidate: str = "c"

    @property
    def is_own(self) -> bool:
        return self == Pair()


@dataclass(frozen=True)
class Setup:
    base: Language
    options: Table = field(default_factory=dict)  # Laid over `base`.
    pair: Pair = Pair()
    batch: int = DEFAULT_BATCH  # Tokens to a call of the C lexer; 0 takes them one by one.
    path: str | None = None  # The C lexer's code path; None is the fastest.

    @cached_property
    def language(self) -> Language:
        return language_file.with_options(self.base, self.options)

    @property
    def folder(self) -> str:
        """The language's folder in a corpus."""
        return folder_of(self.base)

    def to_table(self) -> Table:
        """Gives what differs from the defaults. A shipped language goes by its name."""
        name = self.base.name
        shipped = name in language_file.SHIPPED and self.base == language_file.load(name)
        table: Table = {"language": name if shipped else language_file.to_table(self.base)}
        default = Setup(self.base)
        for key in ("options", "pair", "batch", "path"):
            value = getattr(self, key)
            if value != getattr(default, key):
                table[key] = asdict(value) if key == "pair" else value
        return table

    @staticmethod
    def from_table(table: Table, language: Language | None = None) -> "Setup":
        """Reads what `to_table` gave, and ignores other keys. `language` serves when the table has none."""
        named = table.get("language")
        if named is not None or language is None:
            language = language_file.load(named) if isinstance(named, str) else language_file.from_table(named or {})
        settings: dict[str, Any] = {key: table[key] for key in ("options", "batch", "path") if key in table}
        return Setup(language, pair=Pair(**table.get("pair", {})), **settings)


@dataclass(frozen=True)
class Trial:
    setup: Setup
    source: bytes

    @property
    def id(self) -> str:
        """Comes from the content alone, so that shards and branches agree."""
        setup = json.dumps(self.setup.to_table(), sort_keys=True).encode()
        return hashlib.sha256(setup + b"\0" + self.source).hexdigest()[:10]

    def with_source(self, source: bytes) -> "Trial":
        return Trial(self.setup, source)

    def with_setup(self, **changes: Any) -> "Trial":
        return Trial(replace(self.setup, **changes), self.source)


def folder_of(language: Language) -> str:
    return re.sub(r"[^\w+-]", "_", language.name)[:64] or "_"
