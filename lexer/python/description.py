"""A Language in the flat form that lexer/compiler/description.h defines."""

from collections.abc import Mapping
from typing import Any

from gram.language import Language, LanguageError

# The keys that have another name in lexer/runtime/include/gram_options.h.
_C_NAMES = {"rule": "rules", "severity": "severities", "callback": "callback_name"}


def describe(language: Language) -> bytes:
    """The flat form of a language. Refuses only what that form cannot carry; the table compiler judges the rest."""
    words: list[str] = []
    _write_table(words, vars(language) | vars(language.diagnostics) | {"diagnostics": None, "multiplicity": None})
    text = "\0".join(words) + "\0"
    if text.count("\0") != len(words):
        culprit = next(word for word in words if "\0" in word)
        raise LanguageError(f"the text {culprit!r} holds U+0000")
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        culprit = words[text.count("\0", 0, error.start)]
        raise LanguageError(f"the text {culprit!r} holds a lone surrogate") from None


def _write_table(words: list[str], table: Mapping[str, Any]) -> None:
    for key, value in table.items():
        if value is not None:
            words += ("has_priority", "1", key) if key == "priority" else (_C_NAMES.get(key, key),)
            _write_value(words, _escape_codes(value) if key == "escapes" else value)
    words.append("")


def _write_value(words: list[str], value: Any) -> None:
    if isinstance(value, str):
        words.append(value)
    elif isinstance(value, int):
        # Past 64 bits a number is outside every range, and the table compiler says which.
        words.append(f"{max(-(2**63), min(value, 2**63 - 1)):d}")
    elif isinstance(value, dict):
        _write_value(words, tuple(value.items()))
    elif not isinstance(value, tuple):
        _write_table(words, vars(value))
    else:
        words.append(str(len(value)))
        if value and isinstance(value[0], str):
            words += value
        else:
            _write_items(words, value)


def _write_items(words: list[str], items: tuple[Any, ...]) -> None:
    for item in items:
        for part in item if isinstance(item, tuple) else (item,):
            _write_value(words, part)


def _escape_codes(escapes: Mapping[str, str]) -> dict[str, int]:
    """An escape may stand for U+0000, so its character travels as a number."""
    for key, text in escapes.items():
        if len(text) != 1:
            raise LanguageError(f"the escape {key!r} must give one ASCII character, not {text!r}")
    return {key: ord(text) for key, text in escapes.items()}
