"""Where a string starts and ends (7.1 to 7.5, 7.13 to 7.15). Its body is left to string_decoder.py."""

from typing import Final

from gram.language import Strings
from gram.reference import codes
from gram.reference.characters import BACKSLASH, END, LF, code_points
from gram.reference.scanner import Candidate, Scanner, build_trie, error
from gram.reference.string_decoder import NO_QUOTE, BodyOptions, StringDecoder
from gram.reference.text import Text

NO_PREFIX: Final = 0  # The index of "" among the prefixes.


def all_prefixes(options: Strings) -> tuple[str, ...]:
    lists = options.prefixes + options.raw_prefixes + options.bytes_prefixes + options.narrow_prefixes
    return tuple(dict.fromkeys(["", *lists]))


def _prefix_flags(prefix: str, options: Strings) -> int:
    return (
        (codes.PREFIXED if prefix else 0)
        | (codes.RAW if prefix in options.raw_prefixes else 0)
        | (codes.BYTES if prefix in options.bytes_prefixes else 0)
    )


class StringScanner(Scanner):
    def __init__(self, options: Strings) -> None:
        prefixes = all_prefixes(options)
        self.prefixes = build_trie(prefixes)
        self.prefix_flags = [_prefix_flags(prefix, options) for prefix in prefixes]
        self.prefix_is_narrow = [prefix in options.narrow_prefixes for prefix in prefixes]
        self.quotes = set(code_points("".join(options.quotes + options.character_quotes)))
        self.character_quotes = set(code_points("".join(options.character_quotes)))
        self.triple = options.triple
        self.multiline = options.multiline
        self.doubled_quotes = options.doubled_quotes
        self.long_character_prefixes = options.long_character_prefixes
        self.body_options = BodyOptions(options)

    def first_characters(self) -> list[int]:
        return list(self.quotes) + list(self.prefixes.children)

    def scan(self, text: Text, start: int) -> Candidate | None:
        prefix = self.prefixes.longest(text.chars, start)  # 7.1
        at = start if prefix is None else start + prefix.length
        char = text.chars[at]
        if char not in self.quotes:
            return None
        is_character = char in self.character_quotes
        if is_character and at - start >= 2 and not self.long_character_prefixes:  # 7.3
            return None
        is_triple = self.triple and not is_character and text.starts_with([char, char, char], at)  # 7.2
        quote = [char, char, char] if is_triple else [char]
        return self._finish(text, at + len(quote), quote, NO_PREFIX if prefix is None else prefix.index)

    def _finish(self, text: Text, body: int, quote: list[int], prefix: int) -> Candidate:
        flags = self.prefix_flags[prefix] | (codes.TRIPLE if len(quote) == 3 else 0)
        end = self._body_end(text, body, quote, flags)
        if text.chars[end] != quote[0]:
            return error(codes.UNCLOSED_STRING, end)  # 7.5
        if end == body and quote[0] in self.character_quotes:
            return error(codes.EMPTY_CHARACTER, end + 1)  # 7.3
        string = Candidate(codes.STRING, end + len(quote))
        string.flags = flags
        doubled = quote[0] if self.doubled_quotes else NO_QUOTE
        StringDecoder(self.body_options, text, end, string, self.prefix_is_narrow[prefix]).decode(body, doubled)
        return string

    def _body_end(self, text: Text, at: int, quote: list[int], flags: int) -> int:
        """Where the closing quote stands, or else the line end or the end that leaves the string unclosed."""
        chars, options = text.chars, self.body_options
        spans_lines = len(quote) == 3 or (self.multiline and quote[0] not in self.character_quotes)  # 7.13
        while (char := chars[at]) != END and (char != LF or spans_lines):
            if char == BACKSLASH and options.backslash:
                at = options.past_backslash(text, at, is_raw=flags & codes.RAW != 0)
            elif not text.starts_with(quote, at):
                at += 1
            elif self.doubled_quotes and chars[at + 1] == char:  # 'it''s' (7.14)
                at += 2
            else:
                break
        return at
