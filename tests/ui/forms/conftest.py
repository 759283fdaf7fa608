import pytest

from modeler.model.storage.reading import from_data

DOCK = {
    "format": 1,
    "run": {"until": 480},
    "variables": {"max_load": 300},
    "blocks": [
        {"kind": "source", "name": "Trucks", "every": "exponential(5)", "labels": {"weight": "uniform(20, 200)"}},
        {"kind": "enter_zone", "name": "Drive in", "zone": "Yard"},
        {"kind": "activity", "name": "Unload", "duration": "weight / 20", "resources": [{"resource": "Forklift"}]},
        {"kind": "activity", "name": "Sign", "duration": 2},
        {"kind": "exit_zone", "name": "Drive out", "zone": "Yard"},
        {"kind": "sink", "name": "Done"},
    ],
    "flows": [
        {"from": "Trucks", "to": "Drive in"},
        {"from": "Drive in", "to": "Unload"},
        {"from": "Unload", "to": "Sign"},
        {"from": "Sign", "to": "Drive out"},
        {"from": "Drive out", "to": "Done"},
    ],
    "resources": [{"name": "Forklift", "units": 2}],
    "zones": [{"name": "Yard"}],
}


@pytest.fixture
def document(window):
    window.document.load(from_data(DOCK))
    return window.document
