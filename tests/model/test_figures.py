import pytest

from modeler.model.edits.renaming import rename, rename_value
from modeler.model.figures import figure_paths, figure_title, figure_unit
from modeler.model.model import Model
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
        ("variables.wait.mean", "wait: mean", ""),
        ("by.kind.big.cases.work", "Cases (kind = big): work", "minutes"),
    ],
)
def test_a_path_has_a_title_and_a_unit(path, title, unit):
    path = tuple(path.split("."))
    assert (figure_title(path), figure_unit(Model(), path)) == (title, unit)


def test_pins_follow_every_kind_of_renaming():
    pinned = [
        ["blocks", "wait", "wait"],
        ["by", "kind", "wait", "blocks", "wait", "wait"],
        ["flows", "wait → Note", "staytime"],
        ["resources", "Crane", "allocations", "Dock", "utilization"],
        ["variables", "level"],
        ["tallies", "level"],
    ]
    data = model(
        [arrivals(0, kind=["wait"]), activity("wait", 1, "Crane", lane="Dock")],
        [block("record", "Note", tallies={"level": 1}), sink()],
        flows=[flow("wait", "Note", duration=1)],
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
