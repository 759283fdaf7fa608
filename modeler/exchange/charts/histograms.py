"""Sorts values into the bins of a histogram, which a few outliers do not flatten."""

import numpy as np

from modeler.analysis.results.readings import Numbers, Readings
from modeler.diagram.rendering.axis_ticks import ticks
from modeler.engine.statistics.levels import Level
from modeler.exchange.charts.description import Histogram
from modeler.exchange.charts.titles import chart_title
from modeler.exchange.charts.units import unit_for
from modeler.model.fields import FigurePath
from modeler.model.figures import rounded
from modeler.model.model import Model

_MOST_BINS = 30
_FENCE = 1.5
"""A value is an outlier if it lies so many times the width of the middle 80% outside them."""


def run_histogram(model: Model, readings: Readings, path: FigurePath, now: float) -> Histogram:
    """The histogram of a level or a tally of a run, so far."""
    return figure_histogram(model, path, *readings.distribution(path, now), isinstance(readings.leaf(path), Level))


def figure_histogram(model: Model, path: FigurePath, values: Numbers, weights: Numbers, of_time: bool) -> Histogram:
    """The histogram of a figure. The weights are numbers of observations or, with `of_time`, lengths of time."""
    title, whole = chart_title(model, path), "time" if of_time else "observations"
    if not len(values):
        return Histogram(title, [0, 1], [0], note="nothing observed")
    low, high = _without_outliers(values, weights)
    unit = unit_for(model, path, max(abs(low), abs(high)))
    values, low, high = values * unit.factor, low * unit.factor, high * unit.factor
    is_whole = bool((values == values.round()).all()) and max(-low, high) < 1e12
    edges = _edges(low, high, len(values), is_whole)
    notes = [f"share of {whole}"]
    for side, edge, beyond in (("below", edges[0], values < edges[0]), ("above", edges[-1], values > edges[-1])):
        if weight := float(weights[beyond].sum()):
            amount = f"{100 * weight / weights.sum():.2g}%" if of_time else f"{weight:,.0f} of {weights.sum():,.0f}"
            farthest = f"up to {rounded(values.max())}" if side == "above" else f"down to {rounded(values.min())}"
            notes.insert(0, f"{amount} {side} {rounded(np.trunc(edge) if is_whole else edge)}, {farthest}")
    percents = 100 * np.histogram(values, edges, weights=weights)[0] / weights.sum()
    return Histogram(
        title, edges.tolist(), percents.tolist(), unit=unit.name, note=" · ".join(notes), is_whole=is_whole
    )


def _without_outliers(values: Numbers, weights: Numbers) -> tuple[float, float]:
    """The least and greatest value that is no outlier. One that most share, such as a wait of 0, is not counted."""
    distinct, places = np.unique(values, return_inverse=True)
    shares = np.bincount(places, weights) / weights.sum()
    is_counted = shares <= 0.5
    if is_counted.sum() < 5:
        is_counted[:] = True
    counted, reached = distinct[is_counted], shares[is_counted].cumsum() / shares[is_counted].sum()
    first, last = counted[reached.searchsorted((0.1 + 1e-9, 0.9 - 1e-9))]
    margin = _FENCE * ((last - first) or max(abs(last), np.ptp(distinct) / _MOST_BINS))
    if (distinct == distinct.round()).all() and np.ptp(distinct) < _MOST_BINS:
        margin = np.inf
    kept = distinct[((distinct >= first - margin) & (distinct <= last + margin)) | ~is_counted]
    return float(kept[0]), float(kept[-1])


def _edges(low: float, high: float, count: int, is_whole: bool) -> Numbers:
    """Round edges that cover the values from `low` to `high`."""
    if is_whole:
        width = np.ceil((high - low + 1) / _MOST_BINS)
        return np.arange(low - 0.5, high + width, width)
    if high - low <= 1e-9 * max(abs(high), 1e-200) or high - low > 1e300:
        return np.array([low - (half := max(0.5, 1e-6 * abs(low))), high + half])
    inner = ticks(low, high, int(min(_MOST_BINS, 8 + np.sqrt(count))))
    step = inner[1] - inner[0]
    before, after = [inner[0] - step] if inner[0] > low else [], [inner[-1] + step] if inner[-1] < high else []
    return np.array([*before, *inner, *after])
