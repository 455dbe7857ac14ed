"""The one interface that every lexer sits behind."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final, Literal, Protocol, TypeAlias

from gram.conformance.trial import Setup
from gram.errors import GramError
from gram.language import LanguageError, LanguageTooLargeError
from gram.records import Output

if TYPE_CHECKING:
    from gram.reference.lexer import Lexer as ReferenceLexer

OWN_LEXERS: Final = ("reference", "c")

# In a record, a number and a kind that its lexer does not give, or its pair does not compare.
ABSENT: Final = -(2**64)
NO_KIND: Final = "?"


@dataclass(frozen=True)
class Failure:
    """What a lexer gave in place of tokens."""

    kind: Literal["refused", "too-large", "dead-rules", "rejected", "exception", "crash", "hang"]
    cause: str = ""  # A word or two that stay the same from input to input, such as the type of the exception.
    detail: str = field(default="", compare=False)


Outcome: TypeAlias = Output | Failure


class Lexer(Protocol):
    @property
    def dead_rules(self) -> list[str] | None:
        """The rules that can never win, or None from a lexer that does not say."""

    def lex(self, source: bytes) -> Outcome: ...


class CLexer:
    def __init__(self, setup: Setup) -> None:
        from gram import _native
        from gram.c_lexer import compile_language

        self.tables = compile_language(setup.language)
        self.dead_rules: list[str] | None = list(self.tables.dead_rules)
        self.batch = setup.batch
        # A case found on one processor still runs on another, on the nearest path.
        self.path = setup.path if setup.path is None or setup.path in _native.paths() else "portable"

    def lex(self, source: bytes) -> Output:
        return self.tables.records(source, self.batch, self.path)


def open_lexer(impl: str, setup: Setup) -> "CLexer | ReferenceLexer":
    """Opens one of Gram's own two."""
    if impl == "c":
        return CLexer(setup)
    if impl == "reference":
        from gram.reference import lexer

        return lexer.Lexer(setup.language)
    raise GramError(f"unknown lexer {impl!r}")


class LoadedPair:
    """The two lexers of a setup. Side 0 is the reference, and side 1 the candidate."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._sides: dict[int, Lexer | Failure] = {}

    def run(self, side: int, source: bytes) -> Outcome:
        lexer = self.lexer(side)
        if isinstance(lexer, Failure):
            return lexer
        try:
            return lexer.lex(source)
        except GramError:
            raise
        except Exception as error:
            return raised(error)

    def lexer(self, side: int) -> Lexer | Failure:
        if side not in self._sides:
            self._sides[side] = self._open(side)
        return self._sides[side]

    def dead_rule_dispute(self) -> tuple[Failure, Failure] | None:
        """Gives each side's list of the rules that can never win, if they differ."""
        first, second = (getattr(self.lexer(side), "dead_rules", None) for side in (0, 1))
        if first is None or second is None or first == second:
            return None
        return Failure("dead-rules", "reference", repr(first)), Failure("dead-rules", "candidate", repr(second))

    def _open(self, side: int) -> Lexer | Failure:
        try:
            if self.setup.pair.is_own:
                return open_lexer(self.setup.pair.impls[side], self.setup)
            from gram.conformance.adapters.sides import open_side

            return open_side(side, self.setup)
        except LanguageTooLargeError as error:
            return Failure("too-large", detail=str(error))
        except LanguageError as error:
            return Failure("refused", detail=str(error))
        except GramError:
            raise
        except Exception as error:
            return raised(error)


def is_rejection(outcome: Outcome) -> bool:
    return isinstance(outcome, Failure) and outcome.kind == "rejected"


def same(one: Outcome, other: Outcome) -> bool:
    """Two lexers need not reject a source for the same reason."""
    return one == other or (is_rejection(one) and is_rejection(other))


def outcome_of(side: int, loaded: LoadedPair, source: bytes) -> Outcome:
    """`LoadedPair.run`, in the form that `Sandbox.call` takes."""
    return loaded.run(side, source)


def dead_rule_dispute(loaded: LoadedPair, _source: bytes) -> tuple[Failure, Failure] | None:
    """`LoadedPair.dead_rule_dispute`, likewise."""
    return loaded.dead_rule_dispute()


def agree(loaded: LoadedPair, source: bytes) -> bool:
    """Whether both sides give tokens, and the same ones: a claim for `Sandbox.holds`."""
    outcome = loaded.run(0, source)
    if is_rejection(outcome):
        return is_rejection(loaded.run(1, source))
    return not isinstance(outcome, Failure) and outcome == loaded.run(1, source) and not loaded.dead_rule_dispute()


def raised(error: BaseException) -> Failure:
    import traceback

    return Failure("exception", type(error).__name__, "".join(traceback.format_exception(error, limit=-8)))
