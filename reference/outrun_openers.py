"""Finds an opener that a comment or a string runs on from, so that the rule loses the longest match (12.22).

Beside the line comment `--`, a rule for `--[[` with `until` offers four characters, and the comment offers the line.
"""

from gram.language import Language, Rule
from gram.reference.characters import END
from gram.reference.comment_scanner import CommentScanner
from gram.reference.derivatives import Derivatives, State
from gram.reference.rules import ParsedRule, PatternBuilder
from gram.reference.scanner import Scanner
from gram.reference.source import Source, SourceOptions
from gram.reference.string_scanner import StringScanner, all_prefixes
from gram.reference.text import read_text


def outrun_opener(language: Language, rule: Rule) -> tuple[str, str] | None:
    """Such an opener of the rule, and "comment" or "string" for what outruns it."""
    builder, options = PatternBuilder(language), SourceOptions(language)
    derivatives = builder.explore([ParsedRule(rule, builder).pattern], [rule.name])
    for what, scanner, marker in _markers(language):
        opener = _shortest_match(derivatives, marker)
        if opener is None:
            continue
        text = read_text(Source(f"{opener} x".encode(options.codec, "replace"), options), language.splices)
        candidate = scanner.scan(text, 0)
        if candidate is not None and text.end_unit(candidate.end) > len(opener):
            return opener, what
    return None


def _markers(language: Language) -> list[tuple[str, Scanner, str]]:
    """Each text that starts a comment or a string, with its scanner."""
    markers: list[tuple[str, Scanner, str]] = []
    if (comments := language.comments) is not None:
        scanner: Scanner = CommentScanner(comments)
        openers = list(comments.line) + [opener for opener, _ in comments.block]
        markers += [("comment", scanner, opener) for opener in openers]
    if (strings := language.strings) is not None:
        scanner, quotes = StringScanner(strings), strings.quotes + strings.character_quotes
        markers += [("string", scanner, prefix + quote) for prefix in all_prefixes(strings) for quote in quotes]
    return markers


def _shortest_match(derivatives: Derivatives, start: str) -> str | None:
    """Of those that start with this text."""
    state: State | None = derivatives.start(END)
    for character in start:
        state = None if state is None else derivatives.after(state, ord(character))
    pending = [] if state is None else [(state, start)]
    seen = {state}
    for reached, text in pending:  # The list grows meanwhile, so this goes breadth first.
        if reached.finished:
            return text
        for letter, after in reached.derivatives.items():
            if after not in seen:
                seen.add(after)
                pending.append((after, text + chr(derivatives.alphabet.examples[letter])))
    return None
