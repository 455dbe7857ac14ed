"""The C lexer. Most users want gram.Session, which is built on this."""

from collections.abc import Callable, Sequence
from mmap import mmap
from typing import Final, TypeAlias, final, overload

from gram.records import DiagnosticRecord, Output, TokenRecord

# (source, start, length, kind, context) -> (action, length, kind, value)
# In a stream or a document, `source` is the text from `start` on, and whether more may follow.
_RawCallback: TypeAlias = Callable[
    [bytes | tuple[memoryview, bool], int, int, str, int, object], tuple[int, int, str, int]
]

ABI_VERSION: Final[int]  # major * 256 + minor
MAX_SOURCE_LENGTH: Final[int]
MESSAGES: Final[dict[str, str]]  # For each diagnostic code, in the order of their numbers.

@final
class Diagnostic(tuple[str, int, int, int, int, str, str]):
    """A DiagnosticRecord and its message."""

    code: Final[str]
    start: Final[int]
    length: Final[int]
    line: Final[int]
    column: Final[int]
    severity: Final[str]
    message: Final[str]
    def __new__(cls, fields: tuple[str, int, int, int, int, str, str], /) -> Diagnostic: ...

@final
class Location(tuple[int, int, int, int, int, int]):
    """A place in a text, in the units that editors count."""

    offset: Final[int]  # In bytes.
    line: Final[int]
    column: Final[int]
    character: Final[int]  # The index into the text as a str.
    utf16_offset: Final[int]
    utf16_column: Final[int]
    def __new__(cls, fields: tuple[int, int, int, int, int, int], /) -> Location: ...

@final
class Token:
    """Offsets count bytes of UTF-8. Lines count from 1, and columns count code points from 0."""

    @property
    def kind(self) -> str: ...
    @property
    def kind_id(self) -> int: ...
    @property
    def flags(self) -> int: ...
    @property
    def start(self) -> int: ...
    @property
    def length(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def line(self) -> int: ...
    @property
    def column(self) -> int: ...
    @property
    def end_line(self) -> int: ...
    @property
    def end_column(self) -> int: ...
    @property
    def location(self) -> Location: ...
    @property
    def end_location(self) -> Location: ...
    @property
    def value(self) -> int: ...
    @property
    def text(self) -> str:
        """The token as the source spells it, with U+FFFD for what is not UTF-8."""

    @property
    def literal(self) -> int | float | str | bytes | None:
        """The value of a number or string. A string's is bytes if it is a bytes string, or is not UTF-8."""

@final
class Tokens(Sequence[Token]):
    """The tokens of one source or one feed. Its buffer is the array of GramToken: a row of seven uint32 for each."""

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]: ...
    @property
    def source(self) -> bytes: ...
    @property
    def offset(self) -> int:
        """Where `source` starts in a stream; otherwise 0."""

    def locate(self, offset: int, /) -> Location: ...
    def _records(self) -> list[TokenRecord]:
        """Their starts count in `source`."""

    @property
    def kinds(self) -> tuple[str, ...]: ...
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int) -> Token: ...
    @overload
    def __getitem__(self, index: slice) -> list[Token]: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

@final
class Stream:
    """gram.Stream says what these do."""

    @property
    def location(self) -> Location: ...
    def feed(self, data: bytes, /) -> Tokens: ...
    def close(self) -> Tokens: ...
    def verdict(self) -> int: ...
    def save(self) -> bytes | None: ...
    def restore(self, state: bytes, at: tuple[int, ...], /) -> None: ...
    def write_json(self, tokens: Tokens, write: Callable[[bytes], object], /) -> bool:
        """Writes the JSON form of each feed's tokens in turn. Returns whether it wrote an error."""

@final
class Document:
    """gram.Document says what these do."""

    def edit(self, start: int, end: int, text: bytes, /) -> tuple[int, int, int]: ...
    def read(self, first: int, count: int, /) -> Tokens: ...
    def source(self) -> bytes: ...
    def sizes(self) -> tuple[int, int]:
        """The number of bytes, and of tokens."""

    def diagnostics(self) -> tuple[Diagnostic, ...]: ...
    def locate(self, offset: int, /) -> Location: ...
    def token_at(self, offset: int, /) -> int: ...
    def offset(self, line: int, utf16_column: int, /) -> int: ...

@final
class Tables:
    def __new__(cls, description: bytes, callbacks: tuple[_RawCallback | None, ...]) -> Tables:
        """`callbacks` is empty, or has an entry for each rule.

        Raises ValueError for a language that is refused, and OverflowError for one that is too large.
        """

    @property
    def kinds(self) -> tuple[str, ...]: ...
    @property
    def keywords(self) -> list[str]: ...
    @property
    def groups(self) -> dict[str, list[int]]: ...
    @property
    def dead_rules(self) -> list[str]: ...
    def records(self, source: bytes, batch: int = 256, path: str | None = None, context: object = None) -> Output:
        """Lexes a copy of exactly the source's size into an array of exactly `batch` tokens; 0 takes them singly.

        Raises RuntimeError if the lexer gives more than any source of that length can.
        """

    def tokenize(self, source: bytes, context: object = None, /) -> Tokens:
        """Lets other threads run meanwhile, unless callbacks are bound."""

    def wrap(
        self,
        source: bytes,
        kinds: tuple[str, ...],
        array: bytes,
        literals: tuple[bytes | None, ...],
        diagnostics: tuple[Diagnostic, ...],
        /,
    ) -> Tokens:
        """Wraps what another lexer found. `array` holds GramTokens, and `literals` are as in a TokenRecord.

        Of these tables only the encoding and the line ends count, for locations.
        """

    def stream(self, context: object, /) -> Stream: ...
    def document(self, context: object, /) -> Document: ...
    def batches(self, source: bytes | mmap, consume: Callable[[list[TokenRecord]], object], /) -> None:
        """Hands the tokens to `consume`, a batch at a time."""

    def survey(self, source: bytes | mmap, limit: int, /) -> tuple[list[DiagnosticRecord], int, int]:
        """The first `limit` errors and as many lesser diagnostics; how many there are in all; how many are errors."""

    def write_json(self, source: bytes | mmap, write: Callable[[bytes], object], /) -> bool:
        """Streams the JSON form. Returns whether it holds an error."""

    def automaton(
        self,
    ) -> tuple[
        dict[str, tuple[int, ...]],
        list[int | None],
        list[str],
        list[tuple[int, int, int]],
        bytes,
        list[list[int | None]],
    ]:
        """The start states of each mode, by GramBefore; the winning rule or the decision, if any, of each state; the
        name of each rule; the first and last code point and the class of each span that leads anywhere, rising; the
        transitions, a row of uint16 for each class; and what each decision can give. State 0 is dead. Decisions are
        numbered after the rules.
        """

    def starts(
        self,
    ) -> tuple[
        dict[str, list[tuple[int, ...]]], list[int], int, int, list[tuple[int, tuple[int, ...]]], tuple[int, ...]
    ]:
        """For each mode, the start states by GramBefore, at twice the last token's class and plus one in brackets; the
        class of each last token, unless all are 0; the numbers of the first keyword and symbol among last tokens; each
        rule's mark and the start states of its suffix; and those of `strings.suffix`.
        """

    def fast_parts(self) -> tuple[dict[str, bool], list[bool]]:
        """Whether the vector path runs in each mode, and whether its tables hold any match of each rule."""

    def slow_steps(
        self, source: bytes | mmap, /
    ) -> tuple[int, dict[tuple[str, int, bool, str, str], tuple[int, int, int, int, int]]]:
        """The number of matches that give a token or take a whole step, and those steps by their sort.

        A sort is the mode; a rule or -1; whether that rule won, or else only competed; the token's kind or ""; and the
        first diagnostic's code or "". Of each come the count, the bytes, and the start, length and line of the first.
        The first step and the last are whole in any language, and are left out.
        """

    def emit(self, name: str, /) -> tuple[str, ...]:
        """The tables as C text, one string for each GramPart of lexer/compiler/emit/emit.h."""

def exit_on_bus_error(message: str | None, /) -> None: ...
def paths() -> tuple[str, ...]:
    """Those of "scalar", "portable", "avx2" and "neon" that this machine has."""
