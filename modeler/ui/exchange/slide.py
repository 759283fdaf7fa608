"""The frame around a picture of a run: the title and the clock above, and room for a legend below."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage

from modeler.debugger.playback import Playback
from modeler.debugger.time_format import format_date
from modeler.diagram.rendering.colours import LIGHT
from modeler.diagram.rendering.primitives import Line, Mark, Text
from modeler.diagram.rendering.text_metrics import shortened

SLIDE = QSize(1920, 1080)
WIDTH, HEADER, FOOTER, MARGIN = 1100, 44, 40, 20
"""The title, clock and legend are laid out on a sheet of this width, which is scaled to that of the image."""


class Slide:
    """An image in light colours, with the room for a drawing. Without a title it has no header."""

    def __init__(self, size: QSize, title: str | None, shows_clock: bool, footer: float = FOOTER) -> None:
        self._title, self._shows_clock, header = title, shows_clock, 0 if title is None else HEADER
        self.unit = size.width() / WIDTH
        """The pixels in one unit of the sheet."""
        self.room = QRectF(0, header * self.unit, size.width(), size.height() - (header + footer) * self.unit)
        self.legend_start = (MARGIN + 10, size.height() / self.unit - 20)
        self.background = QImage(size, QImage.Format.Format_RGB32)
        self.background.fill(QColor(LIGHT["panel"]))

    def header(self, playback: Playback | None) -> list[Mark]:
        if self._title is None:
            return []
        marks: list[Mark] = [
            Text((MARGIN, 28), shortened(self._title, 18, WIDTH - 300), 18, "text", "start"),
            Line(((MARGIN, HEADER - 2), (WIDTH - MARGIN, HEADER - 2)), "border", 1),
        ]
        if playback and self._shows_clock:
            date = format_date(model := playback.view.model, playback.time)
            clock = date if model.time_unit == "seconds" else date.rpartition(":")[0]
            marks.append(Text((WIDTH - MARGIN, 28), clock, 18, "text", "end"))
        return marks
