"""Writes the results of every example to a file, as JSON, for comparing two systems: `example_results.py FILE`."""

import sys
from pathlib import Path

import msgspec

from modeler.assets import RESOURCES
from modeler.engine.simulation import Simulation
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import load

if __name__ == "__main__":
    results = {}
    for path in sorted((RESOURCES / "examples").glob("*.pflow")):
        with Simulation(take_snapshot(load(path), path.parent)) as simulation:
            results[path.stem] = simulation.run()
    Path(sys.argv[1]).write_bytes(msgspec.json.encode(results))
