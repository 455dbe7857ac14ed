"""What an outside lexer must offer, and the check of one source against it."""

import json
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias

from gram import language_file
from gram.conformance.compare.records import Token
from gram.conformance.execute.lexers import open_lexer
from gram.conformance.oracles.drivers.protocol import RejectedError
from gram.conformance.trial import Setup
from gram.errors import GramError
from gram.install.shell import Command
from gram.records import Output

# As much of one token as both sides can tell.
Fact: TypeAlias = tuple[object, ...]

# Raises RejectedError for a source that the outside lexer does not take.
OutsideLexer: TypeAlias = Callable[[bytes], list[Fact]]


@dataclass(frozen=True, kw_only=True)
class Oracle(ABC):
    language: str
    options: Mapping[str, Any] = field(default_factory=dict)
    name: str
    suffixes: tuple[str, ...]
    real_files: Callable[[], list[Path]] = list  # Files or folders that every machine with this oracle has.
    allows_errors: bool = False  # Otherwise an error in a source that the outside lexer takes is a difference.

    @abstractmethod
    def started(self) -> AbstractContextManager[OutsideLexer]: ...

    @abstractmethod
    def observed(self, output: Output) -> list[Fact]: ...

    @contextmanager
    def checker(self, impl: str) -> Iterator[Callable[[bytes], str | None]]:
        """Gives a function that says where one of Gram's lexers first differs from this oracle on a source."""
        lexer = open_lexer(impl, Setup(language_file.load(self.language), dict(self.options)))
        with self.started() as outside:
            yield lambda source: self._first_difference(outside(source), lexer.lex(source))

    def _first_difference(self, expected: list[Fact], output: Output) -> str | None:
        for index, (theirs, ours) in enumerate(zip_longest(expected, self.observed(output))):
            if theirs != ours:
                return f"token {index}: {self.name} gives {theirs!r:.200}, and Gram gives {ours!r:.200}"
        for code, _, _, line, column, severity in output[1]:
            if severity in ("error", "fatal") and not self.allows_errors:
                return f"{line}:{column}: {self.name} takes this source, and Gram reports {code}"
        return None


@dataclass(frozen=True, kw_only=True)
class DriverOracle(Oracle):
    """An outside lexer behind one of drivers/."""

    command: Callable[[], Command]
    fuzzing_arguments: tuple[str, ...] = ()
    fields: tuple[str, ...] = ("kind", "start", "length", "line", "column", "literal")
    knows_keywords: bool = True

    @contextmanager
    def started(self) -> Iterator[OutsideLexer]:
        with subprocess.Popen(self.command(), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:
            try:
                yield partial(self._ask, driver)
            finally:
                driver.kill()

    def observed(self, output: Output) -> list[Fact]:
        tokens: list[Fact] = list(output[0][:-1])
        if not self.knows_keywords:
            tokens = [("IDENT", *token[1:]) if token[0] == "KEYWORD" else token for token in tokens]
        return list(map(itemgetter(*map(Token._fields.index, self.fields)), tokens))

    def _ask(self, driver: "subprocess.Popen[bytes]", source: bytes) -> list[Fact]:
        assert driver.stdin is not None and driver.stdout is not None
        with suppress(BrokenPipeError):  # Its end is reported below.
            driver.stdin.write(len(source).to_bytes(4, "little") + source)
            driver.stdin.flush()
        lines = []
        while (line := driver.stdout.readline()) != b"\n":
            if not line:
                raise GramError(f"the driver of {self.name} ended with status {driver.wait()}")
            lines.append(line)
        return list(map(self._fact, json.loads(b"[%s]" % b",".join(lines))))

    def _fact(self, item: dict[str, Any]) -> Fact:
        if "diagnostic" in item:
            raise RejectedError
        if "literal_hex" in item:
            item["literal"] = bytes.fromhex(item["literal_hex"])
        elif "literal" in item:
            item["literal"] = item["literal"].encode()
        return tuple(map(item.get, self.fields))
