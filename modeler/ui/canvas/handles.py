"""The outlines and grips that show what is selected and what can be dragged."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from modeler.diagram.geometry import Box, between
from modeler.diagram.lettering import width_of
from modeler.diagram.marks import Line, Mark, Polygon, Rect, Text
from modeler.diagram.page import Page
from modeler.diagram.shapes import Form, form_of
from modeler.model.fields import Point
from modeler.ui.canvas.painting import draw
from modeler.ui.theme import theme


def outline(page: Page, key: str, ink: str, zoom: float) -> Mark:
    """A line around a shape, or along a flow."""
    width = round(max(2, 1.6 / zoom), 1)
    if key in page.routes:
        return Line(page.routes[key], ink, width + 0.4)
    box, form = page.boxes[key].grown(4), form_of(page.shapes[key])
    if form is Form.DIAMOND:
        (x, y), box = box.centre, box.grown(2)
        return Polygon(((x, box.top), (box.right, y), (x, box.bottom), (box.left, y)), "", ink, width)
    radius = box.width / 2 if form is Form.CIRCLE else 7 if form in (Form.LANE, Form.NOTE) else 14
    return Rect(box, radius, "", ink, width)


def corners(box: Box) -> list[Point]:
    return [(x, y) for x in (box.left, box.right) for y in (box.top, box.bottom)]


def draw_grips(painter: QPainter, points: list[Point], zoom: float, radius: float = 3.5) -> None:
    painter.setPen(QPen(theme.colour("accent"), 1.5 / zoom))
    painter.setBrush(theme.colour("panel"))
    for point in points:
        painter.drawEllipse(QPointF(*point), radius / zoom, radius / zoom)


def draw_segment_grips(painter: QPainter, route: tuple[Point, ...], zoom: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("accent"))
    for box in (between(*segment) for segment in pairwise(route)):
        if (box.width + box.height) * zoom > 36:
            rect = QRectF(0, 0, *(14 / zoom, 6 / zoom)[:: 1 if box.width else -1])
            rect.moveCenter(QPointF(*box.centre))
            painter.drawRoundedRect(rect, 3 / zoom, 3 / zoom)


def draw_hint(painter: QPainter, point: Point, text: str, role: str = "accent") -> None:
    """A few words beside the pointer, at the same size whatever the zoom, and always within the canvas."""
    at, width = painter.transform().map(QPointF(*point)), width_of(text, 12) + 18
    left = max(4.0, min(at.x() + 14, painter.device().width() - width - 4))
    top = min(at.y() + 18, painter.device().height() - 28)
    painter.save()
    painter.resetTransform()
    draw(painter, _hint_marks(Box(left, top, left + width, top + 24), text, role))
    painter.restore()


def _hint_marks(box: Box, text: str, role: str) -> Iterator[Mark]:
    yield Rect(box, 6, f"{role}_soft", role, 1)
    yield Text((box.centre[0], box.top + 16.5), text, 12)
