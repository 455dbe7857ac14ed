"""Hands a Language to the C lexer."""

from collections.abc import Callable, Mapping
from typing import TypeAlias, cast

from gram import _native
from gram.callbacks import Action, Callback, Match
from gram.description import describe
from gram.language import Language, LanguageError, LanguageTooLargeError
from gram.window import NeedsMore, Window

_UINT32_MAX = 2**32 - 1

_Source: TypeAlias = bytes | tuple[memoryview, bool]  # A stream or a document gives (text, is_partial).
_Answer: TypeAlias = tuple[int, int, str, int]  # action, length, kind, value


def compile_language(language: Language, callbacks: Mapping[str, Callback] | None = None) -> _native.Tables:
    """Builds the C lexer's tables. `callbacks` binds the names that the language's rules use."""
    bound = {name: _adapt(callback) for name, callback in (callbacks or {}).items()}
    by_rule = tuple(bound.get(rule.callback or "") for rule in language.rule) if bound else ()
    try:
        return _native.Tables(describe(language), by_rule)
    except OverflowError as error:
        raise LanguageTooLargeError(str(error)) from None
    except ValueError as error:
        raise LanguageError(str(error)) from None


def _adapt(callback: Callback) -> Callable[[_Source, int, int, str, int, object], _Answer]:
    """Turns a callback on a Match into one on the plain values that cross into C."""

    def answer(match: Match) -> _Answer:
        length = match.length
        action = callback(match) or Action.ACCEPT
        return action, max(length, min(match.length, _UINT32_MAX)), match.kind, match.value & _UINT32_MAX

    def call(source: _Source, start: int, length: int, kind: str, value: int, context: object) -> _Answer:
        if isinstance(source, bytes):
            return answer(Match(source, start, length, kind, value, context))
        with source[0] as text:  # It is the lexer's own memory, so it must not outlive the call.
            try:
                window = Window(text, start, is_partial=source[1])
                return answer(Match(cast(bytes, window), start, length, kind, value, context))
            except NeedsMore as more:
                return Action.ACCEPT, min(more.end - start - 1, _UINT32_MAX), kind, 0

    return call
