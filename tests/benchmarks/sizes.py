"""Models of 2,000 blocks, once they are full of tokens, against the line of ten stations."""

from modeler.engine.simulation import Simulation
from modeler.model.edits.copying import clip, paste
from modeler.model.storage.reading import load
from tests.benchmarks.engine import EXAMPLES, activation_rate, endless, line_rate, source
from tests.engine.models import activity, model, sink, start

BLOCKS = 2000
STEPS = 6_000_000


def side_by_side(model, copies):
    clipping = clip(model, model.by_id)
    for _ in range(copies - 1):
        model, _ids = paste(model, clipping, None)
    return model


def long_line(pools, units=2, every=1):
    needs = [[f"R{i % pools}"] if pools else [] for i in range(BLOCKS)]
    steps = [activity(f"Step {i}", "exponential(1.6)", *needs[i]) for i in range(BLOCKS)]
    resources = [{"name": f"R{i}", "units": units} for i in range(pools)]
    return model([source(10**8, f"exponential({every})"), *steps, sink()], resources=resources)


LINES = {
    "no resources": long_line(0),
    "a resource each, at 0.8% load": long_line(BLOCKS, every=100),
    "20 shared resources, at 80% load": long_line(20, units=200),
    "a resource each, at 80% load": long_line(BLOCKS),
}


def main():
    for name, data in LINES.items():
        rate = activation_rate(start(data), 12 * BLOCKS**2, STEPS)
        print(f"A line of {BLOCKS} activities with {name}: {rate / line_rate():.2f}")
    for path in EXAMPLES:
        example = load(path)
        copies = BLOCKS // len(example.blocks)
        rate = activation_rate(Simulation(endless(side_by_side(example, copies))), STEPS, STEPS // 2)
        print(f"{copies} copies of {path.stem}: {rate / line_rate():.2f}")


if __name__ == "__main__":
    main()
