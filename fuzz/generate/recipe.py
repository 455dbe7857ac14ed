"""Reads a fuzzer's bytes as a language and a source in it. Any bytes will do, and most give an accepted language.

A recipe is a source and then clauses, each after a byte FF. A clause's first byte says which option it sets, or that it
adds a rule, and the rest are its decisions, so a mutation in one clause leaves the others alone. In the source a byte
from 80 up stands for one of the language's own words. There is a clause for each field of the `Language` model.
"""

import dataclasses
import random
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Literal, get_args, get_origin

from gram import language_file
from gram.fuzz.generate.choices import Choices
from gram.fuzz.generate.recipe_patterns import ENTRY_NAMES, FAMILIAR_RULES, PatternMaker, Regex
from gram.fuzz.generate.recipe_values import FAMILIAR_SCANNERS, NEEDS, VALUES, WORDS, Values
from gram.language import Language

_CLAUSE = b"\xff"
_LONGEST_SOURCE = 4096
_MOST_RULES = 16
_COMMON_WORDS = (" ", "\n", "\n ", "\r\n", "\\\n", "\\ \r\n", "a", "é", "\0", "\ufeff", "\udc80", "\udce2\udc82")
_MADE_OTHERWISE = ("name", "skip", "patterns", "rule.regex")  # By the methods of Draft.


class Draft:
    """A language under way, in the form of its file, and the words that a source in it is likely to hold."""

    def __init__(self) -> None:
        self.table: dict[str, Any] = {"name": "custom", "rule": []}
        self.entries: dict[str, Regex] = {}
        self.words: list[str] = []

    def language(self) -> Language:
        """Drops a `push` of a mode that no rule came to be in, which would have most languages with modes refused."""
        modes = {"main", "nowhere", *(mode for rule in self.table["rule"] for mode in rule.get("modes", ()))}
        rules = [rule if rule.get("push") in modes else rule | {"push": None} for rule in self.table["rule"]]
        patterns = {name: entry.pattern for name, entry in self.entries.items()}
        return language_file.from_table(self.table | {"rule": rules, "patterns": patterns})

    def spelled_words(self) -> list[bytes]:
        return [word.encode(errors="surrogateescape") for word in dict.fromkeys([*self.words, *_COMMON_WORDS]) if word]

    def choose_option(self, choices: Choices, option: str, default: Any, values: Values) -> None:
        if isinstance(default, tuple | dict):
            items = choices.subset(*values)
            value: Any = dict(items) if isinstance(default, dict) else list(items) if choices.one_in(4) else items
        else:
            value = choices.pick(*values)
        for key in (option, *(f"{option}={text}" for text in _texts(value))):
            self._set_all(NEEDS.get(key, {}))
        self._set(option, value)

    def add_familiar_scanners(self, choices: Choices) -> None:
        for options in choices.most_of(FAMILIAR_SCANNERS):
            self._set_all(options)

    def add_familiar_rules(self, choices: Choices) -> None:
        for made, skip in choices.most_of(FAMILIAR_RULES):
            self._add_rule(choices, {"regex": made.pattern, "skip": skip}, made)

    def add_familiar_modes(self, choices: Choices) -> None:
        """A pair of brackets that enter a mode and leave it."""
        opener, closer = choices.pick([("{", "}"), ("<", ">"), ("`", "`")])
        mode = choices.pick(("main", "inner")) if opener != closer else "inner"
        self._add_rule(choices, {"token": opener, "push": mode}, Regex(opener, opener))
        self._add_rule(choices, {"token": closer, "pop": True, "modes": [mode]}, Regex(closer, closer))

    def add_entry(self, choices: Choices) -> None:
        self.entries[choices.pick(ENTRY_NAMES)] = PatternMaker(choices, self.entries).pattern()

    def add_skip(self, choices: Choices) -> None:
        made = PatternMaker(choices, self.entries).pattern()
        self.table["skip"] = [*self.table.get("skip", ())[-1:], made.pattern]
        self.words.append(made.sample)

    def add_rule(self, choices: Choices) -> None:
        sort, maker = choices.below(8), PatternMaker(choices, self.entries)
        if sort == 7:
            made, until = maker.fenced(), choices.pick(('"{n}', "{n}a", "{n}{n}"), ("{n}", "a"))
            self.words += [until.replace("{n}", fence, 1) for fence in (made.sample[1:], made.sample[1:-1])]
            self._add_rule(choices, {"regex": made.pattern, "until": until}, made)
        else:
            made = maker.pattern()
            self._add_rule(choices, {"token": made.sample} if sort < 2 else {"regex": made.pattern}, made)

    def _add_rule(self, choices: Choices, keys: dict[str, Any], made: Regex) -> None:
        rules = self.table["rule"]
        if (number := len(rules)) < _MOST_RULES:
            name = choices.pick([f"R{number}"] * 5 + ["COMMENT", "NEWLINE", "SYMBOL"])
            # Priorities of their own keep most rules from a tie.
            rules.append({"name": name, "priority": 30 + number * (-1) ** number} | keys)
            self.words += [made.sample, made.sample[:-1], made.sample.swapcase()]

    def _set_all(self, options: Mapping[str, Any]) -> None:
        for option, value in options.items():
            self._set(option, value)

    def _set(self, option: str, value: Any) -> None:
        """A tuple adds its items to those that are there. A rule's option is set in the latest rule."""
        name, _, key = option.rpartition(".")
        if name == "rule" and not self.table["rule"]:
            self.add_rule(Choices(b""))
        table = self.table["rule"][-1] if name == "rule" else self.table.setdefault(name, {}) if name else self.table
        table[key] = [*(it for it in table.get(key, ()) if it not in value), *value] if type(value) is tuple else value
        self.words += [*WORDS.get(name, ()), *(() if name == "diagnostics" else _texts(value))]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list | dict):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _texts(item)


Clause = Callable[[Draft, Choices], None]


def option_clauses(model: Any = Language, prefix: str = "") -> Iterator[tuple[str, Clause]]:
    """One for each field of the model and of its tables, by a name such as "numbers.hex"."""
    for field in dataclasses.fields(model):
        option, default = prefix + field.name, language_file.default_of(field)
        shapes = (field.type, *get_args(field.type))
        words = [word for shape in shapes if get_origin(shape) is Literal for word in get_args(shape)]
        if tables := [shape for shape in shapes if dataclasses.is_dataclass(shape)]:
            yield from option_clauses(tables[0], option + ".")
        elif option not in _MADE_OTHERWISE:
            own = Values([not default] * 3 + [default]) if field.type is bool else Values(words) if words else None
            if not (values := VALUES.get(option, own)):
                raise KeyError(f"the option {option} needs values in recipe_values.py")
            yield option, partial(Draft.choose_option, option=option, default=default, values=values)


OPTION_CLAUSES = dict(option_clauses())
_CLAUSES: list[Clause] = [
    *OPTION_CLAUSES.values(),
    *[clause for option, clause in OPTION_CLAUSES.items() if option.startswith("rule.")],
    *[Draft.add_rule] * 32,
    *[Draft.add_familiar_scanners, Draft.add_familiar_modes, Draft.add_entry, Draft.add_skip] * 3,
    Draft.add_familiar_rules,
]


def read(recipe: bytes) -> tuple[Language, bytes]:
    source, *clauses = recipe.split(_CLAUSE)
    draft = Draft()
    for clause in filter(None, clauses):
        _CLAUSES[clause[0] % len(_CLAUSES)](draft, Choices(clause[1:]))
    words = draft.spelled_words()

    def spell(code: re.Match[bytes]) -> bytes:
        return bytes([code[0][1] ^ 0x80]) if len(code[0]) == 2 else words[code[0][0] % len(words)]

    return draft.language(), re.sub(rb"\xfe[\0-\x7f]|[\x80-\xfe]", spell, source)[:_LONGEST_SOURCE]


def for_source(source: bytes) -> bytes:
    """The recipe of a source as it is, in the empty language. A byte from 80 up goes as FE and its low bits."""
    return re.sub(rb"[\x80-\xff]", lambda byte: bytes([0xFE, byte[0][0] ^ 0x80]), source)


def clause_starts() -> list[bytes]:
    return [_CLAUSE + bytes([number]) for number in range(len(_CLAUSES))]


def examples(count: int = 64) -> list[bytes]:
    """Recipes to start from. They are random, and the same every time."""
    dice = random.Random(0)

    def recipe() -> bytes:
        clauses = [start + dice.randbytes(16) for start in dice.sample(clause_starts(), dice.randint(4, 16))]
        return bytes(dice.randrange(0x80, 0xFE) for _ in range(24)) + b"".join(clauses)

    return [recipe() for _ in range(count)]
