"""Texts that show what each option of a language does: for each way to change one, a text whose tokens then change."""

import dataclasses
import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin, get_type_hints

from gram import _native
from gram.c_lexer import compile_language
from gram.fuzz.generate import edges
from gram.fuzz.generate.grammar import Choice, Part
from gram.fuzz.generate.vocabulary import Vocabulary
from gram.language import Language, LanguageError

DRAWS, LONGEST = 30_000, 80

# Patterns are for probes.py, and the rest changes no token or only a name.
_NOT_VARIED = {"name", "regex", "token", "patterns", "priority", "suffix", "multiplicity", "groups", "callback"}


def variants(language: Language) -> Iterator[tuple[str, _native.Tables]]:
    """Each accepted language that differs from this one in one option, with that option's key and value."""
    for change, variant in _changed(language, ""):
        with suppress(LanguageError):
            yield change, compile_language(variant)


def _changed(options: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for key, shape in get_type_hints(type(options)).items():
        if key not in _NOT_VARIED:
            for change, value in _other_values(getattr(options, key), shape, prefix + key):
                yield change, dataclasses.replace(options, **{key: value})


def _other_values(value: Any, shape: Any, key: str) -> Iterator[tuple[str, Any]]:
    choices = [it for part in (shape, *get_args(shape)) if get_origin(part) is Literal for it in get_args(part)]
    if dataclasses.is_dataclass(value):
        yield from _changed(value, f"{key}.")
    elif choices or isinstance(value, int):
        others = choices or ([not value] if isinstance(value, bool) else [value - 1, value + 1])
        yield from ((f"{key} = {other!r}", other) for other in others if other != value)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield f"{key} without {name!r}", {other: it for other, it in value.items() if other != name}
            if dataclasses.is_dataclass(item):
                yield from ((change, value | {name: it}) for change, it in _changed(item, f"{key}.{name}."))
    elif key.endswith("trim"):
        yield from ((f"{key} = {list(it)}", it) for it in ((value[0] + 1, value[1]), (value[0], value[1] + 1)))
    elif isinstance(value, tuple | str):
        for at, item in enumerate(value):
            if dataclasses.is_dataclass(item):
                changed = _changed(item, f"{key}[{at}].")
                yield from ((change, (*value[:at], it, *value[at + 1 :])) for change, it in changed)
            else:
                yield f"{key} without {item!r}", value[:at] + value[at + 1 :]  # type: ignore[operator]


def candidates(language: Language) -> list[bytes]:
    """Short texts, right and nearly right, from the shortest. They are the same on every run."""
    dice, vocabulary = random.Random(0), Vocabulary(language)
    token, _, gap, lines, _, _ = vocabulary.roots()
    forms: list[Part] = [token, token, token, (token, gap, token), lines]
    texts = {*vocabulary.words(), *(_draw(forms, dice) for _ in range(DRAWS))}
    return sorted((text for text in texts if len(text) <= LONGEST), key=lambda text: (len(text), text))


def _draw(part: Part, dice: random.Random) -> bytes:
    text, waiting = b"", [part]
    while waiting and len(text) <= LONGEST:
        part = waiting.pop()
        if isinstance(part, str | bytes):
            text += part.encode(errors="surrogatepass") if isinstance(part, str) else part
        elif isinstance(part, tuple):
            waiting += reversed(part)
        else:
            waiting.append(dice.choice((part.options if isinstance(part, Choice) else part) or [""]))
    return text


def boundaries(language: Language) -> Iterator[str]:
    """What no change of an option shows: where values overflow or round, and where one word runs into a longer one."""
    for word in (*language.keywords, *language.symbols):
        yield from (word, word[:-1], word + word[-1])
    if numbers := language.numbers:
        forms = [
            ("", "d"),
            *(
                ("0" + form, form)
                for form, on in zip("box", (numbers.binary, numbers.octal, numbers.hex), strict=True)
                if on
            ),
        ]
        yield from (prefix + format(value, form) for prefix, form in forms for value in edges.INTEGERS)
        yield from map(str, edges.hard_floats() if numbers.floats else ())
    for quote in language.strings.quotes[:1] if language.strings else ():
        yield from (f"{quote}\\{chr(code)}{quote}" for code in range(0x20, 0x7F))
        for form in "\\x{:02x}", "\\u{:04x}", "\\U{:08x}", "\\u{{{:x}}}", "\\{:o}":
            yield from (quote + form.format(code) + quote for code in edges.ESCAPED_CODES)
