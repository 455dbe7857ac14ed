"""When a campaign must end, and the signals that bring that forward."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

LEAST_OVERRUN = 10.0  # Seconds for filing after the engines' time. A long campaign gets a tenth of its own.
SECONDS_AFTER_A_STOP = 4.0
SECONDS_TO_WRITE = 2.0  # Minimizing ends this much earlier, so that what it has can still be filed.


class CutOff(BaseException):
    """The time is up. No `except Exception` may take it."""


class Clock:
    def __init__(self, seconds: float) -> None:
        self.stopping = threading.Event()
        self.is_interrupted = False
        self._overrun = max(LEAST_OVERRUN, seconds / 10)
        self._end = math.inf

    def filing_seconds(self) -> float:
        """How long minimizing may still go on."""
        return self._end - SECONDS_TO_WRITE - time.monotonic()

    def start(self, seconds: float) -> None:
        self._end = min(self._end, time.monotonic() + seconds + self._overrun)

    def allow_for_a_late_engine(self) -> None:
        """One that had to wait out a hang has only now handed it in."""
        if not self.stopping.is_set():
            self._end = max(self._end, time.monotonic() + SECONDS_AFTER_A_STOP)

    def stop(self) -> None:
        self._end = min(self._end, time.monotonic() + SECONDS_AFTER_A_STOP)
        self.stopping.set()

    @contextmanager
    def cutting_off(self) -> Iterator[None]:
        """Raises CutOff inside the block at the end, even while a lexer hangs."""

        def look(*_: object) -> None:
            if time.monotonic() > self._end:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise CutOff

        before = signal.signal(signal.SIGALRM, look)
        signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)

    @contextmanager
    def stopping_on_signals(self) -> Iterator[None]:
        """The first signal winds the campaign up. A second ends it at once, and the next one files what is left."""
        signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        before = {it: signal.getsignal(it) for it in signals if signal.getsignal(it) != signal.SIG_IGN}

        def wind_up(*_: object) -> None:
            self.is_interrupted = True
            self.stop()
            for it in before:
                signal.signal(it, signal.SIG_DFL)

        for it in before:
            signal.signal(it, wind_up)
        try:
            yield
        finally:
            for it, handler in before.items():
                signal.signal(it, handler)
