"""The repairs of gram-pairs.toml that have to know where tokens are. They ask the reference, which is not on trial."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from gram import language_file
from gram.reference.lexer import Lexer

CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}


class Token(NamedTuple):
    kind: str
    start: int
    text: bytes


@cache
def _lexer(language: str) -> Lexer:
    return Lexer(language_file.load(language))


def _tokens(language: str, source: bytes) -> Iterator[Token]:
    for kind, start, length, *_ in _lexer(language).lex(source)[0]:
        yield Token(kind, start, source[start : start + length])


def _replaced(source: bytes, token: Token, text: bytes) -> bytes:
    return source[: token.start] + text + source[token.start + len(token.text) :]


def _rewriting(language: str, kind: str, match: bytes, replace: bytes) -> Callable[[bytes], bytes]:
    """A repair that rewrites the first token of this kind that starts with `match`."""

    def repair(source: bytes) -> bytes:
        for token in _tokens(language, source):
            if token.kind == kind and re.match(match, token.text, re.DOTALL):
                return _replaced(source, token, replace)
        return source

    return repair


def _parting(language: str, first: bytes, second: bytes) -> Callable[[bytes], bytes]:
    """A repair that puts a space between two tokens that touch, if their texts start with these patterns."""

    def repair(source: bytes) -> bytes:
        for one, other in pairwise(_tokens(language, source)):
            if one.start + len(one.text) == other.start and re.match(first, one.text) and re.match(second, other.text):
                return _replaced(source, one, one.text + b" ")
        return source

    return repair


def _match_brackets(language: str, source: bytes) -> bytes:
    """Makes `(]` into `()`."""
    due: list[bytes] = []
    for token in _tokens(language, source):
        if token.kind == "SYMBOL" and token.text in CLOSERS:
            due.append(CLOSERS[token.text])
        elif token.kind == "SYMBOL" and token.text in CLOSERS.values() and due and (closer := due.pop()) != token.text:
            return _replaced(source, token, closer)
    return source


def drop_new_characters(source: bytes) -> bytes:
    """Those that the Unicode of this Python lacks."""
    text = source.decode(errors="surrogateescape")
    return "".join(it for it in text if unicodedata.category(it) != "Cn").encode(errors="surrogateescape")


def drop_quote_in_format(source: bytes) -> bytes:
    quotes: list[bytes] = []
    for token in _tokens("python", source):
        if token.kind == "FSTRING_START":
            quotes.append(token.text.lstrip(b"fFtTrR"))
        elif token.kind == "FSTRING_END":
            quotes.pop()
        elif token.kind == "FSTRING_MIDDLE" and quotes[-1] in re.sub(rb"(?s)\\.", b"_", token.text):
            return _replaced(source, token, b"_")
    return source


match_python_brackets = partial(_match_brackets, "python")
match_python3_11_brackets = partial(_match_brackets, "python3.11")

# More than one character or escape: 'ab' or '\nb'. The group is atomic, so that \x41 is not read as \x and 41.
shorten_go_rune = _rewriting("go", "STRING", rb"'(?>\\(x..|u.{4}|U.{8}|\d{3}|.)|.[\x80-\xbf]*).+'", b"'a'")

# Neither touches what may be a valid number, so a number that Gram wrongly refuses is still found.
_DECIMAL = rb"[\d_.]+(e[-+]?[\d_]+)?"
_NO_GO_NUMBER = rb"(?i)(?=\.?\d)(?!(0[bo][\d_]*|0x[\da-f_.]*(p[-+]?[\d_]+)?|%s)(?-i:i)?\Z)" % _DECIMAL
_NO_JAVASCRIPT_NUMBER = rb"(?i)(?=\.?\d)(?!(0b[01_]+|0o[0-7_]+|0x[\da-f_]+|%s)(?-i:n)?\Z)" % _DECIMAL
drop_malformed_go_number = _rewriting("go", "ERROR", _NO_GO_NUMBER, b" ")
drop_malformed_javascript_number = _rewriting("javascript", "ERROR", _NO_JAVASCRIPT_NUMBER, b" ")

drop_high_rust_escape = _rewriting("rust", "STRING", rb"""['"].*\\x[89a-fA-F]""", b'""')
drop_nul_in_c_string = _rewriting("rust", "STRING", rb'c".*(\0|\\0|\\x00|\\u\{[0_]+\})', b'""')
close_c_comment = _rewriting("c", "ERROR", rb"/(\\\s*)*\*", b"/**/")
close_cpp_comment = _rewriting("cpp", "ERROR", rb"/(\\\s*)*\*", b"/**/")
drop_bad_c_universal_name = _parting("c", rb"\\\Z", rb"[uU]")
drop_bad_cpp_universal_name = _parting("cpp", rb"\\\Z", rb"[uU]")
drop_bad_c11_universal_name = _parting("c11", rb"\\\Z", rb"[uU]")
part_lua_number = _parting("lua", rb"\.?\d", rb"\.")
part_rust_prefix = _parting("rust", rb"(?i)(?!r#)(?:[a-z_\x80-\xff][\w\x80-\xff]*|#|'[\w\x80-\xff]+)\Z", rb"['\"#]")

# Before these the grammar decides what a `/` is. After any other token, the token does.
_UNSURE = {b")", b"}", b"++", b"--", b"await", b"yield", b"of", b"let"}
_BEFORE_A_VALUE = {b"case", b"default", b"delete", b"do", b"else", b"extends", b"in", b"instanceof", b"new", b"return"}
_BEFORE_A_VALUE |= {b"throw", b"typeof", b"void", b"this", b"super", b"null", b"true", b"false"}


def drop_unsure_slash(source: bytes) -> bytes:
    last = Token("", 0, b"")
    for token in _tokens("javascript", source):
        is_misplaced = last.text in (b".", b"?.") or (last.kind == "KEYWORD" and last.text not in _BEFORE_A_VALUE)
        if token.kind in ("SYMBOL", "REGEX") and token.text[:1] == b"/" and (is_misplaced or last.text in _UNSURE):
            return _replaced(source, token, b" % ")
        last = token
    return source


def drop_unclosed_regex(source: bytes) -> bytes:
    """Finds a `/` that is a symbol though no value stands before it."""
    last = Token("", 0, b"")
    for token in _tokens("javascript", source):
        follows_value = last.kind not in ("", "SYMBOL", "KEYWORD") or last.text in (b")", b"]", b"`")
        if token.kind == "SYMBOL" and token.text[:1] == b"/" and not follows_value:
            return _replaced(source, token, b" % ")
        last = token
    return source


def drop_unclosed_opener(source: bytes) -> bytes:
    for code, start, length, *_ in _lexer("javascript").lex(source)[1]:
        if code == "unclosed-mode":
            return source[:start] + b";" + source[start + length :]
    return source


def drop_unbalanced_parentheses(source: bytes) -> bytes:
    texts = b"".join(token.text[-1:] for token in _tokens("javascript", source) if token.kind == "SYMBOL")
    brackets = re.sub(rb"[^(){}]", b"", texts)
    while (inner_gone := re.sub(rb"\(\)|\{\}", b"", brackets)) != brackets:
        brackets = inner_gone
    return re.sub(rb"[()]", b" ", source) if brackets and b"`" in texts else source


simplify_private_name = _rewriting("javascript", "PRIVATE_NAME", rb".*\\", b"#a")
# Any body but one of plain characters, or any flags.
simplify_regex = _rewriting("javascript", "REGEX", rb"/.*[^\w\s/]|.*/\w+\Z", b"/a/ ")
part_regex_flags = _parting("javascript", rb"/.+/\w*\Z", rb"[$\\\x80-\xff]")
