"""Language files: TOML to a Language and back. Checks keys and types; the lexers judge the rest."""

import dataclasses
import functools
import tomllib
import types
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

from gram.language import Language, LanguageError

Table: TypeAlias = dict[str, Any]

SHIPPED = ("gram", "python", "c", "json", "cpp", "go", "rust", "javascript", "lua", "sqlite", "python3.11", "c11")

_TYPE_NAMES = {str: "a string", bool: "true or false", int: "an integer", list: "a list", dict: "a table"}


def load(name_or_path: str | Path) -> Language:
    """Reads a shipped language by name, or a language file by path."""
    if isinstance(name_or_path, str) and name_or_path in SHIPPED:
        return _load_shipped(name_or_path)
    path = Path(name_or_path)
    if not path.exists():
        raise LanguageError(f"{path}: no such language file; the shipped languages are {', '.join(SHIPPED)}")
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if not table:
            raise LanguageError("the language file is empty")
        return from_table({"name": path.stem} | table)
    except UnicodeDecodeError as error:
        raise LanguageError(f"{path}: a language file must be UTF-8 ({error.reason} at byte {error.start})") from None
    except RecursionError:
        raise LanguageError(f"{path}: lists or tables are nested too deeply") from None
    except ValueError as error:
        raise LanguageError(f"{path}: {error}") from None


@functools.cache
def _load_shipped(name: str) -> Language:
    return load(Path(__file__).parent / "languages" / f"{name}.toml")


def from_table(table: Mapping[str, Any]) -> Language:
    language: Language = _read(Language, dict(table), "")
    return language


def to_table(language: Language) -> Table:
    """Gives the language as a file would hold it, with no key that is at its default."""
    table: Table = _write(language)
    return table


def dumps(language: Language) -> str:
    import tomli_w  # Only writers pay for the import.

    return tomli_w.dumps(to_table(language))


def with_options(language: Language, options: Mapping[str, Any]) -> Language:
    """Lays `options` over a language: a table changes only the keys that it names."""
    if not options:
        return language
    table = to_table(language)
    for key, value in options.items():
        old = table.get(key)
        table[key] = old | value if isinstance(old, dict) and isinstance(value, dict) else value
    return from_table(table)


def _read(shape: Any, value: Any, where: str) -> Any:
    """Converts what TOML gave to the annotated type `shape`."""
    origin, parts = typing.get_origin(shape), typing.get_args(shape)
    if origin in (types.UnionType, typing.Union):
        return None if value is None else _read(parts[0], value, where)
    if origin is Literal:
        if value not in parts:
            raise LanguageError(f"{where} must be one of {', '.join(map(repr, parts))}, not {value!r}")
        return value
    if origin is tuple:
        return _read_list(parts, list(value) if isinstance(value, tuple) else value, where)
    if origin is dict:
        return {key: _read(parts[1], item, f"{where}.{key!r}") for key, item in _expect(dict, value, where).items()}
    if dataclasses.is_dataclass(shape):
        return _read_table(shape, _expect(dict, value, where), where)
    return _expect(shape, value, where)


def _read_list(parts: tuple[Any, ...], value: Any, where: str) -> tuple[Any, ...]:
    items = _expect(list, value, where)
    if parts[-1] is not ... and len(items) != len(parts):
        raise LanguageError(f"{where} must hold {len(parts)} items, not {len(items)}")
    return tuple(_read(parts[0], item, f"{where}[{index}]") for index, item in enumerate(items))


def _read_table(model: Any, table: Table, where: str) -> Any:
    fields = {field.name: field for field in dataclasses.fields(model)}
    prefix = f"{where}." if where else ""
    for key in table:
        if key not in fields:
            raise LanguageError(f"unknown key {prefix + key!r}; the keys here are {', '.join(fields)}")
    for key, field in fields.items():
        if key not in table and default_of(field) is dataclasses.MISSING:
            raise LanguageError(f"{prefix + key} is missing")
    return model(**{key: _read(fields[key].type, value, prefix + key) for key, value in table.items()})


def _expect(kind: type, value: Any, where: str) -> Any:
    if type(value) is not kind:
        raise LanguageError(f"{where} must be {_TYPE_NAMES[kind]}, not {value!r:.60}")
    return value


def _write(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_write(item) for item in value]
    if isinstance(value, dict):
        return {key: _write(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        items = ((field, getattr(value, field.name)) for field in dataclasses.fields(value))
        return {field.name: _write(item) for field, item in items if item != default_of(field)}
    return value


def default_of(field: dataclasses.Field[Any]) -> Any:
    return field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
