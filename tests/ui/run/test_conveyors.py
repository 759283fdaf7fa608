"""A conveyor is built, run, rewound and explained in the window."""

import pytest
from PySide6.QtWidgets import QLabel

from modeler.debugger.scene import occupancies
from modeler.debugger.token_history import TokenHistory
from modeler.ui.canvas import Canvas
from modeler.ui.run.animation.overlay import Overlay
from tests.debugger.sessions import do, open_session
from tests.engine.blocks.test_conveyors import belt, machine
from tests.engine.models import activity, arrivals, block, model, sink
from tests.ui import filling
from tests.ui.driving import click, drop
from tests.ui.running import click_token, go_to, load


def places_at(window, time):
    go_to(window, time)
    canvas = window.part(Canvas)
    canvas.repaint()
    return {token: x for token, (x, _) in canvas.findChild(Overlay).token_layout.places.items()}


def test_a_conveyor_that_is_dropped_on_a_flow_holds_the_queue(window):
    load(window, model([arrivals(0, 0, 0), activity("Pack", 20, capacity=1), sink()], run={"until": 99}))
    drop(window, "Conveyor", window.document.model.flows[0].label, "Belt")
    assert window.document.model.by_name["Pack"].queue_limit == 0
    click(window, "Belt")
    for field, value in (("length", 10), ("speed", 1), ("item_length", 2)):
        filling.fill(filling.quick(window), field, value)

    early, late = places_at(window, 5), places_at(window, 25)
    assert early[1] > early[2] > early[3]
    assert late[2] - late[3] == pytest.approx(early[2] - early[3])
    assert late[2] - early[2] == pytest.approx(3.5 * (early[2] - early[3]))
    click_token(window, 3)
    assert any("can only close up on" in each.text() for each in window.findChildren(QLabel))
    assert places_at(window, 5) == early


def test_a_crowded_belt_is_drawn_by_a_sample_and_the_chosen_token():
    source = block("source", "In", every=0.01, limit=500)
    session = open_session(model([source, belt(item_length=0.01), machine(99), sink()]))
    do(session, "run", 12)
    found = occupancies(session.now, ["Belt"], None, [], chosen=334)["Belt"]
    assert found.busy == 499
    assert 16 <= len(found.inside) <= 34
    assert next(each.progress for each in found.inside if each.token == 334) == pytest.approx(0.668)


def test_the_history_of_a_token_tells_moving_from_standing():
    session = open_session(model([arrivals(0, 0, 0), belt(), machine(5), sink()]))
    history = TokenHistory(session.snapshot, 1, 3)
    while history.is_behind(10_000):
        history.catch_up(10_000, 100)
    on_belt = [each[:3] for each in history.stretches(25) if each.block == "Belt"]
    history.close()
    assert on_belt == [(0, 4, "blocked"), (4, 14, "work"), (14, 20, "blocked")]
