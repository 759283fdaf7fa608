from itertools import combinations

import pytest
from msgspec.structs import replace

from modeler.assets import RESOURCES
from modeler.diagram.edits import adding
from modeler.diagram.geometry import middle_of
from modeler.diagram.page import Page, shapes_on
from modeler.diagram.rendering.shapes import box_of
from modeler.model.checks import check
from modeler.model.data.loader import load_data
from modeler.model.edits.connecting import can_pass_through, connect, next_outlet
from modeler.model.edits.copying import clip, paste
from modeler.model.edits.presets import PRESETS, UNDRAWN, create
from modeler.model.edits.removing import removed
from modeler.model.edits.renaming import rename
from modeler.model.model import Model
from modeler.model.storage.reading import load
from tests.diagram.samples import block, line, model_of, way, ways


def errors(model):
    return [str(problem) for problem in check(model, load_data(model)) if problem.severity == "error"]


@pytest.mark.parametrize("title", [title for title, preset in PRESETS.items() if can_pass_through(preset.template)])
def test_each_block_arrives_with_values_that_pass_the_check(title):
    model = line()
    if title == "Exit zone":
        model, _ = adding.append(model, PRESETS["Enter zone"].template, model.by_name["In"])
    model, _ = adding.append(model, PRESETS[title].template, model.by_name["Wash"])
    assert errors(model) == []
    assert (title, "Dry") in ways(model)


@pytest.mark.parametrize("template", [*UNDRAWN, *(PRESETS[title].template for title in ("Zone", "Material", "Lane"))])
def test_shared_things_arrive_without_errors(template):
    assert errors(create(line(), template)[0]) == []


def test_a_new_element_never_takes_the_id_of_one_that_was_renamed():
    model, first = create(Model(), PRESETS["Activity"].template)
    model, second = create(rename(model, first, "Weld"), PRESETS["Activity"].template)
    assert first != second and [one.name for one in model.blocks] == ["Weld", "Activity"]


def test_a_second_flow_gives_both_a_chance_unless_there_are_conditions():
    model = line()
    branched = connect(model, model.by_name["Wash"], model.by_name["Out"])
    assert [flow.chance for flow in branched.flows_from["Wash"]] == [50, 50] and errors(branched) == []
    model = model_of([block("decide", "D"), block("sink", "A"), block("sink", "B")], way("D", "A", when="true"))
    assert connect(model, model.by_name["D"], model.by_name["B"]).flows[-1].chance is None


def test_a_new_flow_starts_at_the_outlet_that_lacks_one():
    model = line()
    assert next_outlet(model, replace(model.by_name["Wash"], max_wait=3)) == "timeout"


def test_deleting_heals_the_flow_and_takes_requests_along():
    model = adding.assign(line(), "Crew", ["Wash"])
    assert ways(removed(model, ["Wash", "Dry"])) == [("In", "Out")]
    assert removed(model, ["Crew"]).by_name["Wash"].resources == ()


def test_deleting_a_process_deletes_its_page():
    model, _ = create(Model(), PRESETS["Subprocess"].template)
    left = removed(model, [model.processes[0].id])
    assert ([one.name for one in left.blocks], left.flows) == (["Subprocess"], ())


def test_enclosing_puts_a_door_on_every_way_in_and_out():
    blocks = [
        block("source", "In", every=1),
        block("activity", "A", max_wait=1),
        block("sink", "Done"),
        block("sink", "Left"),
    ]
    model = model_of(blocks, way("In", "A", "Done") + way("A", "Left", outlet="timeout"))
    model, _ = adding.enclose(model, ["A", "In"])
    assert check(model, load_data(model)) == []
    assert [(flow.outlet, flow.to) for flow in model.flows_from["A"]] == [
        ("out", "Exit zone"),
        ("timeout", "Exit zone 2"),
    ]


@pytest.mark.parametrize("name", ["job-shop", "loan-process", "emergency-department"])
def test_a_block_that_is_inserted_or_appended_never_covers_another(name):
    model, template = load(RESOURCES / "examples" / f"{name}.pflow"), PRESETS["Activity"].template
    page = Page(model)
    results = [
        adding.place_in_flow(model, template, middle_of(page.routes[key]), page.flows[key], None) for key in page.flows
    ]
    results += [adding.append(model, template, one) for one in page.blocks.values() if one.outlets]
    for result, _ in results:
        assert not any(a.meets(b) for a, b in combinations(map(box_of, shapes_on(result, None)), 2))


def needy():
    work = block("activity", "A", duration='pace * content("A") + lookup("T", "x", "v")', resources=[{"resource": "R"}])
    return model_of(
        [work, block("subprocess", "S", process="P"), block("process_start", "Go", page="P"), block("sink", "Other")],
        way("A", "S", "Other"),
        resources=[{"name": "R", "schedule": "Days"}, {"name": "Unused"}],
        schedules=[{"name": "Days"}],
        tables=[{"name": "T"}],
        processes=[{"name": "P"}],
        variables={"pace": 2, "unused": 1},
    )


def test_pasting_brings_the_shared_things_that_are_needed():
    model, ids = paste(Model(), clip(needy(), ["A", "S"]), None)
    assert set(model.by_name) == {"A", "S", "R", "Days", "T", "P", "Go"}
    assert (dict(model.variables), ways(model), ids) == ({"pace": 2}, [("A", "S")], ["A", "S"])


def test_pasting_into_the_same_model_shares_them_and_renames_the_copies():
    before = needy()
    model, _ = paste(before, clip(before, ["A", "S"]), None)
    assert set(model.by_name) - set(before.by_name) == {"A 2", "S 2"}
    assert 'content("A 2")' in model.by_name["A 2"].duration and ("A 2", "S 2") in ways(model)


def test_a_needed_thing_is_renamed_where_its_name_means_something_else():
    model, _ = paste(model_of([block("sink", "R")]), clip(needy(), ["A"]), None)
    assert model.by_name["A"].resources[0].resource == model.resources[0].name == "R 2"
