"""Builds Gram as a user would, and races it against the peers through contest.c."""

import ctypes
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gram import locations
from gram.description import describe
from gram.errors import GramError
from gram.install.shell import run
from gram.language import Language

HERE = Path(__file__).parent
COMPILER = os.environ.get("CC", "cc")


class Entry(NamedTuple):
    name: str
    build: str  # which of a peer's builds this is
    function: ctypes.c_void_p


class Work(ctypes.Structure):
    _fields_ = (
        ("language", ctypes.c_void_p),
        ("sources", ctypes.c_char_p),
        ("length", ctypes.c_size_t),
        ("count", ctypes.c_size_t),
    )


def load_entry(name: str, library: Path, function: str = "lex") -> Entry:
    return Entry(name, library.stem, ctypes.cast(ctypes.CDLL(str(library))[function], ctypes.c_void_p))


class Gram:
    def __init__(self, folder: Path) -> None:
        """Compiles with -O2 and no word about the processor, so that the path is chosen at run time."""
        sources = [*locations.c_files("runtime", "*.c"), *locations.c_files("compiler", "*.c")]
        self.path = folder / "gram.so"
        # These make a library's calls as direct as a program's.
        as_program = ["-shared", "-fPIC", "-fno-semantic-interposition", "-Wl,-Bsymbolic"]
        flags = ["-O2", *as_program, *locations.include_flags()]
        run([COMPILER, *flags, "-o", self.path, HERE / "contest.c", *sources], f"{COMPILER} could not build Gram")
        self.library = ctypes.CDLL(str(self.path))
        self.library.gram_language_from_description.restype = ctypes.c_void_p
        self.library.is_ordinary.restype = ctypes.c_bool
        self.library.checksum.restype = ctypes.c_uint64
        self.library.seconds.restype = ctypes.c_double

    def compile(self, language: Language) -> ctypes.c_void_p:
        description, error = describe(language), ctypes.create_string_buffer(1024)
        tables = self.library.gram_language_from_description(
            description, ctypes.c_size_t(len(description)), None, error
        )
        if not tables:
            raise GramError(f"the benchmark's language {language.name} is refused")
        return ctypes.c_void_p(tables)

    def judge(self, language: Language) -> Callable[[bytes], bool]:
        """A test of whether a text has only the forms that the peers are written for."""
        tables = self.compile(language)
        return lambda text: bool(self.library.is_ordinary(tables, text, ctypes.c_size_t(len(text))))

    def race(self, language: Language, texts: list[bytes], entries: list[Entry], rounds: int) -> dict[str, float]:
        """Each name's MB/s in its best round and build. The entries take turns, so that they share any noise."""
        work = ctypes.byref(Work(self.compile(language), b"\0".join([*texts, bytes(8)]), len(texts[0]), len(texts)))
        expected = self.library.checksum(entries[0].function, work)
        for entry in entries[1:]:
            if self.library.checksum(entry.function, work) != expected:
                raise GramError(f"{entry.name} ({entry.build}) and {entries[0].name} give different tokens")
        megabytes = sum(map(len, texts)) / 1e6
        speeds = {entry.name: 0.0 for entry in entries}
        for entry in entries * rounds:
            speeds[entry.name] = max(speeds[entry.name], megabytes / self.library.seconds(entry.function, work))
        return speeds
