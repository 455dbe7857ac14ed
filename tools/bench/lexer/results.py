"""Shows the benchmark's results as a table and as a chart."""

from pathlib import Path
from typing import NamedTuple

import jinja2
from rich import box
from rich.table import Table


class Result(NamedTuple):
    title: str
    megabytes: float
    speeds: dict[str, float]  # MB/s, by contestant
    target: float

    @property
    def ratio(self) -> float:
        return self.speeds["Gram"] / max(speed for name, speed in self.speeds.items() if name != "Gram")


CONTESTANTS = ("Gram", "re2c", "logos")


def table(results: list[Result]) -> Table:
    shown = Table("Workload", box=box.MARKDOWN)
    for heading in "MB", *CONTESTANTS, "Ratio", "Target":
        shown.add_column(heading, justify="right")
    for result in results:
        speeds = (f"{result.speeds[name]:,.0f}" if name in result.speeds else "" for name in CONTESTANTS)
        verdict = "" if result.ratio >= result.target else "missed "
        shown.add_row(
            result.title, f"{result.megabytes:.1f}", *speeds, f"{result.ratio:.2f}", f"{verdict}{result.target:g}"
        )
    return shown


def chart(results: list[Result]) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    fastest = max(speed for result in results for speed in result.speeds.values())
    return environment.get_template("chart.svg.jinja").render(results=results, names=CONTESTANTS, fastest=fastest)
