"""Drives model campaigns through random findings, known marks, regressions, kills and damaged files."""

import itertools
import json
import os
import random
import re
from contextlib import suppress

import pytest

from gram.conformance.store.finding import Finding

# Each fault's way of going wrong, and its trigger. Several share a signature, and two a shape.
FAULTS = {b"zq": "value", b"zw": "value", b"123": "value", b"789": "value", b"\\k": "reject", b"\\r": "reject"}
FAULTS |= {b"!!": "crash", b"??": "check"}
STEPS = 8
KILLED = 9


class World:
    def __init__(self, model, chance):
        self.model, self.chance = model, chance
        self.active, self.known = set(), set()
        self.log = model.folder / "saved"  # The faults in the inputs that a harness or an engine has saved.
        self.log.touch()
        self.foreign = {}
        model.on_saved = lambda source: self._append(self.log, " ".join(it.hex() for it in self.triggers(source)))

    def set_faults(self):
        self.active ^= set(self.chance.sample(sorted(FAULTS), 2))
        self.model.sandbox.faults = {
            kind: "|".join(re.escape(it).decode() for it in sorted(self.active) if FAULTS[it] == kind)
            for kind in FAULTS.values()
        }
        self.log.write_text("".join(f"{it.hex()}\n" for it in self.saved() & self.active))  # The others are fixed.

    def saved(self):
        return set(map(bytes.fromhex, self.log.read_text().split()))

    def triggers(self, source):
        """Those that show. A lexer that crashes or rejects gives nothing else."""
        held = {it for it in self.active if it in source}
        return next(
            (some for kind in ("crash", "check", "reject") if (some := {it for it in held if FAULTS[it] == kind})), held
        )

    def mark_one_known(self):
        cases = [it for it in self.model.corpus.divergences() if it.status == "open" and self.triggers(it.trial.source)]
        for case in self.chance.sample(cases, min(len(cases), 3)):
            self.model.mark_known(case)
            self.known |= self.triggers(case.trial.source)

    def scatter_files(self):
        """The user's own, wherever Gram keeps its own, and under names that look like those."""
        names = ["plan.txt", ".DS_Store", "1735689600.jsonl", "0123456789.toml", "f" * 40, "tmpabcdefgh/job/notes"]
        places = [
            "state",
            "state/campaigns/spring",
            "state/campaigns",
            "state/unfiled",
            "state/pools/json/differential",
        ]
        places += ["corpus/logs", "corpus/json", "corpus/json/open"]
        for _ in range(3):
            path = self.model.folder / self.chance.choice(places) / self.chance.choice(names)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.foreign.setdefault(path, self.chance.randbytes(9)))

    def damage_state(self):
        for job in self.model.state.glob("campaigns/*/*/job/job.json"):
            job.write_bytes(b"")
            (job.parent / "findings").mkdir(exist_ok=True)
            (job.parent / "findings" / "999.json").write_bytes(b"")
        if (self.model.state / "unfiled").is_dir():
            (self.model.state / "unfiled" / f"{self.chance.randbytes(20).hex()}.json").write_bytes(b"{")

    def fuzz(self, kill_after=None):
        words = [*FAULTS, b"a", b"bc", b"0", b'"x y"']
        sources = [
            b" ".join(self.chance.sample(words, self.chance.randint(1, 3))) for _ in range(self.chance.randrange(5))
        ]
        result = self.model.folder / "summary"
        if (child := os.fork()) == 0:
            try:
                self._die_after(kill_after)
                result.write_text(json.dumps(self.model.fuzz(*sources)))
                os._exit(0)
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, KILLED)
        if status == 0:
            self.check_verdict(json.loads(result.read_text()), sources)

    def check_verdict(self, summary, sources):
        assert summary["problems"] == []
        seen = set().union(*map(self.triggers, sources))
        owed = set().union(*map(self.triggers, self.stored(set_aside=False)))
        if summary["verdict"] != "diverged":
            assert seen <= self.known
            assert owed <= self.known or any(status == "unconfirmed" for status, _ in self.model.cases())

    def check_nothing_is_lost(self):
        stored = self.stored(set_aside=True)
        assert {it for it in self.saved() - self.known if not any(it in source for source in stored)} == set()
        assert {path: path.read_bytes() for path in self.foreign} == self.foreign

    def stored(self, *, set_aside):
        sources = [source for _, source in self.model.cases()] + self.model.repeats()
        for path in self.model.state.rglob("*"):
            if set_aside or "set-aside" not in path.parts:
                if path.name.startswith("failed-"):
                    sources.append(path.read_bytes()[2:])
                elif path.suffix == ".json":
                    with suppress(ValueError):
                        sources.append(Finding.load(path).trial.source)
        return sources

    @staticmethod
    def _append(path, line):
        with path.open("a") as file:
            file.write(line + "\n")

    @staticmethod
    def _die_after(steps):
        """Ends the process, as SIGKILL would, once it has made, moved or removed so many files."""
        taken = itertools.count()

        def mortal(function):
            return lambda *args, **keys: os._exit(KILLED) if next(taken) == steps else function(*args, **keys)

        for name in ("mkdir", "replace", "rename", "unlink", "rmdir"):
            setattr(os, name, mortal(getattr(os, name)))


@pytest.mark.parametrize("seed", range(12))
def test_nothing_is_lost_no_foreign_file_changes_and_green_is_true(model, seed):
    world = World(model, random.Random(seed))
    world.set_faults()
    for _ in range(STEPS):
        for event in (world.set_faults, world.mark_one_known, world.scatter_files, world.damage_state):
            if world.chance.random() < 0.5:
                event()
        world.fuzz(kill_after=world.chance.randrange(70) if world.chance.random() < 0.5 else None)
        world.check_nothing_is_lost()
