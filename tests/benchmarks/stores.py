"""The cost of pulling by a matching label, which should hardly grow with the size of the store."""

import time

from tests.engine.models import block, model, sink, start

SIZES = (100_000, 1_000_000)
KINDS = 1000
PULLS = 50_000


def warehouse(size, where):
    """The store is filled at time 0. From then on a part comes, and an order pulls one, in each unit of time."""
    labels = {"kind": f"randint(1, {KINDS})"}
    return model(
        [block("source", "Opening stock", rows=[{"time": 0}], quantity=size, labels=labels), block("store", "Shelf")],
        [block("source", "Parts", every=1, labels=labels), "Shelf"],
        [block("source", "Orders", every=1, labels=labels), block("pull", "Pick", from_="Shelf", where=where), sink()],
        run={"until": 10 * PULLS},
    )


def time_per_pull(data):
    with start(data) as simulation:
        simulation.advance(until=PULLS)
        began = time.process_time()
        simulation.advance(until=3 * PULLS)
        return (time.process_time() - began) / (2 * PULLS)


def main():
    print(f"Nanoseconds for a part and its order, from a store of {SIZES}:")
    for where in ("kind = puller.kind", "kind >= puller.kind"):
        small, large = (time_per_pull(warehouse(size, where)) for size in SIZES)
        print(f"  {where}: {1e9 * small:,.0f}; {1e9 * large:,.0f} ({large / small:.2f} times)", flush=True)


if __name__ == "__main__":
    main()
