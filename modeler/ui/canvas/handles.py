"""The outlines and grips that show what is selected and what can be dragged."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from modeler.diagram.geometry import Box, between
from modeler.diagram.page import Page
from modeler.diagram.rendering.primitives import Line, Mark, Polygon, Rect, Text
from modeler.diagram.rendering.renderer import arrow_head
from modeler.diagram.rendering.text_metrics import width_of
from modeler.model.fields import Point
from modeler.ui.canvas.painting import draw
from modeler.ui.widgets.theme import theme

_MOST_GLOWING = 60


def draw_outlines(painter: QPainter, page: Page, keys: Sequence[str], ink: str, zoom: float) -> None:
    """A firm line with a glow, around each shape or along each flow."""
    width = round(max(2, 1.5 / zoom), 1)
    if len(keys) <= _MOST_GLOWING:
        painter.setOpacity(0.2)
        draw(painter, (_outline(page, key, ink, 2 * width, width) for key in keys))
        painter.setOpacity(1)
    draw(painter, (_outline(page, key, ink, width, 0) for key in keys))
    draw(painter, (arrow_head(page.routes[key], ink) for key in keys if key in page.routes))


def _outline(page: Page, key: str, ink: str, width: float, distance: float) -> Mark:
    line = page.marks(key)[0]
    if isinstance(line, Line):
        return Line(line.points, ink, width + distance, line.dashed and not distance)
    if isinstance(line, Rect):
        return Rect(line.box.grown(distance + 0.4), line.radius + distance + 0.4, "", ink, width)
    (x, y), box = page.boxes[key].centre, page.boxes[key].grown(1.4 * distance)
    return Polygon(((x, box.top), (box.right, y), (x, box.bottom), (box.left, y)), "", ink, width)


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
