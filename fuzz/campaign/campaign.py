"""Runs a campaign. Each job is a thread that runs stints; the main thread files what they find."""

import itertools
import queue
import shutil
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from gram.conformance.store.corpus import Corpus
from gram.errors import GramError
from gram.fuzz.campaign.backlog import Backlog
from gram.fuzz.campaign.filing import Clerk
from gram.fuzz.campaign.progress import Progress
from gram.fuzz.campaign.schedule import Schedule, Target, targets_of
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.campaign.state import State, open_state
from gram.fuzz.campaign.stint import Stint, StintFolder
from gram.fuzz.campaign.summary import Summary, describe_case, summarize
from gram.fuzz.campaign.tally import Tally
from gram.fuzz.harness.job import Job

LEAST_FREE_BYTES = 16 << 20  # An engine that cannot save a crash says so only in a log that it cannot write.
SAMPLES = 240


def run_campaign(settings: Settings, corpus: Corpus) -> Summary:
    targets = targets_of(settings)
    with open_state(settings.state) as state:
        _prepare(targets, settings, corpus, state)
        with Clerk(corpus, settings.pair, settings.timeout) as clerk, Progress(settings.seconds) as progress:
            campaign = _Campaign(settings, targets, state, clerk, progress)
            campaign.run()
    return summarize(
        settings,
        corpus,
        campaign.tally,
        list(clerk.entries.values()),
        problems=campaign.problems,
        backlog=len(campaign.backlog),
        interrupted=campaign.interrupted,
    )


def _prepare(targets: list[Target], settings: Settings, corpus: Corpus, state: State) -> None:
    """Builds the harnesses before the clock starts, and seeds the pools from the corpus and the user's files."""
    for program in ("setpriv", *(["afl-fuzz"] if "afl" in settings.engines else [])):
        if not shutil.which(program):
            raise GramError(
                f"{program} is missing; install the package {'afl++' if 'afl' in program else 'util-linux'}"
            )
    for target in {target.key[:2]: target for target in targets}.values():
        job = Job(state.root, target.harness, target.setup)
        job.binary(target.engine)
        if target.harness.per_language:
            cases = [*corpus.accepted(target.setup.folder), *corpus.divergences(target.setup.folder)]
            sources = [case.trial.source for case in cases if not case.signature.startswith(("crash", "hang"))]
            state.pool(target.harness.name, target.setup).add(map(job.encode, [*sources, *settings.seeds]))


class _Campaign:
    def __init__(
        self, settings: Settings, targets: list[Target], state: State, clerk: Clerk, progress: Progress
    ) -> None:
        self.tally = Tally(targets)
        self.backlog = Backlog(clerk)
        self.problems: list[str] = []
        self.interrupted = False
        self._settings = settings
        self._state = state
        self._clerk = clerk
        self._progress = progress
        self._schedule = Schedule(targets, settings.seconds, settings.jobs)
        self._stint_numbers = itertools.count()
        self._ended: queue.SimpleQueue[StintFolder] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._announced: set[str] = set()

    def run(self) -> None:
        for folder in self._state.adopt_stints(self._settings.pair):
            self._ended.put(StintFolder(folder))
        jobs = [threading.Thread(target=self._run_job, args=[job], daemon=True) for job in range(self._settings.jobs)]
        with self._stopping_on_signals(), self._watched():
            for job in jobs:
                job.start()
            with self._noting_problems():
                while any(job.is_alive() for job in jobs):
                    self._collect()
                    if not self.backlog.file_one():
                        time.sleep(0.1)
            for job in jobs:
                job.join()
            with self._noting_problems():
                self._collect()
                self.backlog.finish(2.0 if self._stop.is_set() else max(10.0, self._settings.seconds / 10))

    def _run_job(self, job: int) -> None:
        with self._noting_problems():
            while not self._stop.is_set() and (turn := self._schedule.next_stint(job)):
                target, seconds = turn
                seed = (self._settings.seed << 20) + next(self._stint_numbers)
                stint = Stint(target, self._settings, self._state, seed)
                self.tally.begin(stint)
                try:
                    stint.run(seconds, self._stop)
                finally:
                    self.tally.end(stint)
                    self._ended.put(stint)

    def _collect(self) -> None:
        while not self._ended.empty():
            self.backlog.collect(self._ended.get(), is_over=True)
        for stint in self.tally.running():
            self.backlog.collect(stint, is_over=False)

    @contextmanager
    def _noting_problems(self) -> Iterator[None]:
        """Any failure stops the campaign and breaks its verdict, and what was found is still reported."""
        try:
            yield
        except Exception as error:
            problem = str(error) if isinstance(error, GramError | OSError) else repr(error)
            if problem not in self.problems:
                self.problems.append(problem)
            self._stop.set()

    @contextmanager
    def _stopping_on_signals(self) -> Iterator[None]:
        """The first signal winds the campaign up. A second ends it at once, and the next one files what is left."""
        signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        before = {it: signal.getsignal(it) for it in signals if signal.getsignal(it) != signal.SIG_IGN}

        def wind_up(*_: object) -> None:
            self.interrupted = True
            self._stop.set()
            for it in before:
                signal.signal(it, signal.SIG_DFL)

        for it in before:
            signal.signal(it, wind_up)
        try:
            yield
        finally:
            for it, handler in before.items():
                signal.signal(it, handler)

    @contextmanager
    def _watched(self) -> Iterator[None]:
        done = threading.Event()

        def watch() -> None:
            while not done.wait(0.5):
                with self._noting_problems():
                    self._look()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()
            self.tally.timeline.append(self.tally.sample())

    def _look(self) -> None:
        sample, timeline = self.tally.sample(), self.tally.timeline
        if not timeline or sample.seconds >= timeline[-1].seconds + self._settings.seconds / SAMPLES:
            timeline.append(sample)
        hit = [entry.case for entry in list(self._clerk.entries.values()) if entry.hits]
        self._progress.update(sample, len(hit), len(self.backlog))
        for case in hit:
            if case.label not in self._announced:
                self._announced.add(case.label)
                self._progress.say(describe_case(case))
        if shutil.disk_usage(self._state.root).free < LEAST_FREE_BYTES:
            raise GramError(f"the disk that holds {self._state.root} is full")
