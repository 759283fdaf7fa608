from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from modeler.ui.run.runner import Runner
from tests.ui import filling
from tests.ui.driving import LEFT, Gestures, action, drop, move, press_pad
from tests.ui.running import settle


def frame_activities(window):
    first, last = (window.document.model.by_name[name].position for name in ("Activity", "Activity 3"))
    move(window, (last[0] + 30, last[1] + 62), (first[0] - 30, first[1] - 20))


def test_a_weight_limited_line_is_built_and_run_in_25_gestures(window, app):
    app.installEventFilter(gestures := Gestures(window))
    drop(window, "Source", (60, 200))
    filling.press(filling.quick(window), "labels:add")
    filling.fill(filling.quick(window), "labels[1].name", "weight")
    filling.fill(filling.quick(window), "labels[1].value", "uniform(20, 200)")
    for name in ("Append Activity", "Append Activity", "Append Activity", "Append Sink"):
        press_pad(window, name)
    for name in ("Add a resource for this", "Enclose in zone"):
        frame_activities(window)
        press_pad(window, name)
    form = filling.open_dialog(window)
    for button in ("subsets:add", "subsets[1].calculations:add", "constraints:add"):
        filling.press(form, button)
    filling.fill(form, "constraints[1].limit", 300)
    if form.isVisible():
        filling.close(form)
    to_end, runner = action(window, "Run", "Run to the end"), window.part(Runner)
    QTest.mouseClick(next(b for b in window.findChildren(QToolButton) if b.defaultAction() is to_end), LEFT)
    app.removeEventFilter(gestures)
    settle(window)

    assert 20 <= gestures.count <= 25
    figures, model = runner.results().statistics, window.document.model
    assert [block.resources[0].resource for block in model.blocks if hasattr(block, "duration")] == ["Resource"] * 3
    [subset] = figures["zones"]["Zone"]["subsets"].values()
    [load] = subset["calculations"].values()
    assert 200 < load["total"]["max"] <= 300 and figures["zones"]["Zone"]["request_content"]["max"] > 0
    assert figures["blocks"]["Sink"]["input"] > 30
