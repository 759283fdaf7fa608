import pytest

from modeler.model.edits.renaming import rename, rename_value
from modeler.model.figures import figure_paths, figure_title, figure_unit
from modeler.model.model import Model
from modeler.model.money import format_money
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data
from tests.engine.models import activity, arrivals, block, flow, model, results, sink


@pytest.mark.parametrize(
    ("path", "title", "unit"),
    [
        ("cases.cycle_time.p95", "Cases: cycle time, 95th percentile", "minutes"),
        ("blocks.subsets.wait.count", "subsets: wait, count", ""),
        ("zones.Yard.subsets.All.calculations.Load.total", "Yard › All › Load: total", ""),
        ("resources.Crane.allocations.Dock.content", "Crane › Dock: content", "units"),
        ("resources.Crane.utilization", "Crane: utilization", "%"),
        ("resources.Crane.states.waiting", "Crane: time held while waiting", "%"),
        ("resources.Crane.units.2.states.blocked", "Crane › unit 2: time blocked", "%"),
        ("resources.units.allocations.Dock.units.1.uses", "units › Dock › unit 1: uses", ""),
        ("resources.Crane.overtime", "Crane: overtime", "minutes"),
        ("cases.cost.mean", "Cases: cost without wages, mean", "$"),
        ("by.kind.big.cases.cost.count", "Cases (kind = big): cost without wages, count", ""),
        ("costs.total", "Costs: total", "$"),
        ("costs.by_activity.total", "total: activity cost", "$"),
        ("costs.by_lane.Dock", "Dock: lane cost", "$"),
        ("variables.wait.mean", "wait: mean", ""),
        ("by.kind.big.cases.work", "Cases (kind = big): work", "minutes"),
    ],
)
def test_a_path_has_a_title_and_a_unit(path, title, unit):
    path = tuple(path.split("."))
    assert (figure_title(path), figure_unit(Model(currency="$"), path)) == (title, unit)


def test_pins_follow_every_kind_of_renaming():
    pinned = [
        ["blocks", "wait", "wait"],
        ["by", "kind", "wait", "blocks", "wait", "wait"],
        ["flows", "wait → Note", "staytime"],
        ["resources", "Crane", "allocations", "Dock", "utilization"],
        ["costs", "by_activity", "wait"],
        ["costs", "by_activity", "wait → Note"],
        ["costs", "by_lane", "Dock"],
        ["variables", "level"],
        ["tallies", "level"],
    ]
    data = model(
        [arrivals(0, kind=["wait"]), activity("wait", 1, "Crane", lane="Dock")],
        [block("record", "Note", tallies={"level": 1}), sink()],
        flows=[flow("wait", "Note", duration=1, cost=2)],
        resources=[{"name": "Crane", "allocations": [{"lane": "Dock", "units": 1}]}],
        lanes=[{"name": "Dock"}],
        variables={"level": 1},
        statistics_by=["kind"],
        dashboards=[{"pins": [{"figure": path} for path in pinned]}],
    )
    renamed = rename(rename(rename(from_data(data), "wait", "Lift"), "Dock", "Quay"), "Crane", "Hoist")
    for kind, old, new in (("variable", "level", "height"), ("tally", "level", "depth"), ("label", "kind", "sort")):
        renamed = rename_value(renamed, kind, old, new)
    paths = [pin.figure for pin in renamed.dashboards[0].pins]
    assert paths[1] == ("by", "sort", "wait", "blocks", "Lift", "wait")
    assert set(paths) <= set(figure_paths(results(to_data(renamed)).statistics))


@pytest.mark.parametrize(
    ("currency", "amount", "text"),
    [
        ("$", 1250.4, "$1,250"),
        ("€", -12.5, "−€12.50"),
        ("kr", 300, "300 kr"),
        ("US$", 0.00421, "US$0.0042"),
        ("", -1e-12, "0"),
        ("%", 5, "5"),
    ],
)
def test_money_is_written_with_the_currency(currency, amount, text):
    assert format_money(Model(currency=currency), amount) == text


def test_the_figures_of_single_units_are_listed_only_on_request():
    machine = {"name": "M", "units": 2, "failures": [{"every": 9, "repair": 1}]}
    data = model([arrivals(0), activity("mean", 1, "M", cost=1), sink()], resources=[machine], run={"until": 5})
    statistics, unit = results(data).statistics, ("resources", "M", "units", "2", "uses")
    assert unit in figure_paths(statistics, with_units=True)
    assert unit not in figure_paths(statistics)
    assert ("costs", "by_activity", "mean") in figure_paths(statistics)
