import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from modeler.debugger.kept.fingerprints import Fingerprints, Origin
from modeler.debugger.model_changes import experiments_alike
from modeler.model.checks import check
from modeler.model.data.loader import load_data
from modeler.model.edits.elements import Names, added
from modeler.model.edits.relocating import data_files, relocated
from modeler.model.edits.removing import removed
from modeler.model.edits.renaming import rename, rename_value
from modeler.model.edits.time_units import in_unit
from modeler.model.elements.blocks import Activity
from modeler.model.elements.experiments import Response, Scenario
from modeler.model.elements.flows import Flow
from modeler.model.fields import Pairs, with_value
from modeler.model.model import Table
from modeler.model.scenarios.applying import applied
from modeler.model.scenarios.differences import differences
from modeler.model.scenarios.editing import as_base, editing
from modeler.model.scenarios.inputs import reads_with_scenarios
from modeler.model.scenarios.other_files import matched, names_for
from modeler.model.scenarios.reverting import reverted
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data, to_text
from tests.model.scenarios.office import TO_BE, changed, in_scenario, office, to_be


def variant(model, index=0):
    return applied(model, model.scenarios[index]).model


def problems(model):
    return [each for each in check(model, load_data(model)) if each.path[:1] == ("scenarios",)]


def test_the_file_keeps_only_the_differences():
    model = in_scenario(office(), lambda m: changed(m, "Approve", duration=8), lambda m: rename(m, "Check", "Look"))
    assert to_data(model)["scenarios"][0]["changes"] == [
        {"action": "set", "section": "blocks", "element": "Check", "values": {"name": "Look"}},
        {
            "action": "set",
            "section": "blocks",
            "element": "Approve",
            "values": {"duration": 8},
            "was": {"duration": 10},
        },
    ]
    assert from_data(json.loads(to_text(model))) == model
    assert replace(model, scenarios=()) == office()


def test_differences_are_in_words_and_leave_out_positions_and_mentions():
    model = in_scenario(to_be(), lambda m: rename(m, "Clerk", "Agent"), lambda m: changed(m, "In", position=(5, 5)))
    assert list(map(str, differences(model, variant(model)))) == [
        'Removed: Activity "Second approval"',
        'Changed: Activity "Approve". Duration: 10 min → 8 min',
        'Added: Activity "File"',
        'Removed: Flow "Second approval → Out"',
        'Changed: Flow "Approve → File". It was to "Second approval"',
        'Added: Flow "File → Out"',
        'Changed: Resource "Agent". Name: Clerk → Agent',
    ]


@pytest.mark.parametrize(
    "edit",
    [
        lambda model: rename(model, "Clerk", "Agent"),
        lambda model: rename(model, "Out", "Done"),
        lambda model: rename_value(model, "variable", "gap", "pause"),
        lambda model: in_unit(model, "hours"),
        lambda model: changed(model, "Approve", capacity=3),
    ],
)
def test_later_edits_of_the_base_carry_over(edit):
    assert variant(edit(to_be())) == edit(variant(to_be()))
    assert problems(edit(to_be())) == []


def test_what_all_scenarios_share_is_edited_in_the_base():
    responses = [{"name": "Wait", "figure": ["blocks", "Check", "wait", "mean"]}]
    model = in_scenario(
        to_be(responses=responses),
        lambda m: rename(m, "Check", "Look"),
        lambda m: with_value(m, ("run", "seed"), 7),
        lambda m: rename_value(m, "variable", "gap", "pause"),
        lambda m: replace(
            m, responses=(*m.responses, Response(name="Work", figure=("blocks", "Look", "work", "mean")))
        ),
        lambda m: in_unit(m, "hours"),
    )
    assert (model.run.seed, list(model.variables), model.time_unit) == (7, ["pause"], "hours")
    assert [each.figure[1] for each in model.responses] == ["Check", "Check"]
    assert model.by_id["Approve"].duration == "10 min"
    assert variant(model).by_id["Approve"].duration == "8 min"


def test_a_label_that_the_figures_are_broken_down_by_is_renamed_everywhere():
    base = changed(office(statistics_by=["size"]), "In", labels=Pairs({"size": 1}))
    model = in_scenario(base, lambda m: rename_value(m, "label", "size", "weight"))
    assert replace(model, scenarios=()) == variant(model) == rename_value(base, "label", "size", "weight")


def test_only_what_can_change_a_result_makes_findings_stale(tmp_path):
    assert experiments_alike(to_be(), in_scenario(to_be(), lambda m: changed(m, "File", position=(1, 2))))
    assert not experiments_alike(to_be(), in_scenario(to_be(), lambda m: changed(m, "File", duration=2)))
    model, found = in_scenario(office(), lambda m: added(m, Table(name="Sizes", file="sizes.csv"))), []
    for text in ("a,b\n1,2\n", "a,b\n1,23\n"):
        (tmp_path / "sizes.csv").write_text(text)
        origin = Origin(model, reads_with_scenarios(model, tmp_path))
        found.append((Fingerprints().of_run(origin), Fingerprints().of_experiment(origin)))
    assert [before == after for before, after in zip(*found, strict=True)] == [True, False]


def test_a_change_of_a_deleted_element_is_a_clash_and_is_kept():
    model = in_scenario(office(), lambda m: changed(m, "Approve", duration=8))
    without = in_scenario(removed(model, ["Approve"]), lambda m: changed(m, "Check", duration=1))
    (problem,) = problems(without)
    assert problem.message == 'Scenario "To be": It changes "Approve" (duration), which the base no longer has.'
    assert variant(replace(office(), scenarios=without.scenarios)).by_id["Approve"].duration == 8
    assert problems(problem.fixes[0].apply(without)) == []


def test_a_value_that_both_have_changed_is_a_clash_until_one_is_chosen():
    model = in_scenario(changed(to_be(), "Approve", duration=12), lambda m: changed(m, "Check", duration=1))
    (problem,) = problems(model)
    assert '"Duration" of Activity "Approve" to 8 min, and the base has since changed it to 12 min' in problem.message
    for fix, duration in zip(problem.fixes, (8, 12), strict=True):
        assert problems(fix.apply(model)) == []
        assert variant(fix.apply(model)).by_id["Approve"].duration == duration


def test_a_name_that_the_base_has_taken_is_a_clash_that_keeps_both_elements():
    model = in_scenario(rename(to_be(), "Out", "File"), lambda m: changed(m, "Check", duration=1))
    (problem,) = problems(model)
    assert 'adds an element called "File", and the base now has Sink "File"' in problem.message
    assert variant(model).flows[-1].label == "File → File (base)"
    assert variant(problem.fixes[0].apply(model)).flows[-1].label == "File 2 → File"
    assert variant(rename(model, "Out", "Done")).flows[-1].label == "File → Done"
    assert problems(rename(model, "Out", "Done")) == []


def test_an_error_that_only_the_scenario_has_names_it():
    (problem,) = problems(removed(to_be(), ["Clerk"]))
    assert problem.message.startswith('Scenario "To be": Activity "File", resources[1].resource')
    assert "Clerk" in problem.message


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"action": "set", "element": "Check", "values": {"durration": 1}}, 'Did you mean "duration"?'),
        ({"action": "set", "element": "Check", "values": {"resources": 1}}, "Expected a list"),
        ({"action": "add", "section": "block", "element": "A"}, 'Did you mean "blocks"?'),
        ({"action": "add", "section": "blocks", "element": "A", "values": {"kind": "sinc"}}, 'Did you mean "sink"?'),
        ({"action": "add", "section": "variables", "element": "a", "values": {"a": {}}}, "Expected a number"),
    ],
)
def test_a_change_that_cannot_be_read_says_why_and_is_kept(change, cause):
    model = in_scenario(office(scenarios=[{"name": TO_BE, "changes": [change]}]), lambda m: changed(m, "In", limit=3))
    assert cause in problems(model)[0].message
    assert to_data(model)["scenarios"][0]["changes"][-1] == change


def test_new_elements_get_no_id_that_a_scenario_uses():
    assert Names(to_be()).fresh(Activity(name="File")).id != "File"
    assert Names(editing(to_be(), TO_BE).model).fresh(Activity(name="Second approval")).id != "Second approval"


def test_the_order_of_flows_is_kept_listed_and_reverted():
    base = added(office(), Flow(from_="Check", to="Out"))
    model = in_scenario(base, lambda m: replace(m, flows=(m.flows[-1], *m.flows[:-1])))
    assert [change.action for change in model.scenarios[0].changes] == ["move"]
    (found,) = differences(base, variant(model))
    assert str(found) == 'Changed: Activity "Check". Order of its flows: Approve, Out → Out, Approve'
    assert differences(base, reverted(base, variant(model), found)) == []


def test_reverting_each_difference_leads_back_to_the_base():
    model = in_scenario(
        to_be(), lambda m: rename(m, "Clerk", "Agent"), lambda m: replace(m, variables=Pairs({"gap": 3, "a": 1}))
    )
    for place in (0, -1):
        current = variant(model)
        while found := differences(model, current):
            current = reverted(model, current, found[place])
        assert current == office()


def test_a_removed_step_comes_back_with_its_flows():
    without = removed(office(), ["Approve"])
    assert reverted(office(), without, differences(office(), without)[0]) == office()


def test_making_a_scenario_the_base_keeps_every_model():
    model = to_be(scenarios=[{"name": "Busy", "variables": {"gap": 6}}])
    swapped = as_base(model, TO_BE)
    assert replace(swapped, scenarios=()) == variant(model, 1)
    assert [variant(swapped, 0), variant(swapped, 1)] == [office(), variant(model, 0)]


def test_the_data_files_of_a_scenario_are_found_and_relocated():
    model = in_scenario(office(), lambda m: added(m, Table(name="Sizes", file="sizes.csv")))
    assert [name for _, _, name in data_files(relocated(model, "../{}".format))] == ["../sizes.csv"]


def test_a_scenario_of_variables_stays_one():
    model = in_scenario(office(), lambda m: replace(m, variables=Pairs({"gap": 9})))
    assert model.scenarios == (Scenario(name=TO_BE, variables=Pairs({"gap": 9})),)


def test_files_written_separately_match_by_name_and_copies_by_id():
    data = to_data(rename(office(), "Check", "Look"))
    assert [each.kind for each in differences(office(), matched(office(), from_data(data)))] == ["changed"]
    data["blocks"][2]["id"] = "Activity"
    found = differences(office(), matched(office(), from_data(data)))
    assert [str(each) for each in found if each.section == "blocks"] == [
        'Removed: Activity "Check"',
        'Added: Activity "Look"',
    ]
    assert names_for([Path("a/x.pflow"), Path("b/x.pflow"), Path("y.pflow")]) == ["a/x", "b/x", "y"]


def test_filling_in_the_former_values_leaves_findings_current():
    model = in_scenario(to_be(), lambda m: changed(m, "File", duration=2))
    (scenario,) = model.scenarios
    by_hand = replace(scenario, changes=tuple(replace(each, was=type(each.was)()) for each in scenario.changes))
    assert by_hand != scenario and experiments_alike(model, replace(model, scenarios=(by_hand,)))
