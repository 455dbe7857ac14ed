"""A campaign's timeline as lines in a box of 100 by 100, which the page stretches to fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

MOST_POINTS = 120


@dataclass(frozen=True)
class Chart:
    title: str
    unit: str
    points: str  # For an SVG polyline.
    top: float
    last: float
    seconds: float


def charts_of(timeline: Sequence[dict[str, Any]]) -> list[Chart]:
    """Gives none for a campaign that was too short to have a line."""
    step = max(1, math.ceil(len(timeline) / MOST_POINTS))
    samples = timeline[::-step][::-1]  # Counted from the end, so that the last one stays.
    speeds = [
        (later["seconds"], (later["executions"] - earlier["executions"]) / (later["seconds"] - earlier["seconds"]))
        for earlier, later in pairwise([{"seconds": 0, "executions": 0}, *samples])
        if later["seconds"] > earlier["seconds"]
    ]
    series = [
        ("Speed", "inputs a second", speeds),
        ("Coverage", "edges", [(sample["seconds"], sample["edges"]) for sample in samples]),
        ("Memory", "MB", [(sample["seconds"], sample["memory_bytes"] / 1e6) for sample in samples]),
    ]
    return [_chart(title, unit, points) for title, unit, points in series if len(points) > 1 and points[-1][0] > 0]


def _chart(title: str, unit: str, points: list[tuple[float, float]]) -> Chart:
    seconds, last = points[-1]
    top = _round_up(max(value for _, value in points))
    drawn = " ".join(f"{100 * time / seconds:.2f},{100 - 100 * value / top:.2f}" for time, value in points)
    return Chart(title, unit, drawn, top, last, seconds)


def _round_up(value: float) -> float:
    """To a number whose half is round too."""
    scale: float = 10 ** math.floor(math.log10(max(value, 1)))
    return next(step * scale for step in (2, 4, 6, 8, 10) if step * scale >= value)


def compact(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= 0.9995 * size:
            return f"{value / size:.3g}{suffix}"
    return f"{value:.3g}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    parts = (minutes // 60, "h"), (minutes % 60, "min"), (rest if minutes < 60 else 0, "s")
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount) or f"{seconds:.1f} s"
