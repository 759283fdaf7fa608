"""Runs the examples on an instrumented engine, so that the compiler learns which paths are hot."""

from pathlib import Path

from msgspec.structs import replace

from modeler.engine.simulation import IS_COMPILED, Simulation
from modeler.model.reading import load
from modeler.model.snapshot import take_snapshot

STEPS = 400_000

if __name__ == "__main__":
    assert IS_COMPILED
    for path in sorted((Path(__file__).parent.parent / "resources" / "examples").glob("*.pflow")):
        model = load(path)
        snapshot = take_snapshot(replace(model, run=replace(model.run, until=1e8)), path.parent)
        for charted, steps in ((False, STEPS), (True, STEPS // 4)):
            with Simulation(snapshot, charted=charted) as simulation:
                simulation.advance(steps)
