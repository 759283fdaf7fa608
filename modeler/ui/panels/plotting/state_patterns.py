"""Paints the states of units in their colours and patterns: as brushes, as a timeline, and as a legend."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from modeler.debugger.unit_states import Timeline
from modeler.diagram.rendering.colours import DARK, LIGHT, resolve
from modeler.engine.statistics.unit_states import OFF_SHIFT, STATES
from modeler.model.figure_specs import STATE_TITLES
from modeler.ui.canvas.painting import font_of
from modeler.ui.run.state_looks import PATTERN_SIZE, STATE_LOOKS, StateLook
from modeler.ui.widgets.theme import theme

_OVERTIME_HEIGHT = 3
_SWATCH, _GAP, _LINE = QSize(18, 12), 12, 17


@cache
def _patterns(dark: bool) -> NDArray[np.uint32]:
    """The pixels of each state's pattern, by index, followed by those for off shift and for what is forgotten."""

    def pattern(look: StateLook) -> list[list[int]]:
        full, light = (QColor(resolve(DARK if dark else LIGHT, ink)).rgb() for ink in (look.ink, f"{look.ink}/45"))
        return [[light if look.is_light(x, y) else full for x in range(PATTERN_SIZE)] for y in range(PATTERN_SIZE)]

    looks = [*(STATE_LOOKS[state] for state in STATES), StateLook("window"), StateLook("panel")]
    return np.array([pattern(look) for look in looks], dtype=np.uint32)


def _image(pixels: NDArray[np.uint32]) -> QImage:
    return QImage(pixels.tobytes(), pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()


def state_brush(state: int) -> QBrush:
    return QBrush(_image(_patterns(theme.is_dark)[state]))


def timeline_image(found: Timeline) -> QImage:
    """A timeline with a pixel for each stripe and time, lines between real units, and a line below for overtime."""
    height, width = found.stripes.shape
    ys, xs = np.arange(height)[:, None] % PATTERN_SIZE, np.arange(width) % PATTERN_SIZE
    pixels, blank = _patterns(theme.is_dark)[found.stripes, ys, xs], theme.colour("panel").rgb()
    if found.units:
        pixels[(np.arange(1, found.units) * height / found.units).round().astype(int)] = blank
    below = np.full((_OVERTIME_HEIGHT + 1, width), blank, dtype=np.uint32)
    below[1:, found.is_overtime] = theme.colour("text").rgb()
    return _image(np.vstack((pixels, below)))


class StateLegend(QWidget):
    """The pattern and the name of each of some states, on as many lines as they need."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[int | None, str]] = []
        """The index of each state with its words. None stands for overtime."""
        self.setFont(font_of(11))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_states(self, states: Sequence[str], has_shifts: bool) -> None:
        entries: list[tuple[int | None, str]] = [(STATES.index(state), STATE_TITLES[state]) for state in states]
        self.entries = entries + ([(OFF_SHIFT, "off shift"), (None, "overtime")] if has_shifts else [])
        self.setAccessibleName("States: " + ", ".join(words for _, words in self.entries))
        self.resizeEvent(None)
        self.update()

    def _places(self) -> list[QRect]:
        x, y, places = 0, 0, []
        for _, words in self.entries:
            width = _SWATCH.width() + 4 + self.fontMetrics().horizontalAdvance(words) + _GAP
            x, y = (0, y + _LINE) if x and x + width - _GAP > self.width() else (x, y)
            places.append(QRect(x, y, width, _LINE))
            x += width
        return places

    def resizeEvent(self, event: object) -> None:
        self.setFixedHeight(max((place.bottom() + 1 for place in self._places()), default=_LINE))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for (state, words), place in zip(self.entries, self._places(), strict=True):
                swatch = QRect(place.left(), place.top() + 2, _SWATCH.width(), _SWATCH.height())
                if state is None:
                    painter.fillRect(
                        swatch.adjusted(0, _SWATCH.height() - _OVERTIME_HEIGHT, 0, 0), theme.colour("text")
                    )
                else:
                    painter.fillRect(swatch, state_brush(state))
                if state == OFF_SHIFT:
                    painter.setPen(theme.colour("control_border"))
                    painter.drawRect(swatch.adjusted(0, 0, -1, -1))
                painter.setPen(theme.colour("text"))
                painter.drawText(place.adjusted(_SWATCH.width() + 4, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, words)
