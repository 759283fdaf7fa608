"""The cards that hold a chart."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from modeler.analysis.results.readings import Series
from modeler.debugger.default_charts import Subject
from modeler.debugger.session import Session
from modeler.debugger.time_format import format_time
from modeler.diagram.rendering.captions import UNIT_SIGNS
from modeler.diagram.rendering.colours import series_role
from modeler.engine.statistics.tallies import Tally
from modeler.exchange.charts.pins import run_histogram
from modeler.model.figures import figure_title, figure_unit, format_figure, rounded
from modeler.ui.panels.export import Cell
from modeler.ui.panels.plotting.axis_scales import round_up, time_reach
from modeler.ui.panels.plotting.bars import swatch
from modeler.ui.panels.plotting.cards import MISSING, Card, names_of
from modeler.ui.panels.plotting.plots import Plot, pen
from modeler.ui.widgets.theme import theme

_INKS = (0, 2, 1, 3, 4, 5)
_FEW_POINTS = 300
"""The most points at which a curve can afford smoothing and a fill."""


class _Curve:
    """A figure's line, and the band between its lows and highs where each point stands for many."""

    def __init__(self, plot: Plot, ink: str) -> None:
        self.ink, self.series, self.is_tally = ink, Series(*[np.zeros(0)] * 4), False
        self._band, self._line = pg.PlotCurveItem(connect="pairs"), pg.PlotCurveItem()
        self._band.setZValue(-1)
        self._dots = pg.ScatterPlotItem(size=4, pen=None)
        self.items = (self._band, self._line, self._dots)
        for item in self.items:
            plot.addItem(item, ignoreBounds=True)

    def draw(self, series: Series, is_tally: bool, is_stepped: bool) -> None:
        self.series, self.is_tally = series, is_tally
        (times, values, lows, highs), is_few = series, len(series.times) <= _FEW_POINTS
        wide = lows != highs
        self._band.setData(times[wide].repeat(2), np.column_stack((lows[wide], highs[wide])).ravel())
        self._band.setPen(pen(self.ink, 0.25))
        has_dots = is_tally and is_few
        if has_dots:
            self._dots.setData(times, values, brush=theme.colour(self.ink))
        self._dots.setVisible(has_dots)
        if is_stepped:
            times, values = times.repeat(2)[1:], values.repeat(2)[:-1]
        is_filled = is_few and is_stepped and self.ink == series_role(0)
        fill = {"fillLevel": 0, "brush": theme.colour(self.ink, 0.1)} if is_filled else {"fillLevel": None}
        line = pen(self.ink, 0.3 if has_dots else 1)
        self._line.setData(times, values, pen=line, antialias=is_few and not is_stepped, **fill)

    def index_at(self, time: float) -> int | None:
        """A tally's nearest observation, or the point of a level that holds at that time."""
        times = self.series.times
        if not len(times):
            return None
        return int(
            np.abs(times - time).argmin() if self.is_tally else max(int(times.searchsorted(time, "right")) - 1, 0)
        )


class TimeChart(Card):
    """A card that plots figures over time. A click on it takes the run to that time."""

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.curves = Plot(), list[_Curve]()
        self._cursor = pg.InfiniteLine(angle=90)
        self._warm_up = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self._warm_up.setZValue(-2)
        for item in (self._cursor, self._warm_up):
            self.plot.addItem(item, ignoreBounds=True)
            item.hide()
        self._pointed: float | None = None
        self._now, self._unit, self._time_unit = 0.0, "", ""
        self.plot.setCursor(Qt.CursorShape.PointingHandCursor)
        self.plot.pointed.connect(self._point)
        self.plot.clicked.connect(lambda time: self.moment_chosen.emit(self._snapped(time)))
        self.body.addWidget(self.plot, 1)

    def show_subject(self, subject: Subject) -> None:
        super().show_subject(subject)
        while len(self.curves) > len(subject.paths):
            for item in self.curves.pop().items:
                self.plot.removeItem(item)
        while len(self.curves) < len(subject.paths):
            self.curves.append(_Curve(self.plot, series_role(_INKS[len(self.curves) % len(_INKS)])))

    def refresh(self, session: Session) -> None:
        readings, model, paths = session.now.readings, session.snapshot.model, self.subject.paths
        self._now, self._unit, self._time_unit = session.now.time, figure_unit(model, paths[0]), model.time_unit
        for curve, path in zip(self.curves, paths, strict=True):
            is_tally = isinstance(readings.leaf(path), Tally)
            curve.draw(readings.series(path, self._now), is_tally, not is_tally and self._unit != "%")
        low = min(curve.series.lows.min(initial=0) for curve in self.curves)
        high = max(curve.series.highs.max(initial=0) for curve in self.curves)
        self.plot.up.is_share, self.plot.up.is_whole = self._unit == "%", self._unit in ("tokens", "cases")
        self.plot.show_ranges(
            0, time_reach(session), -round_up(-low), round_up(high) or float(low == 0), UNIT_SIGNS[model.time_unit]
        )
        self._warm_up.setVisible(model.run.warmup > 0)
        if model.run.warmup:
            self._warm_up.setRegion((0, model.run.warmup))
            self._warm_up.setBrush(theme.colour("muted", 0.1))
        self._point(self._pointed)
        if readings.leaf(paths[0]) is None and readings.leaf(paths[0][:-1]) is None:
            self.legend.setText(MISSING)

    def _snapped(self, time: float) -> float:
        """The time of the nearest observation if the chart shows a tally, and otherwise the time as given."""
        index = self.curves[0].index_at(time) if self.curves[0].is_tally and time <= self._now else None
        return time if index is None else float(self.curves[0].series.times[index])

    def _point(self, time: float | None) -> None:
        """Moves the cursor to a time, or hides it for None, and gives the values there in the legend."""
        self._pointed, entries = time, []
        self._cursor.setVisible(time is not None)
        if time is not None:
            self._cursor.setPen(pen("muted"))
            self._cursor.setValue(time := self._snapped(time))
        for curve, name, path in zip(self.curves, names_of(self.subject.paths), self.subject.paths, strict=True):
            index = None if time is None or time > self._now else curve.index_at(time)
            value = "" if index is None else f" <b>{format_figure(path, curve.series.values[index])}</b>"
            entries.append(swatch(curve.ink, name) + value)
        units = self._unit.strip("%") and f"({self._unit})" if time is None else f"at {format_time(time)}"
        self.legend.setText(" &nbsp;".join([*entries, units]))

    def lines(self) -> Iterator[Sequence[Cell]]:
        yield ["Figure", f"Time ({self._time_unit})", "Value", "Lowest", "Highest"]
        for curve, path in zip(self.curves, self.subject.paths, strict=True):
            yield from ([figure_title(path), *point] for point in np.column_stack(curve.series).tolist())


class Histogram(Card):
    """A card that shows the distribution of a tally's observations, or of a level over time."""

    def __init__(self) -> None:
        super().__init__()
        self.plot, self._bars = Plot(), pg.BarGraphItem(x0=[0], x1=[1], height=[0])
        self.edges, self.shares = np.array([0.0, 1.0]), np.zeros(1)
        self._caption = ""
        self._pointed: float | None = None
        self.plot.up.is_share = True
        self.plot.addItem(self._bars, ignoreBounds=True)
        self.plot.pointed.connect(self._point)
        self.body.addWidget(self.plot, 1)

    def refresh(self, session: Session) -> None:
        path, readings = self.subject.paths[0], session.now.readings
        chart = run_histogram(session.snapshot.model, readings, path, session.now.time)
        edges, shares = self.edges, self.shares = np.array(chart.edges), np.array(chart.percents) / 100
        whole, unit = (
            "observations" if isinstance(readings.leaf(path), Tally) else "time",
            chart.unit,
        )
        self._caption = f"share of {whole}, by {unit}" if unit else f"share of {whole}"
        self._bars.setOpts(
            x0=edges[:-1], x1=edges[1:], height=shares, brush=theme.colour("series0", 0.8), pen=pen("panel")
        )
        self.plot.across.is_whole = unit in ("tokens", "cases")
        self.plot.show_ranges(edges[0], edges[-1], 0, round_up(shares.max()) or 1, UNIT_SIGNS.get(unit, ""))
        self._point(self._pointed)

    def _point(self, x: float | None) -> None:
        self._pointed = x
        if x is None:
            self.legend.setText(self._caption)
        else:
            bar = min(max(int(self.edges.searchsorted(x, "right")) - 1, 0), len(self.shares) - 1)
            self.legend.setText(
                f"{rounded(self.edges[bar])} to {rounded(self.edges[bar + 1])}: <b>{self.shares[bar]:.1%}</b>"
            )

    def lines(self) -> Iterator[Sequence[Cell]]:
        yield ["From", "To", "Share"]
        yield from (
            [*bar, share] for bar, share in zip(pairwise(self.edges.tolist()), self.shares.tolist(), strict=True)
        )
