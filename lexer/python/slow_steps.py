"""Why text leaves the vector path, and what to write instead. docs/speed.md has the same advice at more length."""

import mmap
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gram._native import Tables
from gram.language import Language, Rule

_SAMPLE_LENGTH = 200  # Enough of a step's text to show.


class Cause(NamedTuple):
    what: str
    advice: str


class Example(NamedTuple):
    file: str
    line: int
    text: bytes


@dataclass
class Cost:
    first: Example
    steps: int = 0
    size: int = 0


@dataclass
class Survey:
    """The whole steps that some sources take, by cause. `tables` is compiled from `language`, without callbacks."""

    language: Language
    tables: Tables
    matches: int = 0
    size: int = 0
    costs: dict[Cause, Cost] = field(default_factory=dict)

    def add(self, file: str, source: bytes | mmap.mmap) -> None:
        matches, tally = self.tables.slow_steps(source)
        self.matches += matches
        self.size += len(source)
        fast_modes, _ = self.tables.fast_parts()
        for (mode, rule, has_won, kind, code), (steps, size, start, length, line) in tally.items():
            text = source[start : start + min(length, _SAMPLE_LENGTH)]
            if not fast_modes[mode]:
                cause = _of_mode(self.language, mode, fast_modes)
            elif has_won:
                cause = _of_rule(_rules(self.language)[rule])
            elif code:
                cause = _of_diagnostic(code)
            elif rule >= 0:
                cause = _of_rival(_rules(self.language)[rule])
            else:
                cause = _of_scanner(self.language, kind)
            cost = self.costs.setdefault(cause, Cost(Example(file, line, text)))
            cost.steps += steps
            cost.size += size


def causes_in(language: Language, tables: Tables) -> list[Cause]:
    """What can be told from the language alone: its slow modes and rules, and what slows its own words and symbols."""
    fast_modes, fast_rules = tables.fast_parts()
    if not fast_modes["main"]:
        return [_of_mode(language, "main", fast_modes)]
    entered = {rule.push for rule in language.rule}
    causes = [_of_mode(language, mode, fast_modes) for mode, runs in fast_modes.items() if mode in entered and not runs]
    causes += [
        _of_rule(rule)
        for rule, is_fast in zip(_rules(language), fast_rules, strict=False)  # Suffixes and fences come last.
        if not is_fast and any(fast_modes[mode] for mode in rule.modes) and rule.name not in tables.dead_rules
    ]
    survey = Survey(language, tables)
    for sample in _samples(language):
        survey.add("", f"{sample} {sample} {sample} ".encode())
    of_samples = [cause for cause in survey.costs if not cause.what.startswith((_REPORTS, "the mode"))]
    return list(dict.fromkeys(causes + of_samples))


def _samples(language: Language) -> Iterator[str]:
    yield from (symbol for symbol in language.symbols if symbol[0] != "/")  # In any language /= takes a step.
    if language.identifiers is not None:
        yield " ".join(f"{first}name" for first in string.ascii_letters)


def _rules(language: Language) -> list[Rule]:
    skips = (Rule(name=f"skip[{index}]", regex=pattern, skip=True) for index, pattern in enumerate(language.skip))
    return [*language.rule, *skips]


def _named(rule: Rule) -> str:
    pattern = re.sub(r"\n\s*", " ", rule.regex) if rule.regex is not None else repr(rule.token)
    return f"the rule {rule.name} ({pattern if len(pattern) <= 32 else pattern[:29] + '...'})"


def _of_mode(language: Language, mode: str, fast_modes: dict[str, bool]) -> Cause:
    if not fast_modes["main"] and language.indentation is not None:
        return Cause(
            "[indentation], as it is set up",
            "It is fast only if the space and line ends are in `whitespace`, CRLF is in `line_ends`, and no rule "
            "starts with a line end or gives a token for spaces.",
        )
    if not fast_modes["main"]:
        return Cause("the whole language", "Its guards tell over 127 sorts of last token apart. Have them share lists.")
    return Cause(
        f"the mode {mode}",
        "Its text is matched one token at a time, which suits the inside of a string. A mode for code should have "
        '`inherit = "main"`, or skip the white space that main skips.',
    )


def _of_rule(rule: Rule) -> Cause:
    if rule.callback is not None:
        advice = "Each match calls its callback. `until`, look-ahead or a guard may say the same with no code."
    elif rule.error is not None:
        advice = "Each match is reported. That costs nothing in text that has none."
    elif rule.until is not None and (rule.body or rule.until_line or "(?P<" in (rule.regex or "")):
        advice = (
            "A fence or a closing line is searched for in a step. Give the usual opener a rule with a fixed `until`."
        )
    elif rule.decode is not None:
        advice = (
            "Its literal is checked in a step. Leave the usual forms to [numbers] and [strings], and the rest to rules."
        )
    elif rule.push is not None or rule.pop:
        advice = "A change of mode is fast only for a `token` that is one word or one symbol."
    else:
        advice = (
            "Fast shapes are a fixed text, a word such as [a-z_]\\w*, digits, white space, and an opener with a body "
            "and a closer. If this is a number, string or comment, its built-in scanner is faster."
        )
    return Cause(_named(rule), advice)


def _of_rival(rule: Rule) -> Cause:
    return Cause(
        f"{_named(rule)}, where it loses",
        "It starts as other tokens do, so it must be tried at each. Narrow it with `after` or a mode, or split it into "
        "tokens that the parser joins.",
    )


_REPORTS = "text that reports"


def _of_diagnostic(code: str) -> Cause:
    return Cause(
        f"{_REPORTS} {code}",
        "Each report takes a step, whatever its severity. If the text is valid, have the language accept it.",
    )


def _of_scanner(language: Language, kind: str) -> Cause:
    if kind == "STRING":
        return Cause(
            "unusual strings",
            "A string takes a step if it has a suffix, a doubled quote, an escaped line end, or an escape other than a "
            "key of `escapes`, an octal one, \\xHH and \\uHHHH. No option changes that.",
        )
    if kind == "SYMBOL":
        return Cause(
            "unusual symbols",
            "A symbol takes a step if it is not ASCII, if a symbol or rule joins one of its characters to a word, as "
            "[a-z]+: does, or if it runs into a comment, a splice or a digit.",
        )
    if kind in ("", "COMMENT", "NEWLINE"):
        continues = language.indentation is not None and language.indentation.continuation
        return Cause(
            "unusual comments and white space",
            "These take a step: a comment that nests, holds a splice or gives a NEWLINE; a lone CR; white space beyond "
            f"ASCII{'; a continuation' if continues else ''}. No option changes that.",
        )
    return Cause(
        "unusual words and numbers",
        "One takes a step if it has over 62 bytes, or touches a backslash, a quote or a character that a rule or "
        "symbol joins to words.",
    )
