"""The findings that wait to be filed, and the order in which they are."""

import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from gram.fuzz.campaign.engines import read_log
from gram.fuzz.campaign.filing import Clerk, Entry
from gram.fuzz.campaign.stint import StintFolder
from gram.fuzz.harness.findings import Finding

SECONDS_TO_MINIMIZE = 10.0


@dataclass
class _Source:
    stint: StintFolder
    is_over: bool = False
    waiting: dict[Path, Finding] = field(default_factory=dict)
    filed: dict[Path, Entry] = field(default_factory=dict)


class Backlog:
    """A stint's folder is removed only when all its findings are in the corpus, so a kill loses none."""

    def __init__(self, clerk: Clerk) -> None:
        self._clerk = clerk
        self._sources: dict[Path, _Source] = {}
        self._filed_by_signature: Counter[str] = Counter()

    def __len__(self) -> int:
        return sum(len(source.waiting) for source in list(self._sources.values()))

    def collect(self, stint: StintFolder, *, is_over: bool) -> None:
        source = self._sources.setdefault(stint.folder, _Source(stint))
        source.is_over = is_over
        for path in stint.findings():
            if path not in source.waiting and path not in source.filed:
                source.waiting[path] = Finding.load(path)
        if is_over:
            for path, launch in sorted(stint.failures(), key=lambda failure: failure[0].stat().st_size):
                trial = stint.job.decode(path.read_bytes())
                source.waiting[path] = Finding(trial, log=read_log(launch))
        self._retire_if_done(source)

    def file_one(self, seconds: float = SECONDS_TO_MINIMIZE) -> Entry | None:
        """Takes the signature that has had the least attention, and of that the shortest text."""
        waiting = [(source, path) for source in self._sources.values() for path in source.waiting]
        if not waiting:
            return None
        source, path = min(waiting, key=lambda item: self._rank(item[0].waiting[item[1]]))
        finding = source.waiting[path]
        entry = source.filed[path] = self._clerk.file(finding, seconds)
        entry.hits += 1
        self._filed_by_signature[finding.signature] += 1
        del source.waiting[path]
        self._retire_if_done(source)
        return entry

    def finish(self, seconds: float) -> None:
        """Files for `seconds` more. After that it still files one of each signature, hardly minimized."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and self.file_one(min(max(left, 1.0), SECONDS_TO_MINIMIZE)):
            pass
        while any(self._rank(it)[0] == 0 for source in self._sources.values() for it in source.waiting.values()):
            self.file_one(1.0)
        for source in self._sources.values():
            self._count_hits(source)

    def _rank(self, finding: Finding) -> tuple[int, int, int]:
        return self._filed_by_signature[finding.signature], finding.end - finding.start, len(finding.trial.source)

    def _retire_if_done(self, source: _Source) -> None:
        if source.is_over and not source.waiting:
            self._count_hits(source)
            del self._sources[source.stint.folder]
            source.stint.remove()

    @staticmethod
    def _count_hits(source: _Source) -> None:
        """Adds the differences that each finding stood for, beyond itself."""
        hits = source.stint.job.statistics().hits
        for path, entry in source.filed.items():
            entry.hits += max(hits.get(path.name, 1) - 1, 0)
