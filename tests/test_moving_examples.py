"""The gallery's examples with a floor plan do what their sources describe."""

import pytest
from msgspec.structs import replace

from modeler.assets import RESOURCES
from modeler.diagram.floor.plan import Plan
from modeler.engine.core.kernel import Observer
from modeler.engine.simulation import Simulation
from modeler.engine.tokens.relations import with_members
from modeler.model.scenarios.editing import on_its_own, scenario_named
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import load
from modeler.ui.floor.painting import backdrop_of

EXAMPLES = RESOURCES / "examples"
WEEK = 10_080


def snapshot_of(name, scenario=None, **run):
    model = load(EXAMPLES / f"{name}.pflow")
    model = on_its_own(model, scenario_named(model, scenario), strictly=True) if scenario else model
    return take_snapshot(replace(model, run=replace(model.run, **run)), EXAMPLES)


def statistics_of(*arguments, **run):
    with Simulation(snapshot_of(*arguments, **run)) as simulation:
        return simulation.run().statistics


@pytest.mark.parametrize("name", ["test-and-repair", "walking-clinic", "minifab"])
def test_all_places_lie_on_the_picture_and_no_scenario_has_a_problem(app, name):
    snapshot = snapshot_of(name)
    plan = Plan(snapshot.model, snapshot.data)
    assert all(map(backdrop_of(plan).box.holds, plan.spots.values()))
    assert not any(snapshot_of(name, each.name).warnings for each in snapshot.model.scenarios)


def test_parts_ride_round_the_loop_to_their_stations():
    blocks = statistics_of("test-and-repair", "Conveyor", until=1500, warmup=0, drain=True)["blocks"]
    parts = blocks["Parts"]["output"]
    assert blocks["Shipped"]["input"] == parts > 50
    assert blocks["To Test 1"]["input"] == parts + blocks["To Diagnostics"]["output"]
    assert blocks["To Repair"]["output"] == parts + blocks["To Test 3"]["input"]
    assert blocks["To Test 3"]["staytime"]["max"] == 4.5


def test_a_nurse_walks_to_the_waiting_room_and_back_for_each_patient_unless_a_screen_calls():
    fetching, called = (statistics_of("walking-clinic", each, until=1440) for each in (None, "Call by a screen"))
    assert fetching["resources"]["Nurse"]["distance"] == pytest.approx(2 * 20.5 * fetching["cases"]["finished"])
    assert called["resources"]["Nurse"]["distance"] == 0


class Loads(Observer):
    """The product, step and machine of the lots in each run of a furnace or an implanter."""

    def __init__(self, simulation):
        self.label, self.runs = simulation.context.label, {"Diffuse": [], "Implant": []}
        simulation.observe([self])

    def note(self, event, token, element):
        if event == "start" and element in self.runs:
            unit = "[furnace]" if element == "Diffuse" else "[implanter]"
            lots = [each for each in with_members(token) if each is not token] or [token]
            values = [[self.label(name).find(lot) for name in ("product", "step", unit)] for lot in lots]
            self.runs[element].append([(lot.case, *own) for lot, own in zip(lots, values, strict=True)])


def test_the_minifab_keeps_its_rules_and_has_kempf_s_loads():
    snapshot = snapshot_of("minifab", "60% of the starts", until=5 * WEEK, warmup=WEEK)
    assert len(snapshot.model.blocks) <= 30
    with Simulation(snapshot) as simulation:
        loads = Loads(simulation)
        resources = simulation.run().statistics["resources"]
    for batch in loads.runs["Diffuse"]:
        _, products, steps, _ = zip(*batch, strict=True)
        assert len(batch) == 3 and len(set(steps)) == 1 and products.count("Test") <= 1
        assert steps[0] == 1 or not {"A", "B"} <= set(products)
    for runs in loads.runs.values():
        visits = [(case, unit) for run in runs for case, product, _, unit in run if product == "Test"]
        assert len(visits) == len(set(visits)) > 12
    for name, maintenance, published in (("Furnaces", 75 / 1440, 0.879), ("Stepper", 30 / 720, 0.913)):
        load_at_full_starts = resources[name]["states"]["processing"] / 0.6 / (1 - maintenance)
        assert load_at_full_starts == pytest.approx(published, rel=0.07)
