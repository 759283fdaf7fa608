"""A saved model of each format must open whole for ever, and give the figures recorded beside it. Never edit one."""

import json
from pathlib import Path

import pytest

from modeler.engine.simulation import Simulation
from modeler.model.fields import Part, fields_of, with_value
from modeler.model.model import Model
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import load
from modeler.model.storage.writing import to_data

FOLDER = Path(__file__).with_name("formats")
FILES = sorted(FOLDER.glob("*.pflow"))
EARLIER_BEHAVIOUR = {
    "format-1": {
        ("resources", 0, "failures", 0, "in_progress"): "move",
        ("resources", 3, "at_shift_end"): "finish",
    }
}
"""By file, the fields that restore the rules under which its figures were recorded."""
CHANGED_FIGURES = {
    "format-1": {
        ("resources", "Fitter", "request_content", "mean"),
        ("resources", "Fitter", "request_staytime", "mean"),
        ("resources", "Fitter", "request_staytime", "stdev"),
    }
}
"""By file, the figures that wear during a put-off stop has changed, which no field restores. They stay within 1%."""


def leaves(data, path=()):
    if not isinstance(data, dict):
        return {path: data}
    return {inner: value for key, branch in data.items() for inner, value in leaves(branch, (*path, key)).items()}


def declaration(kind, field):
    """An inherited field counts once."""
    return next(base for base in kind.__mro__ if field.name in vars(base).get("__annotations__", ())), field.name


def declared(kind):
    for field in fields_of(kind):
        yield declaration(kind, field)
        for inner in (*field.parts, *field.item_parts):
            yield inner, None
            yield from declared(inner)


def used(value):
    if isinstance(value, Part):
        yield type(value), None
        for field in fields_of(type(value)):
            if getattr(value, field.name) != field.default:
                yield declaration(type(value), field)
                yield from used(getattr(value, field.name))
    elif isinstance(value, tuple):
        for item in value:
            yield from used(item)


def test_the_saved_models_use_every_field_and_kind():
    assert set(declared(Model)) - {each for path in FILES for each in used(load(path))} == set()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_opens_whole_and_gives_its_recorded_figures(path):
    model = load(path)
    assert to_data(model) == json.loads(path.read_text("utf-8"))
    for field, value in EARLIER_BEHAVIOUR.get(path.stem, {}).items():
        model = with_value(model, field, value)
    with Simulation(take_snapshot(model, FOLDER)) as simulation:
        found = leaves(simulation.run().statistics)
    recorded = leaves(json.loads(path.with_suffix(".json").read_text("utf-8")))
    for figure in CHANGED_FIGURES.get(path.stem, ()):
        assert found[figure] == pytest.approx(recorded.pop(figure), rel=0.01)
    assert {figure: found[figure] for figure in recorded} == pytest.approx(recorded)
