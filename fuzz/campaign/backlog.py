"""The findings that wait to be filed, and the order in which they are.

Invariant 2: guesses order the work, and never excuse. A finding leaves the state folder only through `Backlog.retire`,
which takes what filing made of it: a case that stores it, or a repair that explains it.
"""

import heapq
import threading
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from gram import files
from gram.conformance.pair import Pair
from gram.conformance.store.finding import Finding
from gram.conformance.store.status import is_grave
from gram.conformance.store.today import Today
from gram.fuzz.campaign.filing import Entry
from gram.fuzz.campaign.state import State

HEAD_START = 10.0  # Seconds that crashes may take, beyond those that all other findings have had.


@dataclass(order=True)
class Ticket:
    size: int
    path: Path
    finding: Finding = field(compare=False)
    hits: int = field(default=1, compare=False)  # The differences that it stands for.
    entries: list[Entry] = field(default_factory=list, compare=False)  # The cases that took it, once it is filed.


class Backlog:
    """Stints add to it, each from its own thread."""

    def __init__(self, state: State, pair: Pair, today: Today) -> None:
        self.tickets: dict[Path, Ticket] = {}  # Filed ones too.
        self._state = state
        self._pair = pair
        self._today = today
        self._waiting: dict[str, list[Ticket]] = {}  # A heap for each signature.
        self._seconds: Counter[str] = Counter()
        self._retired = 0
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self.tickets) - self._retired

    @property
    def untouched_signatures(self) -> int:
        with self._lock:
            return sum(signature not in self._seconds for signature in self._waiting)

    def load(self) -> None:
        """Takes up what earlier campaigns left."""
        for path in self._state.unfiled.inputs():
            try:
                data = path.read_bytes()
                if path != self._state.unfiled.path(data):
                    raise ValueError("it has changed since it was written")
                self._queue(path, Finding.loads(data))
            except FileNotFoundError:
                continue  # Another campaign has just filed it.
            except ValueError as error:
                self._state.put_aside(path, f"this finding cannot be read: {error}")

    def add(self, finding: Finding) -> Ticket | None:
        """Gives None for a finding of another pair, which waits for a campaign on that one."""
        data = finding.dumps()
        path = self._state.unfiled.path(data)
        if path not in self.tickets:
            files.write_whole(path, data)
        return self._queue(path, finding)

    def take(self) -> Ticket | None:
        """Crashes come first. Then the signature that has had the least time, and of that the shortest input."""
        with self._lock:
            if not self._waiting:
                return None
            grave = sum(seconds for signature, seconds in self._seconds.items() if is_grave(signature))
            are_crashes_due = grave <= HEAD_START + self._seconds.total() - grave

            def rank(signature: str) -> tuple[bool, int, Ticket]:
                is_due = is_grave(signature) == are_crashes_due
                return not is_due, int(2 * self._seconds[signature]), self._waiting[signature][0]

            signature = min(self._waiting, key=rank)
            ticket = heapq.heappop(self._waiting[signature])
            if not self._waiting[signature]:
                del self._waiting[signature]
            return ticket

    def retire(self, ticket: Ticket, entries: list[Entry], seconds: float) -> None:
        """`entries` is empty if a cause or the baseline excuses it, or it was confirmed and has been fixed."""
        self._state.unfiled.discard(ticket.path)
        with self._lock:
            ticket.entries = entries
            self._seconds.update({ticket.finding.signature: seconds})
            self._retired += 1

    def _queue(self, path: Path, finding: Finding) -> Ticket | None:
        if (trial := self._today.trial(finding.trial)) is not finding.trial:
            # Other options may be just what ends this difference, and it is no mystery then that it does not show.
            finding = replace(
                finding, trial=trial, is_confirmed=finding.is_confirmed or not is_grave(finding.signature)
            )
        with self._lock:
            if finding.trial.setup.pair == self._pair and path not in self.tickets:
                ticket = self.tickets[path] = Ticket(len(finding.trial.source), path, finding)
                heapq.heappush(self._waiting.setdefault(finding.signature, []), ticket)
            return self.tickets.get(path)
