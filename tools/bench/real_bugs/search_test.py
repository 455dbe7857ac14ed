"""Which finds count, on two releases that differ in two ways."""

import pytest

from gram.conformance.execute.lexers import Failure
from gram.errors import GramError
from gram.tools.bench.real_bugs import _shown
from gram.tools.bench.real_bugs.bugs import BUGS
from gram.tools.bench.real_bugs.search import Search

BUG = BUGS["css-dashes"]


class Releases:
    """Stands for the sandbox. The later release alone accepts a source with one of the texts."""

    def __init__(self, *texts):
        self.texts = texts

    def run(self, trial):
        return Failure("rejected") if any(text in trial.source for text in self.texts) else ([], []), ([], [])


@pytest.mark.parametrize(("source", "counts"), [(b"a--", True), (b"a-", False), (b"~", False), (b"~ --", False)])
def test_only_the_listed_bug_counts(tmp_path, source, counts):
    assert Search(BUG, tmp_path, Releases(b"--", b"~"), 1).is_the_bug(source) == counts


@pytest.mark.parametrize(("texts", "why"), [([b"~"], "does not show it"), ([b"--", b"@media"], "differ on a seed")])
def test_a_bug_that_is_not_there_or_that_a_seed_gives_away_is_refused(tmp_path, texts, why):
    with pytest.raises(GramError, match=why):
        Search(BUG, tmp_path, Releases(*texts), 1)


def test_misses_count_in_the_median():
    assert _shown([1.0, None, 3.0], 30) == "3.00 (2 of 3)"
    assert _shown([1.0, None, None], 30) == ">30 (1 of 3)"
