"""Runs the examples and a factory on an instrumented engine, so that the compiler learns which paths are hot."""

from pathlib import Path

from msgspec.structs import replace
from training_factory import factory

from modeler.engine.simulation import IS_COMPILED, Simulation
from modeler.model.model import Model
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data, load

EXAMPLES = Path(__file__).parent.parent / "resources" / "examples"
STEPS = 400_000


def train(model: Model, steps: int) -> None:
    snapshot = take_snapshot(replace(model, run=replace(model.run, until=1e8)), EXAMPLES)
    for charted in (False, True):
        with Simulation(snapshot, charted=charted) as simulation:
            simulation.advance(steps // 4 if charted else steps)


if __name__ == "__main__":
    assert IS_COMPILED
    for path in sorted(EXAMPLES.glob("*.pflow")):
        train(load(path), STEPS)
    for has_minimum_runs in (False, True):
        train(from_data(factory(has_minimum_runs)), 5 * STEPS)
