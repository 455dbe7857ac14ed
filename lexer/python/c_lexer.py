"""Hands a Language to the C lexer."""

from collections.abc import Callable, Mapping

from gram import _native
from gram.callbacks import Action, Callback, Match
from gram.description import describe
from gram.language import Language, LanguageError, LanguageTooLargeError

_UINT32_MAX = 2**32 - 1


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


def _adapt(callback: Callback) -> Callable[[bytes, int, int, str, object], tuple[int, int, str, int]]:
    """Turns a callback on a Match into one on the plain values that cross into C."""

    def call(source: bytes, start: int, length: int, kind: str, context: object) -> tuple[int, int, str, int]:
        match = Match(source, start, length, kind, context=context)
        action = callback(match) or Action.ACCEPT
        return action, max(length, min(match.length, _UINT32_MAX)), match.kind, match.value & _UINT32_MAX

    return call
