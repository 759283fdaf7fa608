"""Little pictures of tokens, made once each. The shape tells what a token is doing, whatever its colour."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from modeler.debugger.scene import TokenMarker
from modeler.diagram.rendering.colours import DARK, LIGHT, resolve
from modeler.diagram.rendering.shapes import symbol_icon
from modeler.engine.tokens.token import AWAITING_OUTPUT, AWAITING_UNITS, PAUSED, REQUESTING, SETTING_UP, WORKING
from modeler.model.fields import Point
from modeler.ui.canvas.painting import clear_pixmap
from modeler.ui.run.state_looks import STATE_LOOKS
from modeler.ui.widgets import icons
from modeler.ui.widgets.user_pictures import AnyIcon

DIAMETER = 11
_PROGRESS_STEPS = 24
_ICON = QRectF(-7.2, -7.2, 14.4, 14.4)
_AROUND = [QPointF(math.cos(turn * math.pi / 6), math.sin(turn * math.pi / 6)) for turn in range(12)]

Shape = Literal["disc", "ring", "pie", "square", "diamond", "paused"]


class Look(NamedTuple):
    """How a token is drawn. Tokens with the same look share one cached sprite."""

    shape: Shape
    ink: str
    progress: int = 0
    is_batch: bool = False
    halo: str = ""
    icon: AnyIcon = ""
    """With an icon, the shape is a small badge at its corner."""
    is_mirrored: bool = False
    size: float = 1
    badge_ink: str = ""
    """By default the badge has the icon's ink, and those who only wait or pass have none."""


STATE_LEGEND = (("waiting", "waiting"), ("being worked on", "busy"), ("on the way", "token"))


def look_of(marker: TokenMarker, ink: str, halo: str, icon: AnyIcon = "") -> Look:
    """The look of a token. Its shape tells its state and, without an `ink`, so does its colour."""
    state, rest = marker.state, (marker.is_batch, halo, icon)
    if state == WORKING:
        return Look("pie", ink or "busy", round(marker.progress * _PROGRESS_STEPS), *rest)
    if state == AWAITING_OUTPUT:
        return Look("square", ink or STATE_LOOKS["blocked"].ink, 0, *rest)
    if state == SETTING_UP:
        return Look("diamond", ink or STATE_LOOKS["setup"].ink, 0, *rest)
    if state == PAUSED:
        return Look("paused", ink or ("muted" if marker.is_off_shift else "down"), 0, *rest)
    if state == REQUESTING and marker.is_suspended:
        return Look("paused", ink or "blocked", 0, *rest)
    if state <= REQUESTING or state == AWAITING_UNITS:
        return Look("disc" if ink else "ring", ink or "waiting", 0, *rest)
    return Look("disc", ink or "token", 0, *rest)


def on_its_way(look: Look) -> Look:
    return look._replace(shape="disc", ink="token", progress=0)


def draw_tokens(
    painter: QPainter, places: Mapping[int, Point], looks: Mapping[int, Look], usual: Look, dark: bool
) -> None:
    """Draws tokens at places in the painter's coordinates. It leaves the painter without its transform."""
    view, ratio = painter.transform(), painter.device().devicePixelRatioF()
    zoom, diameter = view.m11(), DIAMETER * view.m11()
    painter.resetTransform()
    sprites: dict[Look, tuple[QPixmap, float, float]] = {}
    for token, (x, y) in places.items():
        if (look := looks.get(token, usual)) not in sprites:
            side = max(round(diameter * look.size), 4)
            sprites[look] = _sprite(look, side, ratio, dark), view.dx() - side, view.dy() - side
        picture, left, top = sprites[look]
        painter.drawPixmap(QPointF(x * zoom + left, y * zoom + top), picture)


@lru_cache(maxsize=2048)
def _sprite(look: Look, diameter: int, ratio: float, dark: bool) -> QPixmap:
    """The picture of a look. It is twice as wide as the token, whose `diameter` is in pixels."""
    with _painting(pixmap := clear_pixmap(QSize(2 * diameter, 2 * diameter), ratio)) as painter:
        if look.halo:
            painter.setPen(QPen(_colour(look.halo, dark), 1.3))
            painter.setBrush(_colour("canvas", dark))
            painter.drawEllipse(QPointF(), *[10 if look.icon else 7.1] * 2)
        if look.icon:
            icon = _outlined(look.icon, look.ink, look.is_mirrored, diameter, ratio, dark)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for shift in (2.2, 0) if look.is_batch else (0,):
                painter.drawPixmap(QRectF(shift - DIAMETER, -shift - DIAMETER, *[2 * DIAMETER] * 2), icon, icon.rect())
            if look.badge_ink or look.shape not in ("disc", "ring"):
                painter.translate(5.6, 5.2)
                painter.scale(0.5, 0.5)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(_colour("canvas", dark))
                painter.drawEllipse(QPointF(), 7, 7)
                _draw_shape(painter, look._replace(ink=look.badge_ink or look.ink, is_batch=False), dark)
        else:
            _draw_shape(painter, look, dark)
    return pixmap


@lru_cache(maxsize=256)
def _outlined(icon: AnyIcon, ink: str, is_mirrored: bool, diameter: int, ratio: float, dark: bool) -> QPixmap:
    """An icon with a rim that sets it off from what is behind. A picture keeps its colours, and its rim has the ink."""
    bare, pixmap = (clear_pixmap(QSize(2 * diameter, 2 * diameter), ratio) for _ in range(2))
    with _painting(bare) as painter:
        if isinstance(icon, str):
            painter.scale(-1 if is_mirrored else 1, 1)
            icons.renderer(symbol_icon(icon), _colour(ink, dark).name()).render(painter, _ICON)
        else:
            icon.draw_within(painter, _ICON)
    with QPainter(pixmap) as painter:
        for shift in _AROUND:
            painter.drawPixmap(shift * max(diameter / DIAMETER, 1), bare)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(pixmap.rect(), _colour("canvas" if isinstance(icon, str) else ink, dark))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.drawPixmap(0, 0, bare)
    return pixmap


def _painting(pixmap: QPixmap) -> QPainter:
    """A painter whose origin is the sprite's middle, and in whose units a token is `DIAMETER` wide."""
    painter, half = QPainter(pixmap), pixmap.deviceIndependentSize().width() / 2
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(half, half)
    painter.scale(half / DIAMETER, half / DIAMETER)
    return painter


def _colour(ink: str, dark: bool) -> QColor:
    return QColor(resolve(DARK if dark else LIGHT, ink))


def _draw_shape(painter: QPainter, look: Look, dark: bool) -> None:
    ink, body = _colour(look.ink, dark), QRectF(-4.6, -4.6, 9.2, 9.2)
    painter.setPen(QPen(ink, 1.8 if look.shape == "ring" else 1.4))
    painter.setBrush(ink if look.shape in ("disc", "square") else _colour(f"{look.ink}/22", dark))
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
