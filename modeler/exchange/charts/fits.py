"""A fit's histogram and Q-Q plot, side by side."""

from collections.abc import Callable
from itertools import pairwise

from modeler.analysis.fitting.families import Sample
from modeler.analysis.fitting.plots import histogram, quantile_pairs
from modeler.analysis.fitting.ranking import Fit
from modeler.diagram.rendering.colours import LIGHT, Colours
from modeler.exchange.charts.drawing import Picture, axes
from modeler.model.fields import Point
from modeler.model.figures import rounded


def _draw_bins(picture: Picture, at: Callable[[float, float], Point], edges: list[float], counts: list[float]) -> None:
    for (low, high), count in zip(pairwise(edges), counts, strict=True):
        (left, bottom), (right, top) = at(low, 0), at(high, count)
        tip = f"{rounded(low)} to {rounded(high)}: {count:,.0f}"
        picture.bar((left + 0.5, bottom), (right - 0.5, top), "accent", 0.7, tip)


def fit_picture(values: Sample, fit: Fit, size: Point = (860, 320), colours: Colours = LIGHT) -> str:
    picture = Picture(f"Histogram and Q-Q plot of {fit.expression}", size, colours)
    picture.bar((0, 0), size, "panel")
    edges, observed, expected = histogram(values, fit)
    titles = ("Observed (bars) and fitted (line)", "Number of values")
    at = axes(picture, (edges[0], edges[-1]), (0, 1.05 * max(*observed, *expected)), titles, (0, 0.56))
    _draw_bins(picture, at, edges.tolist(), observed.tolist())
    picture.line(map(at, (edges[1:] + edges[:-1]) / 2, expected), "series2", 2)
    fitted, sampled = quantile_pairs(values, fit)
    span = min(fitted[0], sampled[0]), max(fitted[-1], sampled[-1])
    at = axes(picture, span, span, ("Fitted quantiles", "Observed quantiles"), (0.57, 1))
    picture.line(map(at, span, span), "series2", 1.5, dashed=True)
    for point in map(at, fitted, sampled):
        picture.dot(point, "accent")
    return picture.svg()
