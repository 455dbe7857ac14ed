"""The rows of the benchmark: a language, a text, and the ratio to reach."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from gram import language_file
from gram.language import Language
from gram.tools.bench.lexer import sources
from gram.tools.bench.lexer.contest import Gram

SMALL = 200

# The parts of C that the variants change.
C_COMMENT_OR_STRING = rb"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
C_NAME = rb"\b[A-Za-z_]\w*"


@dataclass(frozen=True)
class Workload:
    title: str
    language: Language
    texts: Callable[[], list[bytes]]  # all of one length, and each lexed on its own
    target: float = 1.0  # times the faster peer, or times re2c where logos does not run
    with_logos: bool = False
    entry: str = "lex_in_batches"


def with_non_ascii(c_source: bytes) -> bytes:
    """Turns the words of comments and strings into Cyrillic or Chinese, and puts an accent in some names."""
    alphabets = [{code: first + code % 32 for code in range(128)} for first in (0x430, 0x4E00)]

    def translate(match: re.Match[bytes]) -> bytes:
        if match["text"]:
            alphabet = alphabets[len(match[0]) % 2]
            return re.sub(rb"(?<= )[a-z]+", lambda word: word[0].decode().translate(alphabet).encode(), match[0])
        return match[0].replace(b"e", "é".encode(), 1) if len(match[0]) == 11 else match[0]

    return re.sub(b"(?P<text>%b)|%b" % (C_COMMENT_OR_STRING, C_NAME), translate, c_source, flags=re.DOTALL)


def with_errors(c_source: bytes) -> bytes:
    """Puts a stray character, a bad byte or a malformed number after each comma and semicolon."""
    choose = random.Random(1).choice

    def spoil(match: re.Match[bytes]) -> bytes:
        return match["text"] or match[0] + choose([b"@ ", b"`", b" \xff ", b" 12ab "])

    return re.sub(b"(?P<text>%b)|[,;]" % C_COMMENT_OR_STRING, spoil, c_source, flags=re.DOTALL)


def commonest_names(c_source: bytes) -> list[str]:
    code = re.sub(C_COMMENT_OR_STRING, b" ", c_source, flags=re.DOTALL)
    return [name.decode() for name, _ in Counter(re.findall(C_NAME, code)).most_common()]


class Workloads:
    def __init__(self, gram: Gram, tuning: bool) -> None:
        self.gram, self.tuning = gram, tuning
        self.c, self.python, self.json = map(language_file.load, ("c11", "python3.11", "json"))
        self.rules = language_file.load(str(Path(__file__).with_name("rules.toml")))

    def gather(self, language: Language, paths: Iterable[Path], unwanted: bytes = rb"\r") -> bytes:
        is_ordinary = self.gram.judge(language)
        return sources.gather(paths, self.tuning, lambda text: not re.search(unwanted, text) and is_ordinary(text))

    def gather_c(self, paths: Iterable[Path]) -> bytes:
        return self.gather(self.c, paths, unwanted=rb"\r|//.*\\\n")  # the peers let no splice lengthen a comment

    @cached_property
    def dense_c(self) -> bytes:
        return self.gather_c(sources.c_files())

    def lines_of(self, words: list[str]) -> bytes:
        """Words at random, about eight to a line."""
        rng = random.Random(self.tuning)
        size = sources.TUNING_SIZE if self.tuning else sources.REPORTING_SIZE
        count = size * len(words) // len(" ".join(words))
        return "".join(word + rng.choice("       \n") for word in rng.choices(words, k=count)).encode()

    def strings(self) -> list[str]:
        """The string literals of the C sources, with every escape turned into one that the rules know."""
        found = re.findall(C_COMMENT_OR_STRING, self.dense_c, flags=re.DOTALL)
        return [re.sub(rb"\\.", rb"\\n", text).decode() for text in found if text.startswith(b'"')]

    def small_pieces(self) -> list[bytes]:
        """Whole lines of C from the starts of functions, padded with spaces to one length."""
        starts = (match.end() for match in re.finditer(rb"\n}\n\n(?=\w)", self.dense_c))
        pieces = (self.dense_c[start : start + SMALL].rpartition(b"\n")[0] for start in starts)
        is_ordinary = self.gram.judge(self.c)
        return [piece.ljust(SMALL) for piece in pieces if len(piece) > SMALL - 20 and is_ordinary(piece)]

    def many_keywords(self) -> Language:
        return replace(self.c, keywords=tuple(commonest_names(self.dense_c)[:5000]))

    def by_name(self) -> dict[str, Workload]:
        def against_both(title: str, language: Language, text: Callable[[], bytes], target: float) -> Workload:
            return Workload(title, language, lambda: [text()], target, with_logos=True)

        def python_text() -> bytes:
            return self.gather(self.python, sources.python_files(), unwanted=rb"[\r\t\f]|^\xEF|(?m:^ *\\)")

        def of_rules(title: str, words: Callable[[], list[str]]) -> Workload:
            return against_both(f"Rules: {title}", self.rules, lambda: self.lines_of(words()), 1)

        return {
            "c": against_both("Dense C", self.c, lambda: self.dense_c, 2),
            "headers": against_both("C headers", self.c, lambda: self.gather_c(sources.header_files()), 2),
            "python": against_both("Python", self.python, python_text, 2),
            "json": against_both("JSON", self.json, lambda: self.gather(self.json, sources.json_files()), 1.3),
            "identifiers": of_rules("identifiers", lambda: commonest_names(self.dense_c)[:5000]),
            "operators": of_rules("keywords, operators", lambda: [it.token for it in self.rules.rule if it.token]),
            "strings": of_rules("strings", self.strings),
            "next": Workload("C, gram_lexer_next", self.c, lambda: [self.dense_c], entry="lex_one_by_one"),
            "crlf": Workload("C, CRLF", self.c, lambda: [self.dense_c.replace(b"\n", b"\r\n")]),
            "non-ascii": Workload("C, non-ASCII", self.c, lambda: [with_non_ascii(self.dense_c)]),
            "keywords": Workload("C, 5,000 keywords", self.many_keywords(), lambda: [self.dense_c]),
            "errors": Workload("C, error-dense", self.c, lambda: [with_errors(self.dense_c)]),
            "small": Workload("C, 200 bytes", self.c, self.small_pieces),
            "small-again": Workload("C, the same 200 bytes", self.c, lambda: self.small_pieces()[:1] * 2000),
            "tenfold": Workload("Dense C, ten times over", self.c, lambda: [self.dense_c * 10], 2),
        }
