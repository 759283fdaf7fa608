"""Ordinary rules behind a queue that grows with the number of tokens. The tests and the benchmarks share them."""

from tests.engine.models import activity, block, flow, model, sink


def source(tokens, every=1, name="In", counted=True, **labels):
    return block("source", name, every=every, limit=tokens, labels=labels, **({} if counted else {"counted": False}))


def zone(tokens, loads, partition_by=None, criteria=None, labels=(), **fields):
    """Each of `loads` is a label whose total may be 10. Tokens come four times as fast as one stays."""
    subset = {"name": "All", "calculations": [{"name": name, "value": name} for name in loads]}
    subset |= {"partition_by": partition_by, "criteria": criteria}
    limits = [{"subset": "All", "calculation": name, "limit": 10} for name in loads]
    stay = activity("Stay", 12 if partition_by else 4)
    way = [block("enter_zone", "Enter", zone="Area"), stay, block("exit_zone", "Exit", zone="Area"), sink()]
    area = {"name": "Area", "subsets": [subset], "constraints": limits, **fields}
    return model([source(tokens, **loads, **dict(labels)), *way], zones=[area])


def checked(tokens, check, **fields):
    labels = {"urgent": "chance(0.1)", "bay": "randint(1, 3)"}
    return zone(tokens, {"weight": "uniform(1, 9)"}, labels=labels, custom_check=check, **fields)


def sorted_by(tokens, rule):
    labels = {"due": "now() + uniform(10, 100)", "work": "uniform(1, 3)", "rank": "randint(1, 3)"}
    return model([source(tokens, **labels), activity("Work", "work", capacity=1, queue=f"ORDER BY {rule}"), sink()])


def sorted_at_resource(tokens, rule):
    data = sorted_by(tokens, "due")
    data["blocks"][1] = activity("Work", "work", "Machine")
    return data | {"resources": [{"name": "Machine", "queue": f"ORDER BY {rule}"}]}


def set_up(tokens, rule):
    data = sorted_at_resource(tokens, rule)
    data["blocks"][0]["labels"]["product"] = "randint(1, 20)"
    arrive, work = data["blocks"][0], data["blocks"][1] | {"setup": {"by": "product", "duration": 2}}
    way = [arrive | {"every": 0.25}, work, block("assign", "Note", set={"last": "work"}), sink()]
    return model(way, resources=[data["resources"][0] | {"units": 3}], variables={"last": 0})


def two_amounts(tokens):
    needs = [{"resource": "Cores", "units": "cores"}, {"resource": "Memory", "units": "memory"}]
    jobs = source(tokens, 0.01, cores="uniform(1, 8)", memory="uniform(1, 60)")
    pools = [{"name": "Cores", "units": 16}, {"name": "Memory", "units": 100}]
    return model([jobs, activity("Run", "exponential(1)", *needs), sink()], resources=pools)


def messages(tokens):
    return model(
        [source(tokens, 0.01), block("receive", "Wait", message="go"), sink()],
        [source(tokens, name="Signals"), block("send", "Send", message="go", to="any"), "Out"],
    )


def joined_by_process(tokens):
    join = activity("Join", 0, collect={"type": "join", "by": "process"})
    way = [activity("Work", 1, capacity=1), join, sink()]
    return model([source(1), block("split", "Split")], way, flows=[flow("Split", "Work", count=tokens)])


def gated(tokens, condition, step="next + 1", target="next", start=1):
    """Tokens are shuffled, and then let through a gate that reads a variable which each of them changes."""
    labels = {"number": "token.id", "line": "1 + number % 2", "turn": "ceil(number / 2)", "urgent": 0}
    gate = activity("Sort", 0, collect={"type": "gate", "open": condition})
    way = [activity("Mix", f"uniform(0, {tokens // 2})"), gate, block("assign", "Count", set={target: step}), sink()]
    return model([source(tokens, **labels), *way], variables={"next": start})


_BULKY = {"volume": "uniform(1, 9)", "weight": "10 - volume"}
_PARTS = {"kind": "if(chance(0.5), 0, randint(1, 4))", "size": "if(kind, uniform(10, 20), 30 * chance(0.5))"}
_ORDERS = {"a": "randint(1, 4)", "b": "randint(1, 4)", "kinds": "list(a, b)", "low": "uniform(5, 12)"}


def picked(tokens, where):
    """Half of the parts suit no order, and pile up at the front of the store."""
    return model(
        [source(tokens, name="Parts", **_PARTS), block("store", "Shelf")],
        [source(tokens // 3, 3, "Orders", **_ORDERS), block("pull", "Pick", from_="Shelf", where=where), sink()],
        run={"until": tokens},
    )


def backordered(tokens, where):
    """Half of the orders are for what never comes, and pile up at the front of the pullers."""
    orders = {
        "a": "if(chance(0.5), -token.id, randint(1, 4))",
        "b": "a",
        "kinds": "list(a)",
        "low": "if(a > 0, 10, 99)",
    }
    return model(
        [source(tokens // 3, 3, "Parts", kind="randint(1, 4)", size="uniform(10, 20)"), block("store", "Shelf")],
        [source(tokens, 1, "Orders", **orders), block("pull", "Pick", from_="Shelf", where=where), sink()],
        run={"until": tokens},
    )


def drained(tokens, shares_machine=False, stock=False):
    """After the end time, cases queue for a machine while many uncounted tokens are at work."""
    upkeep = [activity("Service", 1, "Machine")] if shares_machine else []
    control = source(tokens, 1, "Control", counted=False), activity("Sleep", f"uniform(1, {4 * tokens})"), *upkeep
    return model(
        [source(tokens), activity("Work", 3, "Machine"), sink()],
        [*control, "Out"],
        [source(5, 1, "Spares"), block("store", "Shelf")] if stock else [],
        resources=[{"name": "Machine", "queue": "lifo"}],
        run={"until": tokens + 1, "drain": True},
    )


LONG_QUEUES = {
    "custom check": lambda n: checked(n, "urgent OR all(passFailValues)"),
    "custom check, by room": lambda n: checked(
        n, "spaceRequiredValues[1] <= spaceAvailableValues[1] + if(urgent, 2, 0)"
    ),
    "custom check, partitions": lambda n: checked(n, "if(urgent, 1, passFailValues[1])", partition_by="bay"),
    "custom check, criteria": lambda n: checked(n, "all(passFailValues) OR token.age > 1e9", criteria="NOT urgent"),
    "two limits": lambda n: zone(n, _BULKY),
    "two limits, sorted": lambda n: zone(n, _BULKY, queue="ORDER BY weight DESC"),
    "three limits": lambda n: zone(n, {"a": "uniform(1, 7)", "b": "uniform(1, 7)", "c": "max(1, 12 - a - b)"}),
    "two limits, partitions": lambda n: zone(n, _BULKY, "bay", labels={"bay": "randint(1, 3)"}),
    "least slack": lambda n: sorted_by(n, "due - now()"),
    "least slack less work, in hours": lambda n: sorted_by(n, "rank, (due - now() - work) / 60"),
    "least slack at a resource": lambda n: sorted_at_resource(n, "due - now() - work"),
    "rank that grows with age": lambda n: sorted_by(n, "rank + token.age / 60.7 DESC"),
    "critical ratio": lambda n: sorted_at_resource(n, "(due - now()) / work"),
    "overdue first": lambda n: sorted_by(n, "due < now() DESC, work"),
    "promoted with age": lambda n: sorted_by(n, "if(token.age > 240, 9, rank) DESC"),
    "modified due date": lambda n: sorted_by(n, "rank, max(due, now() + work)"),
    "the same set-up first": lambda n: set_up(n, "product = previous DESC"),
    "least set-up, then critical ratio": lambda n: set_up(
        n, "if(product = previous, 0, product), (due - now()) / work"
    ),
    "nearest to the last": lambda n: set_up(n, "abs(work - last)"),
    "amounts of two resources": two_amounts,
    "messages for any case": messages,
    "join by process": joined_by_process,
    "gate on =": lambda n: gated(n, "number = next"),
    "gate on <= and OR": lambda n: gated(n, "urgent OR NOT number > next"),
    "gate on a difference": lambda n: gated(n, "number - next < 5"),
    "gate for each line": lambda n: gated(n, "turn = next[line]", "next[line] + 1", "next[line]", [1, 1]),
    "pull with IN": lambda n: picked(n, "kind IN (puller.a, puller.b)"),
    "pull with IN a list": lambda n: picked(n, "kind IN (puller.kinds)"),
    "pull with OR": lambda n: picked(n, "kind = puller.a OR kind = puller.b AND size > 15"),
    "pull with !=": lambda n: picked(n, "kind != 0 AND kind != puller.a"),
    "pull of a range": lambda n: picked(n, "size >= puller.low AND size <= puller.low + 15"),
    "backorders with IN": lambda n: backordered(n, "kind IN (puller.a, puller.b)"),
    "backorders with OR": lambda n: backordered(n, "kind IN (puller.kinds) OR size >= puller.low"),
    "drain": drained,
    "drain, shared machine": lambda n: drained(n, True),
    "drain, with stock": lambda n: drained(n, True, True),
}
