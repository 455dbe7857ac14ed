"""gram-pairs.toml, which names each pair once (docs/pairs.md). A command's own options say the same of one pair."""

import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gram import files, language_file, locations
from gram.conformance.pair import FOREIGN_CORPUS, OWN_LEXERS, SIDES, Pair
from gram.conformance.store.causes import Cause
from gram.conformance.trial import CUSTOM, LONGEST_TIMEOUT, PLAIN_LANGUAGE
from gram.errors import GramError
from gram.language_file import Table

FILE_NAME = "gram-pairs.toml"


@dataclass(frozen=True)
class PairSettings:
    """What the user says of a pair. The fields after `causes` are the file's keys, and the command line's options."""

    folder: Path  # Where its lexers and its build run.
    name: str = ""
    causes: tuple[Cause, ...] = ()
    reference: str | None = None
    candidate: str | None = None
    language: str = PLAIN_LANGUAGE
    build: str | None = None
    seeds: Path | None = None
    timeout: float | None = None
    max_len: int | None = None
    ignore: tuple[str, ...] = ()
    ignore_kind: tuple[str, ...] = ()
    map_kind: tuple[tuple[str, str], ...] = ()
    utf8_only: bool = False
    code_points: str | None = None
    both_reject: bool = False

    @property
    def pair(self) -> Pair:
        """Which fields its lexers give is yet to be seen (adapters/probe.py)."""
        return self.laid_over(Pair.of(label=self.name))

    @property
    def corpus(self) -> Path:
        return Path(os.path.relpath(self.folder / FOREIGN_CORPUS)) if self.name else self.pair.corpus

    def laid_over(self, pair: Pair) -> Pair:
        """Gives `pair` with all that is said here, and the rest as it was."""
        code_points = tuple(side for side in SIDES if self.code_points in (side, "both"))
        return pair.ignoring(self.ignore).with_options(
            reference=pair.reference if self.reference is None else self.reference,
            candidate=pair.candidate if self.candidate is None else self.candidate,
            map_kinds=tuple(sorted(dict(pair.map_kinds + self.map_kind).items())),
            ignore_kinds=tuple(sorted({*pair.ignore_kinds, *self.ignore_kind})),
            utf8_only=pair.utf8_only or self.utf8_only or bool(code_points),
            code_points=code_points or pair.code_points,
            both_reject=pair.both_reject or self.both_reject,
        )


def find() -> Path | None:
    """Looks in the current folder, and then in each above it. The file names commands, so a stranger's is left."""
    above = (folder / FILE_NAME for folder in Path.cwd().parents)
    trusted = (path for path in above if path.is_file() and path.stat().st_uid in (0, Path.cwd().stat().st_uid))
    return Path.cwd() / FILE_NAME if Path(FILE_NAME).is_file() else next(trusted, None)


def default_corpus() -> Path:
    """What a command means when it names neither a pair nor a corpus: the user's gram-corpus, if there is one."""
    path = find()
    own = FOREIGN_CORPUS if FOREIGN_CORPUS.is_dir() or not path else Path(os.path.relpath(path.parent / FOREIGN_CORPUS))
    return own if own.is_dir() else locations.default_corpus()


def read(path: Path) -> dict[str, PairSettings]:
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
        return {name: _read_pair(name, table, path.absolute().parent) for name, table in tables.items()}
    except UnicodeDecodeError as error:
        raise GramError(f"{path}: the file must be UTF-8 ({error.reason} at byte {error.start})") from None
    except ValueError as error:
        raise GramError(f"{path}: {error}") from None


def add_cause(settings: PairSettings, cause: Cause) -> None:
    """Appends it, so that the user's comments and layout stay as they are."""
    import tomli_w

    path = (settings.folder / FILE_NAME).resolve()
    old = path.read_bytes()
    keys = ("name", "reason", *(("repair",) if cause.repair else ("match", "replace")))
    header = tomli_w.dumps({settings.name: {}}).strip().removesuffix("]")
    lines = ["", f"[{header}.cause]]", *(f"{key} = {_toml_string(getattr(cause, key))}" for key in keys), ""]
    line_end = "\r\n" if b"\r\n" in old else "\n"
    new = old + line_end.join(lines if old.endswith(b"\n") else ["", *lines]).encode()
    try:
        _read_pair(settings.name, tomllib.loads(new.decode("utf-8-sig"))[settings.name], settings.folder)
    except ValueError as error:
        raise GramError(f"{path} cannot take this cause: {error}") from None
    files.write_whole(path, new)


def _toml_string(text: str) -> str:
    """A pattern reads better in single quotes, where a backslash is itself."""
    import tomli_w

    is_literal = "\\" in text and text.isprintable() and "'" not in text
    return f"'{text}'" if is_literal else tomli_w.dumps({"": text}).partition(" = ")[2].rstrip("\n")


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _are_texts(values: object) -> bool:
    return isinstance(values, list) and all(map(_is_text, values))


_Kind = tuple[str, Callable[[Any], bool]]  # What a key must be, in words and as a test.
_TEXT: _Kind = "a string", _is_text
_TEXTS: _Kind = "a list of strings", _are_texts
_SWITCH: _Kind = "true or false", lambda it: isinstance(it, bool)
_PAIR_KEYS: dict[str, _Kind] = {
    **dict.fromkeys(("reference", "candidate", "language", "build", "seeds"), _TEXT),
    "timeout": (
        f"up to {LONGEST_TIMEOUT:,} seconds",
        lambda it: type(it) in (int, float) and 0 < it <= LONGEST_TIMEOUT,
    ),
    "max_len": ("a whole number above 0", lambda it: type(it) is int and it > 0),
    "ignore": _TEXTS,
    "ignore_kind": _TEXTS,
    "map_kind": ('a table such as { OLD = "NEW" }', lambda it: isinstance(it, dict) and _are_texts([*it.values()])),
    "utf8_only": _SWITCH,
    "code_points": ('"reference", "candidate" or "both"', lambda it: it in (*SIDES, "both")),
    "both_reject": _SWITCH,
    "cause": ("a list of tables, each under [[NAME.cause]]", lambda it: isinstance(it, list)),
}
_CAUSE_KEYS = dict.fromkeys(("name", "reason", "match", "replace", "repair"), _TEXT)


def _read_pair(name: str, table: Table, folder: Path) -> PairSettings:
    if not re.fullmatch(r"\w[\w+-]{0,63}", name) or name == CUSTOM:
        raise ValueError(f"{name!r} cannot name a pair: use up to 64 letters, digits and + - _, but not {CUSTOM!r}")
    _check_keys(name, table, _PAIR_KEYS)
    impls = [table.get(side, own) for side, own in zip(SIDES, OWN_LEXERS, strict=True)]
    if all(impl in OWN_LEXERS for impl in impls):
        raise ValueError(f"{name}: reference or candidate must name a lexer of your own")
    if "language" not in table and any(impl in OWN_LEXERS for impl in impls):
        raise ValueError(f"{name}: language is needed, since one side is Gram's own lexer")
    settings: dict[str, Any] = {key: tuple(it) if isinstance(it, list) else it for key, it in table.items()}
    settings["map_kind"] = tuple(table.get("map_kind", {}).items())
    if "seeds" in table:
        settings["seeds"] = folder / table["seeds"]
    if table.get("language", PLAIN_LANGUAGE) not in language_file.SHIPPED:
        settings["language"] = str(folder / table["language"])
    causes: dict[str, Cause] = {}
    for number, written in enumerate(settings.pop("cause", ()), 1):
        cause = _read_cause(f"{name}.cause {number}", written, folder)
        if causes.setdefault(cause.name, cause) is not cause:
            raise ValueError(f"{name}.cause {number}: name: there is a cause {cause.name!r} already")
    return PairSettings(folder, name, tuple(causes.values()), **settings)


def _read_cause(where: str, table: Table, folder: Path) -> Cause:
    _check_keys(where, table, _CAUSE_KEYS)
    for key in ("name", "reason"):
        if not table.get(key, "").strip():
            raise ValueError(f"{where}: {key} is needed")
    cause = Cause(folder=folder, **table)
    try:
        if ("match" in table) != ("replace" in table):
            raise ValueError("match and replace go together")
        cause.check()
    except ValueError as error:
        raise ValueError(f"{where} ({cause.name}): {error}") from None
    return cause


def _check_keys(where: str, table: object, kinds: dict[str, _Kind]) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{where} must be a table")
    for key, value in table.items():
        if key not in kinds:
            raise ValueError(f"{where}: unknown key {key!r}; the keys are {', '.join(kinds)}")
        if not kinds[key][1](value):
            raise ValueError(f"{where}: {key} must be {kinds[key][0]}")
