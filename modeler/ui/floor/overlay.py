"""Draws the run over the floor plan."""

import math
from time import perf_counter

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QPainter

from modeler.debugger.inspection import holders_of, tip_of
from modeler.diagram.floor.sheet import SCALE_BAR_ROOM, Sheet
from modeler.model.fields import Point
from modeler.model.figure_specs import STATE_TITLES
from modeler.ui.canvas.painting import draw
from modeler.ui.floor.canvas import FloorCanvas
from modeler.ui.run import Runner
from modeler.ui.run.animation.floor_frames import FloorFrames
from modeler.ui.run.animation.wait_arcs import draw_wait_arcs
from modeler.ui.widgets.theme import theme
from modeler.ui.widgets.timers import delayed

_REACH = 10


class FloorOverlay(QObject):
    """Draws the run's tokens, units and traffic over the floor plan, and handles clicks and tooltips on them."""

    def __init__(self, canvas: FloorCanvas, runner: Runner, heat: QAction) -> None:
        super().__init__(canvas)
        self._canvas, self._runner, self._heat = canvas, runner, heat
        self.frames = FloorFrames(canvas.plan)
        self._is_read = False
        self._sheet: Sheet | None = None
        """The sheet for which the frame was laid out."""
        self._holders: list[int] = []
        self._gliding = delayed(self, 16, canvas.update)
        canvas.overlays.append(self._paint)
        canvas.click_handlers.append(self._click)
        canvas.tips.append(self._tip)
        runner.moved.connect(self._follow_run)
        canvas.plan_changed.connect(self._restyle)
        for signal in (runner.token_changed, heat.toggled):
            signal.connect(self._outdate)

    def _restyle(self) -> None:
        self.frames.restyle(self._canvas.plan)
        self._outdate()

    def _outdate(self) -> None:
        self._is_read = False
        self._canvas.update()

    def _follow_run(self) -> None:
        if not self._canvas.isVisible():
            return
        if (session := self._runner.session) is None:
            self._restyle()
        elif self._runner.is_flat_out:
            self._outdate()
        elif not session.is_replaying:
            self._read()
            self._lay_out()
            self.frames.glide(perf_counter())
            self._canvas.update()

    def _read(self) -> None:
        runner, session = self._runner, self._runner.session
        self.frames.shows_heat = self._heat.isChecked()
        self.frames.read(session.now if session else None, self._canvas.plan, runner.token)
        self._holders = holders_of(session.now, runner.token) if session and runner.token and not runner.is_busy else []
        self._is_read, self._sheet = True, None

    def _lay_out(self) -> None:
        self._sheet = self._canvas.sheet
        self.frames.lay_out(self._sheet)

    def _paint(self, painter: QPainter) -> None:
        canvas, frames = self._canvas, self.frames
        if not self._is_read:
            self._read()
        if self._sheet is not canvas.sheet:
            self._lay_out()
            frames.motion.jump(frames.places)
        places = frames.motion.at(perf_counter())
        canvas.to_sheet(painter)
        draw_wait_arcs(painter, places, self._runner.token, self._holders)
        frames.draw(painter, canvas.sheet, places, theme.is_dark)
        legend = frames.legend((20, canvas.height() - 20), canvas.width() - SCALE_BAR_ROOM)
        draw(painter, [*legend, *frames.distances((canvas.width() - 10, 10))])
        if frames.motion.is_moving and not self._runner.is_running:
            self._gliding.start()

    def _key_at(self, point: Point) -> int | None:
        """The token or unit that is drawn at a point of the floor."""
        here = self._canvas.sheet.at(point)
        distance, key = min(((math.dist(at, here), key) for key, at in self.frames.places.items()), default=(0, 0))
        return key if key and distance <= _REACH else None

    def _click(self, point: Point) -> bool:
        """Selects a token, or the one that a unit is busy with, or else the unit's resource."""
        key, document = self._key_at(point), self._runner.document
        unit = self.frames.units.get(key or 0)
        token = (unit.token or None) if unit else key
        if token or not self._canvas.element_at(point):
            self._runner.select_token(token)
        if unit and not token:
            document.select([document.expansion.declared_id(unit.resource.id)])
        return key is not None

    def _tip(self, point: Point) -> str | None:
        key, session = self._key_at(point), self._runner.session
        if unit := self.frames.units.get(key or 0):
            doing = f": {STATE_TITLES.get(unit.state, unit.state.replace('_', ' '))}" if unit.state else ""
            return f"{unit.resource.name} {unit.number}{doing}{f' to {unit.goal}' if unit.goal else ''}"
        return tip_of(session.now, key) if key and session else None
