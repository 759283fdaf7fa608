"""The heat map: the more tokens wait at a block on average, the redder it is."""

from collections.abc import Iterable
from time import perf_counter

from PySide6.QtGui import QColor, QPainter, QPen

from modeler.analysis.results.findings import findings
from modeler.debugger.playback import Playback
from modeler.diagram.geometry import Box
from modeler.diagram.page import Page
from modeler.diagram.rendering.colours import DARK, LIGHT
from modeler.ui.canvas.painting import rect_of
from modeler.ui.run.animation.token_layout import TokenLayout

_FAINTEST = 0.02


class HeatMap:
    """Colours blocks by their mean queue, and labels the bottleneck."""

    def __init__(self) -> None:
        self.spots: list[tuple[Box, float]] = []
        """The box of each block to colour, with its heat from 0 to 1."""
        self._bottleneck: str | None = None
        self._judged: tuple[float, float] = (-1, 0)
        """The run's time when the bottleneck was found, and the real time before which that is not done again."""

    def read(
        self,
        playback: Playback,
        page: Page,
        shapes: Iterable[str],
        layout: TokenLayout,
        is_running: bool,
        copy: int | None,
    ) -> None:
        self.spots = []
        if not shapes:
            return
        view, simulation = playback.view, playback.simulation
        queues = {block.id: view.waiting_in(block.id, copy) for block in view.model.blocks}
        means = {
            key: simulation.read(each, playback.time)["mean"] for key, each in queues.items() if each and each.high
        }
        most = max(means.values(), default=0)
        self._find_bottleneck(playback, is_running)
        for key in shapes:
            box, mean = page.boxes[key], means.get(key)
            words = ["Bottleneck"] if key == self._bottleneck else []
            if mean and mean >= _FAINTEST * most:
                self.spots.append((box, mean / most))
                words.append(f"mean queue {mean:,.2f}")
            top = min(box.top - (18 if box.width > 60 else 30), layout.queues.get(key, box).top - 10)
            for row, text in enumerate(reversed(words)):
                layout.put_pill((box.centre[0], top - 16 * row), text, "error")

    def _find_bottleneck(self, playback: Playback, is_running: bool) -> None:
        began = perf_counter()
        if playback.time != self._judged[0] and (began > self._judged[1] or not is_running):
            found = findings(playback.view.model, playback.readings.glance(playback.time))
            ids = (each.element.id for each in found if each.kind == "bottleneck" and each.element)
            self._bottleneck = next(map(playback.view.expansion.declared_id, ids), None)
            self._judged = (playback.time, began + 1 + 50 * (perf_counter() - began))

    def paint(self, painter: QPainter, dark: bool) -> None:
        """Paints a rim that grows with the heat, and a faint fill that leaves the block's words readable."""
        for box, heat in self.spots:
            width = 2 + 6 * heat
            painter.setPen(QPen(_red(0.25 + 0.4 * heat, dark), width))
            painter.setBrush(_red(0.04 + 0.1 * heat, dark))
            painter.drawRoundedRect(rect_of(box.grown(1 + width / 2)), 11 + width / 2, 11 + width / 2)


def _red(alpha: float, dark: bool) -> QColor:
    colour = QColor((DARK if dark else LIGHT)["error"])
    colour.setAlphaF(alpha)
    return colour
