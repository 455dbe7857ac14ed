"""What outlives a campaign outside git: the working corpus, and findings that are not filed yet.

    .gram-state                         the version of this layout
    pools/LANGUAGE-PAIR/HARNESS/SHA1    inputs worth mutating, shared by both engines and all campaigns
    unfiled/SHA1.json                   findings that wait to be filed
    campaigns/ID/.gram-state            a running campaign, which holds a lock on its folder
    campaigns/ID/STINT/                 one stint's job and logs, until its findings are in unfiled/
    set-aside/                          what could not be read

Invariant 5: Gram deletes only what it can prove that it made. The user may name any folder, and keep files of their
own in it. The proof is a name that is the hash of the file, or a campaign's mark. What is Gram's but cannot be read is
set aside and named. Every deletion in the state folder goes through this module.
"""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gram import files, locations
from gram.conformance.trial import Setup
from gram.errors import GramError

VERSION = 1
MARK = ".gram-state"
JOB_FOLDER = "job"

_TEMPORARY = "tmp????????"  # As tempfile names a folder.


def default_state(corpus: Path) -> Path:
    """One for each corpus, so that a finding never ends up in another."""
    return locations.state_home() / _digest(os.fsencode(corpus.resolve()))[:16]


class Pool:
    """A folder of files that are named by their SHA-1, as libFuzzer names them."""

    def __init__(self, folder: Path, suffix: str = "") -> None:
        self.folder = folder
        self._suffix = suffix
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, data: bytes) -> Path:
        return self.folder / (_digest(data) + self._suffix)

    def inputs(self) -> list[Path]:
        names = (name for name in os.listdir(self.folder) if re.fullmatch(f"[0-9a-f]{{40}}{self._suffix}", name))
        return [self.folder / name for name in sorted(names)]

    def add(self, inputs: Iterable[bytes]) -> None:
        for data in inputs:
            if data and not self.path(data).exists():
                self.path(data).write_bytes(data)

    def discard(self, path: Path) -> None:
        with suppress(FileNotFoundError):
            if path == self.path(path.read_bytes()):
                path.unlink()


class State:
    def __init__(self, root: Path, own: Path) -> None:
        self.root = root
        self.unfiled = Pool(root / "unfiled", ".json")
        self.set_aside: list[str] = []  # A line for each.
        self._own = own

    def pool(self, harness: str, setup: Setup) -> Pool:
        return Pool(self.root / "pools" / f"{setup.folder}{setup.pair.pool_suffix}" / harness)

    def new_stint_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._own))

    def remove_stint(self, folder: Path) -> None:
        """It is renamed first, so that no kill leaves half a stint to be read."""
        shutil.rmtree(folder.rename(self._own / f"{folder.name}.done"))

    def put_aside(self, path: Path, why: str) -> None:
        (self.root / "set-aside").mkdir(exist_ok=True)
        place = path.rename(Path(tempfile.mkdtemp(dir=self.root / "set-aside"), path.name))
        self.set_aside.append(f"{place}: {why}")

    def sweep(self, setup: Setup) -> Path:
        """Where this campaign keeps a language's sweep between stints."""
        return self._own / f"{setup.folder}.sweep"

    def abandoned_stints(self) -> Iterator[Path]:
        """Gives those of campaigns that were killed. The caller removes each, or sets it aside."""
        with files.locked(self._own.parent):
            for campaign in sorted(self._own.parent.glob(f"{_TEMPORARY}/")):
                with suppress(BlockingIOError), files.locked(campaign, wait=False):
                    # Before there were marks, the proof is the files that only a job has.
                    stints = [it for it in sorted(campaign.glob(f"{_TEMPORARY}/")) if _has_job(it)]
                    yield from stints
                    if stints or (campaign / MARK).exists():
                        _remove_campaign(campaign)


def is_unversioned(stint: Path) -> bool:
    return not (stint.parent / MARK).exists()


@contextmanager
def open_state(root: Path) -> Iterator[State]:
    root = root.absolute()
    if (root / MARK).exists() and (found := (root / MARK).read_text("utf-8-sig", "replace").strip()).isdigit():
        if int(found) > VERSION:
            raise GramError(
                f"{root} has state version {found}, and this Gram reads up to {VERSION}; use another --state"
            )
    else:
        files.write_whole(root / MARK, b"%d\n" % VERSION)
    campaigns = root / "campaigns"
    campaigns.mkdir(exist_ok=True)
    with ExitStack() as held:
        with files.locked(campaigns):
            own = Path(tempfile.mkdtemp(dir=campaigns))
            held.enter_context(files.locked(own))
            (own / MARK).write_text(f"{VERSION}\n")
        yield State(root, own)
        with files.locked(campaigns):
            _remove_campaign(own)


def _has_job(stint: Path) -> bool:
    return all((stint / JOB_FOLDER / name).exists() for name in ("statistics", "hits", "findings"))


def _remove_campaign(folder: Path) -> None:
    """Leaves any stint that may hold a finding, and whatever else Gram did not put there."""
    if (folder / MARK).exists():
        for stint in (*folder.glob(f"{_TEMPORARY}.done/"), *folder.glob(f"{_TEMPORARY}/")):
            if stint.suffix or not _has_job(stint):
                shutil.rmtree(stint)
    for path in (*folder.glob("*.sweep"), *folder.glob("*.begun")):
        path.unlink()
    if not any(folder.glob(f"{_TEMPORARY}/")):
        (folder / MARK).unlink(missing_ok=True)
        with suppress(OSError):  # It is not empty.
            folder.rmdir()


def _digest(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
