"""Turns a user's texts into C: identifiers that cannot collide, and string literals that stay data."""

import re
import string
from collections.abc import Iterable

from gram.language import LanguageError

_PUNCTUATION_NAMES = """
    BANG QUOTE HASH DOLLAR PERCENT AMPERSAND APOSTROPHE LPAREN RPAREN STAR PLUS COMMA MINUS DOT SLASH COLON SEMICOLON
    LESS EQUAL GREATER QUESTION AT LBRACKET BACKSLASH RBRACKET CARET UNDERSCORE BACKTICK LBRACE BAR RBRACE TILDE
"""
_PUNCTUATION = dict(zip(string.punctuation, _PUNCTUATION_NAMES.split(), strict=True))

# What a callback cannot be called, since its declaration is read as C and as C++.
_RESERVED_WORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl
    concept const const_cast consteval constexpr constinit continue co_await co_return co_yield decltype default delete
    do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long main mutable
    namespace new noexcept not not_eq nullptr offsetof operator or or_eq private protected public register
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch
    template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile
    while xor xor_eq NULL EOF assert atexit errno va_arg va_copy va_end va_list va_start
"""
# The names that the C standard keeps for itself and for <stdint.h>.
_RESERVED_FORMS = re.compile(r"_[A-Z_].*|(u?int.*|size|ptrdiff|wchar|max_align)_t|(U?INT.*|SIZE)_(MAX|MIN|C)")


def c_string(text: str) -> str:
    """A literal that is ASCII, and has no trigraph. It is as safe in a `//` comment as in code."""
    plain = "".join(_c_character(byte) for byte in text.encode())
    return '"' + re.sub(r"(?<=\?)\?", r"\\?", plain) + '"'


def _c_character(byte: int) -> str:
    if byte in b'"\\':
        return "\\" + chr(byte)
    return chr(byte) if 0x20 <= byte < 0x7F else f"\\{byte:03o}"


class Namespace:
    """The identifiers of one export."""

    def __init__(self, prefix: str, keep_case: bool, runtime_names: Iterable[str]) -> None:
        self.prefix = prefix.upper()
        self.keep_case = keep_case
        self.owners = dict.fromkeys(runtime_names, "a name of Gram's run time")
        self.owners |= dict.fromkeys(_RESERVED_WORDS.split(), "a word that C or C++ reserves")

    def constant(self, category: str, text: str, spelling: str | None = None) -> str:
        """Claims an identifier such as GRAM_SYMBOL_MINUS_GREATER for `text`."""
        pieces = re.findall(r"\w+|.", spelling or text, re.ASCII | re.DOTALL)
        name = "_".join(map(self._word, pieces))
        return self.claim(f"{self.prefix}_{category.upper()}_{name}", f"the {category} {text!r}")

    def function(self, name: str) -> str:
        if _RESERVED_FORMS.fullmatch(name) or _is_in_c_library(name):
            raise LanguageError(f"the callback {name!r} has a name that C or its library has; try 'on_{name}'")
        return self.claim(name, f"the callback {name!r}")

    def claim(self, identifier: str, owner: str) -> str:
        if identifier in self.owners:
            rival = self.owners[identifier]
            hint = "; --keep-case tells them apart" if rival.lower() == owner.lower() and not self.keep_case else ""
            raise LanguageError(f"{owner} collides with {rival}: both are {identifier} in C{hint}")
        self.owners[identifier] = owner
        return identifier

    def _word(self, piece: str) -> str:
        if re.fullmatch(r"\w+", piece, re.ASCII):
            return piece if self.keep_case else piece.upper()
        return _PUNCTUATION.get(piece) or f"U{ord(piece):04X}"


def _is_in_c_library(name: str) -> bool:
    """A callback named `free` would link without a word, and take the place of libc's."""
    import ctypes

    return hasattr(ctypes.CDLL("libm.so.6"), name)  # The search goes on into libc, on which libm depends.
