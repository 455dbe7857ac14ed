"""The state folder: what is Gram's, what is the user's, and what an earlier release left."""

import json

import pytest

from gram.errors import GramError
from gram.fuzz.campaign.state import MARK


def unversioned_stint(model, *sources):
    """As release 0.1.0 left it when it was killed."""
    job = model.state / "campaigns" / "tmpk2j_8x0a" / "tmp9qv3mzb1" / "job"
    (job / "findings").mkdir(parents=True)
    setup = {"language": "json", "pair": {"reference": "python:toy:right", "candidate": "python:toy:wrong"}}
    settings = {"harness": "differential", "setup": setup, "guided": True, "strict": False}
    contents = {"job.json": json.dumps(settings), "variants.json": "[]", "statistics": "\0" * 20496, "hits": ""}
    for number, source in enumerate(sources):
        finding = {
            "setup": setup,
            "source_hex": source.hex(),
            "signature": "value:WORD",
            "start": 0,
            "end": 2,
            "log": "",
        }
        contents[f"findings/{number}.json"] = json.dumps(finding)
    for name, text in contents.items():
        (job / name).write_text(text)
    (job.parent / "libfuzzer-1").mkdir()
    return job


def test_an_unversioned_state_opens_whole(model):
    model.sandbox.faults = {"value": "zq", "crash": "boom"}
    job = unversioned_stint(model, b"zq a")
    (job.parent / "libfuzzer-1" / "failed-crash-1").write_bytes(b"\0\0a boom")
    summary = model.fuzz()
    assert (model.cases(), summary["set_aside"]) == ([("open", b"boom"), ("open", b"zq")], [])
    assert list((model.state / "campaigns").iterdir()) == []
    assert (model.state / MARK).read_text() == "1\n"


def test_an_empty_job_file_loses_no_finding_and_no_crash(model):
    model.sandbox.faults = {"value": "zq"}
    job = unversioned_stint(model, b"zq a")
    (job.parent / "libfuzzer-1" / "failed-crash-1").write_bytes(b"\0\0a boom")
    (job / "job.json").write_text("")
    summary = model.fuzz()
    assert (summary["verdict"], model.cases()) == ("diverged", [("open", b"zq")])
    (crash,) = (model.state / "set-aside").rglob("failed-*")
    assert summary["set_aside"][0].startswith(f"{crash.parents[1]}: ")


def test_a_damaged_finding_is_set_aside_and_named_once_and_a_stray_file_breaks_nothing(model):
    job = unversioned_stint(model)
    (job / "findings" / "0.json").write_text("")
    for folder in (model.state / "campaigns", job.parents[1]):
        (folder / ".DS_Store").write_text("mine")
    first, second = model.fuzz(), model.fuzz()
    assert (first["verdict"], len(first["set_aside"]), second["verdict"], second["set_aside"]) == (
        "clean",
        1,
        "clean",
        [],
    )
    assert len(list(model.state.rglob(".DS_Store"))) == 2


@pytest.mark.parametrize("name", ["state/campaigns/spring/week/plan.txt", "corpus/logs/1735689600.jsonl"])
def test_a_file_of_the_users_stays(model, name):
    path = model.folder / name
    path.parent.mkdir(parents=True)
    path.write_text("mine")
    assert model.fuzz()["verdict"] == "clean"
    assert path.read_text() == "mine"


def test_a_state_from_a_later_release_is_refused(model):
    model.state.mkdir()
    (model.state / MARK).write_text("2\n")
    with pytest.raises(GramError, match="state version 2"):
        model.fuzz()
