"""The JSON form of an outcome: one object to a line, in source order (10.5). Cases and adapters both speak it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from gram.conformance.compare.records import ABSENT, NO_KIND, Diagnostic, Token, named
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.pair import OWN_PAIR, Pair
from gram.records import Output

_NUMBERS = ("line", "column", "flags", "value")


class MalformedError(ValueError):
    """Something is not the JSON form."""


def dumps(outcome: Outcome, source: bytes) -> str:
    return "".join(json.dumps(item) + "\n" for item in objects(outcome, source))


def objects(outcome: Outcome, source: bytes) -> Iterator[dict[str, Any]]:
    if isinstance(outcome, Failure):
        yield {"failure": outcome.kind, "cause": outcome.cause, "message": outcome.detail}
        return
    tokens, diagnostics = named(outcome)
    diagnostics.reverse()
    for token in tokens:
        while diagnostics and (_comes_before(diagnostics[-1], token) or token.kind == "EOF"):
            yield _diagnostic_object(diagnostics.pop())
        item = {key: value for key, value in token._asdict().items() if type(value) in (str, int)}
        yield _given(item) | _text_entry("text", token.text_in(source)) | _text_entry("literal", token.literal)
    yield from map(_diagnostic_object, reversed(diagnostics))


def _comes_before(diagnostic: Diagnostic, token: Token) -> bool:
    return diagnostic.start < token.start and diagnostic.diagnostic not in ("unclosed-bracket", "unclosed-mode")


def _diagnostic_object(it: Diagnostic) -> dict[str, Any]:
    place = {"start": it.start, "length": it.length, "line": it.line, "column": it.column}
    return _given({"diagnostic": it.diagnostic, "severity": it.severity or ABSENT} | place)


def _given(item: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in item.items() if value not in (ABSENT, NO_KIND)}


def _text_entry(key: str, data: bytes | None) -> dict[str, Any]:
    try:
        return {} if data is None else {key: data.decode()}
    except UnicodeDecodeError as error:
        return {f"{key}_hex": error.object.hex()}


def loads(text: str, source: bytes | None = None, pair: Pair = OWN_PAIR) -> Outcome:
    """Reads what `dumps` wrote of an outcome of `pair`. Without the source, a token's text is not looked at."""
    items = parse_lines(text.encode())
    if items and isinstance(items[0], dict) and "failure" in items[0]:
        return Failure(items[0]["failure"], items[0].get("cause", ""), items[0].get("message", ""))
    reader = Reader(pair, spans_text=pair == OWN_PAIR, reads_text=source is not None)
    return reader.read(items, source or b"")


def parse_lines(data: bytes) -> list[Any]:
    with suppress(ValueError, RecursionError):  # One call for all lines takes a third of the time.
        lines = data.strip().split(b"\n")
        if len(items := json.loads(b"[%b]" % b",".join(lines))) == len(lines):
            return list(items)
    items = []
    for number, line in enumerate(data.split(b"\n"), 1):
        try:
            items += [json.loads(line)] if line.strip() else []
        except (ValueError, RecursionError):
            raise MalformedError(f"line {number} is not JSON: {line[:80]!r}") from None
    return items


class Reader:
    """Turns objects into records. A field that is missing, or not compared, holds ABSENT, NO_KIND or None."""

    def __init__(self, pair: Pair, *, spans_text: bool = False, reads_text: bool = True) -> None:
        """With `spans_text`, a token that gives no text has the text that it spans."""
        self._fields = pair.compared
        self._required = pair.required_fields
        # No token has the key None, so looking a field up by these gives ABSENT for one that is not compared.
        self._number_keys = [name if name in self._fields else None for name in _NUMBERS]
        self._reads_literal = "literal" in self._fields
        self._reads_text = reads_text and "text" in self._fields
        # How a record ends if its text is what it spans, and if it has none. Where texts are rare, the two are alike.
        self._spanned = () if "text" in pair.fields else (None,)
        self._textless = self._spanned if spans_text else (None,)

    def read(self, items: Iterable[Any], source: bytes, to_bytes: Callable[[int], int] | None = None) -> Output:
        """`to_bytes` converts offsets that count something else. Raises MalformedError on all but the JSON form."""
        tokens, diagnostics = [], []
        for number, item in enumerate(items, 1):
            try:
                start, length = _span(item)
                if to_bytes:
                    start, length = to_bytes(start), to_bytes(start + length) - to_bytes(start)
                if self._required:
                    self._check_required(item)
                if "diagnostic" in item:
                    line, column = (_integer(item, key) for key in self._number_keys[:2])
                    code, severity = _string(item, "diagnostic"), _string(item, "severity")
                    diagnostics.append((code, start, length, line, column, severity))
                else:
                    tokens.append(self._token(item, start, length, source))
            except ValueError as error:
                raise MalformedError(f"token {number}: {error}, in {repr(item)[:200]}") from None
        return tokens, diagnostics

    def _check_required(self, item: Mapping[Any, Any]) -> None:
        for key in Diagnostic._fields if "diagnostic" in item else Token._fields:
            if key in self._required and item.get(key) is None:
                raise ValueError(f"{key} is required")

    def _token(self, item: Mapping[Any, Any], start: int, length: int, source: bytes) -> Any:
        """Runs for each token of each input, so it makes the plain tuple itself, and tries the usual case first."""
        get = item.get
        kind = get("kind", NO_KIND)
        if type(kind) is not str:
            kind = _string(item, "kind") if "kind" in self._fields else NO_KIND
        line_key, column_key, flags_key, value_key = self._number_keys
        line, column = get(line_key, ABSENT), get(column_key, ABSENT)
        flags, value = get(flags_key, ABSENT), get(value_key, ABSENT)
        if not type(line) is type(column) is type(flags) is type(value) is int:
            line, column, flags, value = (_integer(item, key) for key in self._number_keys)
        has_literal = self._reads_literal and ("literal" in item or "literal_hex" in item)
        record = (kind, start, length, line, column, flags, value, _text(item, "literal") if has_literal else None)
        has_text = self._reads_text and ("text" in item or "text_hex" in item)
        if not has_text or (text := _text(item, "text")) is None:
            return record + self._textless
        return record + (self._spanned if text == source[start : start + length] else (text,))


def _span(item: Any) -> tuple[int, int]:
    if type(item) is not dict and not isinstance(item, Mapping):
        raise ValueError(f"it must be a dict, not {type(item).__name__}")
    start, length = item.get("start"), item.get("length")
    if type(start) is type(length) is int and start >= 0 and length >= 0:
        return start, length
    for key in ("start", "length"):
        if item.get(key) is None:
            raise ValueError(f"{key} is required")
        if _integer(item, key) < 0:
            raise ValueError(f"{key} must not be negative")
    return int(item["start"]), int(item["length"])


def _integer(item: Mapping[Any, Any], key: str | None) -> int:
    value = item.get(key)
    if value is not None and (not isinstance(value, int) or isinstance(value, bool)):
        raise ValueError(f"{key} must be an integer")
    return ABSENT if value is None else int(value)


def _string(item: Mapping[Any, Any], key: str) -> str:
    value = item.get(key, "")
    if not isinstance(value, str):
        raise ValueError(f"{key} must be a string")
    return "".join(value)  # A plain string, whatever class the lexer derived from it.


def _text(item: Mapping[Any, Any], key: str) -> bytes | None:
    if item.get(key) is not None:
        return _string(item, key).encode(errors="surrogatepass")
    if item.get(key := f"{key}_hex") is None:
        return None
    try:
        return bytes.fromhex(_string(item, key))
    except ValueError:
        raise ValueError(f"{key} must be a string of hex digits") from None
