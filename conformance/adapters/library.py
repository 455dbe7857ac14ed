"""`lib:PATH.so[:FUNCTION]`: a shared library with the entry point of gram_adapter.h, under that name or another."""

import ctypes
import re
import shlex
from ctypes import c_char_p, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from gram.conformance.adapters.adapter import ENDLESS, Constants, Report, most_items
from gram.conformance.adapters.constants import library_words
from gram.conformance.execute.lexers import Failure

ENTRY_POINT = "gram_adapter_lex"
HEADER = Path(__file__).absolute().with_name("gram_adapter.h")
# One build serves both engines and the sandbox, since each of them holds the sanitizers' run time.
BUILD_FLAGS = (
    *("-shared", "-fPIC", "-g", "-O1", f"-I{HEADER.parent}"),
    *("-fsanitize=fuzzer-no-link,address,undefined", "-fno-sanitize-recover=all"),
)
RUST_FLAGS = (
    *("-Cpasses=sancov-module", "-Cllvm-args=-sanitizer-coverage-level=3"),
    *(f"-Cllvm-args=-sanitizer-coverage-{part}" for part in ("inline-8bit-counters", "pc-table", "trace-compares")),
    "-Cllvm-args=-simplifycfg-branch-fold-threshold=0",  # Or `a == 1 && b == 2` is one branch, with no step between.
)
GO_FLAGS = ("-tags=libfuzzer", "-gcflags=all=-d=libfuzzer")
_OPTIONAL_NUMBERS = {"line": 0x1, "column": 0x2, "flags": 0x4, "value": 0x8}


class _Item(ctypes.Structure):
    _fields_ = (
        ("kind", c_char_p),
        ("start", c_int64),
        ("length", c_int64),
        ("has", c_uint64),
        *((name, c_int64) for name in _OPTIONAL_NUMBERS),
        ("literal", c_void_p),
        ("literal_length", c_size_t),
        ("diagnostic", c_char_p),
        ("severity", c_char_p),
    )


# The lock on the interpreter is kept, since each item calls back into it.
_Emit = ctypes.PYFUNCTYPE(None, ctypes.POINTER(_Item))
_Lex = ctypes.PYFUNCTYPE(None, c_void_p, c_size_t, _Emit)
_malloc = ctypes.PYFUNCTYPE(c_void_p, c_size_t)(("malloc", ctypes.pythonapi))
_free = ctypes.PYFUNCTYPE(None, c_void_p)(("free", ctypes.pythonapi))


class Library:
    def __init__(self, path: Path, function: str) -> None:
        """Raises ValueError, saying why, if it cannot be loaded."""
        try:
            self._lex = _Lex((function, ctypes.CDLL(str(path))))
        except OSError as error:
            raise ValueError(str(error)) from None
        except AttributeError:
            declared = ", which gram_adapter.h declares" if function == ENTRY_POINT else ""
            raise ValueError(f"it does not export {function}{declared}") from None
        self._path = path
        self._emit = _Emit(self._take)
        self._items: list[dict[str, Any]] = []
        self._limit = 0

    def report(self, source: bytes) -> Report | Failure:
        self._items, self._limit = [], most_items(source)
        copy = _malloc(len(source))  # Of the exact size, so that the sanitizer sees a read past the end.
        ctypes.memmove(copy, source, len(source))
        self._lex(copy, len(source), self._emit)
        _free(copy)
        return Report(self._items) if len(self._items) < self._limit else ENDLESS

    def constants(self, source: bytes) -> Constants:
        return Constants(list(library_words(self._path)), [])

    def _take(self, pointer: Any) -> None:
        if len(self._items) < self._limit:
            self._items.append(_object(pointer[0]) if pointer else {})


def _object(item: _Item) -> dict[str, Any]:
    made = {"start": item.start, "length": item.length}
    for name in ("kind", "diagnostic", "severity"):
        if (text := getattr(item, name)) is not None:
            made[name] = text.decode(errors="backslashreplace")
    if has := item.has:
        made |= {name: getattr(item, name) for name, bit in _OPTIONAL_NUMBERS.items() if has & bit}
    if item.literal:
        made["literal_hex"] = ctypes.string_at(item.literal, item.literal_length).hex()
    return made


def split_name(name: str) -> tuple[Path, str]:
    """Gives the path and the function of what follows `lib:`."""
    named = re.fullmatch(r"(.+\.so):([A-Za-z_]\w*)", name)
    return Path(named[1] if named else name).expanduser(), named[2] if named else ENTRY_POINT


def coverage_advice(path: Path) -> str | None:
    """How to build a library so that it guides the engines, in its own language. Gives None for one that does."""
    content = path.read_bytes()
    if b"__sanitizer_cov_8bit_counters_init" in content:
        return None
    if b"\xff Go buildinf:" in content:
        return f"go build -buildmode=c-shared {shlex.join(GO_FLAGS)}, beside the coverage.c of `gram init go`"
    if b"/rustc/" in content or b"rustc version" in content:
        return f"RUSTFLAGS={shlex.quote(shlex.join(RUST_FLAGS))} cargo build --target $(rustc --print host-tuple)"
    return f"clang {shlex.join(BUILD_FLAGS)}"
