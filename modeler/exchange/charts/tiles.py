"""Describes a figure as one large number."""

from collections.abc import Callable
from functools import partial
from typing import Any

from modeler.analysis.results.headline import headline, is_lower_bound
from modeler.analysis.results.readings import Readings
from modeler.engine.reporting.results import Results
from modeler.exchange.charts.description import Tile
from modeler.exchange.charts.titles import chart_title
from modeler.exchange.charts.units import unit_for
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, rounded
from modeler.model.model import Model

_DETAILS = {"current": "now", "p90": "90% ≤", "max": "max"}


def figure_tile(model: Model, figure: FigurePath, results: Results) -> Tile:
    """A figure of finished replications, with its interval. That of a level or a tally is its mean."""
    shown = headline(results)
    read = partial(figure_at, shown.statistics)
    path = (*figure, "mean") if isinstance(read(figure), dict) else figure
    half_width, at_least = figure_at(shown.half_widths, path), is_lower_bound(shown.statistics, path)
    return _tile(model, figure, read, _DETAILS | {"current": "at the end"}, half_width, at_least)


def run_tile(model: Model, readings: Readings, figure: FigurePath, now: float) -> Tile:
    """A figure of a run, so far."""
    return _tile(model, figure, lambda path: readings.value(path, now), _DETAILS)


def _tile(
    model: Model,
    figure: FigurePath,
    read: Callable[[FigurePath], Any],
    words: dict[str, str],
    half_width: float | None = None,
    at_least: bool = False,
) -> Tile:
    found = read(figure)
    measures = found if isinstance(found, dict) else {}
    path, value = ((*figure, "mean"), measures["mean"]) if measures else (figure, found)
    unit = unit_for(model, path, value or 0, is_alone=True)
    details = [f"{words[key]} {unit.format(model, measures[key])}" for key in words if measures.get(key) is not None]
    details += [f"count {rounded(measures['count'])}"] if "count" in measures else []
    if figure[-1:] == ("utilization",) and (waiting := read((*figure[:-1], "waiting_when_open"))) is not None:
        details.append(f"{waiting:,.2f} waiting in open hours")
    text = unit.format(model, value, half_width, at_least)
    return Tile(chart_title(model, path), text, unit="" if unit.is_money else unit.name, details=" · ".join(details))
