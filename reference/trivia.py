"""With `trivia`, the tokens spell the source (2.9)."""

from bisect import bisect_right
from dataclasses import replace

from gram.language import Language
from gram.records import TokenRecord
from gram.reference import codes
from gram.reference.source import Source


def keeping_comments(language: Language) -> Language:
    comments = None if language.comments is None else replace(language.comments, keep=True)
    rules = [replace(rule, skip=False) if rule.name == codes.COMMENT else rule for rule in language.rule]
    return replace(language, comments=comments, rule=tuple(rules))


def with_gaps_filled(tokens: list[TokenRecord], source: Source) -> list[TokenRecord]:
    """It counts in bytes, since a skipped byte order mark is no unit."""
    line_starts = [source.offset(at) for at in source.line_starts]  # The first is after that mark.
    filled: list[TokenRecord] = []
    at = 0
    for token in tokens:
        while at < token[1]:
            line = bisect_right(line_starts, at)
            end = min(token[1], line_starts[line]) if line < len(line_starts) else token[1]
            column = source.unit_from(at) - source.line_starts[max(line, 1) - 1]
            filled.append((codes.TRIVIA, at, end - at, max(line, 1), column, 0, 0, None))
            at = end
        filled.append(token)
        at = token[1] + token[2]
    return filled
