"""Checking and editing models with places."""

import subprocess
import sys

import pytest

from modeler.analysis.experiments.added_capacity import reliefs_for
from modeler.model.checks import check
from modeler.model.data.loader import Data, load_data
from modeler.model.edits.copying import clip, paste
from modeler.model.edits.renaming import rename, rename_unit_label, rename_value
from modeler.model.edits.time_units import in_unit
from modeler.model.loads import expected_loads
from modeler.model.model import Model
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import plain
from tests.engine.models import activity, block, end_times, flow, results, sink
from tests.engine.test_movement import TEAM, at, carry, floor, surgery, team_work, walk, walker

ONLY_A_TO_C = [{"from": "A", "to": "C"}]


def problems(data):
    model = from_data(data)
    return [f"{each.severity} {each.element}: {each.message}" for each in check(model, load_data(model, None))]


def as_data(model):
    return {"format": 1, **plain(model)}


def line(*steps, **fields):
    return floor([at("A", 0), *steps, sink()], **fields)


def with_table(*rows, columns=("From", "A", "B")):
    return line(walk("B"), distances="T", tables=[{"name": "T", "columns": columns, "rows": rows}])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (line(walk("B"), paths=ONLY_A_TO_C), ("error", "Walk", 'no way from "A" to "B": no paths join them')),
        (line(walk("B"), places=[{"name": "A"}, {"name": "B"}]), ("error", "Walk", '"A" has no position')),
        (line(walk("D")), ("error", "Walk", 'There is no place "D"')),
        (line(walk("B") | {"speed": 0}), ("error", "Walk", "more than 0")),
        (line(carry(), resources=[walker("Cart", speed=0)]), ("error", "Cart", "more than 0")),
        (line(carry(), resources=[{"name": "Cart"}]), ("error", "Carry", '"Cart" has no speed')),
        (line(carry(), resources=[{"name": "Cart", "speed": 1}]), ("error", "Cart", "where they start")),
        (line(block("transport", "Go", to="B")), ("error", "Go", "Choose a resource")),
        (floor([at(None, 0), walk("B"), sink()]), ("error", "Walk", "at no place yet")),
        (
            line(activity("Treat", 1, "Nurse", place="B"), resources=[walker()], paths=ONLY_A_TO_C),
            ("error", "Treat", '"Nurse" cannot come here'),
        ),
        (
            line(carry(), resources=[walker("Cart")], paths=[{"from": "A", "to": "B", "one_way": True}]),
            ("warning", "Carry", 'no way from "B" to "A"'),
        ),
        (line(activity("Treat", 1, "Nurse"), resources=[walker()]), ("warning", "Treat", "without travelling")),
        (line(walk("B"), activity("Treat", 1, place="C")), ("warning", "Walk", '"Treat" is at "C"', "in no time")),
        (line(variables={"place": 1}), ("error", "Rename the variable")),
        (line(paths=[{"from": "A", "to": "A"}]), ("error", "two different places")),
        (with_table(["A", 0, "far"]), ("error", '"T"', 'from "A" to "B" must be a number')),
        (with_table(["A", 0, -1]), ("error", '"T"', "0 or more")),
        (with_table(["A", 1], columns=("From", "Bee")), ("warning", '"T"', 'no place "Bee"')),
        (team_work({"where": "unit.levle > 1"}), ("error", "Work", 'no label "levle"', '"level"')),
        (team_work({}) | {"resources": [TEAM | {"units": 4, "unit_labels": {"level": [1]}}]}, ("error", "each of 4")),
        (line(activity("Work", "unit.level")), ("error", '"unit" exists only')),
    ],
)
def test_a_fault_is_named_with_its_element(data, words):
    assert all(word in problems(data)[0] for word in words), problems(data)


def test_a_way_that_a_condition_may_rule_out_is_left_to_the_run():
    starts = [[at("A", 0), block("decide", "Where")], [at("B", 0) | {"name": "Other"}, "Where"], [walk("C"), sink()]]
    flows = [flow("Where", "Walk", when='place = "A"'), flow("Where", "Out")]
    assert problems(floor(*starts, flows=flows, paths=ONLY_A_TO_C)) == []


def test_a_place_and_an_activity_of_one_name_are_renamed_apart():
    steps = [walk("B"), activity("B", 'content("B") + (place = "B")', place="B")]
    table = {"name": "T", "columns": ["From", "B"], "rows": [["A", 20], ["B", 0]]}
    data = line(*steps, distances="T", tables=[table], paths=[{"from": "A", "to": "B"}])
    moved = rename(from_data(data), "place:B", "Bay")
    assert moved.by_name["B"].duration == 'content("B") + (place = "Bay")'
    assert moved.tables[0].columns == ("From", "Bay")
    other = rename(from_data(data), "B", "Work")
    assert (other.by_name["Work"].place, other.tables[0].columns) == ("B", ("From", "B"))
    assert end_times(as_data(moved)) == end_times(as_data(other)) == end_times(data) == [4]


def test_the_labels_of_units_and_of_tokens_are_renamed_apart():
    model = from_data(team_work({"where": "unit.level >= level"}, times=[0], level=[3]))
    assert rename_value(model, "label", "level", "need").blocks[1].resources[0].where == "unit.level >= need"
    assert rename_unit_label(model, "Team", "level", "grade").blocks[1].resources[0].where == "unit.grade >= level"


def test_renaming_follows_a_remembered_unit_and_the_places_in_its_labels():
    model = rename(rename_unit_label(from_data(surgery()), "Doctor", "room", "office"), "place:C", "Corner")
    model = rename_value(model, "label", "doctor", "mine")
    assert (model.by_name["Walk"].to, model.by_name["Doctor"].unit_labels["office"]) == ("mine.office", ("Corner", "B"))
    assert end_times(as_data(model)) == end_times(surgery())


def test_a_label_that_a_remembered_unit_lacks_is_named():
    data = surgery()
    data["blocks"][2]["to"] = "doctor.rom"
    assert 'The units have no label "rom". Did you mean "room"?' in str(problems(data))


def test_pasting_brings_places_only_where_they_are_lacking():
    model = from_data(line(carry(), resources=[walker("Cart", "C")], paths=[{"from": "C", "to": "B"}]))
    clipping = clip(model, ["Carry"])
    same, elsewhere = paste(model, clipping, None)[0], paste(Model(), clipping, None)[0]
    assert (same.places, same.paths, same.by_name["Carry 2"].to) == (model.places, model.paths, "B")
    assert (elsewhere.places, elsewhere.paths) == (model.places[1:], model.paths)


@pytest.mark.parametrize("speed", [10, "pace", "uniform(10, 10)", "600 / 1 h"])
@pytest.mark.parametrize(("unit", "time"), [("hours", 5 / 60), ("seconds", 300)])
def test_another_time_unit_leaves_speeds_as_they_were(speed, unit, time):
    model = from_data(line(walk("B") | {"speed": speed}, variables={"pace": 10}))
    assert end_times(as_data(in_unit(model, unit))) == [round(time, 6)]


def test_no_load_is_promised_that_leaves_out_travel():
    steps = [activity("Treat", 1, "Nurse", place="B"), activity("Note", 1, "Clerk"), carry("C", "Clerk", speed=1)]
    source = block("source", "In", every=10, place="A")
    data = floor(
        [source, *steps, activity("File", 1, "Desk"), sink()], resources=[walker(), {"name": "Clerk"}, {"name": "Desk"}]
    )
    assert list(expected_loads(from_data(data), Data())) == ["Desk"]


def test_one_more_unit_of_each_kind_is_tried():
    data = team_work({"where": "unit.level = 3"}, times=(0, 0))
    model = from_data(data)
    tried = {each.title: end_times(as_data(each.apply(model))) for each in reliefs_for(model, results(data).statistics)}
    assert tried == {f"One more Team like no. {n}": [5, 5 if n == 3 else 10] for n in (1, 2, 3)}


def test_a_faster_vehicle_is_tried():
    data = floor([at("A", 0, 0), carry(), sink()], resources=[walker("Cart")])
    model = from_data(data)
    tried = {each.title: end_times(as_data(each.apply(model))) for each in reliefs_for(model, results(data).statistics)}
    assert tried == {"One more Cart": [5, 5], "Cart 25% faster": [4, 12]}


def test_a_model_without_paths_does_not_import_networkx(pytestconfig):
    script = (
        "import sys; from tests.engine.models import results;"
        f"results({line(walk('B'))!r}); sys.exit('networkx' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=pytestconfig.rootpath, check=False).returncode == 0
