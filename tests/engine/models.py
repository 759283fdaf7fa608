"""Short ways to write models, and to run them."""

from itertools import pairwise

from modeler.engine.core.kernel import Observer
from modeler.engine.simulation import Simulation
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data


def block(kind, name, **fields):
    return {"kind": kind, "name": name, **{key.removesuffix("_"): value for key, value in fields.items()}}


def arrivals(*times, name="In", **labels):
    """A source with a row for each time. Each label is a list with a value for each row."""
    return block(
        "source", name, rows=[{"time": t, **{k: v[i] for k, v in labels.items()}} for i, t in enumerate(times)]
    )


def activity(name, duration=0, *needs, **fields):
    resources = [{"resource": need} if isinstance(need, str) else need for need in needs]
    return block("activity", name, duration=duration, resources=resources, **fields)


def sink(name="Out"):
    return block("sink", name)


def flow(start, end, outlet="out", **fields):
    return {"from": start, "to": end, "outlet": outlet, **fields}


def model(*chains, flows=(), **fields):
    """Each chain is a list of blocks in series. A name stands for a block of another chain."""
    blocks = [step for chain in chains for step in chain if isinstance(step, dict)]
    names = [[step if isinstance(step, str) else step["name"] for step in chain] for chain in chains]
    links = [flow(*pair) for chain in names for pair in pairwise(chain)]
    return {"format": 1, "blocks": blocks, "flows": [*links, *flows], **fields}


def start(data, replication=1, **options):
    return Simulation(take_snapshot(from_data(data)), replication, **options)


class Events(Observer):
    def __init__(self, simulation):
        self.kernel, self.rows = simulation.kernel, []
        simulation.observe([self])

    def note(self, event, token, element):
        self.rows.append((event, token.case, element, self.kernel.in_units(self.kernel.now)))

    def of(self, kind):
        return sorted([case, element, round(time, 6)] for event, case, element, time in self.rows if event == kind)


def ends(data):
    """[case, sink, time] for each token that ends at a sink."""
    with start(data) as simulation:
        events = Events(simulation)
        simulation.run()
        return events.of("end")


def end_times(data):
    return [time for _, _, time in ends(data)]


def results(data, replication=1):
    with start(data, replication) as simulation:
        return simulation.run()


def figure(statistics, path):
    for step in path.split("."):
        statistics = statistics[step]
    return statistics


def figures(data, *paths):
    statistics = results(data).statistics
    return [figure(statistics, path) for path in paths]
