"""A bar that is divided into coloured parts, with their legend."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QHelpEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, qGray
from PySide6.QtWidgets import QToolTip, QWidget

from modeler.diagram.rendering.renderer import CASE_PART_INKS
from modeler.model.figure_specs import CASE_TIME_PARTS, spec_of
from modeler.ui.canvas.painting import font_of
from modeler.ui.widgets.messages import plain_tip
from modeler.ui.widgets.theme import theme

CASE_PARTS = {part: (spec_of(part).title, CASE_PART_INKS[part]) for part in CASE_TIME_PARTS}
"""The words and the ink for each part of a case's time."""


class Piece(NamedTuple):
    """One coloured part of a divided bar."""

    size: float
    ink: str
    text: str = ""
    """The text on the piece, shown if there is room."""
    tip: str = ""
    pattern: QBrush | None = None
    """Fills the piece instead of its ink, but for the room that its text takes."""


def swatch(ink: str, text: str) -> str:
    """An entry of a legend, as rich text."""
    return f'<span style="color: {theme.colours[ink]}">●</span>&nbsp;{escape(text)}'


def paint_bar(painter: QPainter, rect: QRectF, pieces: Sequence[Piece]) -> None:
    outline = QPainterPath()
    outline.addRoundedRect(rect, 4, 4)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillPath(outline, theme.colour("hover"))
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.setFont(font_of(11))
    for piece, part in zip(pieces, _parts(rect, pieces), strict=True):
        colour = theme.colour(piece.ink)
        gap = 1 if part.width() > 4 and part.right() < rect.right() - 1 else 0
        painter.fillRect(part.adjusted(0, 0, -gap, 0), colour if piece.pattern is None else piece.pattern)
        if piece.text and (spare := part.width() - painter.fontMetrics().horizontalAdvance(piece.text)) > 6:
            painter.fillRect(part.adjusted(spare / 2 - 2, 4, 2 - spare / 2, -4), colour)
            painter.setPen(Qt.GlobalColor.black if qGray(colour.rgb()) > 140 else Qt.GlobalColor.white)
            painter.drawText(part, Qt.AlignmentFlag.AlignCenter, piece.text)
    painter.restore()


def _parts(rect: QRectF, pieces: Sequence[Piece]) -> list[QRectF]:
    scale, left, parts = rect.width() / (sum(piece.size for piece in pieces) or 1), rect.left(), []
    for piece in pieces:
        parts.append(QRectF(left, rect.top(), piece.size * scale, rect.height()))
        left += piece.size * scale
    return parts


class Bar(QWidget):
    """A horizontal bar divided into coloured pieces, each with a tooltip."""

    clicked = Signal(float)
    """Emitted with how far along the bar the click was, from 0 to 1."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.pieces: Sequence[Piece] = ()
        self.setAccessibleName(name)
        self.setFixedHeight(22)

    def show_pieces(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_bar(painter, QRectF(self.rect()), self.pieces)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.position().x() / self.width())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            parts = zip(self.pieces, _parts(QRectF(self.rect()), self.pieces), strict=True)
            tip = next((piece.tip for piece, part in parts if part.contains(event.pos())), "")
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        return super().event(event)
