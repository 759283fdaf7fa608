"""The cards that hold a chart."""

from html import escape

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtWidgets import QMenu

from modeler.analysis.results.breakdowns import breakdown_of
from modeler.debugger.default_charts import Subject
from modeler.debugger.session import Session
from modeler.exchange.charts.breakdown_charts import breakdown_chart, breakdown_title
from modeler.exchange.charts.description import Chart, Curve, History, ink_of
from modeler.exchange.charts.histograms import run_histogram
from modeler.exchange.charts.histories import closed_hours, figure_history
from modeler.exchange.charts.time_axis import format_moment
from modeler.model.figures import rounded
from modeler.model.model import Model
from modeler.model.opening_times import Stretch
from modeler.ui.panels.plotting.axis_scales import time_reach
from modeler.ui.panels.plotting.bars import swatch
from modeler.ui.panels.plotting.breakdown_store import store_of
from modeler.ui.panels.plotting.cards import MISSING, Card
from modeler.ui.panels.plotting.chart_view import ChartView, HistoryView
from modeler.ui.run import Runner
from modeler.ui.widgets.controls import icon_button, scrolling
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.messages import plain_tip


def _index_at(curve: Curve, time: float) -> int | None:
    """A tally's nearest observation, or the point of a level that holds at that time."""
    times = curve.points.times
    if not len(times):
        return None
    return int(
        np.abs(times - time).argmin() if curve.is_observed else max(int(times.searchsorted(time, "right")) - 1, 0)
    )


class TimeChart(Card):
    """A card that plots figures over time. A click on it takes the run to that time."""

    chart: History | None
    zoomed = Signal(object)
    """Emitted with the span that the user wants to see, or None for the whole run."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.view = HistoryView()
        self.span: Stretch | None = None
        """The times that are shown, if not the whole run."""
        self._pointed: QPointF | None = None
        self._now = self._reach = 0.0
        self._closed: tuple[Model | None, list[Stretch]] = (None, [])
        self._whole = icon_button("zoom_out", "Show the whole run", "whole_run", lambda: self.zoomed.emit(None))
        self._whole.setFixedSize(24, 20)
        self.heading.insertWidget(1, self._whole)
        self._whole.hide()
        self.view.pointed.connect(self._point)
        self.view.clicked.connect(lambda time: runner.seek(self._snapped(time)))
        self.view.zoomed.connect(self._zoom)
        self.body.addWidget(self.view, 1)

    def refresh(self, session: Session) -> None:
        readings, model, paths = session.now.readings, session.snapshot.model, self.subject.paths
        self._now, self._reach = session.now.time, time_reach(session)
        if self.subject.skips_closed and self._closed[0] is not model:
            self._closed = (model, closed_hours(model))
        closed = self._closed[1] if self.subject.skips_closed else []
        self.chart = figure_history(model, readings, paths, self._now, self.span or (0, self._reach), closed)
        self.view.show_chart(self.chart)
        self.view.is_zoomed = self.span is not None
        if self._whole.isHidden() == self.view.is_zoomed:
            self._whole.setVisible(self.view.is_zoomed)
            self.buttons_width = 24 + 24 * self.view.is_zoomed
            self.resizeEvent(None)
        self._point(self._pointed)
        if readings.leaf(paths[0]) is None and readings.leaf(paths[0][:-1]) is None:
            self.legend.setText(MISSING)

    def _zoom(self, span: Stretch) -> None:
        start, end = max(span[0], 0), min(span[1], self._reach)
        self.zoomed.emit((start, end) if 0 < end - start < 0.999 * self._reach else None)

    def _snapped(self, time: float) -> float:
        """The time of the nearest observation in sight if the chart shows a tally, and otherwise the time as given."""
        if not self.chart or not (curve := self.chart.curves[0]).is_observed or time > self._now:
            return time
        nearest = time if (index := _index_at(curve, time)) is None else float(curve.points.times[index])
        return nearest if self.chart.span[0] <= nearest <= self.chart.span[1] else time

    def _point(self, point: QPointF | None) -> None:
        """Moves the cursor to a point, or hides it for None, and gives the values there in the legend."""
        self._pointed, entries = point, []
        if not (chart := self.chart):
            return
        self.view.marked = time = None if point is None else self._snapped(self.view.axis.time_at(point.x()))
        self.view.update()
        for place, curve in enumerate(chart.curves):
            index = None if time is None or time > self._now else _index_at(curve, time)
            value = "" if index is None else f" <b>{rounded(curve.points.values[index])}{'%' * (chart.unit == '%')}</b>"
            entries.append(swatch(ink_of(place), curve.name) + value)
        if time is None:
            entries.append(escape(f"({chart.unit})") if chart.unit.strip("%") else "")
        else:
            entries.insert(0, format_moment(chart.clock, time, chart.span[1] - chart.span[0]))
        self.legend.setText(" &nbsp;".join(entries))

    def fill_menu(self, menu: QMenu) -> None:
        whole = menu.addAction(icon("zoom_out"), "Show the whole run", lambda: self.zoomed.emit(None))
        whole.setEnabled(self.span is not None)
        super().fill_menu(menu)


class PointedCard(Card):
    """A card whose legend is its chart's caption, or the value of the bar or cell under the pointer."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.view = ChartView()
        self._pointed: QPointF | None = None
        self.view.pointed.connect(self._point)

    def show_chart(self, chart: Chart | None, message: str = "") -> None:
        self.chart = chart
        self.view.show_chart(chart, message)
        self.legend.setToolTip(plain_tip(chart.caption if chart else message))
        self._point(self._pointed)

    def _point(self, point: QPointF | None) -> None:
        self._pointed = point
        if point is not None and (tip := self.view.picture.tip_at(point.x(), point.y())):
            name, _, value = tip.rpartition(": ")
            self.legend.setText(f"{escape(name)}: <b>{escape(value)}</b>")
        else:
            caption, metrics = self.chart.caption if self.chart else "", self.legend.fontMetrics()
            self.legend.setText(escape(metrics.elidedText(caption, Qt.TextElideMode.ElideRight, self.width() - 16)))

    def resizeEvent(self, event: object) -> None:
        super().resizeEvent(event)
        self._point(None)


class HistogramCard(PointedCard):
    """A card that shows the distribution of a tally's observations, or of a level over time."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.body.addWidget(self.view, 1)

    def refresh(self, session: Session) -> None:
        now = session.now
        self.show_chart(run_histogram(session.snapshot.model, now.readings, self.subject.paths[0], now.time))


class BreakdownCard(PointedCard):
    """A card that shows a figure by the calendar or by a label, for whole replications, wherever the run is."""

    least_width, stretch = 300, 3

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._store = store_of(runner)
        self._shown: object = None
        area = scrolling(self.view)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setMinimumHeight(20)
        self.body.addWidget(area, 1)
        self._store.changed.connect(self._follow_store)

    def show_subject(self, subject: Subject) -> None:
        super().show_subject(subject)
        self._shown = None
        self.set_title(breakdown_title(self.model, breakdown_of(subject.pins[0])))

    def refresh(self, session: Session) -> None:
        self._follow_store()

    def _follow_store(self) -> None:
        if not self.subject.paths or not self.isVisible() or not (snapshot := self.runner.snapshot):
            return
        [pin] = self.subject.pins
        found = self._store.ask(self, snapshot, breakdown_of(pin))
        if found is self._shown:
            return
        self._shown = found
        if isinstance(found, str):
            self.show_chart(None, found)
        else:
            self.show_chart(chart := breakdown_chart(snapshot.model, pin, found))
            self.set_title(chart.title)

    def showEvent(self, event: object) -> None:
        self._follow_store()
