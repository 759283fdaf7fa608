import math

import pytest
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from modeler.model.ways import Ways
from modeler.ui.canvas import Canvas
from modeler.ui.shell.window import FLOOR_VIEW, MODEL_VIEW
from tests.engine.models import activity, arrivals, block, model, sink
from tests.ui.driving import LEFT, PLAIN, RIGHT, answering, press, type_text
from tests.ui.filling import _activate, dialog, field, quick
from tests.ui.floor.plans import PLACES, at, click, drag, drop, picture, positions, show, store, tool
from tests.ui.running import load


def near(value):
    return pytest.approx(value, abs=0.25)


def test_a_picture_is_dropped_scaled_and_given_places(window, tmp_path):
    canvas = show(window)
    drop(window, picture(tmp_path / "hall.png"))
    assert canvas.backdrop.box == (0, 0, 50, 25)
    click(window, (10, 5))
    QTimer.singleShot(0, lambda: (dialog(), type_text("60")))
    click(window, (30, 5))
    assert window.document.model.floor_picture.width == pytest.approx(150, rel=0.01)
    _activate(window)
    tool(window, "Place")
    click(window, (20, 20))
    type_text("Ward")
    assert positions(window) == {"Ward": near((20, 20))}
    while window.document.model.floor_picture:
        window.document.undo_stack.undo()
    assert not positions(window) and canvas.backdrop.picture is None


@pytest.mark.parametrize(("answer", "apart"), [("Scale them too", 60), ("Only the picture", 30)])
def test_a_new_scale_can_keep_the_places_on_the_picture(window, tmp_path, answer, apart):
    show(window, store(floor_picture={"file": str(picture(tmp_path / "a.png")), "width": 40}))
    tool(window, "Set the scale")
    QTimer.singleShot(0, lambda: (dialog(), type_text("40")))
    with answering(answer):
        drag(window, (5, 10), (25, 10))
    assert window.document.model.floor_picture.width == pytest.approx(80, rel=0.01)
    assert math.dist(positions(window)["Dock"], positions(window)["Corner"]) == pytest.approx(apart, rel=0.01)


def test_dragging_a_place_is_one_undo_step_and_escape_cancels_it(window):
    canvas, before = show(window, store()), window.document.model
    drag(window, (30, 20), (10, 10), release=False)
    assert canvas.plan.spots["Shelf"] == near((10, 10))
    press("Esc")
    assert canvas.plan.model is window.document.model is before
    drag(window, (30, 20), (0.1, 15))
    assert positions(window)["Shelf"] == (0, near(15))  # In line with the dock.
    press("Ctrl+Z")
    assert window.document.model == before


def test_paths_go_round_corners_and_join_each_other(window):
    show(window, store(paths=[]))
    tool(window, "Path")
    click(window, (0, 0), (0, 20), (30, 20))
    drag(window, (30, 0), (15, 20))
    ways = Ways(window.document.model, {})
    assert ways.distance("Dock", "Shelf") == near(50)
    assert ways.distance("Corner", "Shelf") == near(25 + 15)
    tool(window, "Select")
    click(window, (0, 0))
    press("Del")
    assert len(window.document.model.paths) == 3 and "Dock" not in positions(window)


def test_a_conveyor_is_as_long_as_it_is_drawn(window):
    canvas = show(window, model(places=PLACES))
    tool(window, "Conveyor")
    click(window, (0, 0), (0, 20), (30, 20))
    (belt,) = window.document.model.blocks
    assert (belt.from_, belt.bends, belt.to, belt.length) == ("Dock", ((0, 20),), "Shelf", 50)
    assert belt.position is not None
    tool(window, "Select")
    drag(window, (0, 20), (15, 10))
    assert [(each.bends, each.length) for each in window.document.model.blocks] == [((), 50)]
    assert "is 50 m long, and is drawn as 36" in window.statusBar().currentMessage()
    QTest.mouseClick(canvas, RIGHT, PLAIN, at(window, (6, 4)))
    menu = QApplication.activePopupWidget()
    entry = next(each for each in menu.actions() if each.text().startswith("Take the length"))
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(entry).center())
    assert window.document.model.blocks[0].length == 36.06


def test_a_conveyor_with_free_ends_leaves_nothing_behind(window):
    show(window, model(places=PLACES))
    tool(window, "Conveyor")
    drag(window, (5, 10), (25, 10))
    assert len(positions(window)) == 5
    press("Del")
    assert list(positions(window)) == ["Dock", "Corner", "Shelf"]


def test_an_automatic_conveyor_can_be_dragged_and_keeps_its_length(window):
    canvas = show(window, model([arrivals(0), block("conveyor", "Belt", length=12), activity("Pack", 1), sink()]))
    start, end = canvas.plan.belts["Belt"].points
    drag(window, end, (end[0] - 3, end[1] + 2))
    belt = window.document.model.by_name["Belt"]
    assert (belt.from_, belt.to) == ("In", "Pack")
    assert positions(window) == {"In": start, "Pack": near((end[0] - 3, end[1] + 2))}
    assert belt.length == 12


def test_each_activity_gets_a_place(window):
    canvas = show(window, model([arrivals(0), activity("Cut", 1), activity("Sew", 1), sink()]))
    tool(window, "Place each activity")
    assert canvas.plan.stops == {"Cut": "Cut", "Sew": "Sew"}
    assert all(map(canvas.visible_box.holds, canvas.plan.spots.values()))


def test_a_scenario_has_a_layout_of_its_own(window):
    canvas = show(window, store(scenarios=[{"name": "Nearer"}]))
    window.document.show_scenario("Nearer")
    drag(window, (30, 20), (30, 10))
    assert window.document.base.place_named["Shelf"].at == (30, 20)
    assert canvas.plan.spots["Shelf"] == near((30, 10))
    window.document.show_scenario(None)
    assert canvas.plan.spots["Shelf"] == (30, 20)


def test_a_place_is_revealed_on_the_plan(window):
    load(window, store())
    window.document.reveal("place:Shelf")
    assert window.view == FLOOR_VIEW


def test_a_path_shows_the_length_that_it_is_drawn(window):
    show(window, store())
    click(window, (15, 0))
    assert field(quick(window), "length").placeholderText() == "30, as drawn"


def test_a_conveyor_that_was_drawn_on_the_plan_is_in_sight_on_the_diagram(window):
    show(window, model(places=PLACES))
    tool(window, "Conveyor")
    drag(window, (5, 10), (25, 10))
    (diagram := window.part(Canvas)).pan_by(QPointF(3000, 3000))
    window.show_view(MODEL_VIEW)
    assert diagram.visible_box.encloses(diagram.box_of(window.document.selection[0]))


def test_a_path_under_a_conveyor_can_be_selected(window):
    belt = block("conveyor", "Belt", length=30, speed=5, from_="Dock", to="Corner")
    canvas = show(window, model([arrivals(0), belt, sink()], places=PLACES, paths=[{"from": "Dock", "to": "Corner"}]))
    QTest.mouseClick(canvas, RIGHT, PLAIN, at(window, (10, 0)))
    assert window.document.selection == ("Belt",)
    menu = QApplication.activePopupWidget()
    entry = next(each for each in menu.actions() if each.text() == "Select the path beneath")
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(entry).center())
    assert window.document.selection == (window.document.model.paths[0].id,)
