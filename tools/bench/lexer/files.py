"""Times each shipped language on real files one by one, to find the text that is far slower than the rest."""

import ctypes
import statistics
from pathlib import Path
from typing import NamedTuple

from gram import language_file
from gram.tools.bench.lexer import sources
from gram.tools.bench.lexer.contest import Gram

FILES = {
    "c": sources.c_files,
    "c11": sources.header_files,
    "cpp": sources.cpp_files,
    "go": sources.go_files,
    "javascript": sources.javascript_files,
    "json": sources.json_files,
    "lua": sources.lua_files,
    "python": sources.python_files,
    "python3.11": sources.standard_library_files,
    "rust": sources.rust_files,
    "sqlite": sources.sql_files,
}
SMALLEST_FILE, MOST_FILES, ROUNDS = 4000, 1000, 5
LONGEST_TOKEN = (
    64  # A file counts as at least one token for so many bytes, or one long comment would always be the slowest.
)


class Timing(NamedTuple):
    nanoseconds: float  # for a token
    path: Path


class Survey(NamedTuple):
    language: str
    timings: list[Timing]  # slowest first

    @property
    def median(self) -> float:
        return statistics.median(timing.nanoseconds for timing in self.timings)


def survey(gram: Gram, language: str, tuning: bool) -> Survey:
    """A round goes through all the files, so that the processor cannot learn the branches of one."""
    tables, lex = gram.compile(language_file.load(language)), gram.library.lex_in_batches
    files = [file for file in sources.shuffled(FILES[language](), tuning) if len(file[1]) >= SMALLEST_FILE][:MOST_FILES]
    works = [ctypes.pointer(gram.work(tables, [text])) for _, text in files]
    rounds = [[gram.library.seconds(lex, work) for work in works] for _ in range(ROUNDS)]
    timings = [
        Timing(min(seconds) * 1e9 / max(gram.library.count_tokens(lex, work), len(text) / LONGEST_TOKEN), path)
        for (path, text), work, *seconds in zip(files, works, *rounds, strict=True)
    ]
    return Survey(language, sorted(timings, reverse=True))
