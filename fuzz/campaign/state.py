"""What outlives a campaign outside git: the working corpus, and findings that are not filed yet.

    pools/LANGUAGE-PAIR/HARNESS/SHA1    inputs worth mutating, shared by both engines and all campaigns
    campaigns/ID/STINT/                 one stint's job, logs and findings, until they are all filed

A campaign holds a lock on its own folder. So a folder that nobody holds was left by one that ended or was killed.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gram import files, locations
from gram.conformance.pair import Pair
from gram.conformance.trial import Setup
from gram.fuzz.harness.job import Job

JOB_FOLDER = "job"


def default_state(corpus: Path) -> Path:
    """One for each corpus, so that a finding never ends up in another."""
    return locations.state_home() / _digest(os.fsencode(corpus.resolve()))[:16]


class Pool:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def inputs(self) -> list[Path]:
        return sorted(self.folder.iterdir())

    def add(self, inputs: Iterable[bytes]) -> None:
        for data in inputs:
            path = self.folder / _digest(data)  # As libFuzzer names them.
            if data and not path.exists():
                path.write_bytes(data)

    def discard(self, data: bytes) -> None:
        (self.folder / _digest(data)).unlink(missing_ok=True)


class State:
    def __init__(self, root: Path, own: Path) -> None:
        self.root = root
        self._own = own

    def pool(self, harness: str, setup: Setup) -> Pool:
        return Pool(self.root / "pools" / f"{setup.folder}{setup.pair.pool_suffix}" / harness)

    def new_stint_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._own))

    def sweep(self, setup: Setup) -> Path:
        """Where this campaign keeps a language's sweep between stints."""
        return self._own / f"{setup.folder}.sweep"

    def adopt_stints(self, pair: Pair) -> list[Path]:
        """Takes over what earlier campaigns on this pair left unfiled."""
        adopted = []
        with files.locked(self._own.parent):
            for campaign in self._own.parent.iterdir():
                with suppress(BlockingIOError, FileNotFoundError), files.locked(campaign, wait=False):
                    for stint in campaign.glob("*/"):
                        try:
                            if Job.open(stint / JOB_FOLDER).setup.pair == pair:
                                adopted.append(stint.rename(self._own / stint.name))
                        except (FileNotFoundError, ValueError):
                            shutil.rmtree(stint)  # It ended before its engine started.
                    _remove_if_done(campaign)
        return adopted


@contextmanager
def open_state(root: Path) -> Iterator[State]:
    campaigns = root.absolute() / "campaigns"
    campaigns.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        with files.locked(campaigns):
            own = Path(tempfile.mkdtemp(dir=campaigns))
            held.enter_context(files.locked(own))
        held.callback(_remove_if_done, own)
        yield State(root.absolute(), own)


def _remove_if_done(folder: Path) -> None:
    if not any(folder.glob("*/")):
        shutil.rmtree(folder)


def _digest(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
