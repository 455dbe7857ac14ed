"""What becomes of findings, from the state folder to the corpus."""

import threading

from gram.conformance.store import triage
from gram.fuzz.campaign import clock, filing


def test_one_fault_is_one_case_and_its_repeats_are_not_minimized(model):
    model.sandbox.faults = {"value": "zq"}
    assert model.fuzz(b"a zq b")["verdict"] == "diverged"
    model.leave_waiting(*(model.finding(b"x%d azqb y" % number) for number in range(50)))
    model.sandbox.runs = 0
    summary = model.fuzz()
    assert (model.cases(), model.repeats(), model.waiting()) == ([("open", b"zq")], [], [])
    assert summary["divergences"][0]["hits"] == 50
    assert model.sandbox.runs < 3 * 50


def test_a_known_case_gives_green_until_a_neighbour_regresses(model):
    model.sandbox.faults = {"reject": r"\\a"}
    model.fuzz(rb'"\a"')
    model.mark_known(*model.corpus.divergences())
    summary = model.fuzz(rb'x "y\a"')
    assert (summary["verdict"], summary["excused"], summary["unexcused"]) == ("known", 1, 0)
    model.sandbox.faults = {"reject": r"\\[ar]"}
    assert model.fuzz(rb'"\r"')["verdict"] == "diverged"
    assert model.cases() == [("known", rb"\a"), ("open", rb"\r")]


def test_a_finding_that_only_looked_like_a_case_is_filed_once_that_case_is_settled(model):
    model.sandbox.faults = {"value": "^(123|987)$"}  # One shape.
    model.leave_waiting(model.finding(b"123"), model.finding(b"x 987"))
    model.fuzz()
    assert (model.cases(), model.repeats()) == ([("open", b"123")], [b"x 987"])
    (case,) = model.corpus.divergences()
    model.mark_known(case)
    assert triage.drop_explained_repeats(model.corpus, case) == 1
    assert model.fuzz()["verdict"] == "diverged"
    assert (model.cases(), model.repeats()) == ([("known", b"123"), ("open", b"987")], [])


def test_the_repeats_of_a_fixed_case_go_without_a_word(model):
    model.sandbox.faults = {"value": "^(123|987)$"}
    model.leave_waiting(model.finding(b"123"), model.finding(b"x 987"))
    model.fuzz()
    model.sandbox.faults = {}
    assert model.fuzz()["verdict"] == "clean"
    assert (model.repeats(), model.waiting()) == ([], [])


def test_an_abort_never_takes_the_signature_of_a_known_difference_in_its_input(model):
    model.sandbox.faults = {"value": "zq"}
    model.fuzz(b"zq")
    model.mark_known(*model.corpus.divergences())
    model.leave_waiting(model.finding(b"zq", signature=""), model.finding(b"a zq", signature=""))
    assert model.fuzz()["verdict"] == "diverged"
    assert model.cases() == [("known", b"zq"), ("unconfirmed", b"a zq"), ("unconfirmed", b"zq")]


def test_a_failed_check_is_minimized_and_filed_as_open(model):
    model.sandbox.faults = {"check": "(?P<leak>zq)"}
    assert [it["signature"] for it in model.fuzz(b"a zq b")["divergences"]] == ["check:leak"]
    assert model.cases() == [("open", b"zq")]


def test_no_unconfirmed_finding_is_deleted_however_many_there_are(model):
    sources = [b"flaky %d" % number for number in range(9)]
    model.leave_waiting(*(model.finding(source, signature="") for source in sources))
    assert model.fuzz()["verdict"] == "diverged"
    assert len(model.cases()) == filing.MOST_UNCONFIRMED
    assert sorted([source for _, source in model.cases()] + model.repeats()) == sources


def test_an_open_crash_that_now_crashes_in_another_way_is_still_open(model):
    model.sandbox.faults = {"crash": "(?P<abort>zq)"}
    model.fuzz(b"zq")
    model.sandbox.faults = {"crash": "(?P<overflow>zq)"}
    summary = model.fuzz()
    assert (summary["verdict"], summary["fixed"]) == ("diverged", [])


def test_crashes_are_filed_first_and_small_inputs_before_large(model, monkeypatch):
    model.sandbox.faults = {"value": "zq", "crash": "boom"}
    findings = [model.finding(b"zq"), model.finding(b"a long zq"), model.finding(b"a longer boom", signature="")]
    model.leave_waiting(*findings)
    order, decide = [], filing.Filer.decide
    monkeypatch.setattr(filing.Filer, "decide", lambda self, it, time: order.append(it) or decide(self, it, time))
    model.fuzz()
    assert order == [findings[2], *findings[:2]]


def test_a_fault_that_needs_a_long_source_is_one_case_and_shrinks_in_few_runs(model):
    model.sandbox.faults = {"reject": r"\A(?:[^\n]*+\n){65535}"}
    sources = [(unit + b"\n") * (65_535 + 100 * len(unit)) for unit in (b"", b"a", b"()")]
    model.leave_waiting(*(model.finding(source, "rejected:candidate:x") for source in sources))
    model.sandbox.runs = 0
    model.fuzz()
    assert model.cases() == [("open", b"\n" * 65_535)]
    assert model.waiting() == []
    assert model.sandbox.runs < 150


def test_a_campaign_ends_on_time_whatever_is_waiting_and_loses_none_of_it(model, monkeypatch):
    model.leave_waiting(*(model.finding(b"stuck %d" % number, f"value:{number}") for number in range(607)))
    run = model.sandbox.run
    model.sandbox.run = lambda trial: threading.Event().wait() if b"stuck" in trial.source else run(trial)
    monkeypatch.setattr(clock, "LEAST_OVERRUN", clock.SECONDS_TO_WRITE + 0.1)
    summary = model.fuzz(seconds=0.1)
    assert (summary["verdict"], summary["backlog"], len(model.waiting())) == ("diverged", 607, 607)


def test_a_check_that_fails_on_a_sample_is_filed_though_no_engine_meets_it(model):
    model.sandbox.faults = {"check": r'(?P<automata>\[1, "a")'}
    assert model.fuzz()["verdict"] == "diverged"
    assert [case.signature for case in model.corpus.divergences()] == ["check:automata"]
