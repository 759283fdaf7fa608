"""A run that is put back to a checkpoint goes on exactly as it did the first time."""

import gc
import itertools
import sys

import pytest

from modeler.assets import RESOURCES
from modeler.engine.checkpoint import Checkpoint
from modeler.engine.simulation import Simulation
from modeler.engine.tokens.token import Token
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data, load
from tests.engine.models import activity, block, model, sink, start
from tests.engine.random_models import random_model
from tests.model.storage.test_formats import FOLDER

FILES = [*sorted(FOLDER.glob("*.pflow")), *sorted((RESOURCES / "examples").glob("*.pflow"))]


def saved(simulation):
    checkpoint = simulation.checkpoint()
    while not checkpoint.save(100):
        pass
    return checkpoint


def seen_after(simulation, steps):
    simulation.advance(steps)
    run = simulation.context
    charted = [each for each in (*run.registry.levels, *run.registry.tallies) if each.history]
    histories = [list(each.history.points(each.latest_point())) for each in charted]
    changes = [unit.histories.of(unit.history_number).changes() for unit in run.units]
    return simulation.view.steps, simulation.results(), list(simulation.view.console), histories, changes


def assert_goes_on_alike(snapshot, steps):
    with Simulation(snapshot, charted=True) as plain, Simulation(snapshot, charted=True) as simulation:
        expected, checkpoints = [], []
        while len(expected) < 3 and not simulation.is_finished:
            checkpoints.append(saved(simulation))
            expected.append(seen_after(plain, steps))
            assert seen_after(simulation, steps) == expected[-1]
        for index in (1, 2, 0, 1):
            if index < len(checkpoints):
                simulation.restore(checkpoints[index])
                assert seen_after(simulation, steps) == expected[index]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_every_kind_of_model_goes_on_alike_from_a_checkpoint(file):
    assert_goes_on_alike(take_snapshot(load(file), file.parent), 700)


@pytest.mark.parametrize("seed", range(30))
def test_a_random_model_goes_on_alike_from_a_checkpoint(seed):
    assert_goes_on_alike(take_snapshot(from_data(random_model(seed))), 101 + 7 * seed)


def test_going_back_frees_the_tokens_that_were_made_since():
    chain = [block("source", "In", every=1), activity("Serve", 1000, capacity=1), sink()]
    with start(model(chain, run={"until": 1000})) as simulation:
        simulation.advance(until=10)
        checkpoint = saved(simulation)
        simulation.advance(until=100)
        token, lone = simulation.paused().tokens[50], Token(1, 1, 0.0, 0)
        simulation.restore(checkpoint)
        gc.collect()
        assert sys.getrefcount(token) == sys.getrefcount(lone)


def test_what_cannot_be_saved_is_named():
    with pytest.raises(TypeError, match=r"itertools\.count"):
        Checkpoint([itertools.count()]).save(10)
