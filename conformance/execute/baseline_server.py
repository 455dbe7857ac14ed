"""Runs the older lexers of a `Baseline`.

For Gram's own lexers the server is the older revision's copy of this module. So a request and its answer, each one
JSON message, may gain keys but must keep these:

    {"setup": TABLE, "source_hex": TEXT, "timeout": SECONDS}   ->   {"differences": [TABLE, ...]} or {"error": TEXT}
"""

import json
import os
import sys
import threading
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import Any

from gram.conformance.compare.differences import differences
from gram.conformance.execute.lexers import LoadedPair
from gram.conformance.execute.pool import Pool
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError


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
    from gram.conformance.execute import baseline_server

    baseline_server.main()  # By this name, the sandbox can find the function that it is sent.
