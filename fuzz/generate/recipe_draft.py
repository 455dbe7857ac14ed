"""A language under way, and the clauses that add to it. There is one for each field of the `Language` model."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Literal, get_args, get_origin

from gram import language_file
from gram.fuzz.generate.choices import FIRST_ODD_BYTE, Choices
from gram.fuzz.generate.recipe_patterns import ENTRY_NAMES, FAMILIAR_RULES, SYNTAX, PatternMaker, Regex
from gram.fuzz.generate.recipe_values import CONSTRUCTS, FAMILIAR_SCANNERS, NEEDS, VALUES, WORDS, Values
from gram.language import Language

_MOST_RULES = 16
_COMMON_WORDS = (" ", "\n", "\n ", "\r\n", "\\\n", "\\ \r\n", "a", "é", "\0", "\ufeff", "\udc80", "\udce2\udc82")
_MADE_OTHERWISE = ("name", "skip", "patterns", "rule.regex")  # By the methods of Draft.


class Draft:
    """A language in the form of its file, and the words that a source in it is likely to hold."""

    def __init__(self) -> None:
        self.table: dict[str, Any] = {"name": "custom", "rule": []}
        self.entries: dict[str, Regex] = {}
        self.words: list[str] = []
        self.mode = "inner"  # The one in which the options of `[modes]` are set.

    def language(self) -> Language:
        """Drops a `push` of a mode that never came to exist, which would have most languages with modes refused."""
        modes = {"main", "nowhere", *self.table.get("modes", ())}
        modes |= {mode for rule in self.table["rule"] for mode in rule.get("modes", ())}
        rules = [rule if rule.get("push") in modes else rule | {"push": None} for rule in self.table["rule"]]
        patterns = {name: entry.pattern for name, entry in self.entries.items()}
        return language_file.from_table(self.table | {"rule": rules, "patterns": patterns})

    def spelled_words(self) -> list[bytes]:
        return [word.encode(errors="surrogateescape") for word in dict.fromkeys([*self.words, *_COMMON_WORDS]) if word]

    def choose_option(self, choices: Choices, option: str, default: Any, values: Values) -> None:
        if option.startswith("modes."):
            self.mode = choices.pick(("inner", "inner", "inner", "deep", "main"), ["a b"])
        if isinstance(default, tuple | dict) and not isinstance(values.usual[0], list):
            items = choices.subset(*values)
            value: Any = dict(items) if isinstance(default, dict) else items
        else:
            value = choices.pick(*values)
        if choices.byte() < FIRST_ODD_BYTE and value != default:
            for key in (option.partition(".")[0], option, *_texts(value)):
                self._set_all(NEEDS.get(key, {}))
        self._set(option, value)

    def add_familiar_scanners(self, choices: Choices) -> None:
        for options in choices.most_of(FAMILIAR_SCANNERS):
            self._set_all(options)

    def add_familiar_rules(self, choices: Choices) -> None:
        for made, skip in choices.most_of(FAMILIAR_RULES):
            self._add_rule(choices, {"regex": made.pattern, "skip": skip}, made)

    def add_construct(self, choices: Choices) -> None:
        construct, self.mode = choices.pick(CONSTRUCTS), "inner"
        self._set_all(construct.options)
        for keys in construct.rules:
            self._add_rule(choices, keys, Regex("", ""))
        self.words += construct.words

    def add_jumbled_rule(self, choices: Choices) -> None:
        """Its pattern is pieces of syntax in any order. The lexers must agree on whether it means anything."""
        pieces = [choices.pick(SYNTAX) for _ in range(1 + choices.below(7))]
        pattern = choices.pick(("{}", "[{}]", "(?x){}")).format("".join(pieces))
        self._add_rule(choices, {"regex": pattern}, Regex(pattern, pattern))
        self.words += pattern

    def add_entry(self, choices: Choices) -> None:
        self.entries[choices.pick(ENTRY_NAMES)] = PatternMaker(choices, self.entries, self.words).pattern()

    def add_skip(self, choices: Choices) -> None:
        made = PatternMaker(choices, self.entries, self.words).pattern()
        self.table["skip"] = [*self.table.get("skip", ())[-1:], made.pattern]
        self.words.append(made.sample)

    def add_rule(self, choices: Choices) -> None:
        sort, maker = choices.below(8), PatternMaker(choices, self.entries, self.words)
        if sort == 7:
            (made, fence), until = maker.fenced(), choices.pick(('"{n}', "{n}a", "{n}{n}", "{n}"), ["a"])
            self.words += [until.replace("{n}", fence, 1), f"\n{fence}\n"]
            self._add_rule(choices, {"regex": made.pattern, "until": until}, made)
        else:
            made = maker.pattern()
            self._add_rule(choices, {"token": made.sample} if sort < 2 else {"regex": made.pattern}, made)

    def _add_rule(self, choices: Choices, keys: dict[str, Any], made: Regex) -> None:
        rules = self.table["rule"]
        if (number := len(rules)) < _MOST_RULES:
            name = choices.pick([f"R{number}"] * 5 + ["COMMENT", "NEWLINE", "STRING" if "decode" in keys else "SYMBOL"])
            priority = choices.pick([30 + number * (-1) ** number] * 3 + [None])  # Its own keeps it from a tie.
            rules.append({"name": name, "priority": priority} | keys)
            self.words += [made.sample, made.sample[:-1], made.sample.swapcase()]

    def _set_all(self, options: Mapping[str, Any]) -> None:
        for option, value in options.items():
            self._set(option, value)

    def _set(self, option: str, value: Any) -> None:
        """A tuple adds its items to those that are there."""
        name, _, key = option.rpartition(".")
        table = self._table_named(name)
        table[key] = [*(it for it in table.get(key, ()) if it not in value), *value] if type(value) is tuple else value
        self.words += [*WORDS.get(name, ()), *WORDS.get(option, ()), *(() if name == "diagnostics" else _texts(value))]

    def _table_named(self, name: str) -> Any:
        if name == "rule":
            if not self.table["rule"]:
                self.add_rule(Choices(b""))
            return self.table["rule"][-1]
        if not name:
            return self.table
        table = self.table[name] = self.table.get(name) or {}
        if name == "modes":
            return table.setdefault(self.mode, {} if self.mode == "main" else {"inherit": "main"})
        return table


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
