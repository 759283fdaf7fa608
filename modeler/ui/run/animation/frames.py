"""One moment of a run on a page of the diagram, laid out and drawn alike for the window, pictures and films."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtGui import QPainter

from modeler.debugger.playback import Playback
from modeler.debugger.scene import occupancies
from modeler.diagram.geometry import Box
from modeler.diagram.page import Page
from modeler.diagram.rendering.primitives import Mark
from modeler.diagram.rendering.renderer import ink_of
from modeler.diagram.rendering.shapes import Form, form_of
from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.ui.canvas.painting import draw
from modeler.ui.run.animation.heat_map import HeatMap
from modeler.ui.run.animation.live_places import LivePlaces, live_places
from modeler.ui.run.animation.motion import Motion
from modeler.ui.run.animation.sprites import Look, draw_tokens, on_its_way
from modeler.ui.run.animation.token_layout import TokenLayout
from modeler.ui.run.animation.token_looks import TokenLooks, legend

_GLIDE_SECONDS = 0.4
"""How long a token takes along a flow of common length, at the usual speed."""


class Frames:
    """Lays out a run's tokens, counts, gauges and heat map, one frame after another, and draws the latest."""

    def __init__(self, model: Model, folder: Path | None, shows_heat: bool = False) -> None:
        self.layout, self.motion = TokenLayout(False), Motion()
        self.shows_heat = shows_heat
        self.copy: int | None = None
        """The copy of the page's process to show. None for all together."""
        self._token_looks = TokenLooks(model, folder)
        self._looks: dict[int, Look] = {}
        self._shown: dict[int, Look] = {}
        """The looks of the tokens that have a place."""
        self._places: dict[str, LivePlaces] = {}
        self._heat = HeatMap()

    def recolour(self, model: Model, folder: Path | None) -> None:
        """Takes the model's colours and icons, and forgets the values that have turned up so far."""
        self._token_looks = TokenLooks(model, folder)

    def forget_places(self) -> None:
        """Call it when the page has changed."""
        self._places.clear()

    def lay_out(
        self,
        playback: Playback,
        page: Page,
        area: Box,
        *,
        with_text: bool = True,
        chosen: int | None = None,
        marked: Mapping[str, str] = {},
        is_running: bool = False,
    ) -> None:
        """`marked` has an ink for each zone or resource whose tokens get a ring."""
        view, layout, shapes = playback.view, TokenLayout(with_text, chosen), page.shapes_in(area)
        flows = [key for key in page.flows_in(area) if key in view.timed_flows] if view.timed_flows else []
        found = occupancies(playback, [*shapes, *flows], self._token_looks.label, marked, chosen, self.copy)
        for key in shapes:
            shape, box = page.shapes[key], page.boxes[key]
            if key in found:
                places = self._places.get(key) or self._places.setdefault(key, live_places(page, key))
                layout.put_block(shape, box, places, found[key])
            elif form_of(shape) is Form.CARD and (read := view.gauge(key, self.copy)):
                layout.put_card(shape, box, ink_of(shape, page.model), read)
        for key in flows:
            layout.put_flow(page.routes[key], found[key])
        self._heat.read(playback, page, shapes if self.shows_heat else [], layout, is_running, self.copy)
        halo = next(iter(marked.values()), "")
        self.layout = layout
        travelling = {token: look for token, look in self._looks.items() if self.motion.is_travelling(token)}
        gone = travelling | self._shown
        self._shown = {
            token: self._token_looks.of(marker, "text" if token == chosen else halo if marker.is_marked else "")
            for token, marker in layout.markers.items()
        }
        # A token that leaves the model, or joins a crowd, keeps its label's colour on the way.
        self._looks = gone | self._shown if self._token_looks.label else self._shown

    def glide(self, playback: Playback, page: Page, now: float, haste: float) -> None:
        """Starts the tokens towards their latest places, along the flows that they took.

        `haste` is the speed of the run, as a multiple of the usual one.
        """
        seconds = _GLIDE_SECONDS / min(max(haste, 0.5), 4)
        ways = defaultdict[int, list[Point]](list)
        while playback.recent_steps.moves:
            token, flow_id = playback.recent_steps.moves.popleft()
            if place := playback.view.copies.places.get(flow_id):
                flow_id = place.usual.id if self.copy in (None, place.number) else ""
            # A token travels a timed flow by the run's own clock.
            if flow_id in page.routes and flow_id not in playback.view.timed_flows and len(ways[token]) < 100:
                ways[token] += page.routes[flow_id]
            elif flow_id in page.boxes:
                ways[token].append(page.boxes[flow_id].centre)
        self.motion.glide(self.layout.places, ways, self.layout.drifting, now, seconds)

    def draw_counts(self, painter: QPainter, zoom: float, dark: bool) -> None:
        """Draws all that lies below the tokens."""
        self._heat.paint(painter, dark)
        draw(painter, self.layout.marks, zoom, dark)

    def draw_tokens(self, painter: QPainter, places: Mapping[int, Point], dark: bool) -> None:
        """It leaves the painter without its transform."""
        looks, motion = self._looks, self.motion
        if motion.is_moving and not self._token_looks.label:
            looks = looks | {token: on_its_way(looks[token]) for token in looks if motion.is_travelling(token)}
        draw_tokens(painter, places, looks, self._token_looks.passing, dark)

    def legend(self, start: Point, cases: str = "") -> list[Mark]:
        """What the tokens' colours mean. If they follow no label, there is a legend only under the title `cases`."""
        return legend(self._token_looks.legend_entries(cases), start)
