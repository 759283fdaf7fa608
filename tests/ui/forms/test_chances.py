"""A chance that is typed is the percentage that the diagram shows and that the run follows."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from modeler.diagram.rendering.captions import flow_label
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data
from modeler.ui.forms.editors.chance import ChanceLine
from tests.engine.models import block, flow, model, results, sink
from tests.ui.driving import LEFT, PLAIN, choose, click, type_text
from tests.ui.filling import close, dialog, field, fill, notices, open_dialog, paste, quick
from tests.ui.running import key, load


def branch(window, *chances):
    ends = "ABCD"[: len(chances)]
    ways = [flow("Pick", end, chance=chance) for end, chance in zip(ends, chances, strict=True)]
    start = [block("source", "In", every=1), block("decide", "Pick")]
    load(window, model(start, *([sink(end)] for end in ends), flows=ways, run={"until": 4000}))
    window.document.select(["Pick"])


def labels(window):
    shown = window.document.model
    flows = shown.flows_from["Pick"]
    return [flow_label(each, shown.by_name["Pick"], flows, shown) for each in flows]


def test_a_long_duration_on_a_flow_shows_as_its_mean():
    delay = 'if(chance(0.5), 0, empirical("Logged values", "Wait"))'
    table = {"name": "Logged values", "columns": ["Row", "Wait"], "rows": [[1, 10], [2, 50]]}
    data = model([block("source", "In", every=1), sink()], tables=[table])
    data["flows"][0]["duration"] = delay
    shown = from_data(data)
    assert flow_label(shown.flows[0], shown.blocks[0], shown.flows, shown) == "mean 15 min"


@pytest.mark.parametrize(("chance", "label"), [("if(now() > 5, 1, 3)", "Yes"), (1, "Yes · 50%")])
def test_a_caption_stands_for_a_chance_that_is_a_formula(chance, label):
    ways = [flow("In", "A", chance=chance, caption="Yes"), flow("In", "B", chance=1)]
    shown = from_data(model([block("source", "In", every=1)], [sink("A")], [sink("B")], flows=ways))
    assert flow_label(shown.flows[0], shown.blocks[0], shown.flows, shown) == label


def share_of_a(window, **changes):
    return results(to_data(window.document.model) | changes).statistics["blocks"]["A"]["input"] / 4000


def test_70_typed_on_a_flow_is_shown_and_happens_and_is_one_undo_step(window):
    branch(window, 50, 50)
    click(window, "Pick → A")
    fill(quick(window), "chance", 70)
    assert labels(window) == ["70%", "30%"]
    assert share_of_a(window) == pytest.approx(0.7, abs=0.025)
    key(window, "Ctrl+Z")
    assert (labels(window), window.document.is_modified) == (["50%", "50%"], False)


@pytest.mark.parametrize(
    ("weights", "typed", "expected"),
    [
        ((0.3, 0.7), [(1, "40 %")], "40 60"),
        ((50, 50), [(2, 0.05)], "99.95 0.05"),
        ((50, 50), [(1, 100), (1, 20)], "20 80"),
        ((50, 50), [(1, 70), (2, 45)], "55 45"),
        ((50, 50), [(1, 0.7), (2, 0.3)], "70 30"),
        ((50, 30, 20), [(1, 60)], "60 24 16"),
        ((50, 25, 25), [(2, 30)], "50 30 20"),
        ((50, 25, 25), [(2, 70)], "20 70 10"),
        ((50, 50, 50), [(1, 50), (2, 30), (3, 20)], "50 30 20"),
        ((50, 50, 50), [(3, 20), (2, 30), (1, 50)], "50 30 20"),
        ((50, 50, 50), [(3, 10), (1, 85)], "85 5 10"),
        ((50, 50, 50), [(1, 0.5), (2, 0.3), (3, 0.2)], "50 30 20"),
        ((1, 1, 1, 1), [(2, 5), (4, 60), (1, 15)], "15 5 20 60"),
        ((None, None), [(1, 70)], "70 30"),
    ],
)
def test_the_other_flows_make_up_the_rest(window, weights, typed, expected):
    branch(window, *weights)
    for number, text in typed:
        fill(quick(window), f"flows[{number}].chance", text)
    assert labels(window) == [f"{share}%" for share in expected.split()]
    fields = [field(quick(window), f"flows[{number + 1}].chance") for number in range(len(weights))]
    assert [(box.text(), box.unit) for box in fields] == [(share, "%") for share in expected.split()]


def test_weights_in_a_file_stay_as_they_are_and_are_shown_as_percentages(window):
    branch(window, 1, 3)
    QTest.keyClick(box := field(quick(window), "flows[1].chance"), Qt.Key.Key_Return)
    assert (box.text(), [each.chance for each in window.document.model.flows_from["Pick"]]) == ("25", [1, 3])


@pytest.mark.parametrize(("weights", "text", "says"), [((50, 50), 120, "0 to 100"), ((50,), 70, "only flow")])
def test_a_percentage_that_cannot_be_met_is_refused(window, weights, text, says):
    branch(window, *weights)
    fill(quick(window), "flows[1].chance", text)
    assert says in " ".join(notices(quick(window)))
    assert not window.document.is_modified


def test_the_dialog_keeps_what_was_typed_in_the_dock(window):
    branch(window, 50, 50, 50)
    fill(quick(window), "flows[3].chance", 10)
    fill(form := open_dialog(window), "flows[1].chance", 70)
    close(form)
    assert (labels(window), window.document.undo_stack.count()) == (["70%", "20%", "10%"], 2)


def test_the_grid_takes_a_typed_percentage_or_a_column_that_adds_up(window):
    branch(window, 2, 1, 1)
    window.document.select([each.id for each in window.document.model.flows_from["Pick"]])
    choose(window, "Model", "Edit in a grid")
    grid = dialog()
    column = [each.name for each in grid.cells.fields].index("chance")

    def shown():
        return [grid.cells.text(row, column) for row in range(3)]

    paste(grid, "cells", "50\n40\n30\n", 0, column)
    assert (shown(), "120%" in grid._message.text()) == (["50%", "25%", "25%"], True)
    paste(grid, "cells", "50%\n30%\n20%\n", 0, column)
    assert shown() == ["50%", "30%", "20%"]
    QTest.mouseClick(grid.view.viewport(), LEFT, PLAIN, grid.view.visualRect(grid.cells.index(2, column)).center())
    type_text("15")
    close(grid)
    assert (labels(window), window.document.undo_stack.count()) == (["55%", "30%", "15%"], 1)


def test_a_chance_that_is_made_a_variable_stays_a_percentage_in_a_scenario(window):
    branch(window, 0.7, 0.3)
    editor = field(quick(window), "flows[1].chance").parent()
    assert isinstance(editor, ChanceLine)
    editor.make_variable()
    [(name, value)] = window.document.model.variables.items()
    assert (value, labels(window)) == (70, [name, f"100 - {name}"])
    assert share_of_a(window, variables={name: 90}) == pytest.approx(0.9, abs=0.02)
    fill(quick(window), "flows[1].chance", 60)
    assert labels(window) == ["60%", "40%"]
