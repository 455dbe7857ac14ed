"""A campaign's reports: report.html, one page that needs no other file and no script, and report.md for a CI job."""

import json
import re
from pathlib import Path
from typing import Any

import jinja2

from gram import __version__, files
from gram.conformance.show.display import counted, render
from gram.conformance.store.corpus import Corpus
from gram.errors import GramError
from gram.fuzz.campaign.report.charts import charts_of, compact, duration
from gram.fuzz.campaign.report.sections import headline_of, sections_of
from gram.visible import visible, visible_lines

MOST_MARKDOWN_CHARACTERS = 60_000  # Of differences. GitHub drops a job's summary that is too long.

# How each file starts, which proves that Gram wrote it.
_OPENINGS = {
    "summary.json": rb'\{\s*"verdict": "',
    "report.html": rb"(?s).{0,600}<title>Gram: ",
    "report.md": rb"## Gram: ",
}


def require_room(out: Path) -> None:
    """An earlier campaign's reports stay until this one has its own. Any other file of their names stays for good."""
    out.mkdir(parents=True, exist_ok=True)
    for name, opening in _OPENINGS.items():
        if (out / name).exists() and not re.match(opening, (out / name).read_bytes()):
            raise GramError(
                f"{out / name} is no report of Gram's, and would be replaced; name another folder with --out"
            )


def write_reports(summary: dict[str, Any], corpus: Corpus, out: Path) -> None:
    files.write_whole(out / "summary.json", json.dumps(summary, indent=2).encode() + b"\n")
    facts = {
        "summary": summary,
        "verdict": headline_of(summary),
        "sections": sections_of(summary, corpus),
        "charts": charts_of(summary["timeline"]),
        "version": __version__,
        "room": MOST_MARKDOWN_CHARACTERS,
    }
    templates = _templates()
    for name in ("report.html", "report.md"):
        files.write_whole(out / name, templates.get_template(f"{name}.jinja").render(facts).encode())


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "block": _code_block,
        "code": _code_span,
        "compact": compact,
        "counted": counted,
        "drawn": lambda alignment: render(alignment, colour=False),
        "duration": duration,
        "number": "{:,.0f}".format,
        "percent": "{:.1%}".format,
        "visible": visible,
        "visible_lines": visible_lines,
    }
    return templates


def _code_span(text: str) -> str:
    """Markdown reads nothing inside code: no link, no HTML, no mention of a user."""
    fence = _fence(text, 1)
    return f"{fence} {visible(text)} {fence}" if "`" in text or not text else f"`{visible(text)}`"


def _code_block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}text\n{visible_lines(text)}\n{fence}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
