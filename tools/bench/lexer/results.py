"""Shows the benchmark's results as tables in Markdown, and as a chart."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import jinja2

from gram.tools.bench.lexer.files import Survey

GRAM, SCALAR = "Gram", "scalar"


class Result(NamedTuple):
    title: str
    megabytes: float
    speeds: dict[str, float]  # MB/s, by contestant
    goal: float | None

    @property
    def peers(self) -> dict[str, float]:
        return {name: speed for name, speed in self.speeds.items() if name not in (GRAM, SCALAR)}

    @property
    def ratio(self) -> float:
        return self.speeds[GRAM] / max(self.peers.values())


def _markdown(headings: str, rule: str, rows: Iterable[Iterable[str]]) -> str:
    return "\n".join([headings, rule, *(f"| {' | '.join(row)} |" for row in rows)])


def table(results: list[Result]) -> str:
    rows = (
        (
            it.title,
            f"{it.megabytes:.1f}",
            *(f"{it.speeds[name]:,.0f}" if name in it.speeds else "" for name in (GRAM, SCALAR)),
            "; ".join(f"{name} {speed:,.0f}" for name, speed in it.peers.items()),
            f"{it.ratio:.2f}",
            "" if it.goal is None else f"{it.goal:g}{', missed' * (it.ratio < it.goal)}",
        )
        for it in results
    )
    return _markdown(
        "| Workload | MB | Gram | Scalar | Against | Ratio | Goal |", "|---|--:|--:|--:|---|--:|--:|", rows
    )


def survey_table(surveys: list[Survey], slowest: int) -> str:
    rows = (
        (
            f"`{it.language}`",
            f"{len(it.timings):,}",
            f"{it.median:.1f}",
            f"{timing.nanoseconds:.1f}",
            f"`{timing.path if slowest > 1 else Path(*timing.path.parts[-2:])}`",
        )
        for it in surveys
        for timing in it.timings[:slowest]
    )
    return _markdown("| Language | Files | Median | Slowest | That file |", "|---|--:|--:|--:|---|", rows)


def chart(results: list[Result]) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    drawn = [it._replace(speeds={GRAM: it.speeds[GRAM], **it.peers}) for it in results]
    fastest = max(speed for result in drawn for speed in result.speeds.values())
    return environment.get_template("chart.svg.jinja").render(results=drawn, fastest=fastest)
