"""`gram corpus merge`."""

import itertools
from dataclasses import replace

import pytest

from gram.conformance.store.corpus import Corpus


@pytest.fixture
def shards(tmp_path):
    return [Corpus(tmp_path / f"shard-{number}") for number in range(3)]


def cases_of(corpus):
    return sorted((case.trial.source, case.status) for case in (*corpus.accepted(), *corpus.divergences()))


def test_any_order_and_any_grouping_give_the_same_files(gram, divergence, shards, snapshot, tmp_path):
    for shard, source in zip(shards, (b"bug789", b"bug123", b"bug456"), strict=True):  # One shape.
        divergence(source, into=shard)
        shard.path(divergence(b"boom", into=shard), ".original").write_bytes(source)
        divergence(b"odd", into=shard, **({} if shard is shards[0] else {"status": "known", "reason": shard.root.name}))
    gram(
        "triage", "accept", divergence(b"bug_", into=shards[0]).name, "--side", "reference", "--corpus", shards[0].root
    )
    divergence(b"bug_", into=shards[1])
    untouched = [snapshot(shard.root) for shard in shards]
    results = []
    for index, order in enumerate(itertools.permutations(shard.root for shard in shards)):
        at_once, one_by_one = tmp_path / f"at-once-{index}", tmp_path / f"one-by-one-{index}"
        gram("corpus", "merge", *order, "--corpus", at_once)
        for root in order:
            gram("corpus", "merge", root, "--corpus", one_by_one)
        results += [snapshot(at_once), snapshot(one_by_one)]
    assert all(result == results[0] for result in results)
    assert cases_of(Corpus(at_once)) == [
        (b"boom", "open"),
        (b"bug123", "open"),
        (b"bug_", "accepted"),
        (b"odd", "known"),
    ]
    assert [case.reason for case in Corpus(at_once).divergences() if case.reason] == ["shard-1\nshard-2"]
    assert [snapshot(shard.root) for shard in shards] == untouched
    assert gram("corpus", "merge", *order, "--corpus", at_once) == "0 added, 0 updated, 0 superseded\n"


def test_a_known_case_covers_its_shape_and_no_other(gram, corpus, divergence, shards):
    divergence(b"bug456", status="known", reason="on purpose")
    divergence(b"bug123", into=shards[0])
    divergence(b"bug", into=shards[0])
    gram("corpus", "merge", shards[0].root)
    assert cases_of(corpus) == [(b"bug", "open"), (b"bug456", "known")]


def test_a_fixed_case_never_ousts_a_live_one_of_its_shape(gram, corpus, divergence, shards):
    corpus.update_notes(replace(divergence(b"single123", batch=1), signature="value:IDENT"))
    divergence(b"single456", into=shards[0], batch=0)
    gram("corpus", "merge", shards[0].root)
    assert cases_of(corpus) == [(b"single123", "open"), (b"single456", "open")]


def test_two_inputs_with_one_name_are_both_kept(gram, corpus, divergence, shards):
    for into, source in ((corpus, b"odd_"), (shards[0], b"bug")):
        name = divergence(source, into=into).name
        gram("triage", "accept", name, "--side", "reference", "--name", "same", "--corpus", into.root)
    for _ in range(2):
        gram("corpus", "merge", shards[0].root)
        assert {case.name: case.trial.source for case in corpus.accepted()} == {"same": b"odd_", f"same-{name}": b"bug"}


def test_conflicting_expectations_stop_the_merge(gram, corpus, divergence, shards, snapshot):
    for into, side in ((corpus, "reference"), (shards[0], "candidate")):
        gram("triage", "accept", divergence(b"bug", into=into).name, "--side", side, "--corpus", into.root)
    divergence(b"odd", into=shards[0])
    before = snapshot(corpus.root)
    assert "expect different outputs" in gram("corpus", "merge", shards[0].root, status=2)
    assert snapshot(corpus.root) == before


def test_a_source_must_be_a_corpus(gram, corpus, tmp_path):
    assert "is not a corpus" in gram("corpus", "merge", tmp_path / "missing", status=2)
