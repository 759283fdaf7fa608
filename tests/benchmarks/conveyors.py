"""The cost of a ride on a conveyor, which should not grow with the number of tokens on it."""

import time

from modeler.engine.simulation import IS_COMPILED
from tests.engine.models import activity, block, model, sink, start

SIZES = (10, 10_000)
RIDES = 500_000 if IS_COMPILED else 10_000
KINDS = {
    "running freely": (True, 0.5),
    "accumulating, and held for each token": (True, 2),
    "stopping as a whole for each token": (False, 2),
}


def line(size, accumulating, duration):
    """A feeder keeps the belt as full as it can be, and a machine takes tokens off."""
    feeder = activity("Feed", capacity=1, wait_for_output=True)
    belt = block("conveyor", "Belt", length=size, speed=1, item_length=1, accumulating=accumulating)
    machine = activity("Machine", duration, capacity=1, queue_limit=0)
    source = block("source", "In", population=size + 3)
    return model([source, feeder, belt, machine, sink()], run={"until": 100 * (RIDES + size)})


def time_per_ride(size, accumulating, duration):
    pace = max(duration, 1)
    with start(line(size, accumulating, duration)) as simulation:
        belt = simulation.context.blocks["Belt"]
        simulation.advance(until=2 * size)
        assert belt.visits.current >= size - 1
        before, began = belt.visits.output, time.process_time()
        simulation.advance(until=2 * size + pace * RIDES)
        return (time.process_time() - began) / (belt.visits.output - before)


def main():
    print(f"Nanoseconds for a token's way through a feeder, a belt that holds {SIZES}, and a machine:")
    for title, kind in KINDS.items():
        small, large = (time_per_ride(size, *kind) for size in SIZES)
        print(f"  {title}: {1e9 * small:,.0f}; {1e9 * large:,.0f} ({large / small:.2f} times)", flush=True)


if __name__ == "__main__":
    main()
