import pytest

from modeler.model.data.loader import Data
from modeler.model.edits.connecting import connect, insert, next_outlet, reconnect
from modeler.model.edits.copying import clip, paste
from modeler.model.edits.removing import removed
from modeler.model.edits.renaming import rename
from modeler.model.edits.time_units import in_unit
from modeler.model.loads import expected_loads
from modeler.model.model import Model
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data
from tests.engine.models import activity, arrivals, block, end_times, model, sink

BELT = block("conveyor", "Belt", length=10, speed=2, item_length=4)


def joined(start, end, before):
    return connect(before, before.by_name[start], before.by_name[end])


def line(**fields):
    return joined("Belt", "Pack", from_data(model([arrivals(0, 0), BELT], [activity("Pack", 3, **fields), sink()])))


@pytest.mark.parametrize(
    ("fields", "limit"),
    [
        ({}, 0),
        ({"queue_limit": 3}, 3),
        ({"collect": {"type": "batch", "size": 6}}, 6),
        ({"collect": {"type": "join"}}, None),
    ],
)
def test_an_activity_that_is_drawn_after_a_conveyor_leaves_its_queue_on_the_belt(fields, limit):
    after = line(**fields)
    assert after.by_name["Pack"].queue_limit == limit
    assert next_outlet(after, after.by_name["Pack"]) == "out"


def test_a_conveyor_that_is_put_into_a_flow_sets_the_limit_too():
    before = from_data(model([arrivals(0), activity("Pack", 3), sink()], [BELT]))
    assert insert(before, before.by_name["Belt"], before.flows[0]).by_name["Pack"].queue_limit == 0


def test_the_limit_goes_when_the_activity_no_longer_takes_only_off_a_belt():
    before = line()
    onto = before.flows_to["Pack"][0]
    for after in (
        joined("In", "Pack", before),
        removed(before, [before.by_name["Belt"].id]),
        removed(before, [onto.id]),
        reconnect(before, onto, before.by_name["Belt"], before.by_name["Out"]),
    ):
        assert after.by_name["Pack"].queue_limit is None
    take_snapshot(removed(before, [before.by_name["Belt"].id]))


def test_renaming_follows_a_conveyor_and_its_ends():
    counting = block("assign", "Count", set={"n": 'waiting("Belt")'})
    before = from_data(model([arrivals(0), counting, BELT | {"to": "Dock"}, sink()], places=[{"name": "Dock"}]))
    after = rename(rename(before, before.by_name["Belt"].id, "Line"), before.places[0].id, "Bay")
    assert after.by_name["Count"].set["n"] == 'waiting("Line")'
    assert after.by_name["Line"].to == "Bay"


def test_a_pasted_line_runs_in_a_model_with_another_unit_of_time():
    before = from_data(model([arrivals(0, 0), BELT | {"to": "Dock"}, sink()], places=[{"name": "Dock", "at": [0, 0]}]))
    after, _ = paste(Model(time_unit="seconds"), clip(before, [each.id for each in before.blocks]), None)
    assert end_times(to_data(after)) == pytest.approx([300, 420], rel=1e-4)


def test_another_unit_of_time_keeps_the_speed():
    assert end_times(to_data(in_unit(line(), "seconds"))) == pytest.approx([480, 600], rel=1e-4)


def test_the_expected_load_allows_for_the_length_that_whole_items_cannot_use():
    found = from_data(model([block("source", "In", every=5), BELT, sink()]))
    assert expected_loads(found, Data())[found.by_name["Belt"].id].share == pytest.approx(0.5)
