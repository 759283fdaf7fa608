"""Little pictures of tokens, made once each. The shape tells what a token is doing, whatever its colour."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from modeler.debugger.scene import TokenMarker
from modeler.diagram.geometry import Box, around
from modeler.diagram.rendering.colours import DARK, LIGHT, resolve
from modeler.diagram.rendering.primitives import Mark, Rect, Text
from modeler.diagram.rendering.text_metrics import shortened, width_of
from modeler.engine.tokens.token import AWAITING_OUTPUT, PAUSED, REQUESTING, SETTING_UP, WORKING
from modeler.model.fields import Point
from modeler.ui.canvas.painting import clear_pixmap
from modeler.ui.run.state_looks import STATE_LOOKS

DIAMETER = 11
_PROGRESS_STEPS = 24


class Look(NamedTuple):
    """How a token is drawn. Tokens with the same look share one cached sprite."""

    shape: Literal["disc", "ring", "pie", "square", "diamond", "paused"]
    ink: str
    progress: int = 0
    is_batch: bool = False
    halo: str = ""


_PASSING = Look("disc", "token")
UNKNOWN = Look("disc", "idle")
"""A token on its way whose label was not read, among tokens that are coloured by theirs."""
STATE_LEGEND = (("waiting", "waiting"), ("being worked on", "busy"), ("on the way", _PASSING.ink))


def look_of(marker: TokenMarker, ink: str, halo: str) -> Look:
    """The look of a token. Its shape tells its state and, without an `ink`, so does its colour."""
    state = marker.state
    if state == WORKING:
        return Look("pie", ink or "busy", round(marker.progress * _PROGRESS_STEPS), marker.is_batch, halo)
    if state == AWAITING_OUTPUT:
        return Look("square", ink or STATE_LOOKS["blocked"].ink, 0, marker.is_batch, halo)
    if state == SETTING_UP:
        return Look("diamond", ink or STATE_LOOKS["setup"].ink, 0, marker.is_batch, halo)
    if state == PAUSED:
        return Look("paused", ink or ("muted" if marker.is_off_shift else "down"), 0, marker.is_batch, halo)
    if state == REQUESTING and marker.is_suspended:
        return Look("paused", ink or "blocked", 0, marker.is_batch, halo)
    if state <= REQUESTING:
        return Look("disc" if ink else "ring", ink or "waiting", 0, marker.is_batch, halo)
    return Look("disc", ink or "token", 0, marker.is_batch, halo)


def on_its_way(look: Look) -> Look:
    return look._replace(shape=_PASSING.shape, ink=_PASSING.ink, progress=0)


def draw_tokens(painter: QPainter, places: Mapping[int, Point], looks: Mapping[int, Look], dark: bool) -> None:
    """Draws tokens at places in the diagram's coordinates. It leaves the painter without its transform."""
    view, ratio = painter.transform(), painter.device().devicePixelRatioF()
    zoom, diameter = view.m11(), max(round(DIAMETER * view.m11()), 4)
    left, top = view.dx() - diameter, view.dy() - diameter
    painter.resetTransform()
    for token, (x, y) in places.items():
        picture = _sprite(looks.get(token, _PASSING), diameter, ratio, dark)
        painter.drawPixmap(QPointF(x * zoom + left, y * zoom + top), picture)


def legend(label: str, entries: Iterable[tuple[str, str]], start: Point) -> list[Mark]:
    """What the colours of tokens mean, in a row. Each entry is a text and its ink."""
    (x, y), marks = start, list[Mark]()
    for name, ink in [(label, ""), *entries]:
        text = shortened(name, 11, 140)
        if ink:
            marks.append(Rect(around((x + 5, y), 10, 10), 5, ink))
        marks.append(Text((x + 14 * bool(ink), y + 4), text, 11, "text" if ink else "muted", "start"))
        x += width_of(text, 11) + 12 + 14 * bool(ink)
    return [Rect(Box(start[0] - 10, y - 12, x, y + 12), 8, "panel", "border", 1), *marks]


@lru_cache(maxsize=2048)
def _sprite(look: Look, diameter: int, ratio: float, dark: bool) -> QPixmap:
    """The picture of a look. It is twice as wide as the token, whose `diameter` is in pixels."""

    def colour(ink: str) -> QColor:
        return QColor(resolve(DARK if dark else LIGHT, ink))

    pixmap = clear_pixmap(QSize(2 * diameter, 2 * diameter), ratio)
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
        if look.shape == "diamond":
            painter.rotate(45)
        if look.shape in ("square", "diamond"):
            painter.drawRoundedRect(body.adjusted(0.4, 0.4, -0.4, -0.4), 1.2, 1.2)
        else:
            painter.drawEllipse(body)
        if look.shape == "paused":
            for x in (-1.4, 1.4):
                painter.drawLine(QPointF(x, -1.6), QPointF(x, 1.6))
        elif look.shape == "pie" and look.progress:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink)
            painter.drawPie(body, 90 * 16, -360 * 16 * look.progress // _PROGRESS_STEPS)
    return pixmap
