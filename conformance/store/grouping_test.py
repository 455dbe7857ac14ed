"""Open cases by likely cause."""

from gram import language_file
from gram.conformance.pair import Pair
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.store.grouping import group_by_cause
from gram.conformance.store.status import judge
from gram.conformance.testdata.toy_sandbox import ToySandbox
from gram.conformance.trial import Setup, Trial

SETUP = Setup(language_file.load("json"), pair=Pair("python:a:b", "python:a:c"))


def groups_of(tmp_path, sources, seconds=1000, **faults):
    sandbox = ToySandbox(**faults)
    cases = [Case(str(number), Trial(SETUP, source), "open") for number, source in enumerate(sources)]
    groups = group_by_cause([judge(Corpus(tmp_path), case, sandbox.run) for case in cases], sandbox.run, seconds)
    return {tuple(it.case.trial.source for it in group.members): group.rewrite for group in groups}


def test_a_rare_text_makes_a_group_with_a_rewrite(tmp_path):
    groups = groups_of(tmp_path, [b"\t{", b'"\t"', b"\\?", b"[\\?", b"!"], value=r"\t\{|!", column=r'"\t|\\\?')
    assert set(groups) == {(b"\t{", b'"\t"'), (b"\\?", b"[\\?"), (b"!",)}
    assert groups[b"\t{", b'"\t"'].apply(b"a\tb") == b"a b"
    assert groups[b"\\?", b"[\\?"].apply(b"a\\?b?") == b"ab?"


def test_faults_that_only_share_a_string_stay_apart(tmp_path):
    sources = [b'"\\x"', b'"\\u"', b'"$"']
    assert set(groups_of(tmp_path, sources, value=r'"(\\[xu]|\$)')) == {(it,) for it in sources}


def test_a_common_character_makes_a_group_if_it_upsets_many_things(tmp_path):
    sources = tuple(b"]" + bytes([it]) for it in b"!#$%&-")
    faults = "|".join(rf"(?P<way{number}x>\]\{chr(it[1])})" for number, it in enumerate(sources))
    assert groups_of(tmp_path, sources, reject=faults) == {sources: None}
    assert len(groups_of(tmp_path, sources[:3], reject=faults)) == 3


def test_the_same_message_makes_a_group_even_with_no_time(tmp_path):
    groups = groups_of(tmp_path, [b"(]", b"[}", b"?"], seconds=0, reject=r"(?P<mismatch>\(\]|\[\})|(?P<odd>\?)")
    assert set(groups) == {(b"(]", b"[}"), (b"?",)}
