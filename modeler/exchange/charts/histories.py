"""Describes figures of one run over time."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from modeler.analysis.results.readings import Readings, Series
from modeler.engine.statistics.tallies import Tally
from modeler.exchange.charts.description import Clock, Curve, History
from modeler.exchange.charts.titles import chart_title
from modeler.exchange.charts.units import unit_for
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_owner, figure_unit, figure_words
from modeler.model.model import Model
from modeler.model.opening_times import Stretch, any_open


def clock_of(model: Model) -> Clock:
    return Clock(model.start_time, model.unit_seconds, model.time_unit)


def figure_history(
    model: Model,
    readings: Readings,
    paths: Sequence[FigurePath],
    now: float,
    span: Stretch | None = None,
    closed: Sequence[Stretch] = (),
) -> History:
    """The history of figures that have the same unit, by default up to now. It leaves out the `closed` stretches."""
    found = [readings.series(path, now) for path in paths]
    unit = unit_for(model, paths[0], max(float(np.abs(each.values).max(initial=0)) for each in found))
    name_of = figure_words if len(set(map(figure_owner, paths))) == 1 else figure_owner
    curves = []
    for path, (times, *values) in zip(paths, found, strict=True):
        is_tally, points = isinstance(readings.leaf(path), Tally), Series(times, *(v * unit.factor for v in values))
        curves.append(Curve(name_of(path) or "value", points, not is_tally and unit.name != "%", is_tally))
    return History(
        chart_title(model, *paths),
        curves,
        clock_of(model),
        span or (0, now or 1),
        unit=unit.name,
        note="closed hours left out" if closed else "",
        warmup=model.run.warmup,
        left_out=_without_overtime(closed, curves) if closed else (),
        is_whole=figure_unit(model, paths[0]) in ("tokens", "cases"),
    )


def closed_hours(model: Model) -> list[Stretch]:
    """The stretches in which none of the model's schedules is open. Empty if it has none."""
    opened = list(any_open(model))
    return [(end, start) for (_, end), (start, _) in pairwise([(0, 0), *opened]) if start > end]


def _without_overtime(closed: Sequence[Stretch], curves: Sequence[Curve]) -> list[Stretch]:
    """The closed stretches, less the work that goes on after closing or comes before opening.

    A stretch in whose middle the figures change too is left out whole.
    """
    changes = np.sort(np.concatenate([c.points.times[1:][np.diff(c.points.values) != 0] for c in curves]))
    starts, ends = np.array(closed).T
    changes = np.concatenate(([-np.inf], changes, [np.inf]))
    after = changes.searchsorted((starts + ends) / 2)
    first, last = np.maximum(starts, changes[after - 1]), np.minimum(ends, changes[after])
    is_quiet = last - first > (ends - starts) / 2
    return list(zip(np.where(is_quiet, first, starts).tolist(), np.where(is_quiet, last, ends).tolist(), strict=True))
