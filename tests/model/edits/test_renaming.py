import pytest

from modeler.model.edits.copying import clip
from modeler.model.edits.mentions import mentions_of_element, mentions_of_value
from modeler.model.edits.renaming import (
    RenameError,
    rename,
    rename_calculation,
    rename_many,
    rename_subset,
    rename_value,
)
from modeler.model.storage.reading import from_data, load
from modeler.model.storage.writing import to_text
from tests.engine.test_checkpoints import FILES


def workshop(**activity):
    return from_data(
        {
            "format": 1,
            "variables": {"pace": 2},
            "statistics_by": ["weight"],
            "blocks": [
                {"kind": "source", "name": "In", "rows": [{"time": 0, "weight": 1}], "labels": {"job": "'Weld'"}},
                {"kind": "activity", "name": "Weld", "resources": [{"resource": "Robot"}], **activity},
                {"kind": "assign", "name": "Learn", "set": {"pace": "pace + 1", "weight": "token.weight / 2"}},
                {"kind": "record", "name": "Note", "tallies": {"load": "weight"}},
                {"kind": "sink", "name": "Out"},
            ],
            "flows": [{"from": "In", "to": "Weld"}, {"from": "Weld", "to": "Out"}],
            "resources": [{"name": "Robot"}],
            "service_levels": [{"name": "Soon", "of": "Weld"}, {"name": "Light", "of": "load"}],
        }
    )


def test_renaming_a_block_keeps_ids_and_moves_flows_and_service_levels():
    model = workshop()
    renamed = rename(model, "Weld", "Braze")
    assert renamed.by_id["Weld"].name == "Braze"
    assert [(flow.from_, flow.to) for flow in renamed.flows] == [("In", "Braze"), ("Braze", "Out")]
    assert [flow.id for flow in renamed.flows] == [flow.id for flow in model.flows]
    assert renamed.service_levels[0].of == "Braze"
    assert renamed.by_id["Out"] is model.by_id["Out"]


def test_text_that_only_equals_a_name_stays():
    assert rename(workshop(), "Weld", "Braze").by_id["In"].labels["job"] == "'Weld'"


def test_text_follows_where_the_model_routes_by_name():
    model = from_data(
        {
            "format": 1,
            "blocks": [
                {"kind": "decide", "name": "Route", "go_to": 'if(x, "Weld", lookup("Steps", 1, 1))'},
                {"kind": "activity", "name": "Weld"},
            ],
            "tables": [{"name": "Steps", "columns": ["part", "first"], "rows": [[1, "Weld"]]}],
        }
    )
    renamed = rename(model, "Weld", "Braze")
    assert renamed.blocks[0].go_to == 'if(x, "Braze", lookup("Steps", 1, 1))'
    assert renamed.tables[0].rows == ((1, "Braze"),)


def test_renaming_a_resource_reaches_requests_and_broken_expressions():
    renamed = rename(workshop(duration="WAITING( 'Robot') + (("), "Robot", 'The "arm"')
    assert renamed.by_id["Weld"].resources[0].resource == 'The "arm"'
    assert renamed.by_id["Weld"].duration == """WAITING( 'The "arm"') + (("""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("pace*2 + paces", "[top pace]*2 + paces"),
        ("[ pace ] + x[pace]", "[top pace] + x[[top pace]]"),
        ("'pace' + token.pace + pace(1)", "'pace' + token.pace + pace(1)"),
        ("uniform(pace, ", "uniform([top pace], "),
    ],
)
def test_renaming_a_variable_rewrites_only_its_own_words(before, after):
    renamed = rename_value(workshop(duration=before), "variable", "pace", "top pace")
    assert renamed.by_id["Weld"].duration == after
    assert dict(renamed.variables) == {"top pace": 2}
    assert next(iter(renamed.by_id["Learn"].set.items())) == ("top pace", "[top pace] + 1")


def test_renaming_a_label_reaches_every_place():
    renamed = rename_value(workshop(queue="ORDER BY weight DESC", duration="NOT[weight]"), "label", "weight", "mass")
    assert "weight" not in to_text(renamed)
    assert renamed.by_id["Weld"].queue == "ORDER BY mass DESC"
    assert renamed.by_id["Weld"].duration == "NOT mass"


def test_renaming_a_tally_moves_its_service_level():
    renamed = rename_value(workshop(), "tally", "load", "burden")
    assert (list(renamed.by_id["Note"].tallies), renamed.service_levels[1].of) == (["burden"], "burden")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda model: rename(model, "Weld", "Robot"),
        lambda model: rename(model, "Weld", " "),
        lambda model: rename_value(model, "variable", "pace", "weight"),
        lambda model: rename_value(model, "label", "weight", "pace"),
        lambda model: rename_value(model, "label", "weight", "a[1]"),
    ],
)
def test_a_clash_is_refused(attempt):
    with pytest.raises(RenameError):
        attempt(workshop())


def test_constraints_and_figures_follow_their_subset_and_calculation():
    subset = {"name": "All", "calculations": [{"name": "Load", "value": 1}]}
    zone = {"name": "Z", "subsets": [subset], "constraints": [{"subset": "All", "calculation": "Load", "limit": 1}]}
    pins = [{"figure": ["zones", name, "subsets", "All", "calculations", "Load", "total"]} for name in "ZY"]
    model = from_data({"format": 1, "blocks": [], "zones": [zone], "dashboards": [{"pins": pins}]})
    model = rename_subset(model, model.zones[0], 0, "Heavy")
    model = rename_calculation(model, model.zones[0], 0, 0, "Mass")
    constraint = model.zones[0].constraints[0]
    assert (constraint.subset, constraint.calculation) == ("Heavy", "Mass")
    assert [pin.figure[1::2] for pin in model.dashboards[0].pins] == [("Z", "Heavy", "Mass"), ("Y", "All", "Load")]


def test_where_used_names_element_and_field():
    model = workshop(duration="pace")
    assert list(map(str, mentions_of_element(model, model.by_id["Robot"]))) == [
        'Activity "Weld", resources[1].resource'
    ]
    assert 'Activity "Weld", duration' in map(str, mentions_of_value(model, "variable", "pace"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_renaming_many_at_once_is_renaming_one_after_another(file):
    model = load(file)
    model = expected = clip(model, model.by_id).model
    new_names = {element.id: f"New {at}" for at, element in enumerate(model.elements()) if element.name}
    for element_id, name in new_names.items():
        expected = rename(expected, element_id, name)
    assert rename_many(model, new_names) == expected
