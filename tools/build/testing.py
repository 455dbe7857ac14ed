"""Runs all of Bazel's tests, and counts their cases."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from gram.tools.build import bazel, debian

EXTRAS = ("gcc-mingw-w64-x86-64-win32", "wasi-libc", "bison", "graphviz", "libstb-dev", *debian.ARM_EMULATION)


class Result(NamedTuple):
    name: str
    outcome: str  # "passed", "failed" or "skipped"


def case_outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"


def target_results(label: str, result: bazel.Event) -> Iterator[Result]:
    """Yields the cases of one test target, and the target itself if it failed where no case did."""
    reports = [bazel.file_path(file) for file in result.get("testActionOutput", []) if file["name"] == "test.xml"]
    try:
        cases = [case for report in reports for case in ElementTree.parse(report).iter("testcase")]
    except ElementTree.ParseError:  # a crash cut the report short
        cases = []
    yield from (Result(f"{label} {case.get('name')}", case_outcome(case)) for case in cases)
    if result["status"] != "PASSED" and "failed" not in map(case_outcome, cases):
        yield Result(label, "failed")


def read_results(succeeded: bool, events: list[bazel.Event]) -> list[Result]:
    # A test that Bazel tries again has an event for each try, and the last one counts.
    tries = {event["id"]["testResult"]["label"]: event["testResult"] for event in events if "testResult" in event}
    results = [result for label, last in tries.items() for result in target_results(label, last)]
    if not succeeded and all(result.outcome != "failed" for result in results):
        results.append(Result("the build", "failed"))
    return results


def run_tests() -> list[Result]:
    debian.install(*EXTRAS)
    return read_results(*bazel.run("test", "--keep_going", "--nobuild_tests_only", "//..."))


def summarize(results: list[Result]) -> int:
    """Names what did not pass, prints the totals and returns the exit status."""
    for name, outcome in results:
        if outcome != "passed":
            print(f"{outcome}: {name}")
    outcomes = [result.outcome for result in results]
    print(f"{outcomes.count('passed')} passed, {outcomes.count('failed')} failed")
    return int("failed" in outcomes)
