"""Further short forms for worked timelines."""

from tests.engine.models import Events, activity, block, flow, start


def pool(name="R", units=1, **fields):
    return {"name": name, "units": units, **fields}


def need(resource, units=1, **fields):
    return {"resource": resource, "units": units, **fields}


def portions(quantity=1, material="M"):
    return [{"material": material, "quantity": quantity}]


def hours(*periods, name="S", **fields):
    """A schedule. Each period is (from, to) or (from, to, units)."""
    return {
        "name": name,
        "periods": [dict(zip(("from", "to", "units"), each, strict=False)) for each in periods],
        **fields,
    }


def assign(name="Set", **values):
    return block("assign", name, set=values)


def split(name="Split"):
    return block("split", name)


def collect(kind, name=None, duration=0, *needs, capacity=None, **fields):
    return activity(name or kind.title(), duration, *needs, capacity=capacity, collect={"type": kind, **fields})


def enter(name="Enter", zone="Z", **fields):
    return block("enter_zone", name, zone=zone, **fields)


def leave(name="Exit", zone="Z", **fields):
    return block("exit_zone", name, zone=zone, **fields)


def acquire(name, *needs, **fields):
    return block("acquire", name, resources=[need(each) if isinstance(each, str) else each for each in needs], **fields)


def weighed(limit, subset=(), **fields):
    """The zone Z, which limits the total of the label w."""
    return {
        "name": "Z",
        "subsets": [{"name": "All", "calculations": [{"name": "Load", "value": "w"}], **dict(subset)}],
        "constraints": [{"subset": "All", "calculation": "Load", "limit": limit}],
        **fields,
    }


def copies(count, end, origin="Split", **labels):
    return flow(origin, end, count=count, labels=labels)


def events(data, *kinds):
    """(event, case, element, time), in the order in which they happen."""
    with start(data) as simulation:
        noted = Events(simulation)
        simulation.run()
        return [row for row in noted.rows if row[0] in kinds]


def end_order(data):
    return [case for _, case, _, _ in events(data, "end")]
