"""The rows of the benchmark: a language, a text, what Gram is timed against, and the ratio to reach."""

import random
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias

from gram import language_file
from gram.language import Language, Rule
from gram.tools.bench.lexer import peers, sources, texts
from gram.tools.bench.lexer.contest import Entry, Gram, Work
from gram.tools.bench.lexer.grammars import grammar_of

SMALL = 200

Peers: TypeAlias = Callable[[Language, Work], list[Entry]]


@dataclass(frozen=True)
class Workload:
    """Nothing is fetched or built until its row is measured."""

    title: str
    language: Callable[[], Language]
    texts: Callable[[], list[bytes]]  # all of one length, and each lexed on its own
    peers: Peers
    goal: float | None  # times the fastest of them
    entry: str = "lex_in_batches"


def row(
    title: str, language: str | Language, text: Callable[[], bytes], against: Peers, goal: float | None
) -> Workload:
    loaded = language_file.load(language) if isinstance(language, str) else language
    return Workload(title, lambda: loaded, lambda: [text()], against, goal)


def re2c(language: Language, _: Work) -> list[Entry]:
    return [Entry("re2c", library) for library in peers.re2c(grammar_of(language))]


def re2c_and_logos(language: Language, work: Work) -> list[Entry]:
    return re2c(language, work) + [Entry("logos", library) for library in peers.logos(grammar_of(language))]


def rustc_lexer(*_: object) -> list[Entry]:
    return [Entry("`rustc_lexer`", library, check="count_words") for library in peers.rustc_lexer()]


def llex(*_: object) -> list[Entry]:
    return [Entry("`llex.c`", library, check="count_words") for library in peers.llex()]


def simdjson(*_: object) -> list[Entry]:
    return [Entry("simdjson", library, check=None) for library in peers.simdjson()]


def npm_text(*names: str) -> bytes:
    return b"\n".join(sources.npm_file(name).read_bytes() for name in names)


def json_example(name: str) -> Callable[[], bytes]:
    return partial(npm_text, f"simdjson/jsonexamples/{name}.json")


class Workloads:
    def __init__(self, gram: Gram, tuning: bool) -> None:
        self.gram, self.tuning = gram, tuning
        self.size = sources.TUNING_SIZE if tuning else sources.REPORTING_SIZE
        self.c, self.json = map(language_file.load, ("c", "json"))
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
        count = self.size * len(words) // len(" ".join(words))
        return "".join(word + rng.choice("       \n") for word in rng.choices(words, k=count)).encode()

    def strings(self) -> list[str]:
        """The string literals of the C sources, with every escape turned into one that the rules know."""
        found = re.findall(texts.C_COMMENT_OR_STRING, self.dense_c, flags=re.DOTALL)
        return [re.sub(rb"\\.", rb"\\n", text).decode() for text in found if text.startswith(b'"')]

    def small_pieces(self) -> list[bytes]:
        """Whole lines of C from the starts of functions, padded with spaces to one length."""
        starts = (match.end() for match in re.finditer(rb"\n}\n\n(?=\w)", self.dense_c))
        pieces = (self.dense_c[start : start + SMALL].rpartition(b"\n")[0] for start in starts)
        is_ordinary = self.gram.judge(self.c)
        return [piece.ljust(SMALL) for piece in pieces if len(piece) > SMALL - 20 and is_ordinary(piece)]

    def many_keywords(self) -> Language:
        return replace(self.c, keywords=tuple(texts.commonest_names(self.dense_c)[:5000]))

    @cached_property
    def python_text(self) -> bytes:
        """Files that both versions of Python take, with no form that the peers lack."""
        judges = [self.gram.judge(language_file.load(name)) for name in ("python", "python3.11")]
        unwanted = re.compile(rb"[\r\t\f]|^\xEF|(?m:^ *\\)")
        return sources.gather(
            sources.python_files(),
            self.tuning,
            lambda text: not unwanted.search(text) and all(it(text) for it in judges),
        )

    @cached_property
    def json_text(self) -> bytes:
        return self.gather(self.json, sources.json_files())

    def real(self, language: str, paths: Callable[[], Iterable[Path]]) -> Callable[[], bytes]:
        # Only at the start of a source may a byte order mark or a #! line stand.
        return lambda: self.gather(language_file.load(language), paths(), unwanted=rb"\r|^\xEF|^#![ /]")

    def table_of(self, item: Callable[[random.Random], str]) -> Callable[[], bytes]:
        return partial(texts.table_of, item, self.size // 2, self.tuning)

    def own_c(self, _: Language, work: Work) -> list[Entry]:
        """Gram's `c`, on the same text."""
        same_text = Work.from_buffer_copy(work)
        same_text.language = self.gram.compile(self.c)
        return [Entry("Gram's `c`", self.gram.path, "lex_in_batches", None, same_text)]

    def usual_speed(self, language: Language, _: Work) -> list[Entry]:
        """The language as it is shipped, on its usual text."""
        shipped, text = (self.json, self.json_text) if language.name == "json" else (self.c, self.dense_c)
        return [
            Entry("usual", self.gram.path, "lex_in_batches", None, self.gram.work(self.gram.compile(shipped), [text]))
        ]

    def tables(self) -> dict[str, dict[str, Workload]]:
        return {
            "languages": self.languages(),
            "variants": self.variants(),
            "cliffs": self.cliffs(),
            "decoders": self.decoders(),
        }

    def languages(self) -> dict[str, Workload]:
        compiler = partial(npm_text, "typescript/lib/typescript.js")
        react = partial(npm_text, "react-dom/cjs/react-dom-client.development.js")
        minified = partial(npm_text, "lodash/lodash.min.js", "three/build/three.min.js")
        return {
            "c": row("Dense C", "c", lambda: self.dense_c, re2c_and_logos, 2),
            "headers": row("C headers", "c", lambda: self.gather_c(sources.header_files()), re2c_and_logos, 2),
            "c11": row("Dense C, as `c11`", "c11", lambda: self.dense_c, self.own_c, 0.8),
            "cpp": row("C++", "cpp", self.real("cpp", sources.cpp_files), self.own_c, 0.8),
            "python": row("Python 3.14", "python", lambda: self.python_text, re2c, 2),
            "python3.11": row("Python 3.11", "python3.11", lambda: self.python_text, re2c_and_logos, 2),
            "go": row("Go", "go", self.real("go", sources.go_files), re2c, 2),
            "rust": row("Rust", "rust", self.real("rust", sources.rust_files), rustc_lexer, 2.5),
            "lua": row("Lua", "lua", self.real("lua", sources.lua_files), llex, 2.5),
            "typescript": row("JavaScript: TypeScript", "javascript", compiler, self.own_c, 0.8),
            "react": row("JavaScript: react-dom", "javascript", react, self.own_c, 0.8),
            "minified": row("JavaScript: minified", "javascript", minified, self.own_c, 0.8),
            "sqlite": row("SQLite", "sqlite", self.real("sqlite", sources.sql_files), self.own_c, 0.8),
            "json": row("JSON", "json", lambda: self.json_text, re2c_and_logos, 1.3),
            "twitter": row("JSON: twitter", "json", json_example("twitter"), simdjson, 0.8),
            "citm": row("JSON: citm_catalog", "json", json_example("citm_catalog"), simdjson, 0.8),
            "canada": row("JSON of floats", "json", json_example("canada"), simdjson, 1),
            "escaped": row("JSON of `\\uXXXX`", "json", json_example("twitterescaped"), simdjson, 1),
        }

    def variants(self) -> dict[str, Workload]:
        def of_rules(title: str, words: Callable[[], list[str]]) -> Workload:
            return row(f"Rules: {title}", self.rules, lambda: self.lines_of(words()), re2c_and_logos, 1)

        def of_c(title: str, change: Callable[[bytes], bytes] = bytes, goal: float = 1) -> Workload:
            return row(f"C, {title}", self.c, lambda: change(self.dense_c), re2c, goal)

        return {
            "identifiers": of_rules("identifiers", lambda: texts.commonest_names(self.dense_c)[:5000]),
            "operators": of_rules("keywords, operators", lambda: [it.token for it in self.rules.rule if it.token]),
            "strings": of_rules("strings", self.strings),
            "next": replace(of_c("`gram_lexer_next`"), entry="lex_one_by_one"),
            "crlf": of_c("CRLF", lambda text: text.replace(b"\n", b"\r\n")),
            "non-ascii": of_c("non-ASCII", texts.with_non_ascii),
            "keywords": replace(of_c("5,000 keywords"), language=self.many_keywords),
            "errors": of_c("error-dense", texts.with_errors),
            "small": replace(of_c("200 bytes"), texts=self.small_pieces),
            "small-again": replace(of_c("the same 200 bytes"), texts=lambda: self.small_pieces()[:1] * 2000),
            "tenfold": of_c("ten times over", lambda text: text * 10, 2),
        }

    def cliffs(self) -> dict[str, Workload]:
        def of_text(title: str, language: Language, text: Callable[[], bytes]) -> Workload:
            return row(title, language, text, self.usual_speed, 0.5)

        def changed(title: str, **changes: Any) -> Workload:
            return of_text(f"`c` with {title}", replace(self.c, **changes), lambda: self.dense_c)

        def hex_escapes(dice: random.Random) -> str:
            return '"' + "".join(f"\\x{byte:02x}" for byte in dice.randbytes(dice.randint(4, 16))) + '"'

        braces = Rule(name="SYMBOL", token="{", push="main"), Rule(name="SYMBOL", token="}", pop=True)
        return {
            "push": changed("a `{` that pushes a mode", rule=braces),
            "ignore-case": changed("`keywords_ignore_case`", keywords_ignore_case=True),
            "newline-rule": changed("a `\\n` rule", rule=(Rule(name="NEWLINE", token="\n"),)),
            "rare-rule": changed("a rule `[a-z]+@`", rule=(Rule(name="ADDRESS", regex="[a-z]+@"),)),
            "space-rule": changed("a `\\s+` rule", rule=(Rule(name="SPACE", regex=r"\s+"),)),
            "cyrillic": of_text(
                "C with Cyrillic names", self.c, lambda: texts.with_cyrillic_names(self.dense_c, self.c.keywords)
            ),
            "float-table": of_text(
                "C tables of `0.123456f`", self.c, self.table_of(lambda dice: f"{dice.random():f}f")
            ),
            "hex-table": of_text(
                "C tables of `0x1234ABCDUL`", self.c, self.table_of(lambda dice: f"0x{dice.getrandbits(32):08X}UL")
            ),
            "hex-escapes": of_text("C strings of `\\x41`", self.c, self.table_of(hex_escapes)),
            "ids": of_text("JSON of 64-bit ids", self.json, self.table_of(lambda dice: str(dice.getrandbits(64)))),
            "tiny-floats": of_text(
                "JSON of floats near 1e-300", self.json, self.table_of(lambda dice: repr(dice.random() * 1e-300))
            ),
        }

    def decoders(self) -> dict[str, Workload]:
        def decoding(
            title: str, text: Callable[[], bytes], peer: str, goal: float | None, alike: bool = True
        ) -> Workload:
            entry = Entry(f"`{peer}`", self.gram.path, f"call_{peer}", "checksum" if alike else None)
            decoder = "decode_strings" if peer == "memcpy" else "decode_numbers"
            return replace(row(title, self.json, text, lambda *_: [entry], goal), entry=decoder)

        def found(pattern: bytes, text: Callable[[], bytes]) -> Callable[[], bytes]:
            return lambda: b",".join(re.findall(pattern, text()))

        def strings(escaped: bool) -> bytes:
            every = re.findall(rb'"(?:[^"\\]|\\.)*"', self.json_text)
            return b",".join(text for text in every if (b"\\" in text) == escaped)

        return {
            "floats": decoding("Floats of 17 digits", found(rb"-?\d+\.\d+", json_example("canada")), "strtod", 4),
            "short-floats": decoding(
                "Floats of 3 to 12 digits", found(rb"-?\d+\.\d+", json_example("mesh")), "strtod", None
            ),
            "integers": decoding(
                "Integers of up to 13 digits", found(rb"\b[1-9]\d*", json_example("citm_catalog")), "strtoull", None
            ),
            "plain-strings": decoding("Strings without escapes", partial(strings, False), "memcpy", None),
            "escaped-strings": decoding("Strings with escapes", partial(strings, True), "memcpy", None, alike=False),
        }
