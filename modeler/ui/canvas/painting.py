"""Draws a diagram's marks with Qt, for the screen, for pictures and for paper."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QGuiApplication, QPainter, QPainterPath, QPen, QPixmap

from modeler.diagram.geometry import Box, rounded_corners
from modeler.diagram.page import Page
from modeler.diagram.rendering.colours import DARK, LIGHT, resolve
from modeler.diagram.rendering.primitives import Icon, Line, Mark, Polygon, Rect, Text
from modeler.diagram.rendering.renderer import card_badge, ink_of
from modeler.model.fields import Point
from modeler.ui.widgets import icons
from modeler.ui.widgets.theme import theme
from modeler.ui.widgets.user_pictures import UserPicture, icon_named

_SMALLEST_TEXT, _SMALLEST_ICON = 3.8, 5
"""Text and icons of fewer pixels than this could not be read, and are left out."""


def rect_of(box: Box) -> QRectF:
    return QRectF(box[0], box[1], box[2] - box[0], box[3] - box[1])


def clear_pixmap(size: QSize, ratio: float) -> QPixmap:
    """A transparent pixmap that is sharp on a screen with this device pixel ratio."""
    pixmap = QPixmap(size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def path_of(line: Sequence[Point]) -> QPainterPath:
    path = QPainterPath(QPointF(*line[0]))
    for start, corner, end in rounded_corners(line):
        path.lineTo(*start)
        path.quadTo(*corner, *end)
    path.lineTo(*line[-1])
    return path


@lru_cache(maxsize=512)
def _colour(ink: str, dark: bool) -> str:
    return resolve(DARK if dark else LIGHT, ink)


@lru_cache(maxsize=512)
def _brush(ink: str, dark: bool) -> QBrush:
    return QBrush(QColor(_colour(ink, dark))) if ink else QBrush()


@lru_cache(maxsize=512)
def _pen(ink: str, dark: bool, width: float = 1, dashed: bool = False) -> QPen:
    if not ink:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(_brush(ink, dark), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
    if dashed:
        pen.setDashPattern([4 / width, 4.5 / width])
    return pen


@lru_cache(maxsize=32)
def font_of(size: int) -> QFont:
    """The application's font at this pixel size, without hinting so that text keeps its proportions at any zoom."""
    font = QGuiApplication.font()
    font.setPixelSize(size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


@lru_cache(maxsize=8192)
def _advance(text: str, size: int) -> float:
    return QFontMetricsF(font_of(size)).horizontalAdvance(text)


def draw(painter: QPainter, marks: Iterable[Mark], zoom: float = 1, dark: bool | None = None) -> None:
    """Draws marks in the painter's own coordinates, and by default in the theme's colours."""
    dark = theme.is_dark if dark is None else dark
    text_style = None
    for mark in marks:
        if isinstance(mark, Text):
            if mark.size * zoom >= _SMALLEST_TEXT:
                if text_style != (text_style := (mark.size, mark.ink)):
                    painter.setFont(font_of(mark.size))
                    painter.setPen(_pen(mark.ink, dark))
                _draw_text(painter, mark)
        elif isinstance(mark, Icon):
            if mark.box.width * zoom >= _SMALLEST_ICON:
                icons.renderer(mark.name, _colour(mark.ink, dark)).render(painter, rect_of(mark.box))
        else:
            text_style = None
            painter.setPen(_pen(mark.stroke, dark, mark.width, getattr(mark, "dashed", False)))
            painter.setBrush(_brush(getattr(mark, "fill", ""), dark))
            _draw_outline(painter, mark)


def _draw_outline(painter: QPainter, mark: Rect | Polygon | Line) -> None:
    if isinstance(mark, Rect):
        painter.drawRoundedRect(rect_of(mark.box), mark.radius, mark.radius)
    elif isinstance(mark, Polygon):
        painter.drawPolygon([QPointF(*point) for point in mark.points])
    else:
        painter.drawPath(path_of(mark.points))


def _draw_text(painter: QPainter, mark: Text) -> None:
    shift = 0 if mark.anchor == "start" else _advance(mark.text, mark.size) / (2 if mark.anchor == "middle" else 1)
    if mark.upright:
        painter.save()
        painter.translate(*mark.at)
        painter.rotate(-90)
        painter.drawText(QPointF(-shift, 0), mark.text)
        painter.restore()
    else:
        painter.drawText(QPointF(mark.at[0] - shift, mark.at[1]), mark.text)


def draw_own_icons(painter: QPainter, page: Page, area: Box, folder: Path | None, dark: bool) -> None:
    """Draws the user's pictures over the usual icons of the resources' cards."""
    for resource in page.model.resources:
        box = page.boxes.get(resource.id) if resource.icon else None
        if box and box.meets(area) and isinstance(picture := icon_named(resource.icon, folder), UserPicture):
            badge = card_badge(box)
            draw(painter, [Rect(badge, badge.width / 2, f"{ink_of(resource, page.model)}/20")], dark=dark)
            picture.draw_within(painter, rect_of(badge.grown(-3)))


def sketch(painter: QPainter, page: Page, area: Box) -> None:
    """Plain boxes and hairlines in two calls, for when thousands show at once."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    draw(painter, (mark._replace(stroke="") for mark in page.ground_in(area) if isinstance(mark, Rect)))
    routes = map(page.routes.__getitem__, page.flows_in(area))
    painter.setPen(QPen(theme.colour("control_border"), 0))
    painter.drawLines([QLineF(*a, *b) for route in routes for a, b in pairwise(route)])
    painter.setPen(QPen(_brush("outline/70", theme.is_dark), 0))
    painter.setBrush(_brush("outline/25", theme.is_dark))
    painter.drawRects([rect_of(page.boxes[key]) for key in page.obstacles.keys_in(area)])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
