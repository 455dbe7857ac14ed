"""The shipped corpus, on both lexers: what `gram conform` does, as one test for each language."""

import pytest

from gram import locations
from gram.conformance.execute.lexers import Failure
from gram.conformance.execute.pool import Pool
from gram.conformance.store.corpus import Corpus
from gram.conformance.store.runner import Runner
from gram.language_file import SHIPPED

CORPUS = Corpus(locations.shipped_corpus())
MOST_FAILURES = 10  # A lexer that crashes or hangs on every case must not run into the test's time limit.


@pytest.fixture(scope="module")
def runner():
    with Pool() as pool:
        yield Runner(CORPUS, pool)


@pytest.mark.parametrize("folder", sorted({*SHIPPED, *CORPUS.folders()}))
def test_cases(runner, folder, capsys):
    cases = [*CORPUS.accepted(folder), *CORPUS.divergences(folder)]
    assert cases or folder not in SHIPPED, f"the corpus has no case for {folder}"
    failures = []
    for result in runner.run(cases):
        if result.is_failure:
            failures.append(result.describe())
        elif result.verdict != "passed":
            with capsys.disabled():
                print(f"\n{result.describe(in_full=False)}")
        if len(failures) == MOST_FAILURES:
            failures.append("Stopped here. `./gram conform` lists every failure.")
            break
    if failures:
        pytest.fail("\n".join(failures), pytrace=False)


def test_each_refusal_names_its_clause():
    outcomes = {case.label: CORPUS.outcome(case) for case in CORPUS.accepted("custom")}
    assert not [label for label, it in outcomes.items() if isinstance(it, Failure) and "" in it.cause.split(" ")]
