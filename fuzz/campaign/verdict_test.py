import pytest

from gram import language_file
from gram.conformance.trial import Setup
from gram.fuzz.campaign.schedule import Target
from gram.fuzz.campaign.tally import Figures
from gram.fuzz.campaign.verdict import verdict_of
from gram.fuzz.harness.job import HARNESSES
from gram.fuzz.harness.statistics import Inputs


def figures(language="json", harness="differential", **counts):
    return Figures(Target(HARNESSES[harness], Setup(language_file.load(language)), "afl"), Inputs(**counts))


ENOUGH = figures(run=1000, compared=900)


@pytest.mark.parametrize(
    ("problems", "standings", "waiting", "counts", "word"),
    [
        ([], [], 0, ENOUGH, "clean"),
        ([], ["known"], 0, ENOUGH, "known"),
        ([], ["known", "open"], 0, ENOUGH, "diverged"),
        ([], ["unconfirmed"], 0, ENOUGH, "diverged"),
        ([], ["known"], 1, ENOUGH, "diverged"),
        ([], ["known"], 0, figures(run=1000, compared=900, unexcused=1), "diverged"),
        (["the disk is full"], ["open"], 0, ENOUGH, "broken"),
    ],
)
def test_green_needs_everything_explained(problems, standings, waiting, counts, word):
    assert verdict_of(problems, standings, waiting, [counts]).word == word


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (figures("c", run=12_970, compared=37, rejected_by_both=12_933), "Both lexers rejected most"),
        (figures("c", run=500), "not run to their end"),
        (figures("c", run=3, compared=3), "too short"),
        (figures("c", "vector"), "the vector harness ran nothing on c"),
    ],
)
def test_one_language_that_was_hardly_compared_breaks_the_campaign(other, cause):
    word, (problem,) = verdict_of([], [], 0, [ENOUGH, other])
    assert word == "broken" and cause in problem
