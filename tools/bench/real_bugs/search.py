"""One search: Gram or the language's own fuzzer looks for one bug, and stops when it has found that very bug."""

import os
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from gram import language_file
from gram.conformance.compare.differences import differences
from gram.conformance.execute.sandbox import Sandbox, open_sandbox
from gram.conformance.store.finding import Finding
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError
from gram.fuzz.campaign.engines import read_log
from gram.fuzz.campaign.state import Pool
from gram.fuzz.generate.learning import Learner
from gram.fuzz.harness.job import Job
from gram.tools.bench.contestants import CONTESTANTS, Clock, Progress, new_launch, race, run_timed
from gram.tools.bench.real_bugs.bugs import Bug
from gram.tools.bench.real_bugs.runtimes import RUNTIMES


class Search:
    """`folder` is the runtime's, in which its pair must have been allowed to run."""

    def __init__(self, bug: Bug, folder: Path, judge: Sandbox, limit: float) -> None:
        self._bug, self._folder, self._judge, self._limit = bug, folder, judge, limit
        self._setup = Setup(language_file.load("gram"), pair=RUNTIMES[bug.runtime].pair)  # As with no language named.
        self._seeds = [path.read_bytes() for path in bug.seed_files]
        self._peer_works = False
        if not self.is_the_bug(bug.example.encode()):
            raise GramError(f"{bug.name}: its example does not show it")
        if any(map(self._differ, self._seeds)):
            raise GramError(f"{bug.name}: the releases differ on a seed")

    def by_gram(self, seed: int, scratch: Path) -> float | None:
        """As the first stint of `gram fuzz`. Only what the harness saves as a finding counts."""
        job, pool = Job.create(scratch / "job", "differential", self._setup), Pool(scratch / "pool")
        inputs = [*map(job.encode, self._seeds)]
        pool.add(inputs + job.seeds())
        clock = Clock()
        with open_sandbox(self._setup.pair, symbolize=False) as sandbox:
            learner = Learner(sandbox, self._setup)
            loaded = clock.seconds() + time.process_time()
            job.learn(learner, inputs)
            learning = clock.seconds() + time.process_time() - loaded  # It is fuzzing, and no start-up.
        judged: set[Path] = set()

        def new_sources() -> Iterable[bytes]:
            paths = set(job.findings.glob("[0-9]*.json")) - judged
            judged.update(paths)
            return (Finding.load(path).trial.source for path in paths)

        launch = new_launch(job, scratch / "run", [pool.folder], seed, job.max_length())
        watch = _Watch(self.is_the_bug, new_sources, self._limit, learning)
        race(CONTESTANTS["sanitized"], launch, watch.is_done)
        return watch.result(launch.folder)

    def by_peer(self, seed: int, scratch: Path) -> float | None:
        """Every input on which the releases differ counts. First it shows that it can, when it is given the bug."""
        if not self._peer_works and self._run_peer([self._bug.example.encode()], seed, scratch / "proof") is None:
            raise GramError(f"{self._bug.name}: the peer does not see the bug in its example")
        self._peer_works = True
        return self._run_peer(self._seeds, seed, scratch / "search")

    def _run_peer(self, seeds: list[bytes], seed: int, scratch: Path) -> float | None:
        corpus, log = Pool(scratch / "corpus"), scratch / "diverged"
        corpus.add(seeds)
        command = [*RUNTIMES[self._bug.runtime].peer_command(self._folder, self._bug, corpus.folder), f"-seed={seed}"]
        done = 0

        def new_sources() -> Iterable[bytes]:
            nonlocal done
            with log.open("rb") as file:
                file.seek(done)
                lines = file.read().split(b"\n")[:-1]
            done += sum(len(line) + 1 for line in lines)
            return (bytes.fromhex(line.decode()) for line in dict.fromkeys(lines))

        watch = _Watch(self.is_the_bug, new_sources, self._limit)
        run_timed(command, os.environ | {"DIVERGED": str(log)}, scratch, log.exists, watch.is_done)
        return watch.result(scratch)

    def is_the_bug(self, source: bytes) -> bool:
        repaired = re.sub(self._bug.match, self._bug.replace, source.decode()).encode()
        return repaired != source and self._differ(source) and not self._differ(repaired)

    def _differ(self, source: bytes) -> bool:
        return bool(differences(*self._judge.run(Trial(self._setup, source))))


class _Watch:
    """Judges a fuzzer's finds as they come, off its clock."""

    def __init__(
        self,
        is_the_bug: Callable[[bytes], bool],
        new_sources: Callable[[], Iterable[bytes]],
        limit: float,
        spent: float = 0.0,
    ) -> None:
        self._is_the_bug, self._new_sources, self._limit, self._spent = is_the_bug, new_sources, limit, spent
        self._seconds, self._has_found = spent, False

    def is_done(self, progress: Progress) -> bool:
        self._seconds = self._spent + progress.seconds
        self._has_found = any(map(self._is_the_bug, self._new_sources()))
        return self._has_found or self._seconds >= self._limit

    def result(self, folder: Path) -> float | None:
        if not self._has_found and self._seconds < self._limit:
            raise GramError(f"a fuzzer ended early: {read_log(folder)}")
        return self._seconds if self._has_found else None
