"""The rows of the Resources panel: the figures of each pool or unit, a bar of its states, and a Gantt chart."""

from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from modeler.debugger.session import Session
from modeler.debugger.unit_states import (
    FORGOTTEN,
    Row,
    changes_at,
    counts_at,
    row_figures,
    row_title,
    rows_of,
    timeline,
    unit_count,
)
from modeler.engine.reporting.gauges import state_words
from modeler.engine.statistics.unit_states import STATES
from modeler.exchange.charts.histories import clock_of
from modeler.exchange.charts.time_axis import TimeAxis, format_moment
from modeler.model.figure_specs import STATE_TITLES, spec_of
from modeler.model.figures import rounded
from modeler.model.model import Model
from modeler.model.money import format_money
from modeler.model.plain_words import format_duration
from modeler.ui.canvas.painting import font_of
from modeler.ui.panels.plotting.axis_scales import time_reach
from modeler.ui.panels.plotting.bars import Piece, paint_bar
from modeler.ui.panels.plotting.state_patterns import state_brush, timeline_image
from modeler.ui.run import Runner
from modeler.ui.run.state_looks import STATE_LOOKS
from modeler.ui.widgets.messages import plain_tip
from modeler.ui.widgets.theme import theme

ROW_HEIGHT = 29
_HEIGHT, _AXIS = 24, 18
_NAME_WIDTH, _NUMBER_WIDTH, _GAP = 124, 72, 14
_AT_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
_MEANINGS = {
    "utilization": "the busy share of its time on shift",
    "waiting_when_open": "in its queue, over the hours in which it can work",
    "overtime": "past the shift, over all units",
    "cost": "with any wages",
}


def _number_text(model: Model, figure: str, value: float | None) -> str:
    if value is None:
        return "–"
    if figure == "cost":
        return format_money(model, value)
    if figure == "waiting_when_open":
        return f"{value:,.2f}"
    return f"{value:.1%}" if figure == "utilization" else format_duration(model, value, is_effort=True)


class Gantt(QWidget):
    """A row for each pool and for the units of those that are expanded. It reads the run for the visible rows only."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.runner = runner
        self.expanded: set[str] = set()
        """The names of the pools whose units have rows."""
        self.figures = ["utilization"]
        """The keys of the figures that have a column."""
        self.span_seconds: int | None = None
        """How far back from now the chart reaches. None for the whole run."""
        self.setAccessibleName("States of the resources")
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def renew(self, session: Session) -> None:
        self.setMinimumHeight(ROW_HEIGHT * len(rows_of(session.now, self.expanded)))
        self.update()

    def number_area(self, place: int, top: int, height: int) -> QRectF:
        return QRectF(_NAME_WIDTH + place * _NUMBER_WIDTH, top, _NUMBER_WIDTH, height)

    @property
    def bar_left(self) -> int:
        return _NAME_WIDTH + len(self.figures) * _NUMBER_WIDTH + _GAP

    @property
    def chart_left(self) -> int:
        return self.bar_left + min(max((self.width() - self.bar_left) // 3, 110), 300) + _GAP

    @property
    def _chart_width(self) -> int:
        return max(self.width() - self.chart_left - 12, 1)

    def time_range(self, session: Session) -> tuple[float, float]:
        """The times at the chart's left and right edges."""
        if self.span_seconds is None:
            return 0, time_reach(session)
        span = self.span_seconds / session.snapshot.model.unit_seconds
        return max(session.now.time - span, 0), max(session.now.time, span)

    def x_of(self, session: Session, time: float) -> float:
        start, end = self.time_range(session)
        return self.chart_left + (time - start) / (end - start) * self._chart_width

    def _time_at(self, session: Session, x: float) -> float:
        start, end = self.time_range(session)
        return start + (x - self.chart_left) / self._chart_width * (end - start)

    def _row_at(self, session: Session, y: int) -> Row | None:
        rows = rows_of(session.now, self.expanded)
        return rows[y // ROW_HEIGHT] if 0 <= y // ROW_HEIGHT < len(rows) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.colour("panel"))
            if session := self.runner.session:
                first, last = max(event.rect().top(), 0) // ROW_HEIGHT, event.rect().bottom() // ROW_HEIGHT
                for place, row in enumerate(rows_of(session.now, self.expanded)[first : last + 1], first):
                    self._paint_figures(painter, session, row, place * ROW_HEIGHT)
                    self._paint_timeline(painter, session, row, place * ROW_HEIGHT)

    def _paint_figures(self, painter: QPainter, session: Session, row: Row, top: int) -> None:
        figures = row_figures(session.now, row)
        painter.setFont(self.font())
        painter.setPen(theme.colour("accent"))
        if row.unit is None and unit_count(row.pool) > 1:
            arrow = "▾" if row.pool.name in self.expanded else "▸"
            painter.drawText(QRectF(2, top, 14, _HEIGHT), Qt.AlignmentFlag.AlignCenter, arrow)
        painter.setPen(theme.colour("text" if row.unit is None else "muted"))
        name, left = (row_title(session.now, row), 16) if row.unit is None else (f"Unit {row.unit + 1}", 28)
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME_WIDTH + 14 - left)
        painter.drawText(QRectF(left, top, _NAME_WIDTH, _HEIGHT), Qt.AlignmentFlag.AlignVCenter, name)
        for place, figure in enumerate(self.figures):
            if figure in figures:
                text = _number_text(session.snapshot.model, figure, figures[figure])
                painter.drawText(self.number_area(place, top, _HEIGHT), _AT_RIGHT | Qt.TextFlag.TextDontClip, text)
        pieces = [
            Piece(share, STATE_LOOKS[state].ink, f"{share:.0%}", pattern=state_brush(STATES.index(state)))
            for state, share in _shares(figures)
        ]
        paint_bar(painter, QRectF(self.bar_left, top + 2, self.chart_left - _GAP - self.bar_left, _HEIGHT - 4), pieces)

    def _paint_timeline(self, painter: QPainter, session: Session, row: Row, top: int) -> None:
        start, now = self.time_range(session)[0], session.now.time
        if (width := round(self.x_of(session, now)) - self.chart_left) <= 0:
            return
        found = timeline(session.now, row, start + (np.arange(width) + 0.5) / width * (now - start), _HEIGHT)
        painter.drawImage(self.chart_left, top, timeline_image(found))
        painter.setFont(font_of(10))
        words, forgotten = "no longer kept", int((found.stripes[0] == FORGOTTEN).sum())
        if forgotten > painter.fontMetrics().horizontalAdvance(words):
            painter.drawText(QRectF(self.chart_left, top, forgotten, _HEIGHT), Qt.AlignmentFlag.AlignCenter, words)

    def describe(self, point: QPoint) -> str:
        """What is shown at a point, in words."""
        if not (session := self.runner.session) or not (row := self._row_at(session, point.y())):
            return ""
        name, time, model = row_title(session.now, row), self._time_at(session, point.x()), session.snapshot.model
        if point.x() >= self.chart_left:
            start, end = self.time_range(session)
            moment = format_moment(clock_of(model), time, end - start)
            return f"{name}, {moment}: {_doing(session, row, time)}" if time <= session.now.time else ""
        figures = row_figures(session.now, row)
        if point.x() >= self.bar_left:
            lines = [f"{share:.1%} {STATE_TITLES[state]}" for state, share in _shares(figures)]
            return "\n".join([f"{name}, of its time on shift:", *lines]) if lines else ""
        shown = [figure for figure in self.figures if figure in figures]
        lines = [f"{spec_of(f).title} {_number_text(model, f, figures[f])}, {_MEANINGS[f]}" for f in shown]
        return "\n".join([name, *lines, *([f"used {figures['uses']:,.0f} times"] if "uses" in figures else [])])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), plain_tip(self.describe(event.pos())), self)
            return True
        return super().event(event)

    def _expandable_at(self, session: Session, point: QPoint) -> str | None:
        row = self._row_at(session, point.y()) if point.x() < _NAME_WIDTH else None
        return row.pool.name if row and row.unit is None and unit_count(row.pool) > 1 else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        session, point = self.runner.session, event.position().toPoint()
        is_link = session and (point.x() >= self.chart_left or self._expandable_at(session, point))
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, point = self.runner.session, event.position().toPoint()
        if not session or event.button() != Qt.MouseButton.LeftButton:
            return
        if point.x() >= self.chart_left:
            self.runner.seek(min(self._time_at(session, event.position().x()), time_reach(session)))
        elif name := self._expandable_at(session, point):
            self.expanded ^= {name}
            self.renew(session)


def _shares(figures: dict[str, Any]) -> list[tuple[str, float]]:
    """The states that have taken any time, with their shares, in the order in which they are shown."""
    return [(state, share) for state in STATE_TITLES if (share := figures["states"][state] or 0) > 1e-9]


def _doing(session: Session, row: Row, time: float) -> str:
    """What a unit did at a time and for which token, or how many of a pool's units were in each state."""
    times = np.array([time])
    if row.unit is not None or unit_count(row.pool) == 1:
        [(state, token, block)] = changes_at(session.now, Row(row.pool, row.unit or 0), times)
        if state != FORGOTTEN:
            return state_words(state) + (f", with token {token} at {block}" if token else "")
        if row.unit is not None:
            return "no longer kept. Click to go back to that time."
    counts = counts_at(session.now, row.pool, times).items()
    return ", ".join(f"{rounded(units[0])} {state_words(state)}" for state, units in counts if units[0]) or "off shift"


class GanttHeader(QWidget):
    """The headings and the time axis, which stay in place above the rows as those scroll."""

    def __init__(self, gantt: Gantt) -> None:
        super().__init__()
        self._gantt = gantt
        self.setFixedHeight(_AXIS)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (session := (gantt := self._gantt).runner.session):
            return
        with QPainter(self) as painter:
            painter.setFont(font_of(10))
            painter.setPen(theme.colour("muted"))
            for place, figure in enumerate(gantt.figures):
                heading = "Waiting" if figure == "waiting_when_open" else spec_of(figure).title.capitalize()
                painter.drawText(gantt.number_area(place, 0, _AXIS - 1), _AT_RIGHT, heading)
            painter.drawText(QPointF(gantt.bar_left, 12), "Of its time on shift")
            clock, right = clock_of(session.snapshot.model), gantt.width() - 12
            for x, text in TimeAxis(clock, gantt.time_range(session), (), gantt.chart_left, right).ticks(
                12, at_start=True
            ):
                if x + 4 + painter.fontMetrics().horizontalAdvance(text) <= gantt.width():
                    painter.fillRect(QRectF(x, 3, 1, _AXIS - 3), theme.colour("control_border"))
                    painter.drawText(QPointF(x + 4, 12), text)
