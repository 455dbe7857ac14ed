"""Runs a campaign. Each job is a thread that runs stints; the main thread files what they find."""

import itertools
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gram.conformance.store.causes import Cause
from gram.conformance.store.corpus import Corpus, read_repeats, write_repeats
from gram.conformance.store.status import SETTLED, is_grave
from gram.errors import GramError
from gram.fuzz.campaign.backlog import Backlog
from gram.fuzz.campaign.clock import Clock, CutOff
from gram.fuzz.campaign.filing import SECONDS_TO_MINIMIZE, Filer
from gram.fuzz.campaign.progress import Progress
from gram.fuzz.campaign.samples import Samples, take_samples
from gram.fuzz.campaign.schedule import OneStintEach, Schedule, Target, schedule_of, targets_of
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.campaign.state import State, open_state
from gram.fuzz.campaign.stint import Stint, StintFolder
from gram.fuzz.campaign.summary import Summary, describe_entry, summarize
from gram.fuzz.campaign.tally import Tally
from gram.fuzz.harness.job import Job
from gram.fuzz.harness.judge import History

LEAST_FREE_BYTES = 16 << 20  # An engine that cannot save a crash says so only in a log that it cannot write.
TIMELINE_POINTS = 240


def run_campaign(settings: Settings, corpus: Corpus) -> Summary:
    targets = targets_of(settings)
    with open_state(settings.state) as state:
        _prepare(targets, settings, corpus, state)
        with Filer(corpus, settings.pair, settings.timeout) as filer, Progress(settings.seconds) as progress:
            campaign = _Campaign(settings, targets, corpus, state, filer, progress)
            campaign.run()
    return summarize(
        settings,
        corpus,
        campaign.tally,
        list(filer.entries.values()),
        cause_hits={it: filer.cause_hits[it] for it in filer.explainer.causes},
        problems=campaign.problems,
        backlog=campaign.backlog,
        set_aside=state.set_aside,
        interrupted=campaign.clock.is_interrupted,
    )


def _prepare(targets: list[Target], settings: Settings, corpus: Corpus, state: State) -> None:
    """Seeds the pools from the corpus and the user's files."""
    if "afl" in settings.engines and not shutil.which("afl-fuzz"):
        raise GramError("afl-fuzz is missing; install the package afl++")
    for target in {target.key[:2]: target for target in targets}.values():
        job = Job(state.root, target.harness, target.setup)
        job.binary(target.engine)
        if target.harness.per_language:
            cases = [*corpus.accepted(target.setup.folder), *corpus.divergences(target.setup.folder)]
            sources = [it.trial.source for it in cases if it.status == "accepted" or not is_grave(it.signature)]
            state.pool(target.harness.name, target.setup).add(map(job.encode, [*sources, *settings.seeds]))


class _Campaign:
    def __init__(
        self, settings: Settings, targets: list[Target], corpus: Corpus, state: State, filer: Filer, progress: Progress
    ) -> None:
        self.tally = Tally(targets)
        self.backlog = Backlog(state, settings.pair, corpus.today)
        self.clock = Clock(settings.seconds)
        self.problems: list[str] = []
        self._settings, self._targets, self._corpus = settings, targets, corpus
        self._state, self._filer, self._progress = state, filer, progress
        self._samples: dict[str, Samples] = {}  # By language.
        self._stint_numbers = itertools.count()
        self._filing = threading.Lock()  # Held while the filer's cases change.
        self._announced: set[str] = set()

    def run(self) -> None:
        with self.clock.stopping_on_signals():
            with self._noting_problems(), suppress(CutOff):
                self._take_up_old_findings()
                with self.clock.cutting_off():
                    self._samples = take_samples(self._filer.sandbox, self._settings, self.backlog.add)
            self.clock.start(self._settings.seconds)
            schedule = schedule_of(self._targets, self._settings)
            jobs = [threading.Thread(target=self._run_job, args=[schedule, job]) for job in range(self._settings.jobs)]
            with self._watched():
                for job in jobs:
                    job.start()
                with self._noting_problems(), suppress(CutOff):
                    self._file_findings(jobs)
                for job in jobs:
                    job.join()
        for ticket in self.backlog.tickets.values():
            for entry in ticket.entries:
                entry.hits += ticket.hits - 1

    def _take_up_old_findings(self) -> None:
        """Those that earlier campaigns left, and the repeats of cases that have been settled or fixed since."""
        self.backlog.load()
        for folder in self._state.abandoned_stints():
            StintFolder(folder, self._state, self.backlog).salvage()
        entries = self._filer.entries.values()
        held = {self._corpus.repeats_path(it.case) for it in entries if it.standing in ("open", "unconfirmed")}
        with self._corpus.editing():
            for path in set(self._corpus.repeats_paths()) - held:
                repeats = read_repeats(path)
                if all(self._corpus.today.trial(it.trial).setup.pair == self._settings.pair for it in repeats):
                    for finding in repeats:
                        self.backlog.add(finding)
                    write_repeats(path, [])

    def _file_findings(self, jobs: list[threading.Thread]) -> None:
        self._filer.minimizer.seconds_left = self.clock.filing_seconds
        while any(job.is_alive() for job in jobs):
            if not self._file_one():
                time.sleep(0.1)
        self.clock.allow_for_a_late_engine()
        while self._file_one():
            pass
        with self.clock.cutting_off():
            self._filer.group_open_cases()

    def _file_one(self) -> bool:
        # As the end nears, each signature that has no case yet gets its share of what is left.
        share = self.clock.filing_seconds() / (1 + self.backlog.untouched_signatures)
        if share <= 0 or not (ticket := self.backlog.take()):
            return False
        started = time.monotonic()
        # A campaign that counts inputs should give the same cases on a slow machine.
        seconds = min(share, SECONDS_TO_MINIMIZE * (10 if self._settings.runs else 1))
        with self.clock.cutting_off():
            decision = self._filer.decide(ticket.finding, seconds)
        if decision is None:
            return True
        with self._filing:
            entries = self._filer.carry_out(decision)
            for entry in entries:
                entry.hits += 1
        self.backlog.retire(ticket, entries, time.monotonic() - started)
        return True

    def _run_job(self, schedule: Schedule | OneStintEach, job: int) -> None:
        with self._noting_problems():
            while not self.clock.stopping.is_set() and (turn := schedule.next_stint(job)):
                self._run_stint(*turn)

    def _run_stint(self, target: Target, seconds: float) -> None:
        with self._filing:
            repeats = [finding for entry in self._filer.entries.values() for finding in entry.repeats]
            history = History(self._filer.explainer.copy(), repeats, self._samples.get(target.setup.folder, {}))
        seed = (self._settings.seed << 20) + next(self._stint_numbers)
        stint = Stint(target, self._settings, self._state, self.backlog, history, seed)
        self.tally.begin(stint)
        try:
            stint.run(seconds, self.clock.stopping)
        finally:
            self.tally.end(stint)
            with self._filing:
                for repair, hits in zip(history.explainer.repairs, stint.job.statistics().repairs, strict=False):
                    if isinstance(repair, Cause):
                        self._filer.cause_hits[repair] += hits
                    else:
                        self._filer.entries[repair.case.label].hits += hits
            stint.end()

    @contextmanager
    def _noting_problems(self) -> Iterator[None]:
        """Any failure stops the campaign and breaks its verdict, and what was found is still reported."""
        try:
            yield
        except Exception as error:
            problem = str(error) if isinstance(error, GramError | OSError) else repr(error)
            if problem not in self.problems:
                self.problems.append(problem)
            self.clock.stop()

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
        spacing = min(self._settings.seconds / TIMELINE_POINTS, sample.seconds / 10)
        if not timeline or sample.seconds >= timeline[-1].seconds + spacing:
            timeline.append(sample)
        hit = [entry for entry in list(self._filer.entries.values()) if entry.hits and entry.standing not in SETTLED]
        self._progress.update(sample, len(hit), len(self.backlog))
        for entry in hit:
            if entry.case.label not in self._announced:
                self._announced.add(entry.case.label)
                self._progress.say(describe_entry(entry))
        if shutil.disk_usage(self._state.root).free < LEAST_FREE_BYTES:
            raise GramError(f"the disk that holds {self._state.root} is full")
