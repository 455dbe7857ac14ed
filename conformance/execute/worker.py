"""The process behind a Sandbox. It forks a child to answer requests, keeps it (keeper.py), and says how it ended."""

import ctypes
import mmap
import os
import pickle
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Literal, NoReturn, TypeAlias

import gram
from gram import language_file
from gram.conformance.execute import keeper
from gram.conformance.execute.lexers import Failure, Lexer, LoadedPair
from gram.conformance.pair import OWN_LEXERS
from gram.conformance.trial import Setup
from gram.errors import GramError

MEMORY_PER_BYTE = 1000  # The records of a large source take far more room than the source.

# A request is (id, setup, function, source), where a setup of None is that of the request before. Each reply to it is
# (id, kind, content), and starts the clock again:
#   began     comes first, so a child that ends without it ended while idle. It comes again after "loading".
#   loading   A user's lexer is being loaded, which is no part of the time that an input takes.
#   part      What the function wants kept even if the child dies.
#   answer    What the function returned, or else
#   error     the message of the GramError that it raised.
ReplyKind: TypeAlias = Literal["began", "loading", "part", "answer", "error"]


class ReportingPair(LoadedPair):
    reply: Callable[[ReplyKind, object], None]

    def _open(self, side: int) -> Lexer | Failure:
        if self.setup.pair.impls[side] in OWN_LEXERS:
            return super()._open(side)
        self.reply("loading", None)
        lexer = super()._open(side)
        self.reply("began", None)
        return lexer


class _Worker:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._keeper = keeper.Keeper()
        self._longest_source = ctypes.c_uint64.from_buffer(mmap.mmap(-1, 8))  # The child writes it.
        self._loaded: ReportingPair | None = None

    def run(self) -> None:
        """Each child has a connection of its own, so what one leaves half written reaches no other's reader."""
        while descriptors := socket.recv_fds(self._control, 1, 1)[1]:
            with suppress(EOFError, ConnectionError):  # The Sandbox has given this child up.
                with Connection(descriptors[0]) as connection:
                    request_id, proven = connection.recv()
                    self._preload(proven)
                    self._longest_source.value = 0
                    if (child := os.fork()) == 0:
                        self._serve(connection)
                excess = self._watch(child)
                self._control.send(pickle.dumps((request_id, self._keeper.status, excess)))

    def _preload(self, proven: Setup | None) -> None:
        """The reference is slow to open a language. Once a child has, to do it here spares the children to come."""
        if proven and not self._has_loaded(proven):
            self._loaded = ReportingPair(proven)
            self._loaded.lexer(0)

    def _has_loaded(self, setup: Setup) -> bool:
        return self._loaded is not None and self._loaded.setup.runs_like(setup)

    def _watch(self, child: int) -> Failure | None:
        failure = None
        for family in self._keeper.watch(child):
            if excess := keeper.excess_of(family, keeper.MOST_MEMORY + MEMORY_PER_BYTE * self._longest_source.value):
                failure = Failure("crash", excess.cause, excess.message)
            if excess or select.select([self._control], [], [], 0)[0]:  # The Sandbox wants another child, or is gone.
                keeper.end_descendants(os.getpid())
        return failure

    def _serve(self, connection: Connection) -> NoReturn:
        try:
            self._control.close()
            os.set_inheritable(connection.fileno(), False)
            signal.pthread_sigmask(signal.SIG_SETMASK, [])
            while True:
                self._answer(connection)
        except EOFError:
            pass
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _answer(self, connection: Connection) -> None:
        def reply(kind: ReplyKind, content: object) -> None:
            connection.send_bytes(pickle.dumps((request_id, kind, content)))

        request_id, work = connection.recv()
        reply("began", None)
        setup, function, source = pickle.loads(work)  # It may import a lexer, which may fail.
        self._longest_source.value = max(self._longest_source.value, len(source))
        if setup and not self._has_loaded(setup):
            self._loaded = ReportingPair(setup)
        assert self._loaded is not None
        self._loaded.reply = reply
        try:
            reply("answer", function(self._loaded, source))
        except GramError as error:
            reply("error", str(error))


def main(control: str, lexers: str = "") -> None:
    """`lexers` is a folder with another `reference` and `_native`. Only children import those, each afresh."""
    if lexers:
        gram.__path__.insert(0, lexers)
        sys.modules.pop("gram._native", None)
    else:  # Loads the reference and its Unicode data once, so that a child is quick to replace.
        LoadedPair(Setup(language_file.load("gram"))).run(0, "é".encode())
    _Worker(socket.socket(fileno=int(control))).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
