"""A pair: which two lexers run, and what of their output counts. Gram's own two are a pair of their own type."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Final, NamedTuple

from gram import locations
from gram.language_file import Table

if TYPE_CHECKING:
    from gram.conformance.execute.lexers import Lexer
    from gram.conformance.trial import Setup

SIDES: Final = ("reference", "candidate")
OWN_LEXERS: Final = ("reference", "c")
FOREIGN_CORPUS: Final = Path("gram-corpus")

# All that a pair can compare. The last two stand for the diagnostics as a whole, and for one field of theirs.
FIELDS: Final[tuple[str, ...]] = (
    *("kind", "start", "length", "line", "column", "flags", "value", "literal", "text"),
    *("diagnostics", "severity"),
)
STATUS: Final = "status"  # A command's exit status. It is always among the rare fields, unless it is ignored.
FIELD_ALIASES: Final = {"text_hex": "text", "literal_hex": "literal", "diagnostic": "diagnostics"}


class Search(NamedTuple):
    """How the fuzzer searches for a pair's divergences."""

    longest_source: int  # In bytes. A user's lexer may take seconds over a long one.
    varies_setup: bool = False  # Only Gram's lexers can be told of other options, batch sizes and code paths.
    sweeps: bool = False  # It runs every short source (fuzz/generate/sweep.py).
    guesses: bool = False  # The mutator tries each byte at each place, which leads through a chain of comparisons.
    learns: bool = False  # The language is only near to what the lexers read (fuzz/generate/learning.py).
    entropic: bool = False  # libFuzzer's schedule. With thousands of features to an input it takes most of the time.
    is_noisy: bool = False  # The lexers may print on every input.


@dataclass(frozen=True)
class Pair:
    """Any two lexers, each seen through a View (adapters/view.py)."""

    reference: str
    candidate: str
    fields: tuple[str, ...] = FIELDS
    map_kinds: tuple[tuple[str, str], ...] = ()
    ignore_kinds: tuple[str, ...] = ()
    utf8_only: bool = False
    code_points: tuple[str, ...] = ()  # The sides whose offsets count code points.
    both_reject: bool = False
    # What the first few sources showed on neither side, such as a `literal` that only floats have. It is compared
    # wherever it turns up, but does not make this another pair.
    rare_fields: tuple[str, ...] = field(default=(), compare=False, repr=False)
    label: str = field(default="", repr=False)  # Its name in gram-pairs.toml, if it is there.

    search: ClassVar[Search] = Search(4096, guesses=True, learns=True, entropic=True, is_noisy=True)
    required_fields: ClassVar[tuple[str, ...]] = ()  # Of a stored token or diagnostic, besides its span.

    @staticmethod
    def of(reference: str = "reference", candidate: str = "c", **options: Any) -> "Pair":
        """Gives OWN_PAIR if all is as it is there."""
        pair = Pair(reference, candidate, **options)
        return OWN_PAIR if asdict(pair) == asdict(OWN_PAIR) else pair

    def with_options(self, **changes: Any) -> "Pair":
        return Pair.of(**asdict(self) | changes)

    def ignoring(self, names: Iterable[str]) -> "Pair":
        ignored = ignored_fields(names)
        fields, rare = (tuple(name for name in it if name not in ignored) for it in (self.fields, self.rare_fields))
        return self.with_options(fields=fields, rare_fields=rare)

    def has_lexers_of(self, other: "Pair") -> bool:
        """Whatever the options, and however a path is spelled: `lib:./x.so` is `lib:x.so`."""
        return list(map(_normalized, self.impls)) == list(map(_normalized, other.impls))

    @property
    def impls(self) -> tuple[str, str]:
        return self.reference, self.candidate

    @property
    def compared(self) -> frozenset[str]:
        return frozenset(self.fields + self.rare_fields)

    @property
    def corpus(self) -> Path:
        """Where its cases go by default. What other lexers do stays out of Gram's corpus."""
        return FOREIGN_CORPUS

    @property
    def pool_suffix(self) -> str:
        """Keeps its pool of inputs apart from those of other pairs on the same language."""
        return "-" + hashlib.sha1((self.label or repr(self)).encode(), usedforsecurity=False).hexdigest()[:8]

    def over(self, recorded: "Pair") -> "Pair":
        """The pair to run a case with, when the command line gives this one and the case has `recorded`."""
        return self

    def open(self, side: int, setup: "Setup") -> "Lexer":
        from gram.conformance.adapters.sides import AdaptedSide, OwnSide

        return OwnSide(self.impls[side], setup) if self.impls[side] in OWN_LEXERS else AdaptedSide(side, self)

    def name(self, side: int) -> str:
        """What a message calls a side."""
        impl = self.impls[side]
        return {"reference": "Gram's reference", "c": "Gram's C lexer"}.get(impl, f"the {SIDES[side]} {impl}")

    def admits(self, source: bytes) -> bool:
        return not self.utf8_only or source == as_utf8(source)

    def to_table(self) -> Table:
        default = asdict(OWN_PAIR)
        table = {key: value for key, value in asdict(self).items() if key in SIDES or value != default[key]}
        table = {key: list(value) if isinstance(value, tuple) else value for key, value in table.items()}
        return table | ({"map_kinds": dict(self.map_kinds)} if self.map_kinds else {})

    @staticmethod
    def from_table(table: Table) -> "Pair":
        """Raises ValueError on anything that `to_table` could not have given."""
        if not isinstance(table, dict):
            raise ValueError("pair must be a table")
        types = {key: list if isinstance(it, tuple) else type(it) for key, it in asdict(OWN_PAIR).items()}
        settings: dict[str, Any] = {}
        for key, value in table.items():
            if type(value) is not (dict if key == "map_kinds" else types.get(key)):
                raise ValueError(f"pair.{key} is unknown, or has the wrong type")
            words = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
            choices = {"fields": FIELDS, "rare_fields": (*FIELDS, STATUS), "code_points": SIDES}.get(key)
            if wrong := [word for word in words if not isinstance(word, str) or (choices and word not in choices)]:
                raise ValueError(f"pair.{key} cannot hold {wrong[0]!r}")
            items = sorted(value.items()) if isinstance(value, dict) else value
            settings[key] = tuple(items) if isinstance(items, list) else items
        return Pair.of(**settings)


class OwnPair(Pair):
    """Gram's reference against its C lexer, on every field. They take any language, and need no View."""

    search = Search(72 * 1024, varies_setup=True, sweeps=True)
    required_fields = ("kind", "line", "column", "flags", "value", "severity")

    def __init__(self) -> None:
        super().__init__(*OWN_LEXERS)

    @property
    def corpus(self) -> Path:
        return locations.default_corpus()

    @property
    def pool_suffix(self) -> str:
        return ""

    def over(self, recorded: Pair) -> Pair:
        return recorded  # This is the default, so the command line chose nothing.

    def open(self, side: int, setup: "Setup") -> "Lexer":
        from gram.conformance.execute.lexers import open_lexer

        return open_lexer(self.impls[side], setup)


OWN_PAIR: Final = OwnPair()


def ignored_fields(names: Iterable[str]) -> set[str]:
    """All that `--ignore NAMES` leaves out."""
    ignored = {FIELD_ALIASES.get(name, name) for name in names} | {"message"}
    return ignored | ({"severity"} if "diagnostics" in ignored else set())


def _normalized(impl: str) -> str:
    scheme, _, rest = impl.partition(":")
    return f"lib:{os.path.normpath(rest)}" if scheme == "lib" else f"{scheme}:{' '.join(rest.split())}"


def as_utf8(source: bytes) -> bytes:
    """Drops what is not UTF-8."""
    return source.decode(errors="ignore").encode()
