"""A small process, and a scenario of it that removes, adds and changes steps."""

from itertools import pairwise

from msgspec.structs import replace

from modeler.model.edits.elements import added, replaced
from modeler.model.edits.removing import removed
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import Activity
from modeler.model.elements.experiments import Scenario
from modeler.model.elements.flows import Flow
from modeler.model.scenarios.editing import editing
from modeler.model.storage.reading import from_data

TO_BE = "To be"


def office(**fields):
    clerk = [{"resource": "Clerk"}]
    steps = ["In", "Check", "Approve", "Second approval", "Out"]
    blocks = [
        {"kind": "source", "name": "In", "every": "exponential(gap)", "limit": 40},
        {"kind": "activity", "name": "Check", "duration": "exponential(4)", "resources": clerk},
        {"kind": "activity", "name": "Approve", "duration": 10, "capacity": 1},
        {"kind": "activity", "name": "Second approval", "duration": 5, "resources": clerk},
        {"kind": "sink", "name": "Out"},
    ]
    flows = [{"from": start, "to": end} for start, end in pairwise(steps)]
    data = {"variables": {"gap": 12}, "blocks": blocks, "flows": flows, "resources": [{"name": "Clerk"}]}
    return from_data({"format": 1, **data, **fields})


def changed(model, key, **fields):
    return replaced(model, [replace(model.by_id[key], **fields)])


def in_scenario(model, *edits, name=TO_BE):
    if all(scenario.name != name for scenario in model.scenarios):
        model = replace(model, scenarios=(*model.scenarios, Scenario(name=name)))
    state = editing(model, name)
    for edit in edits:
        state = state.edited(edit(state.model))
    return state.base


def with_filing(model):
    filing = Activity(name="File", duration="gap / 12", resources=(Request(resource="Clerk"),))
    return added(changed(model, model.flows_to["Out"][0].id, to="File"), filing, Flow(from_="File", to="Out"))


def to_be(**fields):
    return in_scenario(
        office(**fields),
        lambda model: removed(model, ["Second approval"]),
        lambda model: changed(model, "Approve", duration=8),
        with_filing,
    )
