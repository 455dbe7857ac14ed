"""The last token, and the entries of `after`, `not_after` and `newline_after` that name it (13.1 to 13.4)."""

from typing import Final, TypeAlias

from gram.language import Language
from gram.reference import codes
from gram.reference.characters import is_ascii_name
from gram.reference.keywords import Keywords
from gram.reference.requirements import CONTEXT

START: Final = "^"

# The entries that name one last token: for Go's `return`, "KEYWORD" and "'return'".
Names: TypeAlias = frozenset[str]


class LastTokens:
    """Sorts the last tokens of a language into classes. Two are in one class when the same entries name them."""

    def __init__(self, language: Language, kinds: list[str], keywords: Keywords) -> None:
        entries = _entries(language)
        self.is_used = len(entries) > 0
        self.used = frozenset(entries)
        self.classes: list[Names] = []
        self.class_by_names: dict[Names, int] = {}
        self.start = self._class_of([START])
        self.by_kind = {kind: self._class_of([kind]) for kind in kinds if kind not in (codes.EOF, codes.COMMENT)}
        self.by_mark = {mark: self._class_of([mark]) for mark in _marks(language, kinds)}
        self.by_value = {key: self._class_of(names) for key, names in self._quoted(language, entries, keywords).items()}
        self.ends_line = [not names.isdisjoint(language.newline_after) for names in self.classes]

    def of_token(self, kind: str, value: int) -> int:
        return self.by_value.get((kind, value), self.by_kind[kind])

    def _class_of(self, names: list[str]) -> int:
        used = self.used.intersection(names)
        if used not in self.class_by_names:
            self.class_by_names[used] = len(self.classes)
            self.classes.append(used)
        return self.class_by_names[used]

    def _quoted(self, language: Language, entries: list[str], keywords: Keywords) -> dict[tuple[str, int], list[str]]:
        """The names of each keyword and symbol that an entry quotes, by kind and value."""
        symbols = {symbol: index for index, symbol in enumerate(language.symbols)}
        names: dict[tuple[str, int], list[str]] = {}
        for entry in entries:
            if entry == START or entry in self.by_kind or entry in self.by_mark:
                continue
            text = entry[1:-1] if entry[:1] == entry[-1:] == "'" else ""
            values = {codes.KEYWORD: keywords.ids.get(keywords.spelling(text)), codes.SYMBOL: symbols.get(text)}
            tokens = [(kind, value) for kind, value in values.items() if value is not None]
            if not tokens:
                raise CONTEXT.refusal(
                    f"{entry!r} names no last token: it is no kind, no mark, no keyword or symbol in single quotes, "
                    "and not '^'"
                )
            for token in tokens:
                names.setdefault(token, [token[0]]).append(entry)
        return names


def _entries(language: Language) -> list[str]:
    guards = [entry for rule in language.rule for entry in rule.after + rule.not_after]
    return list(dict.fromkeys(guards + list(language.newline_after)))


def _marks(language: Language, kinds: list[str]) -> list[str]:
    marks = [rule.mark for rule in language.rule if rule.mark is not None]
    taken = set(kinds)
    for mark in marks:
        if mark in taken or not is_ascii_name(mark):
            raise CONTEXT.refusal(f"mark {mark!r} is a kind, or is not a name")
    return marks
