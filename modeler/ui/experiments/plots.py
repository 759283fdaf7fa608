"""The plots of experiments. Importing this loads pyqtgraph."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import accumulate
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGraphicsView

from modeler.analysis.optimising import Trial
from modeler.analysis.variants import spell_values
from modeler.analysis.warmup import WarmupAdvice
from modeler.model.figures import rounded
from modeler.ui.messages import plain_tip
from modeler.ui.panels.plots import Plot
from modeler.ui.panels.saving import Cell, Rows, add_exports, show_menu
from modeler.ui.theme import theme

_MOST_NAMES, _WIDEST_NAME = 24, 150


class Interval(NamedTuple):
    name: str
    mean: float
    half_width: float
    colour: str
    is_hollow: bool
    """So that colour is not the only sign of a difference that is not significant."""
    tip: str


def _pen(role: str, style: Qt.PenStyle = Qt.PenStyle.SolidLine, width: float = 1, alpha: float = 1) -> Any:
    return pg.mkPen(theme.colour(role, alpha), style=style, width=width)


def _numbers(values: Sequence[float | None]) -> Any:
    return np.array([nan if value is None else value for value in values], dtype=float)


class _Plot(Plot):
    """It draws itself afresh for new findings and for a new theme."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.plotItem.layout.setContentsMargins(6, 10, 16, 6)
        self.across.setHeight(38)
        self._legend = self.addLegend(offset=(-8, 4), verSpacing=-4)
        self._drawing: Callable[[], None] = lambda: None
        self._rows: Rows = list
        theme.changed.connect(self._redraw)

    def _draw(self, drawing: Callable[[], None], rows: Rows, across: str, up: str = "") -> None:
        self._drawing, self._rows = drawing, rows
        self.across.setLabel(escape(across))
        if up:
            self.up.setLabel(escape(up))
            self.up.setWidth(58)
        self._redraw()

    def _redraw(self) -> None:
        self.clear()
        self.restyle()
        self._legend.setLabelTextColor(theme.colour("text"))
        self._legend.setBrush(theme.colour("panel", 0.85))
        self._drawing()

    def _show_area(self, left: float, right: float, bottom: float, top: float) -> None:
        self.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        QGraphicsView.mouseMoveEvent(self, event)  # The points show their own tips.

    def contextMenuEvent(self, event: object) -> None:
        show_menu(self, lambda menu: add_exports(menu, self, self._rows))

    def _points(self, x: Any, y: Any, tips: Sequence[str], **style: Any) -> None:
        tips = [plain_tip(tip) for tip in tips]
        style["antialias"] = True
        self.addItem(pg.ScatterPlotItem(x=x, y=y, data=tips, hoverable=True, tip=lambda x, y, data: data, **style))


class IntervalPlot(_Plot):
    def __init__(self) -> None:
        super().__init__("Interval plot")
        self.intervals: Sequence[Interval] = ()
        self.invertY(True)
        self.up.setStyle(tickFont=self.font(), tickTextOffset=6)

    def show_intervals(self, intervals: Sequence[Interval], title: str, mark: float | None) -> None:
        """With a dashed line at `mark`."""
        self.intervals = intervals
        rows: list[Sequence[Cell]] = [("Scenario", title, "95% half-width"), *(each[:3] for each in intervals)]
        self._draw(lambda: self._draw_intervals(mark), lambda: rows, title)

    def _draw_intervals(self, mark: float | None) -> None:
        intervals, is_crowded = self.intervals, len(self.intervals) > _MOST_NAMES
        metrics, step = self.fontMetrics(), -(-len(intervals) // _MOST_NAMES) or 1
        names = [
            metrics.elidedText(each.name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME) for each in intervals[::step]
        ]
        self.up.setTicks([[(place * step, name) for place, name in enumerate(names)]])
        self.up.setWidth(max(map(metrics.horizontalAdvance, names), default=0) + 16)
        if mark is not None:
            self.addItem(pg.InfiniteLine(mark, pen=_pen("muted", Qt.PenStyle.DashLine)))
        for colour, is_hollow in {(each.colour, each.is_hollow) for each in intervals}:
            places = [at for at, each in enumerate(intervals) if (each.colour, each.is_hollow) == (colour, is_hollow)]
            x, reach = (np.array([intervals[at][field] for at in places]) for field in (1, 2))
            pen = _pen(colour, width=1 if is_crowded else 2)
            self.addItem(pg.ErrorBarItem(x=x, y=np.array(places), left=reach, right=reach, beam=0.16, pen=pen))
            brush = theme.colour("panel" if is_hollow else colour)
            self._points(
                x, places, [intervals[at].tip for at in places], size=5 if is_crowded else 8, pen=pen, brush=brush
            )
        ends = [each.mean + sign * each.half_width for each in intervals for sign in (-1, 1)]
        ends += [] if mark is None else [mark]
        low, high = min(ends, default=0), max(ends, default=0)
        margin = 0.08 * (high - low) or 1
        spare = max(4 - len(intervals), 0) / 2 + 0.6
        self._show_area(low - margin, high + margin, -spare, len(intervals) - 1 + spare)


class WelchPlot(_Plot):
    def __init__(self) -> None:
        super().__init__("Welch plot")
        self._legend.setColumnCount(3)

    def show_advice(self, advice: WarmupAdvice, across: str, up: str) -> None:
        def drawing() -> None:
            means = f"Mean of {advice.replications:,} replications"
            self.plot(
                advice.times, _numbers(advice.means), pen=_pen("accent", alpha=0.35), connect="finite", name=means
            )
            smoothed = _numbers(advice.smoothed)
            self.plot(
                advice.times,
                smoothed,
                pen=_pen("accent", width=1.6),
                antialias=True,
                connect="finite",
                name="Moving average",
            )
            if advice.warmup is not None and advice.steady_mean is not None:
                steady = _pen("text", Qt.PenStyle.DashLine)
                self.plot([advice.warmup, advice.times[-1]], [advice.steady_mean] * 2, pen=steady, name="Steady mean")
            if advice.warmup:
                shade = theme.colour("warning", 0.16)
                self.addItem(pg.LinearRegionItem((0, advice.warmup), movable=False, brush=shade, pen=pg.mkPen(None)))
                text = {"position": 0.97, "color": theme.colour("warning"), "anchors": [(0, 0.5)] * 2}
                title = f"Warm-up {rounded(advice.warmup)}"
                self.addItem(pg.InfiniteLine(advice.warmup, pen=_pen("warning"), label=title, labelOpts=text))
            known = [mean for mean in advice.means if mean is not None]
            self._show_area(0, advice.times[-1], min([0, *known]), 1.18 * max([0, *known]) or 1)

        rows: list[Sequence[Cell]] = [
            (across, up, "Moving average"),
            *zip(advice.times, advice.means, advice.smoothed, strict=True),
        ]
        self._draw(drawing, lambda: rows, across, up)


class SearchPlot(_Plot):
    def __init__(self) -> None:
        super().__init__("The objective in each trial")
        self.across.is_whole = True

    def show_trials(self, trials: Sequence[Trial], means: Sequence[float | None], sign: int, title: str) -> None:
        """`sign` is 1 if lower is better, else -1."""

        def drawing() -> None:
            costs = (
                sign * m if trial.feasible and m is not None else inf for trial, m in zip(trials, means, strict=True)
            )
            best = _numbers([None if cost == inf else sign * cost for cost in accumulate(costs, min)])
            if np.isfinite(best).any():
                steps = np.repeat(np.arange(1, len(best) + 1), 2)[1:], np.repeat(best, 2)[:-1]
                self.plot(*steps, pen=_pen("success", width=2), connect="finite", name="Best so far")
            for feasible, name, colour, symbol in (
                (True, "Trial", "accent", "o"),
                (False, "Misses a constraint", "muted", "x"),
            ):
                found = [(at + 1, m) for at, m in enumerate(means) if m is not None and trials[at].feasible == feasible]
                if found:
                    tips = [f"{spell_values(trials[at - 1].variables)}: {rounded(mean)}" for at, mean in found]
                    x, y = zip(*found, strict=True)
                    self._points(x, y, tips, size=8, pen=None, brush=theme.colour(colour), symbol=symbol, name=name)
            self._frame([mean for mean in means if mean is not None], len(trials))

        self._draw(drawing, lambda: [("Trial", title), *enumerate(means, 1)], "Trial", title)

    def _frame(self, means: Sequence[float], trials: int) -> None:
        """An overloaded system can cost a thousand times the best, which would squash all others into one line."""
        if not means:
            return
        first, middle, third = np.percentile(means, (15, 50, 75))
        reach = 6 * (third - first) or inf
        low, high = max(min(means), middle - reach), min(max(means), middle + reach)
        span = high - low or 1
        self._show_area(0.5, trials + 0.5, low - 0.06 * span, high + 0.3 * span)
