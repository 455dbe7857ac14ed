"""A pair as it was at an older revision, for `--since`. It runs in a server, which any process can ask.

For Gram's own lexers the server is the older revision's copy of this module. So a request and its answer, each one
JSON message, may gain keys but must keep these:

    {"setup": TABLE, "source_hex": TEXT, "timeout": SECONDS}   ->   {"differences": [TABLE, ...]} or {"error": TEXT}
"""

import json
import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any

from gram.conformance.compare.differences import Difference, differences
from gram.conformance.execute.lexers import LoadedPair
from gram.conformance.execute.pool import Pool
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError
from gram.language import Language

MODULE = "gram.conformance.execute.baseline"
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


# The rest runs in the server.


def main() -> None:
    """Serves until standard input closes."""
    told = json.loads(sys.stdin.readline())
    with Listener(told["address"], authkey=bytes.fromhex(told["key"])) as listener, Pool() as pool:
        threading.Thread(target=_accept, args=(listener, pool), daemon=True).start()
        print("ready", flush=True)
        sys.stdin.read()


def _accept(listener: Listener, pool: Pool) -> None:
    while True:
        with suppress(AuthenticationError, ConnectionError, EOFError):
            threading.Thread(target=_serve, args=(listener.accept(), pool), daemon=True).start()


def _serve(connection: Connection, pool: Pool) -> None:
    with connection, suppress(OSError, EOFError):
        while request := json.loads(connection.recv_bytes()):
            (answer,) = pool.map(lambda it: _answer(it, pool), [request])
            connection.send_bytes(json.dumps(answer).encode())


def _answer(request: dict[str, Any], pool: Pool) -> dict[str, Any]:
    try:
        trial = Trial(_setup(json.dumps(request["setup"])), bytes.fromhex(request["source_hex"]), request["timeout"])
    except ValueError:  # This revision does not know the language, so no difference in it is old.
        return {"differences": []}
    try:
        outcomes = pool.run(trial)
        answer: dict[str, Any] = {"differences": list(map(asdict, differences(*outcomes)))}
        if request.get("evidence"):  # Of where the lexers come from.
            answer["outcomes"] = repr(outcomes)
            loaded = pool.sandbox(trial.setup.pair).call(trial, _loaded_files)
            answer["files"] = loaded if isinstance(loaded, list) else []
    except GramError as error:
        return {"error": str(error)}
    return answer


@lru_cache(maxsize=64)
def _setup(table: str) -> Setup:
    setup = Setup.from_table(json.loads(table))
    setup.language  # noqa: B018 - an option that it does not know is refused here.
    return setup


def _loaded_files(_loaded: LoadedPair, _source: bytes) -> list[str]:
    """The modules and libraries of the process that runs the lexers."""
    modules = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    maps = (line.partition(" /")[2] for line in os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines())
    return sorted({*filter(None, modules), *(f"/{it}" for it in maps if it)})


if __name__ == "__main__":
    from gram.conformance.execute import baseline

    baseline.main()  # By this name, the sandbox can find the function that it is sent.
