from pathlib import Path

import pytest

from modeler.engine.simulation import Simulation
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import load
from modeler.model.storage.writing import to_text

EXAMPLES = sorted((Path(__file__).parents[1] / "resources" / "examples").glob("*.pflow"))
OVERLOADED = {"minifab": ['The queue for "Litho buffer"']}
"""The queues that grow in the examples which are meant to show that."""


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_runs_without_a_warning_and_says_what_to_look_at(path):
    model = load(path)
    snapshot = take_snapshot(model, path.parent)
    with Simulation(snapshot) as simulation:
        results = simulation.run()
    assert not snapshot.warnings
    assert [warning.partition(" is still growing")[0] for warning in results.warnings] == OVERLOADED.get(path.stem, [])
    assert results.statistics["cases"]["finished"] > 50
    assert model.name and model.description and model.notes
    assert all(block.position for block in model.blocks)
    assert to_text(model) == path.read_text("utf-8")
