"""Paints the picture of a chart with Qt, for the window and for slides."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPolygonF
from shiboken6 import VoidPtr

from modeler.analysis.results.readings import Numbers
from modeler.diagram.rendering.colours import LIGHT, Colours
from modeler.exchange.charts.description import Chart
from modeler.exchange.charts.drawing import Block, Picture, Trace, Words, baseline
from modeler.exchange.charts.layout import slide_picture
from modeler.ui.canvas.painting import font_of, rect_of

_MOST_SMOOTHED = 300
"""The most points of a line that is smoothed on the screen. A long line would take a hundred times as long."""
_SLIDE_SCALE = 2


class ChartSlide(NamedTuple):
    """A chart as it is exported: at the size of a slide, with its title, in the light colours."""

    chart: Chart

    def image(self) -> QImage:
        picture = slide_picture(self.chart)
        width, height = round(_SLIDE_SCALE * picture.width), round(_SLIDE_SCALE * picture.height)
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.setDotsPerMeterX(dots := round(_SLIDE_SCALE * 72 / 0.0254))
        image.setDotsPerMeterY(dots)
        with QPainter(image) as painter:
            painter.scale(_SLIDE_SCALE, _SLIDE_SCALE)
            paint(painter, picture, LIGHT, is_live=False)
        return image

    def svg(self) -> str:
        return slide_picture(self.chart).svg(96 / 72)


def paint(painter: QPainter, picture: Picture, colours: Colours, is_live: bool = True) -> None:
    """With `is_live`, lines are one pixel wide, which is fast however long they are."""
    for mark in picture.marks:
        if isinstance(mark, Words):
            _write(painter, mark, _colour(colours[mark.role]))
        elif not isinstance(mark, Block):
            _trace(painter, mark, _colour(colours[mark.role], mark.opacity), is_live)
        elif mark.opacity:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.fillRect(rect_of(mark.box), _colour(colours[mark.role], mark.opacity))


@lru_cache(maxsize=512)
def _colour(name: str, opacity: float = 1) -> QColor:
    colour = QColor(name)
    colour.setAlphaF(opacity)
    return colour


@lru_cache(maxsize=32)
def _font(size: int, is_bold: bool) -> QFont:
    font = QFont(font_of(size))
    font.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    return font


def _write(painter: QPainter, words: Words, colour: QColor) -> None:
    painter.setFont(font := _font(words.size, words.is_bold))
    painter.setPen(colour)
    shift = {"start": 0, "middle": 0.5, "end": 1}[words.anchor] * QFontMetricsF(font).horizontalAdvance(words.text)
    if words.is_upright:
        painter.save()
        painter.translate(*words.at)
        painter.rotate(-90)
        painter.drawText(QPointF(-shift, baseline(words) - words.at[1]), words.text)
        painter.restore()
    else:
        painter.drawText(QPointF(words.at[0] - shift, baseline(words)), words.text)


def _polygon(points: Numbers) -> QPolygonF:
    """Copies the points in one step, since making a QPointF of each would take longer than painting them."""
    polygon = QPolygonF()
    polygon.resize(len(points))
    if len(points):
        memory = VoidPtr(polygon.data(), 16 * len(points), True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points  # type: ignore[call-overload]
    return polygon


def _trace(painter: QPainter, trace: Trace, colour: QColor, is_live: bool) -> None:
    points, form = trace.points, trace.form
    is_slanted = len(points) <= _MOST_SMOOTHED and (
        form == "dots" or (form == "line" and bool(np.diff(points, axis=0).all(axis=1).any()))
    )
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_slanted or not is_live)
    pen = QPen(colour, 0 if is_live and form != "dots" else trace.width)
    pen.setStyle({"area": Qt.PenStyle.NoPen, "dashes": Qt.PenStyle.DashLine}.get(form, Qt.PenStyle.SolidLine))
    pen.setCapStyle(Qt.PenCapStyle.RoundCap if is_slanted or not is_live else Qt.PenCapStyle.SquareCap)
    painter.setPen(pen)
    if form == "area":
        painter.setBrush(colour)
        painter.drawPolygon(_polygon(points))
    elif form == "dots":
        painter.drawPoints(_polygon(points))
    elif form == "pairs":
        painter.drawLines([QLineF(*ends) for ends in points.reshape(-1, 4).tolist()])
    elif is_live or len(points) <= _MOST_SMOOTHED:
        painter.drawPolyline(_polygon(points))
    else:  # A wide line that crosses itself often takes seconds to paint in one piece.
        painter.drawLines([QLineF(*ends) for ends in np.hstack((points[:-1], points[1:])).tolist()])
