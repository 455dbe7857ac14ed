import heapq
from collections import Counter

import pytest

from gram import language_file
from gram.conformance.pair import OWN_PAIR
from gram.fuzz.campaign.schedule import LONGEST_STINT, Schedule, targets_of
from gram.fuzz.campaign.settings import Settings
from gram.fuzz.harness.job import HARNESSES


def play(seconds, jobs, names=language_file.SHIPPED):
    """Runs a schedule on a made-up clock. Gives the targets, every stint, and when each job ended."""
    settings = Settings(
        languages=tuple(map(language_file.load, names)),
        harnesses=tuple(HARNESSES),
        engines=("libfuzzer", "afl"),
        pair=OWN_PAIR,
        seconds=seconds,
        jobs=jobs,
        seed=0,
        max_length=None,
        timeout=1,
        seeds=(),
        state=None,
    )
    now, stints, ends = 0.0, [], []
    targets = targets_of(settings)
    schedule = Schedule(targets, seconds, jobs, lambda: now)
    free = [(0.0, job) for job in range(jobs)]
    while free:
        now, job = heapq.heappop(free)
        if stint := schedule.next_stint(job):
            stints.append(stint)
            heapq.heappush(free, (now + stint[1], job))
        else:
            ends.append(now)
    return targets, stints, ends


@pytest.mark.parametrize(("seconds", "jobs"), [(60, 1), (60, 2), (600, 2), (60, 64), (8 * 3600, 16)])
def test_every_target_runs_and_every_job_works_to_the_end(seconds, jobs):
    targets, stints, ends = play(seconds, jobs)
    assert {target.key for target, _ in stints} == {target.key for target in targets}
    assert all(abs(end - seconds) <= 1 for end in ends)
    assert max(length for _, length in stints) <= LONGEST_STINT * 1.5


def test_time_goes_by_weight():
    _, stints, _ = play(3600, 2)
    spent = Counter()
    for target, length in stints:
        spent[target.key] += length / target.weight
    assert max(spent.values()) < 1.3 * min(spent.values())


def test_a_short_campaign_still_runs_each_language_on_each_engine():
    _, stints, _ = play(1, 1, ["json", "c"])
    keys = {target.key for target, _ in stints}
    assert keys >= {("differential", name, engine) for name in ("json", "c") for engine in ("libfuzzer", "afl")}
