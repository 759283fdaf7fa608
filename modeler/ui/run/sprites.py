"""Little pictures of tokens, made once each. The shape tells what a token is doing, whatever its colour."""

from functools import lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from modeler.diagram.colours import DARK, LIGHT, resolve

DIAMETER = 11
PROGRESS_STEPS = 24


class Look(NamedTuple):
    shape: Literal["disc", "ring", "pie", "square", "paused"]
    ink: str
    progress: int = 0
    is_batch: bool = False
    halo: str = ""


@lru_cache(maxsize=2048)
def sprite(look: Look, diameter: int, ratio: float, dark: bool) -> QPixmap:
    """Twice as wide as the token, whose `diameter` is in pixels."""

    def colour(ink: str) -> QColor:
        return QColor(resolve(DARK if dark else LIGHT, ink))

    pixmap = QPixmap(round(2 * diameter * ratio), round(2 * diameter * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    ink, body, centre = colour(look.ink), QRectF(-4.6, -4.6, 9.2, 9.2), QPointF()
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(diameter, diameter)
        painter.scale(diameter / DIAMETER, diameter / DIAMETER)
        if look.halo:
            painter.setPen(QPen(colour(look.halo), 1.3))
            painter.setBrush(colour("canvas"))
            painter.drawEllipse(centre, 7.1, 7.1)
        painter.setPen(QPen(ink, 1.8 if look.shape == "ring" else 1.4))
        painter.setBrush(ink if look.shape in ("disc", "square") else colour(f"{look.ink}/22"))
        if look.is_batch:
            painter.drawEllipse(body.translated(2.2, -2.2))
        if look.shape == "square":
            painter.drawRoundedRect(body.adjusted(0.4, 0.4, -0.4, -0.4), 1.2, 1.2)
        else:
            painter.drawEllipse(body)
        if look.shape == "paused":
            for x in (-1.4, 1.4):
                painter.drawLine(QPointF(x, -1.6), QPointF(x, 1.6))
        elif look.shape == "pie" and look.progress:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink)
            painter.drawPie(body, 90 * 16, -360 * 16 * look.progress // PROGRESS_STEPS)
    return pixmap
