import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from modeler.diagram.rendering.shapes import box_of
from modeler.model.storage.reading import from_data
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.breadcrumbs import Breadcrumbs
from modeler.ui.canvas.context_pad import ContextPad
from modeler.ui.canvas.decorations import Decorations
from modeler.ui.canvas.minimap import Minimap
from modeler.ui.docks.palette import Palette
from modeler.ui.shell.app import open_window
from tests.diagram.samples import line, ways
from tests.ui import filling
from tests.ui.driving import (
    LEFT,
    PLAIN,
    at,
    choose,
    click,
    connect,
    double_click,
    drop,
    move,
    press,
    press_pad,
    type_text,
)
from tests.ui.running import wait_until

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def canvas(window):
    window.document.load(line())
    canvas = window.part(Canvas)
    canvas.set_view(1, (0, 0), QPointF(80, 130))
    return canvas


def named(window, name):
    return window.document.model.by_name[name]


def test_blocks_are_dragged_from_the_palette_and_joined_by_their_edges(window):
    drop(window, "Source", (100, 200))
    drop(window, "Activity", (300, 203), "Weld")
    drop(window, "Sink", (500, 200))
    connect(window, "Source", "Weld")
    connect(window, "Weld", "Sink")
    assert ways(window.document.model) == [("Source", "Weld"), ("Weld", "Sink")]
    assert named(window, "Weld").position == (300, 200)
    assert window.document.check_now() == []


def test_a_tile_can_be_clicked_and_then_placed(window):
    QTest.mouseClick(window.part(Palette).tiles["Decide"], LEFT)
    click(window, (200, 150))
    assert named(window, "Decide").position == (200, 150)


def test_a_refused_connection_says_why(window, canvas):
    connect(window, "Dry", "In")
    assert window.statusBar().currentMessage() == "Nothing can flow into a source."
    assert not window.document.is_modified


def test_a_flow_drawn_to_nowhere_asks_for_its_block(window, canvas):
    connect(window, "Dry", (500, 160))
    type_text("sink")
    assert ("Dry", "Sink") in ways(window.document.model) and named(window, "Sink").position == (500, 160)


def test_a_typed_condition_takes_the_place_of_the_equal_chances(window, canvas):
    connect(window, "Wash", "Out")
    assert [flow.chance for flow in window.document.model.flows_from["Wash"]] == [50, 50]
    filling.fill(filling.quick(window), "when", "token.id > 3")
    assert window.document.check_now() == []


def test_the_pad_appends_into_the_flow_and_makes_room(window, canvas):
    click(window, "Dry")
    press_pad(window, "Append Activity")
    type_text("Fold")
    assert {("Dry", "Fold"), ("Fold", "Out")} <= set(ways(window.document.model))
    assert box_of(named(window, "Out")).left >= box_of(named(window, "Fold")).right + 40


def test_a_block_dropped_on_another_follows_it(window, canvas):
    drop(window, "Record", "Wash")
    assert {("Wash", "Record"), ("Record", "Dry")} <= set(ways(window.document.model))


def test_dropping_on_a_flow_inserts_and_deleting_heals(window, canvas):
    drop(window, "Assign", "Wash → Dry")
    assert {("Wash", "Assign"), ("Assign", "Dry")} <= set(ways(window.document.model))
    press("Del")
    assert ways(window.document.model) == ways(line())


def test_a_loose_block_is_inserted_by_dragging_it_onto_a_flow(window, canvas):
    drop(window, "Record", (400, 160))
    move(window, "Record", "Wash → Dry")
    assert ("Record", "Dry") in ways(window.document.model)


def test_dropping_a_resource_on_an_activity_assigns_it_and_selecting_it_shows_its_users(window, canvas):
    move(window, "Crew", "Dry")
    drop(window, "Resource", "Dry")
    assert [request.resource for request in named(window, "Dry").resources] == ["Crew", "Resource"]
    assert named(window, "Crew").position == (150, 200)
    click(window, "Crew")
    assert window.part(Decorations).links == [("Crew", "Dry")]


def test_doors_take_the_only_zone_and_ask_among_several(window, canvas):
    drop(window, "Enter zone", "In → Wash")
    drop(window, "Exit zone", "Wash → Dry")
    assert canvas.page.members == {"Zone": {"Enter zone", "Wash", "Exit zone"}}
    drop(window, "Zone", (480, 250))
    drop(window, "Enter zone", (0, 120))
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(menu.actions()[1]).center())
    assert named(window, "Enter zone 2").zone == "Zone 2"


def test_a_frame_selects_and_enclose_wraps_the_selection(window, canvas):
    move(window, (70, -90), (480, 70))
    assert set(window.document.selection) == {"Wash", "Dry"}
    press("Ctrl+G")
    assert canvas.page.members == {"Zone": {"Enter zone", "Wash", "Dry", "Exit zone"}}
    assert window.document.check_now() == []


def test_a_lane_owns_what_is_dropped_in_it_and_carries_it_along(window, canvas):
    drop(window, "Lane", (280, 0), "Laundry")
    assert named(window, "Wash").lane == "Laundry"
    move(window, "Dry", (400, 200))
    assert named(window, "Dry").lane is None
    left = canvas.page.boxes[named(window, "Laundry").id].left
    canvas.pan_by(QPointF(80, 0))
    move(window, (left + 10, 0), (left + 10, 30))
    assert (named(window, "Wash").position, named(window, "Dry").position) == ((150, 30), (400, 200))


def test_stacked_lanes_stay_together_when_one_is_resized(window, canvas):
    drop(window, "Lane", (280, 0))
    drop(window, "Lane", (280, 180))
    box = canvas.page.boxes["Lane"]
    window.document.select(["Lane"])
    move(window, box[2:], (box.right + 20, box.bottom + 30))
    first, second = (box_of(lane) for lane in window.document.model.lanes)
    assert (first.bottom, first.right) == (second.top, second.right) == (box.bottom + 30, box.right + 20)
    assert named(window, "Crew").position == (150, 230)


def test_a_move_snaps_into_line_and_escape_cancels_it(window, canvas):
    move(window, "Crew", (396, 143))
    assert named(window, "Crew").position == (400, 140)
    move(window, "Wash", (200, 120), release=False)
    assert canvas.page.boxes["Wash"].centre == (200, 120)
    press("Esc")
    QTest.mouseRelease(canvas, LEFT, PLAIN, at(window, (200, 120)))
    assert canvas.page.boxes["Wash"].centre == named(window, "Wash").position == (150, 0)


def test_a_flow_is_bent_and_its_end_moved(window, canvas):
    move(window, "Wash → Dry", (275, -90))
    flow = window.document.selected[0]
    assert flow.bends == ((150, -90), (400, -90))
    move(window, canvas.page.routes[flow.id][-1], "Out")
    assert window.document.selected[0].label == "Wash → Out"


def test_renaming_in_place_follows_through_and_refuses_a_taken_name(window, canvas):
    click(window, "Wash")
    press("F2")
    type_text("Dry")
    assert "has this name already" in window.statusBar().currentMessage()
    type_text(" clean")
    assert ("In", "Dry clean") in ways(window.document.model)


@pytest.mark.parametrize("name", ["Heavy trucks", "vans", "Arrivals"])
def test_typing_what_is_no_kind_of_block_names_the_selection(window, name):
    drop(window, "Source", (100, 200))
    type_text(name)
    assert list(window.document.model.by_name) == [name]


def test_saving_takes_in_a_name_that_is_still_being_typed(window, canvas):
    click(window, "Wash")
    press("F2")
    type_text("Rinse", enter=False)
    window.flushing.emit()
    assert "Rinse" in window.document.model.by_name


def test_a_note_is_written_and_resized_in_place(window, canvas):
    drop(window, "Note", (420, 160), "Mind the gap")
    box = canvas.page.boxes["Note"]
    move(window, box[2:], (box.right + 40, box.bottom + 60))
    assert (named(window, "Note").text, named(window, "Note").size) == ("Mind the gap", (240, 100))


def test_align_distribute_and_nudge(window, canvas):
    for name in ("In", "Wash", "Dry"):
        click(window, name, SHIFT)
    choose(window, "Model/Align and distribute", "Distribute across")
    choose(window, "Model/Align and distribute", "Align top")
    press("Down")
    press("Down")
    first, second, third = (box_of(named(window, name)) for name in ("In", "Wash", "Dry"))
    assert second.left - first.right == third.left - second.right and first.top == second.top == -20
    assert window.document.undo_stack.count() == 3


def test_copy_and_paste_between_windows_bring_the_resource(window, canvas):
    move(window, "Crew", "Dry")
    click(window, "Dry")
    press("Ctrl+C")
    other = open_window()
    choose(other, "Edit", "Paste")
    assert set(other.document.model.by_name) == {"Dry", "Crew"}
    other.document.undo_stack.undo()
    other.close()


def test_a_duplicate_lands_clear_of_everything(window, canvas):
    click(window, "Wash")
    press("Ctrl+D")
    assert canvas.page.obstacles.keys_in(canvas.page.boxes["Wash 2"]) == {"Wash 2"}


def test_a_subprocess_opens_on_its_own_page_with_the_way_back(window, canvas):
    drop(window, "Subprocess", "Wash → Dry", "Iron")
    assert window.document.check_now() == []
    double_click(window, "Iron")
    assert set(canvas.page.blocks) == {"Start", "Step", "Return"}
    click(window, "Step")
    type_text("assign")
    QTest.mouseClick(window.part(Breadcrumbs).findChild(QPushButton), LEFT)
    assert (window.document.page, window.document.selection) == (None, ("Subprocess",))
    press("Ctrl+Z")
    assert window.document.page == "Iron steps" and "Assign" not in canvas.page.blocks


def test_zooming_keeps_the_point_under_the_pointer_and_the_minimap_pans(window, canvas):
    place = QPointF(at(window, "Dry"))
    wheel = (QPoint(), QPoint(0, 600), Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier)
    QApplication.sendEvent(canvas, QWheelEvent(place, place, *wheel, Qt.ScrollPhase.NoScrollPhase, False))
    assert canvas.zoom > 2 and (at(window, "Dry") - place.toPoint()).manhattanLength() <= 2
    assert window.part(Minimap).isVisible()
    QTest.mouseClick(window.part(Minimap), LEFT)
    assert canvas.visible_box.centre == pytest.approx(canvas.page.bounds().centre, abs=6)


def test_the_kept_picture_is_what_drawing_afresh_would_give(window, canvas):
    wait_until(lambda: not canvas._zooming.isActive())  # After a slow frame, a zoom only stretches the old picture.
    canvas.grab()
    for step in (
        lambda: move(window, "Wash", (180, 110)),
        lambda: canvas.pan_by(QPointF(-40, 20)),
        lambda: press("Del"),
    ):
        step()
        kept = canvas.grab().toImage()
        canvas.redraw()
        fresh = canvas.grab().toImage()
        differences = (abs(a - b) for a, b in zip(kept.constBits()[::4], fresh.constBits()[::4], strict=True))
        assert max(differences) < 40


def test_faulty_blocks_carry_a_badge(window, canvas):
    click(window, "Dry → Out")
    press("Del")
    wait_until(lambda: "Dry" in canvas.badges["problems"])
    assert "No flow leaves" in canvas.badges["problems"]["Dry"].tip


def test_nudging_there_and_back_is_no_edit(window, canvas):
    click(window, "Wash")
    steps = window.document.undo_stack.count()
    for keys in ("Right", "Left"):
        press(keys)
    assert window.document.undo_stack.count() == steps


def test_a_pasted_source_still_reads_its_own_file(window, canvas, tmp_path):
    for name, times in (("here", "1"), ("there", "7")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "arrivals.csv").write_text(f"time\n{times}\n")
    source = {"kind": "source", "name": "In", "file": "arrivals.csv"}
    window.document.load(from_data({"format": 1, "blocks": [source]}), folder=tmp_path / "here")
    click(window, "In")
    press("Ctrl+C")
    window.document.load(from_data({"format": 1, "time_unit": "hours", "blocks": []}), folder=tmp_path / "there")
    press("Ctrl+V")
    assert window.document.model.blocks[0].file == "../here/arrivals.csv"
    assert "Numbers in arrivals.csv are read as hours" in window.statusBar().currentMessage()


def test_cutting_a_lane_takes_what_lies_in_it(window, canvas):
    drop(window, "Lane", "Wash", "Laundry")
    count = len(window.document.model.blocks)
    window.document.select([window.document.model.lanes[0].id])
    for keys in ("Ctrl+X", "Ctrl+V"):
        press(keys)
    assert len(window.document.model.blocks) == count


def test_the_pad_keeps_off_the_shape_above(window, canvas):
    canvas.pan_by(QPointF(0, 60))
    window.document.edit("Clear", lambda model: replace(model, resources=()))
    drop(window, "Resource", "Wash")
    wash = canvas.view_rect(canvas.page.boxes["Wash"])
    assert window.part(ContextPad).isVisible() and not window.part(ContextPad).geometry().intersects(wash)
