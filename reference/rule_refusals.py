"""The rules and modes that are refused (12.8, 12.16, 12.19 to 12.21), as far as that shows without their patterns."""

import re
from typing import Final

from gram.language import Language, Mode, Rule
from gram.reference import codes
from gram.reference.characters import is_ascii_name
from gram.reference.requirements import DELIMITERS, LITERALS, MAX_TEXT_BYTES, MODES, PLAIN_CLOSERS, RULES
from gram.reference.rules import MAIN

MAX_PRIORITY: Final = 1_000_000
MAX_TRIM: Final = 255
KINDS_WITHOUT_LITERAL: Final = (codes.KEYWORD, codes.SYMBOL, codes.ERROR)
MEANT_AS_ESCAPE: Final = re.compile(r"\\[nrt](?![a-z])")  # `\n`, but not TeX's `\right`.


def check_rules_and_modes(language: Language) -> None:
    modes = {MAIN, *language.modes} | {mode for rule in language.rule for mode in rule.modes}
    for name, mode in language.modes.items():
        _check_mode(name, mode, modes)
        MODES.check_brackets(mode.brackets, language.symbols)
    for rule in language.rule:
        _check_rule(rule, modes)
        _check_delimiter(rule)
        _check_body(rule, language.indentation is not None)
        _check_literal(rule)


def _is_code(name: str) -> bool:
    return codes.BY_NAME.get(name) not in (None, codes.SOURCE_TOO_LARGE)


def _check_mode(name: str, mode: Mode, modes: set[str]) -> None:
    owner, otherwise = f"mode {name}:", mode.otherwise
    MODES.require(is_ascii_name(name), "mode", name, "is not a name")
    MODES.require(
        name != MAIN or (mode.inherit is None and otherwise is None), "mode", name, "can only have `brackets`"
    )
    MODES.require(
        mode.inherit is None or mode.inherit in modes, owner + " the inherited mode", mode.inherit, "has no rule"
    )
    is_known = otherwise is None or otherwise == "pop" or _is_code(otherwise)
    MODES.require(is_known, owner + " otherwise", otherwise, "is neither 'pop' nor a code that a rule may report")


def _check_rule(rule: Rule, modes: set[str]) -> None:
    name, owner = rule.name, f"rule {rule.name}:"
    RULES.require(is_ascii_name(name), "rule", name, "is not a name")
    RULES.require(name != codes.EOF, "rule", name, "has a reserved name")
    RULES.require(name != codes.ERROR or rule.error is not None, "rule", name, "needs an `error` to report")
    RULES.require(
        rule.error is None or _is_code(rule.error), owner + " error", rule.error, "is no code that it may report"
    )
    RULES.require(
        (rule.token is None) != (rule.regex is None), "rule", name, "needs exactly one of `token` and `regex`"
    )
    RULES.require(
        0 <= (rule.priority or 0) <= MAX_PRIORITY, owner + " priority", rule.priority, "is outside 0 to 1,000,000"
    )
    RULES.require(len(rule.modes) > 0, "rule", name, "has no mode")
    for mode in rule.modes:
        RULES.require(is_ascii_name(mode), owner + " mode", mode, "is not a name")
    RULES.require(rule.push is None or rule.push in modes, owner + " the pushed mode", rule.push, "has no rule")
    RULES.require(
        rule.callback is None or is_ascii_name(rule.callback), owner + " callback", rule.callback, "is not a name"
    )


def _check_delimiter(rule: Rule) -> None:
    owner, until, indent = f"rule {rule.name}:", rule.until, rule.until_indent
    fills_line = rule.until_line or rule.body is not None
    DELIMITERS.require(
        until is not None or not fills_line, "rule", rule.name, "needs an `until` for `until_line` or `body`"
    )
    DELIMITERS.require(fills_line or not indent, owner + " until_indent", indent, "needs `until_line` or `body`")
    DELIMITERS.require(not indent.strip(" \t"), owner + " until_indent", indent, "is not spaces and tabs")
    if until is not None:
        RULES.require(1 <= len(until.encode()) <= MAX_TEXT_BYTES, owner + " until", until, "is empty or over 255 bytes")
        advice = 'is a text and no pattern; for a line end or a tab, use double quotes in TOML: "\\n"'
        PLAIN_CLOSERS.require(not MEANT_AS_ESCAPE.search(until), owner + " until", until, advice)


def _check_body(rule: Rule, has_indentation: bool) -> None:
    if rule.body is None:
        return
    what = f"rule {rule.name}: body"
    DELIMITERS.require(is_ascii_name(rule.body), what, rule.body, "is not a name")
    DELIMITERS.require(
        rule.body != codes.EOF and rule.body not in KINDS_WITHOUT_LITERAL, what, rule.body, "is a reserved name"
    )
    stands_alone = rule.suffix is None and rule.callback is None and not has_indentation
    DELIMITERS.require(stands_alone, what, rule.body, "does not go with `suffix`, `callback` or [indentation]")


def _check_literal(rule: Rule) -> None:
    owner = f"rule {rule.name}:"
    if rule.decode is not None:
        LITERALS.require(rule.callback is None, owner + " decode", rule.decode, "does not go with `callback`")
        has_token = rule.body is not None or not (rule.skip or rule.name in KINDS_WITHOUT_LITERAL)
        LITERALS.require(has_token, owner + " decode", rule.decode, "needs a token that is no KEYWORD, SYMBOL or ERROR")
    for count in rule.trim:
        LITERALS.require(0 <= count <= MAX_TRIM, owner + " trim", count, "is outside 0 to 255")
        is_used = rule.decode is not None and rule.until is None
        LITERALS.require(count == 0 or is_used, owner + " trim", count, "needs `decode`, and no `until`")
