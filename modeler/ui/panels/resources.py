"""The Resources panel: for each pool its utilization, the shares of its states as a bar, and a Gantt chart."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from modeler.debugger.session import Session
from modeler.debugger.time_format import format_time
from modeler.debugger.unit_states import STATES, StateTimeline, pool_title, shares, state_timeline, utilization
from modeler.diagram.rendering.axis_ticks import ticks
from modeler.engine.resources.pools import Pool
from modeler.model.figures import rounded
from modeler.ui.canvas.painting import font_of
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.export import Cell, add_exports, show_menu
from modeler.ui.panels.linked_text import LinkedText
from modeler.ui.panels.plotting.axis_scales import time_reach
from modeler.ui.panels.plotting.bars import Piece, paint_bar, swatch
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, label, row, scrolling
from modeler.ui.widgets.theme import theme

_INKS = ("busy", "down", "idle", "off_shift")
_ROW, _HEIGHT, _AXIS = 30, 24, 18
_NAME_WIDTH, _NUMBER_WIDTH, _BAR_WIDTH = 140, 64, 120
_BAR_LEFT = _NAME_WIDTH + _NUMBER_WIDTH + 16
_LEFT = _BAR_LEFT + _BAR_WIDTH + 16
_AT_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


def utilization_text(session: Session, pool: Pool) -> str:
    share = utilization(session.now, pool)
    return "–" if share is None else f"{rounded(100 * share)}%"


class Gantt(QWidget):
    """A Gantt chart of the states of each pool's units. It reads the run as it paints, for the visible rows only."""

    pointed = Signal(str)

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.setAccessibleName("States of the resources")
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def x_of(self, session: Session, time: float) -> float:
        return _LEFT + time / time_reach(session) * max(self.width() - _LEFT - 16, 1)

    def _time_at(self, session: Session, x: float) -> float:
        return (x - _LEFT) / (self.x_of(session, 1) - _LEFT)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.colour("panel"))
            if session := self._runner.session:
                self._paint_axis(painter, session)
                first = max((event.rect().top() - _AXIS) // _ROW, 0)
                for place, pool in list(enumerate(session.now.view.pools()))[first : event.rect().bottom() // _ROW + 1]:
                    self._paint_pool(painter, session, pool, _AXIS + place * _ROW)

    def _paint_axis(self, painter: QPainter, session: Session) -> None:
        reach = time_reach(session)
        painter.setFont(font_of(10))
        painter.setPen(theme.colour("muted"))
        painter.drawText(QRectF(0, 0, _NAME_WIDTH + _NUMBER_WIDTH, _AXIS - 1), _AT_RIGHT, "Utilization")
        painter.drawText(QPointF(_BAR_LEFT, 12), "On and off shift")
        for time in ticks(0, reach * 0.95, max((self.width() - _LEFT) // 80, 2)):
            text = f"{time:,.10g}" if time else f"0 {session.snapshot.model.time_unit}"
            painter.fillRect(QRectF(self.x_of(session, time), 3, 1, _AXIS - 3), theme.colour("control_border"))
            painter.drawText(QPointF(self.x_of(session, time) + 4, 12), text)

    def _paint_pool(self, painter: QPainter, session: Session, pool: Pool, top: int) -> None:
        painter.setFont(self.font())
        painter.setPen(theme.colour("text"))
        name = painter.fontMetrics().elidedText(
            pool_title(session.now, pool), Qt.TextElideMode.ElideRight, _NAME_WIDTH - 10
        )
        painter.drawText(QRectF(10, top, _NAME_WIDTH, _HEIGHT), Qt.AlignmentFlag.AlignVCenter, name)
        painter.drawText(QRectF(_NAME_WIDTH, top, _NUMBER_WIDTH, _HEIGHT), _AT_RIGHT, utilization_text(session, pool))
        pieces = [Piece(share, ink) for share, ink in zip(shares(session.now, pool), _INKS, strict=True)]
        paint_bar(painter, QRectF(_BAR_LEFT, top + 2, _BAR_WIDTH, _HEIGHT - 4), pieces)
        if (width := round(self.x_of(session, session.now.time)) - _LEFT) > 0:
            found = state_timeline(session.now, pool, (np.arange(width) + 0.5) / width * session.now.time)
            painter.drawImage(_LEFT, top, _picture(found))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        session, place, text = self._runner.session, int(event.position().y() - _AXIS) // _ROW, ""
        if session and 0 <= place < len(pools := session.now.view.pools()):
            pool, time = pools[place], self._time_at(session, event.position().x())
            name = pool_title(session.now, pool)
            if event.position().x() < _BAR_LEFT:
                text = f"{name}: utilization {utilization_text(session, pool)}, the busy share of its time on shift"
            elif time < 0:
                parts = zip(shares(session.now, pool), STATES, strict=True)
                text = f"{name}, on and off shift: " + ", ".join(
                    f"{share:.1%} {state}" for share, state in parts if share
                )
            elif time <= session.now.time:
                parts = zip(state_timeline(session.now, pool, np.array([time])).counts[:, 0], STATES, strict=True)
                text = f"{name} at {format_time(time)}: " + ", ".join(
                    f"{rounded(n)} {state}" for n, state in parts if n
                )
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if event.position().x() >= _LEFT else Qt.CursorShape.ArrowCursor
        )
        self.pointed.emit(text)

    def leaveEvent(self, event: object) -> None:
        self.pointed.emit("")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session = self._runner.session
        if session and event.button() == Qt.MouseButton.LeftButton and event.position().x() >= _LEFT:
            self._runner.seek(min(self._time_at(session, event.position().x()), time_reach(session)))


def _picture(found: StateTimeline) -> QImage:
    """A state timeline as an image, with a stripe for each unit as far as there is room to tell them apart."""
    colours = np.array([theme.colour(ink).rgb() for ink in _INKS], dtype=np.uint32)
    pixels = np.ascontiguousarray(colours[found.by_unit(_HEIGHT)])
    if found.units in (2, 3, 4, 5, 6):
        pixels[(np.arange(1, found.units) * _HEIGHT / found.units).round().astype(int)] = theme.colour("panel").rgb()
    return QImage(pixels.tobytes(), pixels.shape[1], _HEIGHT, QImage.Format.Format_RGB32).copy()


class ResourcesPanel(LivePanel):
    """The panel that shows each pool's utilization, and when its units were busy, down, idle or off shift."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.gantt, self._legend, self.values = Gantt(runner), LinkedText(runner, "states"), label("", "muted")
        self._legend.setWordWrap(False)
        self._legend.setMinimumWidth(_LEFT - 16)
        self.values.setMinimumWidth(40)
        self.gantt.pointed.connect(self.values.setText)
        header = row(None, self._legend, self.values)
        header.setStretch(1, 1)
        header.setContentsMargins(10, 6, 10, 2)
        layout = column(self, spacing=2)
        layout.addLayout(header)
        layout.addWidget(scrolling(self.gantt))

    def refresh(self, session: Session) -> None:
        pools = session.now.view.pools()
        self._legend.setText(" &nbsp; ".join(map(swatch, _INKS, STATES)) if pools else "The model has no resources.")
        self.gantt.setMinimumHeight(_AXIS + _ROW * len(pools))
        self.gantt.update()

    def lines(self) -> Iterator[Sequence[Cell]]:
        yield ["Resource", "Utilization", *(f"Share of all time {state}" for state in STATES)]
        if session := self.runner.session:
            for pool in session.now.view.pools():
                yield (pool_title(session.now, pool), utilization(session.now, pool), *shares(session.now, pool))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_menu(self, lambda menu: add_exports(menu, self, self.lines))
