"""The charts of a report."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from modeler.diagram.rendering.colours import LIGHT
from modeler.diagram.rendering.text_metrics import shortened, width_of
from modeler.exchange.charts.drawing import TEXT_SIZE, Picture, axes
from modeler.model.fields import Point
from modeler.model.figures import rounded

_WIDTH, _HEIGHT, _ROW = 480, 250, 26
_TINT = 0.6
"""The opacity of a bar that has text on it."""


class Bar(NamedTuple):
    """One bar of a bar chart, with the half-width of its confidence interval and the text beside it."""

    name: str
    value: float
    half_width: float
    text: str
    role: str = "accent"


def bar_chart(title: str, bars: Sequence[Bar], least_reach: float = 0) -> str:
    """Draws horizontal bars as SVG, each with its confidence interval."""
    picture = Picture(title, (_WIDTH, _ROW * len(bars) + 8), LIGHT)
    left = 10 + min(160, max(width_of(bar.name, TEXT_SIZE) for bar in bars))
    room = _WIDTH - left - 12 - max(width_of(bar.text, TEXT_SIZE) for bar in bars)
    scale = room / (max(least_reach, *(bar.value + bar.half_width for bar in bars)) or 1)
    for index, (name, value, half_width, text, role) in enumerate(bars):
        y = 4 + _ROW * (index + 0.5)
        picture.text((left - 8, y), shortened(name, TEXT_SIZE, 160), "end", "text")
        picture.bar((left, y - 8), (left + room, y + 8), "window")
        picture.bar((left, y - 8), (left + scale * value, y + 8), role, 0.85, f"{name}: {text}")
        if half_width:
            low, high = left + scale * max(0, value - half_width), left + scale * (value + half_width)
            picture.line(((low, y - 4), (low, y + 4), (low, y), (high, y), (high, y - 4), (high, y + 4)), "text")
        picture.text((left + room + 8, y), text, "start", "text")
    return picture.svg()


def stacked_bar_chart(title: str, stacks: Sequence[tuple[str, Sequence[Bar]]]) -> str:
    """Draws a named horizontal bar for each stack of shares that add up to 1, and a legend, as SVG."""
    left = 10 + min(160, max(width_of(name, TEXT_SIZE) for name, _ in stacks))
    roles = {
        piece.name: piece.role
        for pieces in zip(*(s for _, s in stacks), strict=True)
        for piece in pieces
        if piece.value
    }
    legend, x, y = [], 2.0, 4 + _ROW * (len(stacks) + 0.6)
    for name, role in roles.items():
        width = 30 + width_of(name, TEXT_SIZE)
        x, y = (x, y) if x + width <= _WIDTH else (2, y + 18)
        legend.append((x, y, name, role))
        x += width
    picture = Picture(title, (_WIDTH, y + 12), LIGHT)
    for index, (owner, pieces) in enumerate(stacks):
        x, y = left, 4 + _ROW * (index + 0.5)
        picture.text((left - 8, y), shortened(owner, TEXT_SIZE, 160), "end", "text")
        for piece in (piece for piece in pieces if piece.value):
            width, share = (_WIDTH - left - 2) * piece.value, f"{piece.value:.0%}"
            picture.bar(
                (x, y - 9), (x + max(width - 1, 0), y + 9), piece.role, _TINT, f"{owner}, {piece.name}: {piece.text}"
            )
            if width > width_of(share, TEXT_SIZE) + 4:
                picture.text((x + width / 2, y), share, role="text")
            x += width
    for x, y, name, role in legend:
        picture.bar((x, y - 5), (x + 10, y + 5), role, _TINT)
        picture.text((x + 15, y), name, "start", "text")
    return picture.svg()


def draw_bins(picture: Picture, at: Callable[[float, float], Point], edges: list[float], counts: list[float]) -> None:
    for (low, high), count in zip(pairwise(edges), counts, strict=True):
        (left, bottom), (right, top) = at(low, 0), at(high, count)
        tip = f"{rounded(low)} to {rounded(high)}: {count:,.0f}"
        picture.bar((left + 0.5, bottom), (right - 0.5, top), "accent", 0.7, tip)


def histogram_chart(title: str, weighted: Sequence[tuple[float, float]], unit: str) -> str:
    values, weights = np.array(weighted).T
    is_spread = values[-1] - values[0] > 1e-6 * max(1, values[-1])
    span = (values[0], values[-1]) if is_spread else (0, 2 * values[0] or 1)
    counts, edges = np.histogram(values, int(np.clip(np.sqrt(weights.sum()), 9, 31)), span, weights=weights)
    picture = Picture(title, (_WIDTH, _HEIGHT), LIGHT)
    at = axes(picture, (edges[0], edges[-1]), (0, 1.05 * counts.max()), (f"Cycle time ({unit})", "Cases"))
    draw_bins(picture, at, edges.tolist(), counts.tolist())
    return picture.svg()


def time_chart(title: str, points: Sequence[tuple[float, float, float, float]], warmup: float, unit: str) -> str:
    """Draws the number of cases over time as SVG.

    Each point has a time, and the lowest, highest and last value from then until the next.
    """
    picture = Picture(title, (_WIDTH, _HEIGHT), LIGHT)
    top = 1.05 * max(high for _, _, high, _ in points) or 1
    at = axes(picture, (0, points[-1][0]), (0, top), (f"Time ({unit})", "Cases"))
    steps = []
    for (time, low, high, last), (following, *_) in pairwise(points):
        steps += [at(time, low), at(time, high), at(time, last), at(following, last)]
    picture.area((at(0, 0), *steps, at(points[-1][0], 0)), "accent", 0.12)
    picture.line(steps, "accent")
    if 0 < warmup < points[-1][0]:
        picture.line((at(warmup, 0), at(warmup, top)), "muted", dashed=True)
        picture.text((at(warmup, top)[0] + 5, 18), "end of warm-up", "start")
    return picture.svg()
