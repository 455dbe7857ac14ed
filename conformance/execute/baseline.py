"""A pair as it was at an older revision, for `--since`. It runs in baseline_server.py, which any process can ask."""

import json
import os
import secrets
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from multiprocessing.connection import Client, Connection
from pathlib import Path
from typing import Any

from gram.conformance.compare.differences import Difference
from gram.conformance.trial import Trial
from gram.errors import GramError
from gram.language import Language

MODULE = "gram.conformance.execute.baseline_server"
# An engine that waited out a whole timeout for the older lexers would take that for a hang of today's.
SHARE_OF_TIMEOUT = 0.3

_KEPT = ("signature", "field", "stream", "start", "end", "reach")
_FAULTS = ("crash", "hang", "exception", "check")


@dataclass(frozen=True)
class Baseline:
    revision: str
    address: str
    key: bytes
    timeout: float
    impls: tuple[str, str]  # As they were then,
    languages: Mapping[str, Language]  # and so are these, by folder.

    def worse(self, trial: Trial, found: list[Difference]) -> list[Difference]:
        """Those of `found` that the older lexers do not share."""
        if not found:
            return []
        share = 1 if any(it.field == "hang" for it in found) else SHARE_OF_TIMEOUT
        old = [Difference(**{key: it[key] for key in _KEPT}) for it in self.ask(trial, share)["differences"]]
        return [it for it in found if not any(_is_shared(it, other) for other in old)]

    def ask(self, trial: Trial, share: float = 1, **more: object) -> dict[str, Any]:
        pair = trial.setup.pair.with_options(reference=self.impls[0], candidate=self.impls[1])
        setup = replace(trial.setup, base=self.languages.get(trial.setup.folder, trial.setup.base), pair=pair)
        request = {"setup": setup.to_table(), "source_hex": trial.source.hex(), "timeout": share * self.timeout}
        try:
            connection = _connection(self.address, self.key, os.getpid(), threading.get_ident())
            connection.send_bytes(json.dumps(request | more).encode())
            answer: dict[str, Any] = json.loads(connection.recv_bytes())
        except (OSError, EOFError):
            answer = {"error": "the process that runs the lexers has ended"}
        except BaseException:
            _connection.cache_clear()  # The answer to this request must not pass for the next one's.
            raise
        if "error" in answer:
            raise GramError(f"at {self.revision}, {answer['error']}")
        return answer


def _is_shared(new: Difference, old: Difference) -> bool:
    """Mending one difference may uncover another, so whatever lies where the older lexers were apart counts as old."""
    if new.field in _FAULTS:
        return new.signature == old.signature
    if old.stream == "outcome":
        return True
    is_same = (new.stream, new.field, new.start) == (old.stream, old.field, old.start)
    return new.stream != "outcome" and (is_same or old.start <= new.start < old.reach)


@cache
def _connection(address: str, key: bytes, _process: int, _thread: int) -> Connection:
    return Client(address, authkey=key)


@contextmanager
def serving(python: Sequence[str | Path], folder: Path, variables: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
    """Starts a server with the command `python`. Gives its address and its key."""
    address, key = f"\0gram-{secrets.token_hex(8)}", secrets.token_bytes(16)
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*python, "-m", MODULE], cwd=folder, env=variables, stdin=pipe, stdout=pipe, text=True, start_new_session=True
    ) as server:
        assert server.stdin and server.stdout
        print(json.dumps({"address": address, "key": key.hex()}), file=server.stdin, flush=True)
        if not server.stdout.readline():
            raise GramError("the process that runs the older lexers did not start")
        yield address, key
