"""Pairs each automaton of the reference with the start states of the C lexer's DFA that must do the same."""

from collections.abc import Iterator
from typing import NamedTuple

from gram import _native
from gram.language import Language
from gram.reference import codes
from gram.reference.derivatives import Derivatives
from gram.reference.lexer import Lexer


class Situation(NamedTuple):
    title: str
    derivatives: Derivatives | None  # None where no rule competes.
    winners: list[int | None]  # By state of the derivatives: the rule's index. A suffix has 0 for a match.
    start_states: tuple[int, ...]  # Of the DFA, by GramBefore.
    is_suffix: bool = False


def situations(language: Language, reference: Lexer, tables: _native.Tables) -> Iterator[Situation]:
    """Each mode, after each last token, in and out of brackets; and each suffix. What repeats is left out."""
    by_mode, classes, first_keyword, first_symbol, of_rules, string_suffix = tables.starts()
    last_tokens = reference.last_tokens
    # The name of each last token, its class in the reference, and its number in C.
    lasts = [("nothing", last_tokens.start, 0)]
    lasts += [
        (kind, last_tokens.by_kind[kind], at) for at, kind in enumerate(reference.kinds) if kind in last_tokens.by_kind
    ]
    for kind, texts, first in (
        (codes.KEYWORD, reference.keywords, first_keyword),
        (codes.SYMBOL, language.symbols, first_symbol),
    ):
        lasts += [(repr(text), last_tokens.of_token(kind, value), first + value) for value, text in enumerate(texts)]
    ruled = list(zip(reference.rules, of_rules, strict=False))  # In C, the suffixes and fences follow the rules.
    lasts += [(rule.mark, last_tokens.by_mark[rule.mark], mark) for rule, (mark, _) in ruled if rule.mark]
    named_classes = {(ours, classes[number] if classes else 0): name for name, ours, number in reversed(lasts)}

    indexes = {rule: index for index, rule in enumerate(reference.rules)}
    seen = set()
    for mode_name, mode in reference.modes.items():
        for (ours, theirs), last in named_classes.items():
            for is_deep, by_class in enumerate([mode.at_depth_zero, mode.in_brackets][: 1 + bool(mode.in_brackets)]):
                rivals, start_states = by_class[ours], by_mode[mode_name][2 * theirs + is_deep]
                if (rivals, start_states) not in seen:
                    seen.add((rivals, start_states))
                    title = f"mode {mode_name}{', in brackets' * is_deep}{f', after {last}' * last_tokens.is_used}"
                    winners = [indexes[rule] if rule else None for rule in rivals.winners] if rivals else []
                    yield Situation(title, rivals.derivatives if rivals else None, winners, start_states)

    suffixes = [(f"the suffix of {rule.owner}", rule.suffix, start_states) for rule, (_, start_states) in ruled]
    for title, suffix, start_states in [*suffixes, ("strings.suffix", reference.string_suffix, string_suffix)]:
        if suffix is not None:
            yield Situation(title, suffix, [0 if it.matched else None for it in suffix.states], start_states, True)
