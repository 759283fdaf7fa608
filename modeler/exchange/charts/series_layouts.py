"""Draws histories and histograms in an area of a picture."""

from itertools import pairwise

import numpy as np

from modeler.analysis.results.readings import Series as Points
from modeler.diagram.geometry import Box
from modeler.diagram.rendering.text_metrics import width_of
from modeler.exchange.charts.description import Curve, Histogram, History, ink_of
from modeler.exchange.charts.drawing import Picture, Trace
from modeler.exchange.charts.scales import Scale, legend, value_axis
from modeler.exchange.charts.time_axis import TimeAxis
from modeler.model.figures import rounded

_FEW_POINTS = 300
"""The most points at which a curve has large dots or a fill."""


def _mark_ticks(picture: Picture, plot: Box, ticks: list[tuple[float, str]]) -> None:
    """Draws ticks below a plot. A text that would reach past the picture's edge is moved in, if there is room."""
    size, taken = picture.text_size, -np.inf
    for x, text in ticks:
        half = width_of(text, size) / 2
        if (middle := max(min(x, picture.width - half), half)) - half >= taken:
            picture.bar((x - 0.5, plot.bottom), (x + 0.5, plot.bottom + 4), "control_border")
            picture.text((middle, plot.bottom + size + 1), text)
            taken = middle + half


def draw_histogram(chart: Histogram, picture: Picture, area: Box) -> None:
    size = picture.text_size
    plot, up = value_axis(picture, area._replace(bottom=area.bottom - 1.8 * size), 0, max(chart.percents), "%")
    across = Scale(chart.edges[0], chart.edges[-1], plot.left, plot.right)
    for (low, high), percent in zip(pairwise(chart.edges), chart.percents, strict=True):
        left, right = across.at(low), across.at(high)
        first, last = (low + 0.5, high - 0.5) if chart.is_whole else (low, high)
        values = rounded(first) if first == last else f"{rounded(first)} to {rounded(last)}"
        picture.bar((left + 0.5, plot.bottom), (right - 0.5, up.at(percent)), "series0", 0.8)
        picture.bar((left, plot.top), (right, plot.bottom), "series0", 0, f"{values}: {percent:.1f}%")
    marked = across.ticks(5 * size, chart.unit, chart.is_whole)
    _mark_ticks(picture, plot, [(across.at(value), text) for value, text in marked])


def draw_history(chart: History, picture: Picture, area: Box, with_legend: bool = True) -> TimeAxis:
    """Returns the axis, which says what time a point of the picture stands for."""
    size = picture.text_size
    if with_legend and len(chart.curves) > 1:
        area = legend(picture, area, [(curve.name, ink_of(at)) for at, curve in enumerate(chart.curves)])
    shown = [_within(curve, *chart.span) for curve in chart.curves]
    low = min(float(points.lows.min(initial=0)) for points in shown)
    high = max(float(points.highs.max(initial=0)) for points in shown)
    inner = area._replace(bottom=area.bottom - 1.8 * size)
    plot, up = value_axis(picture, inner, low, high, chart.unit, chart.is_whole)
    axis = TimeAxis(chart.clock, chart.span, chart.left_out, plot.left, plot.right)
    if chart.warmup > chart.span[0]:
        picture.bar((plot.left, plot.top), (axis.at(chart.warmup), plot.bottom), "muted", 0.1, "Warm-up")
        if axis.at(chart.warmup) - plot.left > width_of("warm-up", size) + 8:
            picture.text((plot.left + 4, plot.top + 0.8 * size), "warm-up", "start")
    if 0 < len(axis.gaps) < plot.width / 12:
        xs, ys = axis.places(axis.gaps[:, 0]).repeat(2), np.tile((plot.top, plot.bottom), len(axis.gaps))
        picture.marks.append(Trace(np.column_stack((xs, ys)), "pairs", "control_border"))
    _mark_ticks(picture, plot, axis.ticks(size))
    for at, (curve, points) in enumerate(zip(chart.curves, shown, strict=True)):
        if len(points.times):
            picture.marks += _traces(curve, points, axis, up, at, 1 if size < 14 else 1.5)
    return axis


def _within(curve: Curve, start: float, end: float) -> Points:
    """The points in a span. A level has also the one that holds at its start, and goes on to its end if it does."""
    times = curve.points.times
    first = int(times.searchsorted(start)) if curve.is_observed else max(int(times.searchsorted(start, "right")) - 1, 0)
    last = int(times.searchsorted(end, "right"))
    points = Points(*(column[first:last] for column in curve.points))
    if curve.is_observed or not first < last < len(times):
        return points
    return Points(np.append(points.times, end), *(np.append(column, points.values[-1]) for column in points[1:]))


def _traces(curve: Curve, points: Points, axis: TimeAxis, up: Scale, place: int, width: float) -> list[Trace]:
    ink, is_few = ink_of(place), len(points.times) <= _FEW_POINTS
    xs, ys, traces = axis.places(points.times), up.at(points.values), []
    if (wide := points.lows != points.highs).any():
        columns, starts = np.unique(xs[wide].round(), return_index=True)
        lows, highs = np.minimum.reduceat(points.lows[wide], starts), np.maximum.reduceat(points.highs[wide], starts)
        ends = up.at(np.column_stack((lows, highs)).ravel())
        traces.append(Trace(np.column_stack((columns.repeat(2), ends)), "pairs", ink, 0.25, width))
    line = np.column_stack((xs.repeat(2)[1:], ys.repeat(2)[:-1]) if curve.is_stepped else (xs, ys))
    if is_few and curve.is_stepped and place == 0:
        traces.append(Trace(np.vstack(((xs[0], up.at(0)), line, (xs[-1], up.at(0)))), "area", ink, 0.1))
    if curve.is_observed:
        return [*traces, Trace(line, "dots", ink, width=(4 if is_few else 2) * width)]
    return [*traces, Trace(line, "line", ink, width=width)]
