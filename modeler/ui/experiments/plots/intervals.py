"""Responses with their intervals: for each scenario, or along a sweep."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from modeler.diagram.rendering.colours import series_role
from modeler.ui.experiments.plots.base import FindingsPlot, pen
from modeler.ui.panels.export import Cell
from modeler.ui.widgets.theme import theme

_MOST_NAMES, _WIDEST_NAME = 16, 150
_MOST_CURVES_NAMED = 8


class Interval(NamedTuple):
    """A scenario's mean with its confidence interval, and how to draw it."""

    name: str
    mean: float
    half_width: float
    colour: str
    is_hollow: bool
    """Whether the marker is hollow, so that colour is not the only sign that a difference is not significant."""
    tip: str


class IntervalPlot(FindingsPlot):
    """Plots one response's confidence interval for each scenario, one below the other."""

    def __init__(self) -> None:
        super().__init__("Interval plot")
        self.intervals: Sequence[Interval] = ()
        self.invertY(True)
        self.up.setStyle(tickFont=self.font(), tickTextOffset=6)

    def show_intervals(self, intervals: Sequence[Interval], title: str, mark: float | None) -> None:
        """Plots the intervals, with a dashed line at `mark`."""
        self.intervals = intervals
        rows: list[Sequence[Cell]] = [("Scenario", title, "95% half-width"), *(each[:3] for each in intervals)]
        self.draw(lambda: self._draw_intervals(mark), lambda: rows, title)

    def _draw_intervals(self, mark: float | None) -> None:
        intervals, is_crowded = self.intervals, len(self.intervals) > _MOST_NAMES
        metrics, step = self.fontMetrics(), -(-len(intervals) // _MOST_NAMES) or 1
        names = [
            metrics.elidedText(each.name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME) for each in intervals[::step]
        ]
        self.up.setTicks([[(place * step, name) for place, name in enumerate(names)]])
        self.up.setWidth(max(map(metrics.horizontalAdvance, names), default=0) + 16)
        if mark is not None:
            self.addItem(pg.InfiniteLine(mark, pen=pen("muted", Qt.PenStyle.DashLine)))
        for colour, is_hollow in {(each.colour, each.is_hollow) for each in intervals}:
            places = [at for at, each in enumerate(intervals) if (each.colour, each.is_hollow) == (colour, is_hollow)]
            x, reach = (np.array([intervals[at][field] for at in places]) for field in (1, 2))
            line = pen(colour, width=1 if is_crowded else 2)
            self.addItem(pg.ErrorBarItem(x=x, y=np.array(places), left=reach, right=reach, beam=0.16, pen=line))
            brush = theme.colour("panel" if is_hollow else colour)
            self.add_points(
                x, places, [intervals[at].tip for at in places], size=5 if is_crowded else 8, pen=line, brush=brush
            )
        ends = [each.mean + sign * each.half_width for each in intervals for sign in (-1, 1)]
        ends += [] if mark is None else [mark]
        low, high = min(ends, default=0), max(ends, default=0)
        margin = 0.08 * (high - low) or 1
        spare = max(4 - len(intervals), 0) / 2 + 0.6
        self.show_area(low - margin, high + margin, -spare, len(intervals) - 1 + spare)


class SweepPlot(FindingsPlot):
    """Plots a response against a swept variable, with error bars."""

    def __init__(self) -> None:
        super().__init__("The response along the sweep")
        self.curves: Mapping[str, Mapping[float, Interval]] = {}

    def show_curves(self, curves: Mapping[str, Mapping[float, Interval]], across: str, up: str) -> None:
        """Plots the curves. Each has a name, and an interval for each value of the variable."""
        self.curves = curves
        rows: list[Sequence[Cell]] = [("Scenario", across, up, "95% half-width")]
        rows += [(each.name, x, each.mean, each.half_width) for curve in curves.values() for x, each in curve.items()]
        self.draw(self._draw_curves, lambda: rows, across, up)

    def _draw_curves(self) -> None:
        corners: list[tuple[float, float]] = []
        for index, (name, curve) in enumerate(self.curves.items()):
            colour, x = series_role(index), np.array(list(curve), dtype=float)
            y, reach = np.array([(each.mean, each.half_width) for each in curve.values()]).T
            is_named = name and len(self.curves) <= _MOST_CURVES_NAMED
            self.addItem(pg.ErrorBarItem(x=x, y=y, top=reach, bottom=reach, pen=pen(colour, alpha=0.6)))
            self.plot(x, y, pen=pen(colour), antialias=True, name=escape(name) if is_named else None)
            tips = [each.tip for each in curve.values()]
            self.add_points(x, y, tips, size=7 if len(x) < 30 else 3, pen=None, brush=theme.colour(colour))
            corners += [(x.min(), (y - reach).min()), (x.max(), (y + reach).max())]
        if corners:
            low, high = np.min(corners, axis=0), np.max(corners, axis=0)
            margin = np.where(high > low, 0.06 * (high - low), 1)
            self.across.is_whole = all(float(x).is_integer() for curve in self.curves.values() for x in curve)
            self.show_area(low[0] - margin[0], high[0] + margin[0], low[1] - margin[1], high[1] + margin[1])
