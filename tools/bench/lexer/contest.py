"""Builds Gram as a user would, and races it against the peers through contest.c."""

import ctypes
import hashlib
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from gram import locations
from gram.description import describe
from gram.errors import GramError
from gram.install.shell import cached, run, say
from gram.language import Language

HERE = Path(__file__).parent
COMPILER = os.environ.get("CC", "cc")
PADDING = 64  # NULs after the last text: simdjson reads so far.
LEAST_ROUNDS, SECONDS_FOR_A_RACE = 3, 1.5


class Work(ctypes.Structure):
    _fields_ = (
        ("language", ctypes.c_void_p),
        ("sources", ctypes.c_char_p),
        ("length", ctypes.c_size_t),
        ("count", ctypes.c_size_t),
    )


class Entry(NamedTuple):
    name: str
    library: Path
    function: str = "lex"
    # The function of contest.c by which it must agree with Gram: on every field, or on the count of names and keywords.
    check: Literal["checksum", "count_words"] | None = "checksum"
    work: Work | None = None  # if it is not that of the race


def build_gram() -> Path:
    """Compiles with -O2 and no word about the processor, so that the path is chosen at run time."""
    files = [*locations.c_files("runtime"), *locations.c_files("compiler")]
    files += [HERE / name for name in ("contest.h", "contest.c", "decoders.c")]

    def build(folder: Path) -> None:
        say(f"building Gram with {COMPILER} -O2")
        folder.mkdir()
        # These make a library's calls as direct as a program's.
        as_program = ["-shared", "-fPIC", "-fno-semantic-interposition", "-Wl,-Bsymbolic"]
        command = [COMPILER, "-O2", *as_program, *locations.include_flags(), "-o", str(folder / "gram.so")]
        run([*command, *(file for file in files if file.suffix == ".c")], f"{COMPILER} could not build Gram")

    version = run([COMPILER, "--version"], f"{COMPILER} is no compiler").encode()
    key = hashlib.sha256(version + b"".join(map(Path.read_bytes, files))).hexdigest()[:12]
    return cached(f"bench/gram-{key}", build) / "gram.so"


class Gram:
    def __init__(self) -> None:
        self.path = build_gram()
        self.library = ctypes.CDLL(str(self.path))
        self.library.gram_language_from_description.restype = ctypes.c_void_p
        self.library.is_ordinary.restype = ctypes.c_bool
        self.library.seconds.restype = ctypes.c_double
        for name in "checksum", "count_words", "count_tokens":
            getattr(self.library, name).restype = ctypes.c_uint64
        self._tables: dict[bytes, ctypes.c_void_p] = {}

    def compile(self, language: Language) -> ctypes.c_void_p:
        if (description := describe(language)) not in self._tables:
            size, error = ctypes.c_size_t(len(description)), ctypes.create_string_buffer(1024)
            if not (tables := self.library.gram_language_from_description(description, size, None, error)):
                raise GramError(f"the benchmark's language {language.name} is refused")
            self._tables[description] = ctypes.c_void_p(tables)
        return self._tables[description]

    def judge(self, language: Language) -> Callable[[bytes], bool]:
        """A test of whether a text has only the forms that the peers are written for."""
        tables = self.compile(language)
        return lambda text: bool(self.library.is_ordinary(tables, text, ctypes.c_size_t(len(text))))

    def work(self, tables: ctypes.c_void_p, texts: list[bytes]) -> Work:
        """The texts are all of one length, and each is lexed on its own."""
        return Work(tables, b"\0".join([*texts, bytes(PADDING)]), len(texts[0]), len(texts))

    def race(self, work: Work, entries: list[Entry], rounds: int) -> dict[str, float]:
        """Each name's MB/s in its best round and build. The entries take turns, so that they share any noise."""
        works = [entry.work or work for entry in entries]
        functions = [ctypes.CDLL(str(entry.library))[entry.function] for entry in entries]
        for entry, function in zip(entries[1:], functions[1:], strict=True):
            judge = entry.check and getattr(self.library, entry.check)
            if judge and judge(function, ctypes.byref(work)) != judge(functions[0], ctypes.byref(work)):
                raise GramError(f"{entry.name} ({entry.library.stem}) and {entries[0].name} give different results")
        speeds = {entry.name: 0.0 for entry in entries}
        deadline = time.monotonic() + SECONDS_FOR_A_RACE
        for done in range(rounds):
            if done >= LEAST_ROUNDS and time.monotonic() > deadline:
                break
            for entry, function, its in zip(entries, functions, works, strict=True):
                speed = its.length * its.count / 1e6 / self.library.seconds(function, ctypes.byref(its))
                speeds[entry.name] = max(speeds[entry.name], speed)
        return speeds
