import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QLabel

from modeler.model.edits.elements import replaced
from modeler.ui.run import Runner
from modeler.ui.run.animation.overlay import Overlay
from modeler.ui.shell.window import FLOOR_VIEW
from tests.engine.models import activity, arrivals, block, model, sink
from tests.ui.driving import press
from tests.ui.floor.plans import PLACES, click, drawn_at, frames, show, store, tool
from tests.ui.running import go_to, load, settle


def movers(window):
    return [(each.at, each.token and each.token.token, bool(each.unit)) for each in frames(window).scene.movers]


def at_spots(window):
    spots = frames(window).scene.tokens.items()
    return {spot: ([m.token for m in each.inside], [m.token for m in each.queue]) for spot, each in spots}


def test_the_truck_and_its_load_are_where_the_timeline_has_them_also_going_back(window):
    show(window, store())
    expected = {
        1: ([((30, 10), None, True)], {"Dock": ([], [1, 2, 3])}),
        5.5: ([], {"Dock": ([1], [2, 3])}),
        8: ([((20, 0), 1, True)], {"Dock": ([], [2, 3])}),
        10.5: ([((30, 15), 1, True)], {"Dock": ([], [2, 3])}),
        11.5: ([], {"Dock": ([], [2, 3]), "Shelf": ([1], [])}),
        14.5: ([((25, 0), None, True)], {"Dock": ([], [2, 3]), "Shelf": ([1], [])}),
    }
    for moment in (*expected, 8, 1):
        go_to(window, moment)
        moving, resting = expected[moment]
        assert movers(window) == [(pytest.approx(at), *rest) for at, *rest in moving], moment
        assert at_spots(window) == resting, moment


def test_stepping_stays_on_the_plan(window):
    show(window, store())
    go_to(window, 5.5)
    before = at_spots(window)
    press("F6")
    settle(window)
    assert (window.view, at_spots(window)["Shelf"]) == (FLOOR_VIEW, ([1], []))
    press("Shift+F6")
    settle(window)
    assert at_spots(window) == before


def test_a_click_tells_why_a_token_waits_and_a_unit_gives_its_token(window):
    show(window, store())
    runner = go_to(window, 8)
    click(window, drawn_at(window, 3))
    settle(window)
    assert runner.token == 3
    dock = window.workspace.docks["Token"]
    texts = " ".join(each.text() for each in dock.findChildren(QLabel) if each.isVisible())
    assert "Truck" in texts
    click(window, drawn_at(window, next(iter(frames(window).units))))
    assert runner.token == 1
    settle(window)
    assert any("Going from Dock to Shelf" in each.text() for each in dock.findChildren(QLabel))


def test_items_close_up_on_a_belt_that_is_held(window):
    def middles():
        return {item.token.token: 50 * item.share for item in frames(window).scene.items["Belt"]}

    belt = block("conveyor", "Belt", length=50, speed=10, item_length=4, from_="Dock", to="Shelf", bends=[[30, 0]])
    show(
        window, model([arrivals(0, 0, 0), belt, activity("Pack", 99, capacity=1, queue_limit=0), sink()], places=PLACES)
    )
    go_to(window, 0.3)
    assert (middles(), at_spots(window)) == ({1: pytest.approx(1)}, {"Dock": ([], [2, 3])})
    go_to(window, 20)
    assert middles() == pytest.approx({2: 48, 3: 44})
    (x, front), (_, behind) = drawn_at(window, 2), drawn_at(window, 3)
    assert (x, front - behind) == (pytest.approx(30), pytest.approx(4, rel=0.1)) and 16 < front < 18
    assert at_spots(window) == {"Shelf": ([1], [])}


def test_a_long_queue_is_counted_in_full(window):
    show(window, model([arrivals(*[0] * 400), activity("Pack", 9, capacity=1, place="Dock"), sink()], places=PLACES))
    go_to(window, 1)
    assert frames(window).scene.tokens["Dock"].waiting == 399


def test_the_heat_map_counts_trips_and_distance(window):
    show(window, store())
    tool(window, "Heat map of traffic")
    go_to(window, 39)
    traffic = frames(window).traffic
    assert traffic.distances == {"Truck": 300}
    assert traffic.trips["Dock", "Corner"] == traffic.trips["Shelf", "Corner"] == 3
    assert "300 m" in [getattr(mark, "text", "") for mark in frames(window).distances((0, 0))]


def test_looks_follow_a_label_on_the_diagram_and_leave_the_run_current(window):
    colours = [{"value": "urgent", "colour": "pink", "icon": "patient"}]
    load(window, store(colour_by="kind", token_icon="box", token_colours=colours))
    go_to(window, 1)
    window.repaint()
    looks = window.part(Overlay).frames._looks
    assert [(looks[token].icon, looks[token].ink) for token in (1, 2)] == [("patient", "series3"), ("box", "series4")]
    truck = replace(window.document.model.by_name["Truck"], icon="truck")
    window.document.edit("Icon", lambda model: replace(replaced(model, [truck]), token_icon="bag"))
    assert not settle(window).is_stale
    show(window)
    assert {look.icon for look in frames(window)._looks.values()} == {"patient", "bag", "truck"}
    assert window.part(Runner).session.now.time == 1


def test_units_stand_at_their_homes_before_and_during_a_run(window):
    porters = {
        "name": "Porter",
        "units": 2,
        "speed": 1,
        "home": "unit.post",
        "unit_labels": {"post": ["Dock", "Corner"]},
    }
    data = store()
    data["resources"] += [{"name": "Scale", "home": "Corner"}, porters]
    show(window, data)

    def standing():
        return {spot: sorted(each.resource.name for each in own) for spot, own in frames(window).scene.units.items()}

    assert standing() == {"Shelf": ["Truck"], "Corner": ["Porter", "Scale"], "Dock": ["Porter"]}
    go_to(window, 2)
    assert standing() == {"Corner": ["Porter", "Scale"], "Dock": ["Porter"]}
