from statistics import mean
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

import modeler
from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.scenarios import compare_scenarios
from modeler.api import Study
from modeler.exchange.scenario_diagrams import scenario_svg, sides_of
from modeler.model.edits.elements import added
from modeler.model.edits.removing import removed
from modeler.model.edits.renaming import rename
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import Activity
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Resource
from modeler.model.fields import with_value
from modeler.model.scenarios.picked_numbers import numbers_to_offer
from modeler.model.snapshot import take_snapshot
from tests.model.scenarios.office import TO_BE, changed, in_scenario, office, to_be


def with_pause(model):
    """Adds a step of 3 minutes before the sink, which changes nothing else."""
    model = changed(model, model.flows_to["Out"][0].id, to="Pause")
    return added(model, Activity(name="Pause", duration=3), Flow(from_="Pause", to="Out"))


def wait_at(step):
    return {"name": step, "figure": ["blocks", step, "wait", "mean"]}


def test_a_scenario_gives_what_it_gives_on_its_own_and_shares_the_random_numbers(tmp_path):
    study = Study(to_be(run={"replications": 4}), tmp_path)
    found = study.experiment(jobs=1)
    assert found[TO_BE].statistics == study.scenario(TO_BE).run(jobs=1).statistics
    quicker = Study(in_scenario(office(), lambda m: changed(m, "Approve", capacity=None)), tmp_path)
    later = Study(in_scenario(quicker.scenario(TO_BE).model, with_pause), tmp_path).experiment(jobs=1)
    assert later[TO_BE].differences["Cycle time"].mean == pytest.approx(3)


def test_responses_follow_a_renaming_and_say_where_their_step_is_missing(tmp_path):
    model = to_be(responses=[wait_at("Check"), wait_at("Second approval"), wait_at("File")])
    found = Study(in_scenario(model, lambda m: rename(m, "Check", "Look")), tmp_path).experiment(jobs=1)
    assert found[TO_BE].responses["Check"].mean == found[TO_BE].statistics["blocks"]["Look"]["wait"]["mean"]
    assert [found[TO_BE].differences[name].mean for name in ("Second approval", "File")] == [None, None]
    assert found.notes == [
        'There is no "Second approval" in To be, so "Second approval" has no value there.',
        'There is no "File" in Base, so "File" has no value there.',
    ]


def test_the_cost_of_an_added_resource_is_compared_with_none(tmp_path):
    def hire(model):
        model = changed(model, "Approve", resources=(Request(resource="Temp"),))
        return added(model, Resource(name="Temp", wage=30))

    found = Study(in_scenario(office(run={"until": 600}), hire), tmp_path).experiment(jobs=1)
    assert found[TO_BE].differences["Total cost"].mean == pytest.approx(300)
    assert found["Base"].responses["Temp utilization"].mean is None


def test_workers_get_the_data_of_each_scenario(tmp_path):
    (tmp_path / "few.csv").write_text("time\n1\n2\n3\n")
    model = in_scenario(office(run={"replications": 40}), lambda m: changed(m, "In", every=None, file="few.csv"))
    with Workers(jobs=1, at_once=True) as workers:
        found = compare_scenarios(take_snapshot(model, tmp_path), workers)
    assert [set(each.values["Cases finished"]) for each in found.scenarios] == [{40}, {3}]


def test_a_clash_stops_the_experiment_or_is_among_its_notes(tmp_path):
    with pytest.raises(modeler.ModelError, match='Scenario "To be": It changes "Approve"'):
        Study(removed(to_be(), ["Approve"]), tmp_path).experiment(jobs=1)
    (note,) = Study(changed(to_be(), "Approve", duration=9), tmp_path).experiment(jobs=1).notes
    assert "the base has since changed it to 9 min" in note


def test_the_picture_has_the_paired_change_of_each_wait_and_keeps_text_as_text(tmp_path):
    model = rename(in_scenario(office(), lambda m: changed(m, "Approve", duration=2)), "Approve", "<b>&")
    found = Study(model, tmp_path).experiment(jobs=1)
    old, new = (each.statistics["blocks"]["<b>&"]["wait"]["mean"] for each in found.scenarios)
    assert mean(found["Base"].waits["Approve"].values) == pytest.approx(old)
    lines, ink = sides_of(model, found, TO_BE)[1].tags["Approve"]
    assert (lines[1][:3], ink) == ("▼ −", "success")
    assert float(lines[1][3:].split()[0]) == pytest.approx(old - new, abs=0.06)
    texts = list(ElementTree.fromstring(scenario_svg(model, found, TO_BE)).itertext())
    assert {*lines, "<b>&", 'Changed: Activity "<b>&". Duration: 10 min → 2 min'} <= set(texts)


def test_a_picked_number_is_swept_and_optimised_as_a_variable_would_be(tmp_path):
    (pick,) = (each for each in numbers_to_offer(office().by_id["Check"]) if each.field == "duration")
    sweep = replace(pick, from_=2, to=3)
    found = Study(replace(office(), sweeps=(sweep,)), tmp_path).experiment(jobs=1)
    alone = Study(changed(office(), "Check", duration="exponential(2)"), tmp_path).experiment(jobs=1)
    assert found["Check duration = 2"].values == alone["Base"].values
    assert [each.variables for each in found.scenarios] == [{"Check duration": value} for value in (4, 2, 3)]
    search = Study(with_value(office(), ("optimisation", "ranges"), (sweep,)), tmp_path)
    assert search.optimise(jobs=1).best == {"Check duration": 2}
    with pytest.raises(modeler.ModelError, match="no longer there"):
        Study(removed(replace(office(), sweeps=(sweep,)), ["Check"]), tmp_path).experiment(jobs=1)
