"""The engine beside SimPy, on backlogs, on each example and feature, and from the command. All in processor time."""

import gc
import os
import subprocess
import sys
import time
import tracemalloc

from msgspec.structs import replace

from modeler.assets import RESOURCES
from modeler.engine.simulation import IS_COMPILED, Simulation
from modeler.engine.trace import Trace
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import load
from tests.benchmarks import peers
from tests.engine.models import activity, block, model, sink, start

REPEATS = 3
EXAMPLES = sorted((RESOURCES / "examples").glob("*.pflow"))


def source(tokens, every="exponential(1)", **labels):
    return block("source", "In", every=every, limit=tokens, labels=labels)


def stations(tokens, number=10, units=2, mean=1.6, **labels):
    steps = [activity(f"Step {i}", f"exponential({mean})", f"R{i}") for i in range(number)]
    resources = [{"name": f"R{i}", "units": units} for i in range(number)]
    return model([source(tokens, **labels), *steps, sink()], resources=resources)


def weighed_zone(tokens, every="exponential(1)", max_content=8, **subset):
    zone = {
        "name": "Z",
        "max_content": max_content,
        "queue": "ORDER BY rank DESC",
        "subsets": [{"name": "All", "calculations": [{"name": "Load", "value": "weight"}], **subset}],
        "constraints": [{"subset": "All", "calculation": "Load", "limit": 400}],
    }
    inside = [
        block("enter_zone", "Enter", zone="Z"),
        activity("Stay", "exponential(6)"),
        block("exit_zone", "Exit", zone="Z"),
    ]
    return model(
        [source(tokens, every, weight="uniform(10, 100)", rank="randint(1, 3)"), *inside, sink()], zones=[zone]
    )


def sorted_backlog(tokens):
    steps = [source(tokens, 0.001, due="uniform(0, 1)", kind="randint(1, 3)"), activity("Serve", 1, "R"), sink()]
    return model(steps, resources=[{"name": "R", "units": 3, "queue": "ORDER BY due"}])


def batch_backlog(tokens):
    oven = activity("Oven", 1, capacity=1, collect={"type": "batch", "size": 4, "by": "part", "max_wait": 1000})
    return model([source(tokens, 0.001, part=f"randint(1, {tokens // 8})"), oven, sink()])


WORKLOADS = {
    "mm1": (lambda tokens: stations(tokens, 1, 1, 0.9), 100_000),
    "line": (stations, 15_000),
    "zone": (weighed_zone, 100_000),
    "preempt": (lambda tokens: stations(tokens, 1, 2, 1.7, priority="chance(0.5)", preempt="priority"), 60_000),
}
BACKLOGS = {
    "weighed zone": lambda tokens: weighed_zone(tokens, 0.001, 1000),
    "partitioned zone": lambda tokens: weighed_zone(tokens, 0.001, 1000, partition_by="rank"),
    "sorted resource": sorted_backlog,
    "keyed batches": batch_backlog,
}


def timed(action, *arguments):
    """The least of a few tries, and the last result."""
    tries = []
    for _ in range(REPEATS):
        began = time.process_time()
        result = action(*arguments)
        tries.append(time.process_time() - began)
    return min(tries), result


def stay_in(data):
    with start(data) as simulation:
        return simulation.run().statistics["cases"]["cycle_time"]["mean"]


def activation_rate(simulation, warm_up=100_000, steps=1_500_000):
    with simulation:
        simulation.advance(warm_up)
        before, began = simulation.kernel.activations, time.process_time()
        simulation.advance(steps)
        return (simulation.kernel.activations - before) / (time.process_time() - began)


def beside_simpy():
    for name, (make, tokens) in WORKLOADS.items():
        theirs, their_stay = timed(peers.mean_stay, name, tokens)
        ours, stay = timed(stay_in, make(30 * tokens))
        rate = 30 * tokens / ours
        print(
            f"{name}: {rate:,.0f} tokens/s, {rate * theirs / tokens:.1f} × SimPy; stay {stay:.2f} and {their_stay:.2f}"
        )


def backlogs():
    for name, make in BACKLOGS.items():
        small, large = (timed(stay_in, make(tokens))[0] / tokens for tokens in (200_000, 2_000_000))
        print(f"{name}: ten times the backlog costs {large / small:.1f} × per token")


def line_rate():
    return max(activation_rate(start(stations(10**8))) for _ in range(REPEATS))


def endless(example):
    return take_snapshot(replace(example, run=replace(example.run, until=1e9)))


def examples():
    line = line_rate()
    print(f"line: {line:,.0f} activations/s. As shares of that:")
    for path in EXAMPLES:
        snapshot = endless(load(path))
        print(f"  {path.stem}: {max(activation_rate(Simulation(snapshot)) for _ in range(REPEATS)) / line:.2f}")
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        traced = start(stations(10**8))
        traced.observe([Trace(traced.kernel, nowhere, 1, {})])
        print(f"  line, traced: {activation_rate(traced) / line:.2f}")


def memory():
    for name in ("sorted resource", "weighed zone"):
        with start(BACKLOGS[name](10**6)) as simulation:
            simulation.advance(until=50)
            gc.collect()
            tracemalloc.start()
            before = simulation.context.cases.living
            simulation.advance(until=250)
            size = tracemalloc.get_traced_memory()[0] / (simulation.context.cases.living - before)
            tracemalloc.stop()
        print(f"{name}: {size:.0f} bytes for a waiting token with two labels")


def command():
    call = [sys.executable, "-m", "modeler", "run", RESOURCES / "examples" / "dock.pflow"]
    tries = []
    for _ in range(3 * REPEATS):
        began = time.perf_counter()
        subprocess.run(call, stdout=subprocess.DEVNULL, check=True)
        tries.append(time.perf_counter() - began)
    print(f"modeler run on the dock: {min(tries):.2f} s on the clock")


def main():
    print(f"The engine is {'compiled' if IS_COMPILED else 'interpreted'}.")
    for part in (beside_simpy, backlogs, examples, memory, command):
        part()


if __name__ == "__main__":
    main()
