"""Runs the examples, an office and a factory on an instrumented engine, so that the compiler learns the hot paths."""

from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace
from training_factory import factory

from modeler.engine.simulation import IS_COMPILED, Simulation
from modeler.model.model import Model
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data, load

EXAMPLES = Path(__file__).parent.parent / "resources" / "examples"
STEPS, CHECKPOINTS = 400_000, 10


def office() -> Model:
    """Plain queues, which make up most of users' models and little of the examples, as those show the features."""
    steps = {"Register": ("exponential(4.5)", 1), "Assess": ("triangular(5, 12, 22)", 3)}
    blocks = [
        {"kind": "source", "name": "Requests", "every": "exponential(5)"},
        *(
            {"kind": "activity", "name": name, "duration": duration, "resources": [{"resource": f"{name} staff"}]}
            for name, (duration, _) in steps.items()
        ),
        {"kind": "sink", "name": "Done"},
    ]
    flows = [{"from": one["name"], "to": other["name"]} for one, other in pairwise(blocks)]
    resources = [{"name": f"{name} staff", "units": units} for name, (_, units) in steps.items()]
    return from_data({"format": 1, "blocks": blocks, "flows": flows, "resources": resources})


def backlog() -> Model:
    """A long queue whose order keeps changing, which is searched by an index."""
    labels = {"product": "randint(1, 12)", "due": "now() + uniform(50, 900)", "work": "uniform(1, 3)"}
    work = {"duration": "work", "resources": [{"resource": "Machine"}], "setup": {"by": "product", "duration": 2}}
    blocks = [
        {"kind": "source", "name": "Orders", "population": 1000, "labels": labels},
        {"kind": "activity", "name": "Make", **work},
        {"kind": "sink", "name": "Done"},
    ]
    flows = [{"from": "Orders", "to": "Make"}, {"from": "Make", "to": "Done"}]
    machine = {"name": "Machine", "queue": "ORDER BY product = previous DESC, (due - now()) / work"}
    return from_data({"format": 1, "run": {"until": 1}, "blocks": blocks, "flows": flows, "resources": [machine]})


def train(model: Model, steps: int) -> None:
    snapshot = take_snapshot(replace(model, run=replace(model.run, until=1e8)), EXAMPLES)
    for charted in (False, True):
        with Simulation(snapshot, charted=charted) as simulation:
            simulation.advance(steps // 4 if charted else steps)
            for _ in range(CHECKPOINTS if charted else 0):
                simulation.checkpoint().save(steps)


if __name__ == "__main__":
    assert IS_COMPILED
    for path in sorted(EXAMPLES.glob("*.pflow")):
        train(load(path), STEPS)
    train(office(), 40 * STEPS)
    train(backlog(), STEPS // 2)
    for has_minimum_runs in (False, True):
        train(from_data(factory(has_minimum_runs)), 5 * STEPS)
