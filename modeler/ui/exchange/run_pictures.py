"""A page of the diagram with a run on it, as an image in light colours. Needs no window."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from modeler.debugger.playback import Playback
from modeler.debugger.time_format import format_date
from modeler.diagram.geometry import Box
from modeler.diagram.page import Page
from modeler.diagram.rendering.colours import LIGHT
from modeler.diagram.rendering.primitives import Line, Mark, Text
from modeler.diagram.rendering.text_metrics import shortened
from modeler.model.plain_words import in_own_words
from modeler.ui.canvas.painting import draw
from modeler.ui.exchange.pictures import draw_page
from modeler.ui.run.animation.frames import Frames

SLIDE = QSize(1920, 1080)
_WIDTH, _HEADER, _FOOTER, _MARGIN = 1100, 44, 40, 20
"""The title, clock and legend are laid out on a sheet of this width, which is scaled to that of the image."""
_MOST_SCALE = 1.6


class RunPictures:
    """Draws images of a run: an area of a page, with the model's title and the clock above and the legend below."""

    def __init__(self, page: Page, area: Box, size: QSize, shows_heat: bool, shows_clock: bool = True) -> None:
        self.frames = Frames(page.model, shows_heat)
        self._page, self._area, self._shows_clock = page, area, shows_clock
        self._unit = size.width() / _WIDTH
        self._height = size.height() / self._unit
        self._into = QRectF(0, _HEADER * self._unit, size.width(), size.height() - (_HEADER + _FOOTER) * self._unit)
        scale = min(self._into.width() / area.width, self._into.height() / area.height, _MOST_SCALE * self._unit)
        x, y = self._into.center().x() - scale * area.centre[0], self._into.center().y() - scale * area.centre[1]
        self._transform = QTransform(scale, 0, 0, scale, x, y)
        # The image has other proportions than the area, and shows what lies beside it too.
        self._shown = area.grown(
            (self._into.width() / scale - area.width) / 2, (self._into.height() / scale - area.height) / 2
        )
        self._background = QImage(size, QImage.Format.Format_RGB32)
        self._background.fill(QColor(LIGHT["panel"]))
        with QPainter(self._background) as painter:
            painter.setClipRect(self._into)
            draw_page(painter, page, self._shown, self._into, scale)

    def lay_out(self, playback: Playback, is_running: bool = False) -> None:
        self.frames.lay_out(playback, self._page, self._shown, is_running=is_running)

    def image(self, playback: Playback, now: float | None = None) -> QImage:
        """The frame that was laid out last. With `now`, the film's own time, tokens are shown on their way."""
        image, frames = self._background.copy(), self.frames
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(self._into)
            painter.setTransform(self._transform)
            frames.draw_counts(painter, self._transform.m11(), dark=False)
            frames.draw_tokens(painter, frames.layout.places if now is None else frames.motion.at(now), dark=False)
            painter.setClipping(False)
            painter.scale(self._unit, self._unit)
            legend = frames.legend((_MARGIN + 10, self._height - 20), in_own_words(self._page.model, "Tokens"))
            draw(painter, [*self._header(playback), *legend], dark=False)
        return image

    def _header(self, playback: Playback) -> list[Mark]:
        model, title = playback.view.model, self._page.name or self._page.model.name
        marks: list[Mark] = [
            Text((_MARGIN, 28), shortened(title, 18, _WIDTH - 300), 18, "text", "start"),
            Line(((_MARGIN, _HEADER - 2), (_WIDTH - _MARGIN, _HEADER - 2)), "border", 1),
        ]
        if self._shows_clock:
            date = format_date(model, playback.time)
            clock = date if model.time_unit == "seconds" else date.rpartition(":")[0]
            marks.append(Text((_WIDTH - _MARGIN, 28), clock, 18, "text", "end"))
        return marks


def size_for(area: Box) -> QSize:
    """The size of a still picture of an area: sharp, and no higher than it needs to be."""
    width = min(max(2 * area.width, SLIDE.width()), 8000)
    unit = width / _WIDTH
    height = area.height * min(width / area.width, _MOST_SCALE * unit) + (_HEADER + _FOOTER) * unit
    return QSize(round(width), round(min(height, 8000)))
