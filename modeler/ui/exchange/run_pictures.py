"""A page of the diagram with a run on it, as an image in light colours. Needs no window."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter, QTransform

from modeler.debugger.playback import Playback
from modeler.diagram.geometry import Box
from modeler.diagram.page import Page
from modeler.model.plain_words import in_own_words
from modeler.ui.canvas.painting import draw
from modeler.ui.exchange.pictures import draw_page
from modeler.ui.exchange.slide import FOOTER, HEADER, SLIDE, WIDTH, Slide
from modeler.ui.run.animation.frames import Frames

_MOST_SCALE = 1.6


class RunPictures:
    """Draws images of a run: an area of a page, with the model's title and the clock above and the legend below."""

    def __init__(
        self, page: Page, folder: Path | None, area: Box, size: QSize, shows_heat: bool, shows_clock: bool = True
    ) -> None:
        self.frames = Frames(page.model, folder, shows_heat)
        self._page, self._slide = page, Slide(size, page.name or page.model.name, shows_clock)
        into = self._slide.room
        scale = min(into.width() / area.width, into.height() / area.height, _MOST_SCALE * self._slide.unit)
        x, y = into.center().x() - scale * area.centre[0], into.center().y() - scale * area.centre[1]
        self._transform = QTransform(scale, 0, 0, scale, x, y)
        # The image has other proportions than the area, and shows what lies beside it too.
        self._shown = area.grown((into.width() / scale - area.width) / 2, (into.height() / scale - area.height) / 2)
        with QPainter(self._slide.background) as painter:
            painter.setClipRect(into)
            draw_page(painter, page, self._shown, into, scale, folder=folder)

    def lay_out(self, playback: Playback, is_running: bool = False) -> None:
        self.frames.lay_out(playback, self._page, self._shown, is_running=is_running)

    def glide(self, playback: Playback, now: float, haste: float) -> None:
        self.frames.glide(playback, self._page, now, haste)

    def image(self, playback: Playback, now: float | None = None) -> QImage:
        """The frame that was laid out last. With `now`, the film's own time, tokens are shown on their way."""
        slide, frames = self._slide, self.frames
        with QPainter(image := slide.background.copy()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(slide.room)
            painter.setTransform(self._transform)
            frames.draw_counts(painter, self._transform.m11(), dark=False)
            frames.draw_tokens(painter, frames.layout.places if now is None else frames.motion.at(now), dark=False)
            painter.setClipping(False)
            painter.scale(slide.unit, slide.unit)
            legend = frames.legend(slide.legend_start, in_own_words(self._page.model, "Tokens"))
            draw(painter, [*slide.header(playback), *legend], dark=False)
        return image


def size_for(area: Box) -> QSize:
    """The size of a still picture of an area: sharp, and no higher than it needs to be."""
    width = min(max(2 * area.width, SLIDE.width()), 8000)
    unit = width / WIDTH
    height = area.height * min(width / area.width, _MOST_SCALE * unit) + (HEADER + FOOTER) * unit
    return QSize(round(width), round(min(height, 8000)))
