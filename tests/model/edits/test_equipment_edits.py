import pytest

from modeler.model.edits.assigning import assigned
from modeler.model.edits.connecting import next_outlet
from modeler.model.edits.copying import clip, paste
from modeler.model.edits.mentions import mentions_of_element
from modeler.model.edits.removing import removed
from modeler.model.edits.renaming import rename, rename_value
from modeler.model.edits.time_units import in_unit
from modeler.model.model import Model
from modeler.model.storage.reading import from_data
from tests.model.test_changeover_checks import BY_WEIGHT, EITHER, holding, shop, step
from tests.model.test_checks import problems
from tests.model.test_equipment_checks import stopping


def mill(*needs, **setup):
    return from_data(shop(step(*needs, **setup)))


def subject(model, name="Mill"):
    return model.by_name[name].setup.on


@pytest.mark.parametrize(
    ("model", "old", "on"),
    [
        (mill("Operator", "M1", on="M1"), "M1", "Lathe"),
        (mill("Operator", "M1", on="M1"), "Operator", "M1"),
        (mill("Operator", EITHER, on="M2"), "M2", "Lathe"),
        (mill("Operator", BY_WEIGHT, on=BY_WEIGHT), "M1", "if(weight > 1, \"Lathe\", 'M2')"),
        (mill("Operator", "places", on="places"), "places", "Lathe"),
        (mill("places", on="places", capacity=1), "places", "places"),
        (from_data(holding("M1", step(on="M1"))), "M1", "Lathe"),
    ],
)
def test_a_changeover_follows_the_renaming_of_its_resource(model, old, on):
    renamed = rename(model, old, "Lathe")
    assert (subject(renamed), problems(renamed)) == (on, [])


def test_a_changeover_follows_the_expression_that_it_names():
    text = "if(weight > token.age + 5, 'M1', 'M2')"
    model = mill("Operator", text, on=text)
    for changed in (rename_value(model, "label", "weight", "mass"), in_unit(model, "hours")):
        assert text != subject(changed) == changed.by_name["Mill"].resources[1].resource


def test_a_changeover_is_among_the_mentions_of_its_resource():
    model = mill("Operator", "M1", on="M1")
    paths = [mention.path for mention in mentions_of_element(model, model.by_name["M1"])]
    assert paths == [("resources", 1, "resource"), ("setup", "on")]


@pytest.mark.parametrize(
    ("model", "deleted", "on"),
    [
        (mill("M1", on="M1"), "M1", None),
        (mill("Operator", "M2", "M1", on="M1"), "M1", None),
        (mill("Operator", EITHER, on="M1"), "M1", "M2"),
        (mill("M1", on="places", capacity=1), "places", "places"),
    ],
)
def test_a_changeover_lets_go_of_a_deleted_resource(model, deleted, on):
    assert subject(removed(model, [deleted])) == on


def test_deleting_the_machine_does_not_silently_set_up_the_operator():
    (problem,) = problems(removed(mill("Operator", "M1", on="M1"), ["M1"]))
    assert [fix.title for fix in problem.fixes] == ['Set up "Operator"']


def test_a_copy_brings_the_resource_that_it_sets_up_and_follows_its_new_name():
    model = from_data(holding("M1", step(on="M1")))
    assert [each.name for each in paste(Model(), clip(model, ["Mill"]), None)[0].resources] == ["M1"]
    assert subject(paste(model, clip(model, ["Mill", "M1"]), None)[0], "Mill 2") == "M1 2"


@pytest.mark.parametrize(
    ("model", "on"), [(mill("M1"), "M1"), (mill(EITHER), "M1"), (mill("M1", capacity=1), None), (mill(), None)]
)
def test_a_second_resource_leaves_the_changeover_where_it_was(model, on):
    assert assigned(model.by_name["Operator"], model.by_name["Mill"]).setup.on == on


@pytest.mark.parametrize(("basis", "expected"), [("count", (120, 30, 1)), ("busy", (2, 0.5, 1))])
def test_another_time_unit_leaves_counts_alone(basis, expected):
    (stop,) = in_unit(from_data(stopping(basis=basis, every=120, first=30, repair=60)), "hours").by_name["R"].failures
    assert (stop.every, stop.first, stop.repair) == expected


@pytest.mark.parametrize(("in_progress", "outlet"), [("scrap", "scrapped"), ("wait", "out")])
def test_the_next_flow_is_for_scrap_where_there_is_any(in_progress, outlet):
    model = from_data(stopping(in_progress=in_progress))
    assert next_outlet(model, model.by_name["A"]) == outlet
