"""Draws the run over the diagram: all tokens in one pass, on the canvas's cached picture."""

import math
from functools import partial
from time import perf_counter
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter

from modeler.debugger.inspection import holders_of, tip_of
from modeler.debugger.playback import Playback
from modeler.diagram.geometry import Box
from modeler.diagram.rendering.renderer import ink_of
from modeler.model.elements.base import SharedAsset
from modeler.model.fields import Point
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.painting import draw
from modeler.ui.run.animation.copy_picker import CopyPicker
from modeler.ui.run.animation.frame_cache import FrameCache
from modeler.ui.run.animation.frames import Frames
from modeler.ui.run.animation.sprites import DIAMETER
from modeler.ui.run.animation.token_layout import TokenLayout
from modeler.ui.run.animation.view_options import ViewOptions
from modeler.ui.run.animation.wait_arcs import draw_wait_arcs
from modeler.ui.run.runner import Runner
from modeler.ui.widgets.theme import theme
from modeler.ui.widgets.timers import delayed

_TEXT_ZOOM = 0.45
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
        self.frames = Frames(runner.document.model, runner.document.folder)
        self._extent: _Extent | None = None
        self._holders: list[int] = []
        self._frame_cache = FrameCache(canvas)
        self._copy_picker = CopyPicker(canvas, runner)
        self._copy_picker.picked.connect(self._outdate)
        self._gliding = delayed(self, 16, canvas.update)
        canvas.overlays.append(self._paint)
        canvas.click_handlers.append(self._click)
        canvas.tips.insert(0, self._tip)
        runner.moved.connect(self._follow_run)
        canvas.page_updated.connect(lambda: self.frames.forget_places())
        view.changed.connect(self._recolour)
        for signal in (runner.token_changed, canvas.page_updated, runner.document.selection_changed, theme.changed):
            signal.connect(self._outdate)

    @property
    def token_layout(self) -> TokenLayout:
        return self.frames.layout

    def _recolour(self) -> None:
        self.frames.recolour(self._runner.document.model, self._runner.document.folder)
        self._outdate()

    def _outdate(self) -> None:
        self._extent = None
        self._canvas.update()

    def _follow_run(self) -> None:
        runner, session = self._runner, self._runner.session
        if session is None:
            self.frames.recolour(runner.document.model, runner.document.folder)
        if session is None or runner.is_flat_out or not self._canvas.isVisible():
            self._outdate()
        elif not session.is_replaying:
            self._lay_out(session.now)
            self.frames.glide(session.now, self._canvas.page, perf_counter(), runner.haste if runner.is_running else 1)
            self._canvas.update()

    def _lay_out(self, playback: Playback) -> _Extent:
        canvas, runner, model = self._canvas, self._runner, playback.view.model
        area, chosen = canvas.visible_box.grown(_MARGIN_PIXELS / canvas.zoom), runner.token
        cards = playback.view.expansion.selected(runner.document.selection[:20])
        marked = {
            each.name: ink_of(each, model) for each in cards if isinstance(each, SharedAsset) and each.holds_tokens
        }
        self.frames.shows_heat, self.frames.copy = self._view.shows_heat, self._copy_picker.copy
        self.frames.lay_out(
            playback,
            canvas.page,
            area,
            with_text=canvas.zoom >= _TEXT_ZOOM,
            chosen=chosen,
            marked=marked,
            is_running=runner.is_running,
        )
        self._holders = holders_of(playback, chosen) if chosen and not runner.is_busy else []
        self._extent = _Extent(area, canvas.zoom)
        self._frame_cache.forget()
        return self._extent

    def _paint(self, painter: QPainter) -> None:
        canvas, extent, motion = self._canvas, self._extent, self.frames.motion
        if not (extent and extent.area.encloses(canvas.visible_box) and extent.zoom == canvas.zoom):
            if (session := self._runner.session) is None:
                self.frames.layout = TokenLayout(False)
                motion.jump({})
                return
            extent = self._lay_out(session.now)
            session.now.recent_steps.moves.clear()
            (motion.jump if self._runner.is_flat_out else motion.stay)(self.token_layout.places)
        draw_run = partial(self._draw, motion.at(perf_counter()))
        if motion.is_moving:
            draw_run(painter)
            if not self._runner.is_running:
                self._gliding.start()
        else:
            self._frame_cache.paint(painter, extent.area, draw_run)
        painter.resetTransform()
        draw(painter, self.frames.legend((20, canvas.height() - 20)))

    def _draw(self, places: dict[int, Point], painter: QPainter) -> None:
        self.frames.draw_counts(painter, self._canvas.zoom, theme.is_dark)
        draw_wait_arcs(painter, places, self._runner.token, self._holders)
        self.frames.draw_tokens(painter, places, theme.is_dark)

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
        read = ran and session.now.view.gauge(ran.id, self.frames.copy)
        return f"{ran.name}\n{read.tip}".strip() if ran and read else None
