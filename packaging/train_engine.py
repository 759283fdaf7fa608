"""Runs the examples and a factory on an instrumented engine, so that the compiler learns which paths are hot."""

from pathlib import Path

from msgspec.structs import replace
from training_factory import factory

from modeler.engine.simulation import IS_COMPILED, Simulation
from modeler.model.edits.copying import clip, paste
from modeler.model.model import Model
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data, load

EXAMPLES = Path(__file__).parent.parent / "resources" / "examples"
STEPS = 400_000


def side_by_side(model: Model, copies: int) -> Model:
    clipping = clip(model, model.by_id)
    for _ in range(copies - 1):
        model, _ids = paste(model, clipping, None)
    return model


def train(model: Model, steps: int) -> None:
    snapshot = take_snapshot(replace(model, run=replace(model.run, until=1e8)), EXAMPLES)
    for charted in (False, True):
        with Simulation(snapshot, charted=charted) as simulation:
            simulation.advance(steps // 4 if charted else steps)


if __name__ == "__main__":
    assert IS_COMPILED
    for path in sorted(EXAMPLES.glob("*.pflow")):
        train(load(path), STEPS)
    train(from_data(factory()), 8 * STEPS)
    train(side_by_side(load(EXAMPLES / "bank.pflow"), 100), STEPS // 2)  # Large models take paths of their own.
