"""Draws the run over the diagram: all tokens in one pass, on the canvas's cached picture."""

import math
from collections import defaultdict
from functools import partial
from time import perf_counter
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from modeler.debugger.inspection import holders_of, tip_of
from modeler.debugger.label_colours import Colouring
from modeler.debugger.playback import Playback
from modeler.debugger.scene import occupancies
from modeler.diagram.geometry import Box
from modeler.diagram.rendering.renderer import ink_of
from modeler.diagram.rendering.shapes import Form, form_of, live_box
from modeler.model.elements.base import SharedAsset
from modeler.model.fields import Point
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.painting import draw
from modeler.ui.run.animation.frame_cache import FrameCache
from modeler.ui.run.animation.heat_map import HeatMap
from modeler.ui.run.animation.motion import Motion
from modeler.ui.run.animation.sprites import DIAMETER, Look, draw_tokens, legend, look_of, on_its_way
from modeler.ui.run.animation.token_layout import TokenLayout
from modeler.ui.run.animation.view_options import ViewOptions
from modeler.ui.run.runner import Runner
from modeler.ui.widgets.theme import theme
from modeler.ui.widgets.timers import delayed

_TEXT_ZOOM = 0.45
_GLIDE_SECONDS = 0.4
_MARGIN_PIXELS = 80
"""How far beyond the view tokens are laid out, so that panning need not read the run again at once."""


class _Extent(NamedTuple):
    """The area and the zoom for which the tokens were laid out."""

    area: Box
    zoom: float


class Overlay(QObject):
    """Draws the run's tokens, counts and gauges over the canvas, and handles clicks and tooltips on them."""

    def __init__(self, canvas: Canvas, runner: Runner, view: ViewOptions) -> None:
        super().__init__(canvas)
        self._canvas, self._runner, self._view = canvas, runner, view
        self.token_layout = TokenLayout(False)
        self._extent: _Extent | None = None
        self._looks: dict[int, Look] = {}
        self._holders: list[int] = []
        self._strips: dict[str, Box] = {}
        self._motion, self._colouring, self._heat = Motion(), Colouring(), HeatMap()
        self._frame_cache = FrameCache(canvas)
        self._gliding = delayed(self, 16, canvas.update)
        canvas.overlays.append(self._paint)
        canvas.click_handlers.append(self._click)
        canvas.tips.insert(0, self._tip)
        runner.moved.connect(self._follow_run)
        canvas.page_updated.connect(lambda: self._strips.clear())
        view.changed.connect(self._recolour)
        for signal in (runner.token_changed, canvas.page_updated, runner.document.selection_changed, theme.changed):
            signal.connect(self._outdate)

    def _recolour(self) -> None:
        self._colouring = Colouring()
        self._outdate()

    def _outdate(self) -> None:
        self._extent = None
        self._canvas.update()

    def _follow_run(self) -> None:
        runner, session = self._runner, self._runner.session
        if session is None:
            self._colouring = Colouring()
        if session is None or runner.is_flat_out or not self._canvas.isVisible():
            self._outdate()
        elif not session.is_replaying:
            self._lay_out(session.now)
            seconds = _GLIDE_SECONDS / min(max(runner.haste if runner.is_running else 1, 0.5), 4)
            self._motion.glide(
                self.token_layout.places, self._ways(session.now), self.token_layout.drifting, perf_counter(), seconds
            )
            self._canvas.update()

    def _ways(self, playback: Playback) -> dict[int, list[Point]]:
        page, ways = self._canvas.page, defaultdict[int, list[Point]](list)
        while playback.recent_steps.moves:
            token, flow_id = playback.recent_steps.moves.popleft()
            # A token travels a timed flow by the run's own clock.
            if flow_id in page.routes and flow_id not in playback.view.timed_flows and len(ways[token]) < 100:
                ways[token] += page.routes[flow_id]
        return ways

    def _lay_out(self, playback: Playback) -> _Extent:
        canvas, page, view = self._canvas, self._canvas.page, playback.view
        area = canvas.visible_box.grown(_MARGIN_PIXELS / canvas.zoom)
        layout = TokenLayout(canvas.zoom >= _TEXT_ZOOM, self._runner.token)
        shapes = page.shapes_in(area)
        flows = [key for key in page.flows_in(area) if key in view.timed_flows] if view.timed_flows else []
        cards = [each for key in self._runner.document.selection[:20] if (each := view.model.by_id.get(key))]
        marked = {
            each.name: ink_of(each, view.model) for each in cards if isinstance(each, SharedAsset) and each.holds_tokens
        }
        found = occupancies(playback, [*shapes, *flows], self._view.label, marked, self._runner.token)
        for key in shapes:
            shape, box = page.shapes[key], page.boxes[key]
            if key in found:
                strip = self._strips.get(key) or self._strips.setdefault(key, live_box(shape))
                layout.put_block(shape, box, strip, found[key])
            elif form_of(shape) is Form.CARD and (read := view.gauge(key)):
                layout.put_card(shape, box, ink_of(shape, page.model), read)
        for key in flows:
            layout.put_flow(page.routes[key], found[key])
        self._heat.read(playback, page, shapes if self._view.shows_heat else [], layout, self._runner.is_running)
        halo, chosen = next(iter(marked.values()), ""), self._runner.token
        self._looks = {
            token: look_of(
                marker,
                self._colouring.ink(marker.label) if self._view.label else "",
                "text" if token == chosen else halo if marker.is_marked else "",
            )
            for token, marker in layout.markers.items()
        }
        self._holders = holders_of(playback, chosen) if chosen and not self._runner.is_busy else []
        self.token_layout, self._extent = layout, _Extent(area, canvas.zoom)
        self._frame_cache.forget()
        return self._extent

    def _paint(self, painter: QPainter) -> None:
        canvas, extent = self._canvas, self._extent
        if not (extent and extent.area.encloses(canvas.visible_box) and extent.zoom == canvas.zoom):
            if (session := self._runner.session) is None:
                self.token_layout = TokenLayout(False)
                self._motion.jump({})
                return
            extent = self._lay_out(session.now)
            session.now.recent_steps.moves.clear()
            (self._motion.jump if self._runner.is_flat_out else self._motion.stay)(self.token_layout.places)
        draw_run = partial(self._draw, self._motion.at(perf_counter()))
        if self._motion.is_moving:
            draw_run(painter)
            if not self._runner.is_running:
                self._gliding.start()
        else:
            self._frame_cache.paint(painter, extent.area, draw_run)
        if self._view.label:
            painter.resetTransform()
            draw(painter, legend(self._view.label, self._colouring, (20, canvas.height() - 20)))

    def _draw(self, places: dict[int, Point], painter: QPainter) -> None:
        self._heat.paint(painter)
        draw(painter, self.token_layout.marks, self._canvas.zoom)
        if start := places.get(self._runner.token or 0):
            pen = QPen(theme.colour("warning"), 1.2, Qt.PenStyle.DashLine)
            for holder in places.keys() & self._holders:
                painter.strokePath(_arc(start, places[holder]), pen)
        looks = self._looks
        if self._motion.is_moving and not self._view.label:
            looks = looks | {token: on_its_way(looks[token]) for token in looks if self._motion.is_travelling(token)}
        draw_tokens(painter, places, looks)

    def _token_at(self, point: Point) -> int | None:
        reach = DIAMETER / 2 + 1.5 if self._canvas.zoom >= _TEXT_ZOOM else 0
        distance, token = min(
            ((math.dist(at, point), token) for token, at in self.token_layout.places.items()), default=(0, 0)
        )
        return token if token and distance <= reach else None

    def _click(self, point: Point) -> bool:
        token = self._token_at(point)
        if token or not self._canvas.page.element_at(point, 5 / self._canvas.zoom):
            self._runner.select_token(token)
        return token is not None

    def _tip(self, point: Point) -> str | None:
        if not (session := self._runner.session):
            return None
        if token := self._token_at(point):
            return tip_of(session.now, token)
        shape = self._canvas.page.shape_at(point)
        ran = shape and session.snapshot.model.by_id.get(shape.id)
        read = ran and session.now.view.gauge(ran.id)
        return f"{ran.name}\n{read.tip}".strip() if ran and read else None


def _arc(start: Point, end: Point) -> QPainterPath:
    """A curve from a token to one that it waits for. It sags, so that it is not taken for a flow."""
    path, sag = QPainterPath(QPointF(*start)), min(math.dist(start, end) / 2, 90)
    is_level = abs(start[0] - end[0]) > abs(start[1] - end[1])
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    path.quadTo(*((x, max(start[1], end[1]) + sag) if is_level else (x - 1.4 * sag, y)), *end)
    return path
