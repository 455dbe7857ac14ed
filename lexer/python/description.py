"""A Language in the flat form that lexer/compiler/description.h defines."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from gram.language import Language, LanguageError


def describe(language: Language) -> bytes:
    """The flat form of a language. Refuses only what that form cannot carry; the table compiler judges the rest."""
    words: list[str] = []
    _write_table(words, vars(language) | vars(language.diagnostics) | {"diagnostics": None, "multiplicity": None})
    text = "\0".join(words) + "\0"
    if text.count("\0") != len(words):
        culprit = next(word for word in words if "\0" in word)
        raise LanguageError(f"the text {culprit!r} holds U+0000 (spec 12.14)")
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        culprit = words[text.count("\0", 0, error.start)]
        raise LanguageError(f"the text {culprit!r} holds a lone surrogate (spec 12.14)") from None


def _write_table(words: list[str], table: Mapping[str, Any]) -> None:
    for key, value in table.items():
        if value is not None:
            for c_key, c_value in c_options(key, value).items():
                words.append(c_key)
                _write_value(words, c_value)
    words.append("")


def c_options(key: str, value: Any) -> dict[str, Any]:
    """A key of the model as lexer/runtime/include/gram_options.h spells it."""
    match key:
        case "rule":
            return {"rules": value}
        case "severity":
            return {"severities": value}
        case "callback":
            return {"callback_name": value}
        case "priority":
            return {"has_priority": value is not None, "priority": value or 0}
        case "backslash":
            return {"no_backslash": not value}
        case "trim":
            return dict(zip(("trim_start", "trim_end"), value, strict=True))
        case "escapes":
            return {key: _escape_codes(value)}
        case "modes" if isinstance(value, dict):
            return {key: tuple(SimpleNamespace(name=name, **vars(mode)) for name, mode in value.items())}
    return {key: value}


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
            raise LanguageError(f"the escape {key!r} must give one ASCII character, not {text!r} (spec 12.6)")
    return {key: ord(text) for key, text in escapes.items()}
