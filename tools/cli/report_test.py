"""The two reports."""

from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from gram.conformance.execute.lexers import Failure
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.trial import Setup, Trial
from gram.fuzz.campaign.report import write_reports
from gram.fuzz.campaign.report.charts import charts_of, compact, duration
from gram.language import Language

HOSTILE = "</script><img src=x>````\n# [a](b) | @x \x1b[2J\u202e"
CLEAN = {
    "verdict": "clean",
    "interrupted": False,
    "problems": [],
    "seconds": 61.0,
    "executions": 1_234_567,
    "compared": 1_234_000,
    "rejected_by_both": 560,
    "excused": 7,
    "set_aside": [],
    "since": None,
    "causes": [],
    "seed": 1,
    "jobs": 2,
    "languages": ["gram"],
    "pair": {"reference": "reference", "candidate": "c"},
    "engines": {"libfuzzer": {"executions": 1_234_567}},
    "harnesses": [],
    "timeline": [{"seconds": n, "executions": 100 * n, "edges": 40 + n, "memory_bytes": 10**8} for n in range(1, 61)],
    "reached": {"kinds": ["EOF"], "diagnostics": []},
    "backlog": 0,
    "divergences": [],
    "fixed": [],
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src") and not value.startswith("#")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def corpus(tmp_path):
    return Corpus(tmp_path / "corpus")


def file(corpus, source, *, status="open", new=True, text="", crash=False):
    trial = Trial(Setup(Language(name="demo", keywords=(text or "if",))), source)
    token = (text or "IDENT", 0, len(source), 1, 0, 0, 0, source)
    outcomes = ([token], []), Failure("crash", text, text) if crash else ([(*token[:7], b"")], [])
    case = Case(trial.id, trial, status, "divergence", text or "literal:IDENT", text)
    corpus.add_divergence(case, outcomes, trial)
    entry = {"id": case.name, "status": status, "signature": case.signature, "input_hex": source.hex(), "hits": 3}
    return entry | {"language": "demo", "new": new, "group": None, "path": str(corpus.path(case))}


def pages(corpus, **changes):
    """Both reports, as a browser would get them."""
    out = corpus.root.parent
    write_reports(CLEAN | changes, corpus, out)
    markdown = MarkdownIt("commonmark").enable("table").render((out / "report.md").read_text())
    return Page((out / "report.html").read_text()), Page(markdown)


def test_a_clean_campaign(corpus):
    html, markdown = pages(corpus)
    assert all(
        "1,234,567 inputs: 1,234,000 compared, 560 rejected by both, 7 excused" in page.text
        for page in (html, markdown)
    )
    assert "polyline" in html.tags
    assert "table" in markdown.tags


def test_a_broken_campaign_that_ran_nothing_says_why(corpus):
    for page in pages(corpus, verdict="broken", problems=["no space left"], timeline=[], executions=0, seconds=0):
        assert "no space left" in page.text
        assert "proves nothing" in page.text


def test_each_group_shows_its_differences(corpus):
    entries = [file(corpus, b"one"), file(corpus, b"two", new=False), file(corpus, b"three", status="known")]
    for page in pages(corpus, verdict="diverged", divergences=entries, fixed=[file(corpus, b"four")]):
        assert "2 divergences to settle" in page.text
        marks = ['reference "one"', "Found by an earlier", 'reference "two"', 'reference "three"', 'reference "four"']
        places = [page.text.index(mark) for mark in marks]
        assert places == sorted(places)


def test_foreign_text_stays_text(corpus):
    source = HOSTILE.encode() + b"\xff"
    entries = [file(corpus, source, text=HOSTILE), file(corpus, source + b"!", text=HOSTILE, crash=True)]
    everywhere = {"problems": [HOSTILE], "languages": [HOSTILE], "reached": {"kinds": [HOSTILE], "diagnostics": []}}
    pair = {"reference": HOSTILE, "candidate": HOSTILE}
    html, markdown = pages(corpus, verdict="diverged", divergences=entries, pair=pair, **everywhere)
    for page in (html, markdown):
        assert "</script><img src=x>````<LF># [a](b) | @x <ESC>[2J<U+202E><0xFF>" in page.text
        assert not page.tags & {"script", "img"}
        assert not page.links
        assert page.text.replace("\n", "").isprintable()
    assert "h1" not in markdown.tags


def test_many_findings_fit_a_job_summary_and_a_vanished_one_is_still_listed(corpus):
    entries = [file(corpus, b"%0200d" % number) for number in range(150)]
    corpus.remove(next(corpus.divergences()))
    html, markdown = pages(corpus, verdict="diverged", divergences=entries)
    assert all(entry["id"] in html.text for entry in entries)
    assert len(markdown.text) < 65_000
    assert "did not fit here" in markdown.text


def test_charts_and_figures():
    speed, coverage, _ = charts_of(CLEAN["timeline"])
    assert (speed.last, speed.top, coverage.last, coverage.seconds) == (100, 200, 100, 60)
    assert coverage.points.endswith("100.00,50.00")
    assert [compact(value) for value in (0.5, 999.7, 2500, 4e6)] == ["0.5", "1k", "2.5k", "4M"]
    assert [duration(seconds) for seconds in (0.2, 60, 61, 3725)] == ["0.2 s", "1 min", "1 min 1 s", "1 h 2 min"]
