"""What the plots of experiments share. Importing this loads pyqtgraph."""

from collections.abc import Callable, Sequence
from html import escape
from math import nan
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGraphicsView

from modeler.ui.panels.export import Rows, add_exports, show_menu
from modeler.ui.panels.plotting.plots import Plot
from modeler.ui.widgets.messages import plain_tip
from modeler.ui.widgets.theme import theme


def pen(role: str, style: Qt.PenStyle = Qt.PenStyle.SolidLine, width: float = 1, alpha: float = 1) -> Any:
    return pg.mkPen(theme.colour(role, alpha), style=style, width=width)


def numbers(values: Sequence[float | None]) -> Any:
    return np.array([nan if value is None else value for value in values], dtype=float)


class FindingsPlot(Plot):
    """The base of the experiments' plots. It draws itself afresh for new findings and for a new theme."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.plotItem.layout.setContentsMargins(6, 10, 16, 6)
        self.across.setHeight(38)
        self.plotItem.vb.setZValue(1)  # In front of the grid, which would cut through the intervals.
        self.key = self.addLegend(offset=(-8, 4), verSpacing=-4)
        self._drawing: Callable[[], None] = lambda: None
        self._rows: Rows = list
        theme.changed.connect(self._redraw)

    def draw(self, drawing: Callable[[], None], rows: Rows, across: str, up: str = "") -> None:
        self._drawing, self._rows = drawing, rows
        self.across.setLabel(escape(across))
        if up:
            self.up.setLabel(escape(up))
            self.up.setWidth(58)
        self._redraw()

    def _redraw(self) -> None:
        self.clear()
        self.restyle()
        self.key.setLabelTextColor(theme.colour("text"))
        self.key.setBrush(theme.colour("panel", 0.85))
        self._drawing()
        self.key.setVisible(bool(self.key.items))

    def show_area(self, left: float, right: float, bottom: float, top: float) -> None:
        self.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        QGraphicsView.mouseMoveEvent(self, event)  # The points show their own tips.

    def contextMenuEvent(self, event: object) -> None:
        show_menu(self, lambda menu: add_exports(menu, self, self._rows))

    def add_points(self, x: Any, y: Any, tips: Sequence[str], **style: Any) -> None:
        tips = [plain_tip(tip) for tip in tips]
        style["antialias"] = True
        self.addItem(pg.ScatterPlotItem(x=x, y=y, data=tips, hoverable=True, tip=lambda x, y, data: data, **style))
