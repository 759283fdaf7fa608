"""The pictures that make frames cheap show just what drawing afresh would."""

import random

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QImage, QPainter

from modeler.diagram.edits.arranging import moved
from modeler.diagram.layout import lay_out
from modeler.diagram.page import LABEL_REACH, Page
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.drawing_cache import DrawingCache
from modeler.ui.canvas.painting import clear_pixmap, draw
from modeler.ui.run.animation.overlay import Overlay
from tests.debugger.sessions import dock
from tests.diagram import large_models
from tests.ui.running import go_to, load, wait_until

SIZE = QSize(400, 300)


def differing(one, other):
    """The number of pixels that differ by more than smoothing can explain."""
    images = [each.toImage().convertToFormat(QImage.Format.Format_RGB32) for each in (one, other)]
    first, second = (np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).astype(int) for image in images)
    return int((np.abs(first - second).max(axis=1) > 60).sum())


@pytest.mark.parametrize("ratio", [1, 1.25, 2])
def test_the_backdrop_follows_pans_and_edits(app, ratio):
    def shot(backdrop):
        backdrop.refresh(SIZE, ratio, 0.8, offset)
        with QPainter(pixmap := clear_pixmap(SIZE, ratio)) as painter:
            backdrop.paint(painter, 0.8, offset)
        return pixmap

    def draw_whole(painter, _area):
        keys = (*page.flows_in(page.bounds()), *page.shapes_in(page.bounds()))
        draw(painter, [*page.ground_in(page.bounds()), *(mark for key in keys for mark in page.marks(key))], 0.8)

    page, chance = Page(lay_out(large_models.nested(30))), random.Random(1)
    kept = DrawingCache(lambda painter, area: draw(painter, page.marks_in(area), 0.8), True)
    for step in range(25):
        offset = (round(-step * 37 * ratio) / ratio, round(chance.randint(0, 90) * ratio) / ratio)
        areas = page.update(moved(page.model, {chance.choice(list(page.boxes)): (10, 20)}))
        kept.outdate(area.grown(*LABEL_REACH) for area in areas)
        assert differing(shot(kept), shot(DrawingCache(draw_whole, True))) < 20, (
            step
        )  # A letter may round the other way.


def test_a_paused_run_looks_the_same_after_panning(window):
    canvas = window.part(Canvas)
    load(window, dock())
    at_rest = canvas.grab()
    go_to(window, 12)
    wait_until(lambda: not window.part(Overlay).frames.motion.is_moving)
    canvas.grab()
    canvas.pan_by(QPointF(30, -20))
    shifted = canvas.grab()
    canvas.page_updated.emit()
    assert differing(shifted, canvas.grab()) == 0
    canvas.pan_by(QPointF(-30, 20))
    assert differing(at_rest, canvas.grab()) > 100


def test_flows_that_an_edit_has_no_time_for_find_their_ways_afterwards(window, monkeypatch):
    monkeypatch.setattr("modeler.ui.canvas.canvas._ROUTING_SECONDS", 0)
    canvas, document = window.part(Canvas), window.document
    document.load(large_models.fan(43))
    patient = Page(document.model)
    document.edit("Move", lambda model: moved(model, {"Decide 1": (0, 390)}))
    patient.update(document.model)
    assert canvas.page.is_rough and canvas.page.routes != patient.routes
    wait_until(lambda: not canvas.page.is_rough)
    assert canvas.page.routes == patient.routes
