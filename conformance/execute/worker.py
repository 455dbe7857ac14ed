"""The process behind a Sandbox. A child answers requests; when it dies, its parent says so and forks another."""

import os
import signal
import sys
from multiprocessing.connection import Connection
from typing import NoReturn

from gram import language_file
from gram.conformance.execute.lexers import Failure, Lexer, LoadedPair
from gram.conformance.pair import OWN_LEXERS
from gram.conformance.trial import Setup
from gram.errors import GramError

SECONDS_TO_LOAD = 15.0
SECONDS_BETWEEN_LOOKS = 0.25


class PatientPair(LoadedPair):
    """Loading a user's lexer is no part of the time that an input takes."""

    def _open(self, side: int) -> Lexer | Failure:
        if self.setup.pair.impls[side] in OWN_LEXERS:
            return super()._open(side)
        left, _ = signal.setitimer(signal.ITIMER_REAL, SECONDS_TO_LOAD)
        try:
            return super()._open(side)
        finally:
            signal.setitimer(signal.ITIMER_REAL, left)


def supervise(connection: Connection) -> None:
    # Loads the reference and its Unicode data once, so that a child is quick to replace.
    LoadedPair(Setup(language_file.load("gram"))).run(0, "é".encode())
    _end_with_parent()
    while True:
        child = os.fork()
        if child == 0:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            serve(connection)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        try:
            connection.send(("died", status))
        except ConnectionError:
            return  # The Sandbox is gone, and the child left because of that.


def _end_with_parent() -> None:
    """If the Sandbox is killed, a lexer that hangs must not run on until its time is up."""
    parent = os.getppid()

    def look(*_: object) -> None:
        if os.getppid() != parent:
            os.killpg(0, signal.SIGKILL)

    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, SECONDS_BETWEEN_LOOKS, SECONDS_BETWEEN_LOOKS)


def serve(connection: Connection) -> NoReturn:
    loaded = None
    try:
        while True:
            setup, function, source, timeout = connection.recv()
            loaded = PatientPair(setup) if setup else loaded
            assert loaded is not None
            signal.setitimer(signal.ITIMER_REAL, timeout)  # With no handler, it ends even a loop in C.
            answer: tuple[str, object]
            try:
                answer = ("outcome", function(loaded, source))
            except GramError as error:
                answer = ("error", str(error))
            signal.setitimer(signal.ITIMER_REAL, 0)
            connection.send(answer)
    finally:
        os._exit(1)


if __name__ == "__main__":
    supervise(Connection(int(sys.argv[1])))
