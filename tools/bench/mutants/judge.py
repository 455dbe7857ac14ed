"""Runs one lexer of a workshop on the corpus, and ends at the first case that it fails.

It prints the place of each case before running it, so that a crash or a hang has a culprit too.
"""

import importlib.util
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

SECONDS_TO_HANG = 5  # Of the processor's time, on one language or one case.


class Group(NamedTuple):
    """The cases of one language, as plain values, so that the judge of the C lexer needs no other import."""

    language: Any  # For C its flat description, and for the reference its table.
    declared: object  # Its dead rules, keywords and groups, or None if it must be refused.
    cases: list[tuple[str, bytes, list[tuple[int, str | None]], object]]  # Label, source, ways and expected output.


_Lex = Callable[[bytes, list[tuple[int, str | None]]], Iterator[object]]
_Opened = tuple[Any, _Lex | None]


def _c_opener(native: str) -> Callable[[bytes], _Opened]:
    spec = importlib.util.spec_from_file_location("_native", native)
    assert spec is not None
    module = importlib.util.module_from_spec(spec)

    def open_language(description: bytes) -> _Opened:
        try:
            tables = module.Tables(description, ())
        except ValueError:
            return None, None
        return tables, lambda source, ways: (tables.records(source, *way) for way in ways)

    return open_language


def _open_reference(table: dict[str, Any]) -> _Opened:
    from gram import language, language_file
    from gram.reference import lexer

    try:
        reference = lexer.Lexer(language_file.from_table(table))
    except language.LanguageTooLargeError:
        raise
    except language.LanguageError:
        return None, None
    return reference, lambda source, _: iter([reference.lex(source)])


def declared(lexer: Any) -> object:
    return lexer.dead_rules, lexer.keywords, lexer.groups


def _begin(label: str) -> None:
    os.write(1, f"{label}\n".encode())
    signal.setitimer(signal.ITIMER_PROF, SECONDS_TO_HANG)


def passes(groups: list[Any], open_language: Callable[[Any], _Opened]) -> bool:
    for group in map(Group._make, groups):
        _begin(group.cases[0][0])
        lexer, lex = open_language(group.language)
        if (lexer and declared(lexer)) != group.declared:
            return False
        for label, source, ways, expected in group.cases:
            _begin(label)
            if lex and any(output != expected for output in lex(source, ways)):
                return False
    return True


if __name__ == "__main__":
    opener = _c_opener(sys.argv[2]) if sys.argv[2:] else _open_reference
    os._exit(0 if passes(pickle.loads(Path(sys.argv[1]).read_bytes()), opener) else 1)
