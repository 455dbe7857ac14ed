"""The one interface that every lexer sits behind."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

from gram.conformance.trial import CODE_PATHS_IN_C, Setup
from gram.errors import GramError
from gram.language import LanguageError, LanguageTooLargeError
from gram.records import Output

if TYPE_CHECKING:
    from gram.reference.lexer import Lexer as ReferenceLexer


@dataclass(frozen=True)
class Failure:
    """What a lexer gave in place of tokens."""

    kind: Literal["refused", "too-large", "dead-rules", "rejected", "exception", "crash", "hang", "check"]
    cause: str = ""  # What stays the same from input to input, such as an exception's type or a refusal's clause.
    detail: str = field(default="", compare=False)
    # Where the lexer's code failed, if that is known: a file and line, or the top frames. It is the same from input to
    # input, but has offsets for names if the sandbox does not symbolize.
    place: str = field(default="", compare=False)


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
    from gram.reference import lexer

    return CLexer(setup) if impl == "c" else lexer.Lexer(setup.language)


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

    def outcomes(self, source: bytes, reference: Outcome | None = None) -> tuple[Outcome, Outcome]:
        """What both sides give, or their lists of the rules that can never win, if those differ (12.12). Where
        they give the same though their automata differ, the candidate gives that as a failed check.

        `reference` is side 0's outcome, if the caller has it.
        """
        outcomes = reference or self.run(0, source), self.run(1, source)
        self.check(source)
        first, second = (getattr(self.lexer(side), "dead_rules", None) for side in (0, 1))
        if None in (first, second) or any(isinstance(it, Failure) for it in outcomes):
            return outcomes
        if first != second:
            return Failure("dead-rules", "reference", repr(first)), Failure("dead-rules", "candidate", repr(second))
        return (outcomes[0], self.disproof) if self.disproof and outcomes[0] == outcomes[1] else outcomes

    @cached_property
    def disproof(self) -> Failure | None:
        """A text on which the automata of Gram's own two lexers differ. For those two, None is a proof."""
        from gram.conformance.proof.automata import shortest_difference
        from gram.reference.lexer import Lexer as ReferenceLexer

        reference, candidate = self.lexer(0), self.lexer(1)
        if not isinstance(reference, ReferenceLexer) or not isinstance(candidate, CLexer):
            return None
        found = shortest_difference(self.setup.language, reference, candidate.tables)
        return found and Failure("check", "automata", str(found))

    def check(self, source: bytes) -> None:
        """Runs the setup's check, if it has one. That takes the sanitized Python, which it ends if the check fails."""
        if (name := self.setup.check) is None or "c" not in self.setup.pair.impls:
            return
        from gram.description import describe

        description = b""
        with suppress(LanguageError):  # Then it is refused before any C runs.
            description = describe(self.setup.language)
        try:
            way = self.setup.batch, CODE_PATHS_IN_C.index(self.setup.path)
            import_module("_gram_checks").run(name, description, source, *way)
        except ValueError as error:
            raise GramError(str(error)) from None

    def _open(self, side: int) -> Lexer | Failure:
        try:
            return self.setup.pair.open(side, self.setup)
        except LanguageTooLargeError as error:
            return Failure("too-large", detail=str(error))
        except LanguageError as error:
            return Failure("refused", "".join(re.findall(r"\(spec ([\d.]+)\)$", str(error))), str(error))
        except GramError:
            raise
        except Exception as error:
            return raised(error)


def raised(error: BaseException) -> Failure:
    import traceback

    place = "".join(f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__, -1))
    return Failure("exception", type(error).__name__, "".join(traceback.format_exception(error, limit=-8)), place)
