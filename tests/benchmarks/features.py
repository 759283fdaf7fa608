"""Each feature of the engine, small and large: the time for one activation should hardly grow."""

import time

from tests.benchmarks.engine import source
from tests.engine.models import activity, block, flow, model, sink, start
from tests.engine.pieces import assign, collect, enter, hours, leave, need, pool, portions, split

SIZES = (4, 1000)
ENDLESS = 10**9


def served(size, *steps, labels=None, resource=None, **fields):
    """A pool of `size` units, at 90% load if each token works for `work(size)` in all."""
    return model(
        [source(ENDLESS, **(labels or {})), *steps, sink()], resources=[pool(units=size, **(resource or {}))], **fields
    )


def work(size, share=1):
    return f"exponential({0.9 * size * share})"


def kinds(size):
    return {"kind": f'text("kind ", randint(1, {size}))'}


def partitions(size):
    zone = {
        "name": "Z",
        "subsets": [{"name": "Each", "partition_by": "kind"}],
        "constraints": [{"subset": "Each", "limit": 1}],
    }
    return model([source(ENDLESS, **kinds(size)), enter(), activity("Stay", work(size)), leave(), sink()], zones=[zone])


def proxy_entry(size):
    steps = [
        collect("batch", size=size),
        enter(**{"for": "token.children"}),
        block("unbatch", "Open"),
        activity("Stay", work(size)),
    ]
    return model([source(ENDLESS), *steps, leave(), sink()], zones=[{"name": "Z", "max_content": 3 * size}])


def joins(size):
    chain = [source(ENDLESS), split(), activity("Check", 1), collect("join"), sink()]
    return model(chain, [activity("Copy", "exponential(1)"), "Join"], flows=[flow("Split", "Copy", count=size)])


def shifts(size):
    schedule = hours(*((10 * each, 10 * each + 9.5) for each in range(size)), cycle=10 * size)
    return served(4, activity("Work", work(3), "R"), resource={"schedule": "S"}, schedules=[schedule])


def materials(size):
    material = {"name": "M", "reorder_at": size, "order_up_to": 2 * size, "lead_time": size}
    return served(4, activity("Work", work(4), "R", consumes=portions()), materials=[material])


def tables(size):
    table = {"name": "T", "columns": ["kind", "time"], "rows": [[f"kind {each + 1}", 3] for each in range(size)]}
    return served(4, activity("Work", 'lookup("T", kind, "time")', "R"), labels=kinds(size), tables=[table])


def subprocesses(size):
    inside = [
        block("process_start", "Start", page="P"),
        activity("Work", work(4, 1 / size), "R", page="P"),
        block("process_end", "End", page="P"),
    ]
    calls = [block("subprocess", f"Call {each}", process="P") for each in range(size)]
    return model([source(ENDLESS), *calls, sink()], inside, resources=[pool(units=4)], processes=[{"name": "P"}])


def same_unit(size):
    first = activity("See", work(size, 0.4), need("R", **{"as": "doctor"}))
    return served(size, first, activity("Tests", size), activity("Review", work(size, 0.4), {"same_as": "doctor"}))


def live_order(size):
    """About `size` tokens wait, and what their order reads seldom changes."""
    crowd = [block("source", "In", population=size, labels={"due": "uniform(0, 1)"}), activity("Work", 1, "R"), sink()]
    control = [block("source", "Clock", every=100), assign(sign="-sign"), "Out"]
    return model(crowd, control, resources=[pool(queue="ORDER BY due * sign")], variables={"sign": 1})


FEATURES = {
    "batches": lambda size: served(4, collect("batch", "Oven", 1, "R", size=size), block("unbatch", "Open")),
    "joins": joins,
    "proxy entry": proxy_entry,
    "partitions": partitions,
    "figures by a text label": lambda size: served(
        4, activity("Work", work(4), "R"), labels=kinds(size), statistics_by=["kind"]
    ),
    "shifts": shifts,
    "materials": materials,
    "breakdowns": lambda size: served(
        size,
        activity("Work", work(size, 0.9), "R"),
        resource={"failures": [{"every": f"exponential({20 * size})", "repair": size}]},
    ),
    "changeovers": lambda size: served(
        size, activity("Work", work(size, 0.8), "R", setup={"by": "kind", "duration": size / 10}), labels=kinds(5)
    ),
    "the same unit": same_unit,
    "tables": tables,
    "subprocesses": subprocesses,
    "a live order": live_order,
}


def time_per_activation(data, seconds=0.5):
    with start(data | {"run": {"until": ENDLESS}}) as simulation:
        simulation.advance(200_000)
        before, began = simulation.kernel.activations, time.process_time()
        while time.process_time() - began < seconds:
            simulation.advance(20_000)
        return (time.process_time() - began) / (simulation.kernel.activations - before)


def main():
    print(f"Nanoseconds for an activation, at sizes {SIZES}:")
    for name, make in FEATURES.items():
        print(f"  {name}: {'; '.join(f'{1e9 * time_per_activation(make(size)):,.0f}' for size in SIZES)}", flush=True)


if __name__ == "__main__":
    main()
