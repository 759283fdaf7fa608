"""Draws a floor plan without a run, for the window, pictures and films."""

from typing import NamedTuple

from PySide6.QtGui import QPainter

from modeler.diagram.floor.plan import Plan
from modeler.diagram.floor.sheet import Sheet
from modeler.diagram.geometry import Box
from modeler.ui.canvas.painting import draw, rect_of
from modeler.ui.widgets.user_pictures import PictureError, UserPicture, read_picture

_OPACITY = 0.85


class Backdrop(NamedTuple):
    """The picture of the floor and where it lies, or why there is none to show."""

    picture: UserPicture | None = None
    box: Box | None = None
    fault: str = ""


def backdrop_of(plan: Plan) -> Backdrop:
    if not plan.model.floor_picture:
        return Backdrop()
    try:
        picture = read_picture(plan.model.floor_picture.file, plan.data.folder)
    except PictureError as error:
        return Backdrop(fault=str(error))
    return Backdrop(picture, plan.picture_box(picture.aspect))


def draw_floor(painter: QPainter, sheet: Sheet, backdrop: Backdrop, dark: bool) -> None:
    """Draws with a painter that is in the floor's coordinates."""
    painter.save()
    if backdrop.picture and backdrop.box:
        into = rect_of(backdrop.box)
        width = painter.deviceTransform().mapRect(into).width()
        inverted = backdrop.picture.on_black(width) if dark else None
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setOpacity(_OPACITY)
        if inverted:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Screen)
        painter.drawImage(into, inverted or backdrop.picture.at_least(width))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.setOpacity(1)
    painter.scale(1 / sheet.scale, 1 / sheet.scale)
    draw(painter, [*sheet.ground, *sheet.names], dark=dark)
    painter.restore()
