"""Curves from the chosen token to those that it waits for."""

import math
from collections.abc import Iterable, Mapping

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from modeler.model.fields import Point
from modeler.ui.widgets.theme import theme


def draw_wait_arcs(painter: QPainter, places: Mapping[int, Point], token: int | None, holders: Iterable[int]) -> None:
    if start := places.get(token or 0):
        pen = QPen(theme.colour("warning"), 1.2, Qt.PenStyle.DashLine)
        for holder in places.keys() & holders:
            painter.strokePath(_arc(start, places[holder]), pen)


def _arc(start: Point, end: Point) -> QPainterPath:
    """A curve from a token to one that it waits for. It sags, so that it is not taken for a flow."""
    path, sag = QPainterPath(QPointF(*start)), min(math.dist(start, end) / 2, 90)
    is_level = abs(start[0] - end[0]) > abs(start[1] - end[1])
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    path.quadTo(*((x, max(start[1], end[1]) + sag) if is_level else (x - 1.4 * sag, y)), *end)
    return path
