"""Where a string starts and ends (7.1 to 7.5). Its body is left to string_decoder.py."""

from typing import Final

from gram.language import Strings
from gram.reference import codes
from gram.reference.characters import BACKSLASH, END, LF, code_points
from gram.reference.scanner import Candidate, Scanner, build_trie, error
from gram.reference.string_decoder import BodyOptions, StringDecoder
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
    def __init__(self, options: Strings, forbid_nul: bool) -> None:
        prefixes = all_prefixes(options)
        self.prefixes = build_trie(prefixes)
        self.prefix_flags = [_prefix_flags(prefix, options) for prefix in prefixes]
        self.prefix_is_narrow = [prefix in options.narrow_prefixes for prefix in prefixes]
        self.quotes = set(code_points("".join(options.quotes + options.character_quotes)))
        self.character_quotes = set(code_points("".join(options.character_quotes)))
        self.triple = options.triple
        self.body_options = BodyOptions(options, forbid_nul)

    def first_characters(self) -> list[int]:
        return list(self.quotes) + list(self.prefixes.children)

    def scan(self, text: Text, start: int) -> Candidate | None:
        prefix = self.prefixes.longest(text.chars, start)  # 7.1
        at = start if prefix is None else start + prefix.length
        char = text.chars[at]
        if char not in self.quotes:
            return None
        is_character = char in self.character_quotes
        if is_character and at - start >= 2:  # 7.3
            return None
        if is_character and text.chars[at + 1] == char:
            return error(codes.EMPTY_CHARACTER, at + 2)
        is_triple = self.triple and text.starts_with([char, char, char], at)  # 7.2
        quote = [char, char, char] if is_triple else [char]
        return self._finish(text, at + len(quote), quote, NO_PREFIX if prefix is None else prefix.index)

    def _finish(self, text: Text, body: int, quote: list[int], prefix: int) -> Candidate:
        chars = text.chars
        is_triple = len(quote) == 3
        at = body
        while not text.starts_with(quote, at):
            char = chars[at]
            if char == END or (char == LF and not is_triple):
                return error(codes.UNCLOSED_STRING, at)  # 7.5
            at += 2 if char == BACKSLASH and self.body_options.backslash_takes(chars[at + 1]) else 1
        string = Candidate(codes.STRING, at + len(quote))
        string.flags = self.prefix_flags[prefix] | (codes.TRIPLE if is_triple else 0)
        StringDecoder(self.body_options, text, at, string, self.prefix_is_narrow[prefix]).decode(body)
        return string
