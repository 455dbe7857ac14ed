"""A trial: a source, and all else that it takes to run two lexers on it again."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from gram import language_file
from gram.language import Language
from gram.language_file import Table

DEFAULT_BATCH = 256
LONGEST_TIMEOUT = 86_400  # A day, in seconds. The engines count it in 32 bits.
CODE_PATHS = ("scalar", "portable", "avx2", "neon")  # In the order of GramPath.

# The name of every language that exists only for its case, be it written or made by the fuzzer.
CUSTOM = "custom"

SIDES = ("reference", "candidate")

# All that a pair can compare. The last two stand for the diagnostics as a whole, and for one field of theirs.
FIELDS = ("kind", "start", "length", "line", "column", "flags", "value", "literal", "text", "diagnostics", "severity")


@dataclass(frozen=True)
class Pair:
    """Which two lexers run, and what of their output counts."""

    reference: str = "reference"
    candidate: str = "c"
    fields: tuple[str, ...] = FIELDS
    map_kinds: tuple[tuple[str, str], ...] = ()
    ignore_kinds: tuple[str, ...] = ()
    utf8_only: bool = False
    code_points: tuple[str, ...] = ()  # The sides whose offsets count code points.
    both_reject: bool = False

    @cached_property
    def is_own(self) -> bool:
        return self == Pair()

    @property
    def impls(self) -> tuple[str, str]:
        return self.reference, self.candidate

    def name(self, side: int) -> str:
        """What a message calls a side."""
        impl = self.impls[side]
        return {"reference": "Gram's reference", "c": "Gram's C lexer"}.get(impl, f"the {SIDES[side]} {impl}")

    def admits(self, source: bytes) -> bool:
        return not self.utf8_only or source == as_utf8(source)

    def to_table(self) -> Table:
        default = asdict(Pair())
        table = {key: value for key, value in asdict(self).items() if key in SIDES or value != default[key]}
        table = {key: list(value) if isinstance(value, tuple) else value for key, value in table.items()}
        return table | ({"map_kinds": dict(self.map_kinds)} if self.map_kinds else {})

    @staticmethod
    def from_table(table: Table) -> "Pair":
        """Raises ValueError on anything that `to_table` could not have given."""
        if not isinstance(table, dict):
            raise ValueError("pair must be a table")
        shapes = {key: list if isinstance(it, tuple) else type(it) for key, it in asdict(Pair()).items()}
        settings: dict[str, Any] = {}
        for key, value in table.items():
            if type(value) is not (dict if key == "map_kinds" else shapes.get(key)):
                raise ValueError(f"pair.{key} is unknown, or has the wrong type")
            words = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
            choices = {"fields": FIELDS, "code_points": SIDES}.get(key)
            if wrong := [word for word in words if not isinstance(word, str) or (choices and word not in choices)]:
                raise ValueError(f"pair.{key} cannot hold {wrong[0]!r}")
            items = sorted(value.items()) if isinstance(value, dict) else value
            settings[key] = tuple(items) if isinstance(items, list) else items
        return Pair(**settings)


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
                table[key] = value.to_table() if key == "pair" else value
        return table

    @staticmethod
    def from_table(table: Table, language: Language | None = None) -> "Setup":
        """Reads what `to_table` gave, and ignores other keys. `language` serves when the table has none."""
        named = table.get("language")
        if named is not None or language is None:
            language = language_file.load(named) if isinstance(named, str) else language_file.from_table(named or {})
        settings: dict[str, Any] = {key: table[key] for key in ("options", "batch", "path") if key in table}
        return Setup(language, pair=Pair.from_table(table.get("pair", {})), **settings)


@dataclass(frozen=True)
class Trial:
    setup: Setup
    source: bytes
    timeout: float | None = field(default=None, compare=False)  # Seconds that make this source a hang, if it matters.

    @property
    def id(self) -> str:
        """Comes from the content alone, so that shards and branches agree."""
        setup = json.dumps(self.setup.to_table(), sort_keys=True).encode()
        return hashlib.sha256(setup + b"\0" + self.source).hexdigest()[:10]

    def with_source(self, source: bytes) -> "Trial":
        return Trial(self.setup, source)

    def with_setup(self, **changes: Any) -> "Trial":
        return replace(self, setup=replace(self.setup, **changes))


def as_utf8(source: bytes) -> bytes:
    """Drops what is not UTF-8."""
    return source.decode(errors="ignore").encode()


def folder_of(language: Language) -> str:
    return re.sub(r"[^\w+-]", "_", language.name)[:64] or "_"
