"""The floor plan, with a run on it or without, as an image in light colours. Needs no window."""

from contextlib import closing
from math import inf

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter, QTransform

from modeler.debugger.goals import Goal
from modeler.debugger.playback import Playback
from modeler.diagram.floor.plan import Plan
from modeler.diagram.floor.sheet import SCALE_BAR_ROOM, Sheet, scale_bar, whole_area
from modeler.diagram.floor.traffic import DISTANCES_ROOM, has_travellers
from modeler.diagram.geometry import Box
from modeler.exchange.reports.document import Image
from modeler.model.plain_words import in_own_words
from modeler.model.snapshot import Snapshot
from modeler.ui.canvas.painting import draw
from modeler.ui.exchange.pictures import start_without_screen, to_png
from modeler.ui.exchange.slide import HEADER, MARGIN, WIDTH, Slide
from modeler.ui.floor.painting import backdrop_of, draw_floor
from modeler.ui.run.animation.floor_frames import FloorFrames

_FOOTER, _PADDING = 58, 10
_STILL_UNIT, _LOWEST, _HIGHEST = 2.2, 240, 760


class FloorPictures:
    """Draws images of an area of the floor plan, or of all of it. Without a `size` they are as high as they need be."""

    def __init__(
        self,
        plan: Plan,
        area: Box | None = None,
        size: QSize | None = None,
        shows_heat: bool = False,
        shows_clock: bool = True,
        has_title: bool = True,
    ) -> None:
        self.frames, self._plan, self.backdrop = FloorFrames(plan, shows_heat), plan, backdrop_of(plan)
        width = WIDTH - 2 * MARGIN - (DISTANCES_ROOM if shows_heat and has_travellers(plan.model) else 0)
        if size is None:
            shown = area or whole_area(plan, self.backdrop.box, (width, _HIGHEST))
            height = min(max(width * shown.height / shown.width, _LOWEST), _HIGHEST) + 2 * _PADDING
            size = QSize(WIDTH, round(height + _FOOTER + (HEADER if has_title else 0))) * _STILL_UNIT
        self._slide = slide = Slide(size, plan.model.name if has_title else None, shows_clock, _FOOTER)
        height = slide.room.height() / slide.unit - 2 * _PADDING
        area = area or whole_area(plan, self.backdrop.box, (width, height))
        zoom = min(width / area.width, height / area.height)
        self._sheet, scale = Sheet(plan, zoom, self.backdrop.picture is not None), zoom * slide.unit
        x, y = (MARGIN + width / 2) * slide.unit, slide.room.center().y()
        self._transform = QTransform(scale, 0, 0, scale, x - scale * area.centre[0], y - scale * area.centre[1])
        with self._painter(slide.background) as painter:
            draw_floor(painter, self._sheet, self.backdrop, dark=False)

    def _painter(self, image: QImage) -> QPainter:
        painter = QPainter(image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self._slide.room)
        painter.setTransform(self._transform)
        return painter

    def lay_out(self, playback: Playback | None, is_running: bool = False) -> None:
        self.frames.read(playback, self._plan)
        self.frames.lay_out(self._sheet)

    def lay_out_traffic(self, playback: Playback) -> None:
        """The traffic so far, with no tokens, and with the units where they start."""
        self.frames.read(None, self._plan)
        self.frames.read_traffic(playback)
        self.frames.lay_out(self._sheet)

    def glide(self, playback: Playback, now: float, haste: float) -> None:
        self.frames.glide(now)

    def image(self, playback: Playback | None, now: float | None = None) -> QImage:
        """The frame that was laid out last. With `now`, the film's own time, queues are shown moving up."""
        slide, frames, model = self._slide, self.frames, self._plan.model
        with self._painter(image := slide.background.copy()) as painter:
            painter.scale(1 / self._sheet.scale, 1 / self._sheet.scale)
            frames.draw(painter, self._sheet, frames.places if now is None else frames.motion.at(now), dark=False)
            painter.setClipping(False)
            painter.scale(slide.unit, slide.unit)
            cases = in_own_words(model, "Tokens") if playback else ""
            legend = frames.legend(slide.legend_start, WIDTH - SCALE_BAR_ROOM - MARGIN, cases)
            distances = frames.distances((WIDTH - MARGIN, slide.room.top() / slide.unit + _PADDING))
            bar = scale_bar(self._sheet.zoom, model.length_unit, (WIDTH - MARGIN - 10, slide.legend_start[1]))
            draw(painter, [*slide.header(playback), *legend, *distances, *bar], dark=False)
        return image


def traffic_image(snapshot: Snapshot) -> tuple[Image, str]:
    """For a report: the plan with the traffic of the first replication, and why it lacks its picture, if it does."""
    start_without_screen()
    pictures = FloorPictures(Plan(snapshot.model, snapshot.data), shows_heat=True, has_title=False)
    with closing(Playback(snapshot, 1)) as playback:
        playback.aim(Goal(snapshot.model.run.until or inf), {})
        while not playback.pursue(20_000):
            pass
        pictures.lay_out_traffic(playback)
    image = pictures.image(None)
    return Image("The floor plan", to_png(image), (image.width(), image.height())), pictures.backdrop.fault
