from xml.etree import ElementTree

import pytest

from gram.errors import GramError
from gram.fuzz.faults.catalogue import load_faults
from gram.tools.bench.fuzz.results import SHORTEST, Results, Run, read_runs

RUNS = [
    Run("kind", "libfuzzer", 1, 60, 1.0),
    Run("kind", "libfuzzer", 2, 60, 4.0),
    Run("kind", "atheris", 1, 60, None),
    Run("span", "libfuzzer", 1, 60, 0.0),
    Run("span", "atheris", 1, 60, 30.0),
    Run("line", "libfuzzer", 1, 60, 1.0),
]


def results(limit):
    return Results(RUNS, list(load_faults().values()), ["libfuzzer", "afl", "atheris"], limit)


def test_means_are_over_the_faults_that_all_contestants_ran():
    assert (results(60).sets, results(60).contestants) == ({"sorts": ["kind", "span"]}, ["libfuzzer", "atheris"])
    assert results(60).mean(["kind", "span"], "libfuzzer") == pytest.approx((2 * SHORTEST) ** 0.5)


@pytest.mark.parametrize(("limit", "mean", "found"), [(60, (60 * 30) ** 0.5, 1), (20, 20, 0)])
def test_a_miss_or_a_late_find_counts_as_the_limit(limit, mean, found):
    assert results(limit).mean(["kind", "span"], "atheris") == pytest.approx(mean)
    assert results(limit).found(["kind", "span"], "atheris", limit) == found


def test_slices_combine_but_never_with_a_shorter_limit(tmp_path):
    path = tmp_path / "results.jsonl"
    for run in [*RUNS, Run("value", "afl", 1, 10, 0.5), RUNS[0]]:
        run.append_to(path)
    assert read_runs(path, 20) == RUNS
    path.write_text("[1]")
    with pytest.raises(GramError, match="does not hold results"):
        read_runs(path, 20)


def test_the_chart_has_a_line_for_each_contestant():
    paths = ElementTree.fromstring(results(60).chart()).iterfind(".//{*}path[@fill='none']")
    assert [path.get("d").rpartition("V")[2] for path in paths] == ["110.0", "0.0"]
