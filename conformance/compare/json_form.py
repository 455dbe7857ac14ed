"""The JSON form of an outcome: one object to a line, in source order (10.5)."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gram.conformance.execute.lexers import ABSENT, NO_KIND, Failure, Outcome
from gram.records import DiagnosticRecord, Output, TokenRecord


def dumps(outcome: Outcome, source: bytes) -> str:
    return "".join(json.dumps(item) + "\n" for item in objects(outcome, source))


def objects(outcome: Outcome, source: bytes) -> Iterator[dict[str, Any]]:
    if isinstance(outcome, Failure):
        yield {"failure": outcome.kind, "cause": outcome.cause, "message": outcome.detail}
        return
    tokens, diagnostics = outcome
    given = 0
    for token in tokens:
        while given < len(diagnostics) and (diagnostics[given][1] < token[1] or token[0] == "EOF"):
            yield diagnostic_object(diagnostics[given])
            given += 1
        yield token_object(token, source)
    yield from map(diagnostic_object, diagnostics[given:])


def token_object(token: TokenRecord, source: bytes) -> dict[str, Any]:
    kind, start, length, line, column, flags, value, literal = token[:8]
    (text,) = token[8:] or (source[start : start + length],)
    item = {"kind": kind, "start": start, "length": length, "line": line, "column": column}
    return _given(item | {"flags": flags, "value": value}) | _text("text", text) | _text("literal", literal)


def diagnostic_object(diagnostic: DiagnosticRecord) -> dict[str, Any]:
    code, start, length, line, column, severity = diagnostic
    place = _given({"start": start, "length": length, "line": line, "column": column})
    return {"diagnostic": code} | ({"severity": severity} if severity else {}) | place


def _given(item: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in item.items() if value not in (ABSENT, NO_KIND)}


def loads(text: str, source: bytes | None = None) -> Outcome:
    """Raises ValueError, naming the line, on anything but the JSON form.

    A token whose text is not what it spans in `source` keeps that text as a ninth item, and so equals no true one.
    """
    output: Output = ([], [])
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            item = json.loads(line)
            if not isinstance(item, dict):
                raise ValueError("it must be a JSON object")
            if "failure" in item:
                return Failure(item["failure"], item.get("cause", ""), item.get("message", ""))
            _add(item, output, source)
        except KeyError as error:
            raise ValueError(f"line {number}: the key {error} is missing") from None
        except (ValueError, TypeError, AttributeError) as error:
            raise ValueError(f"line {number}: {error}") from None
    return output


def _add(item: Mapping[str, Any], output: Output, source: bytes | None) -> None:
    start, length, line, column = _integers(item, ("start", "length", "line", "column"))
    if "diagnostic" in item:
        output[1].append((item["diagnostic"], start, length, line, column, item["severity"]))
        return
    flags, value = _integers(item, ("flags", "value"))
    token: Any = (item["kind"], start, length, line, column, flags, value, _bytes(item, "literal"))
    text = _bytes(item, "text")
    if source is not None and text not in (None, source[start : start + length]):
        token += (text,)
    output[0].append(token)


def _integers(item: Mapping[str, Any], keys: Iterable[str]) -> Iterator[int]:
    for key in keys:
        if type(item[key]) is not int:
            raise ValueError(f"{key} must be an integer, not {item[key]!r}")
        yield item[key]


def _bytes(item: Mapping[str, Any], key: str) -> bytes | None:
    if f"{key}_hex" in item:
        return bytes.fromhex(item[f"{key}_hex"])
    return item[key].encode() if key in item else None


def _text(key: str, data: bytes | None) -> dict[str, Any]:
    if data is None:
        return {}
    try:
        return {key: data.decode()}
    except UnicodeDecodeError:
        return {f"{key}_hex": data.hex()}
