"""Random models in which a gate, a custom check, a pull or several limits hold up a queue."""

from random import Random

from tests.engine.models import activity, block, model, sink

_LABELS = {
    "a": "randint(0, 4)",
    "b": "uniform(-2, 6)",
    "c": "randint(0, 2)",
    "colour": 'discrete("red", 1, "green", 1, "blue", 1)',
    "pair": "list(a, c)",
}
_VARIABLES = {"x": 2, "y": 1, "wanted": "red", "levels": [1, 2, 3]}


def condition(rng, own, shared, texts, lists, tests=(), depth=3):
    """The arguments list the numbers of each kind, and the texts, lists and whole tests, that it may use."""

    def number():
        one, other = rng.choice(own), rng.choice(shared)
        return rng.choice([one, one, other, other, "2", f"{one} + {other}", f"({other} - {one}) / 2", "levels[c + 1]"])

    def part():
        return condition(rng, own, shared, texts, lists, tests, depth - 1)

    if depth and rng.random() < 0.7:
        return rng.choice(["({} AND {})", "({} AND {})", "({} OR {})", "(NOT {})", "if({}, {}, {})"]).format(
            part(), part(), part()
        )
    operator = rng.choice(["=", "=", "<", "<=", ">", ">=", "!="])
    return rng.choice(
        [
            f"{number()} {operator} {number()}",
            f"{rng.choice(own)} {operator} {rng.choice(shared)}",
            f"{number()} IN ({number()}, {number()})",
            f"{number()} IN ({rng.choice(lists)})",
            f"colour {rng.choice(['=', '!=', '<'])} {rng.choice(texts)}",
            *tests,
        ]
    )


def _changes(rng, waiting_at):
    """Variables change, and so do the labels of tokens that wait."""
    settings = {"x": "randint(-1, 5)", "y": "uniform(0, 4)", "wanted": _LABELS["colour"], "levels[2]": "randint(0, 4)"}
    relabel = block("assign", "Relabel", for_=f"filter({waiting_at}, token.id % 9 = x)", set={"a": "randint(0, 4)"})
    steps = [block("assign", "Change", set=settings), *([relabel] if rng.random() < 0.4 else [])]
    return [block("source", "Clock", every=7, counted=False), *steps, sink("Changed")]


def _source(name, every, **more):
    return block("source", name, every=f"exponential({every})", labels=_LABELS | more)


def _rule(rng):
    return rng.choice(["fifo", "fifo", "lifo", "ORDER BY b", "ORDER BY c DESC, a * x", "ORDER BY a + b - now()"])


def _gate(rng):
    test = condition(rng, ["a", "b", "a * c"], ["x", "y", 'content("Gate") % 4'], ["wanted"], ["pair", "levels"])
    gate = activity("Gate", 2, capacity=1, queue=_rule(rng), collect={"type": "gate", "open": test})
    return [[_source("In", 1), gate, sink()], _changes(rng, 'tokens_at("Gate")')], {}


def _zone(rng):
    calculations = [{"name": name, "value": name} for name in "ab"]
    subsets = [
        {"name": name, "calculations": calculations}
        | rng.choice([{}, {"criteria": "c > 0"}, {"partition_by": "colour"}, {"partition_by": "c"}])
        for name in "ST"
    ]
    limits = [
        {"subset": rng.choice("ST"), "calculation": rng.choice(["a", "b", None]), "limit": rng.choice([4, 6, "x + 3"])}
        for _ in range(rng.randint(2, 4))
    ]
    zone = {"name": "Area", "subsets": subsets, "constraints": limits, "queue": _rule(rng), "max_content": 6}
    if rng.random() < 0.5:
        own, shared = ["a", "b", "spaceRequiredValues[1]"], ["x", "spaceAvailableValues[1]", "token.age / 20"]
        tests = ["all(passFailValues)", "any(passFailValues)", "passFailValues[2]", "sum(passFailValues) > 1"]
        zone["custom_check"] = condition(rng, own, shared, ["wanted"], ["pair", "currentValues"], tests, 2)
    way = [block("enter_zone", "Enter", zone="Area"), activity("Stay", 9), block("exit_zone", "Exit", zone="Area")]
    return [[_source("In", 1), *way, sink()], _changes(rng, 'tokens_at("Enter")')], {"zones": [zone]}


def _pull(rng):
    shared = ["puller.a", "puller.b", "puller.extra", rng.choice(["x", "puller.c"])]
    where = condition(rng, ["a", "b", "extra"], shared, ["puller.colour"], ["pair", "puller.pair"])
    most = rng.choice([1, 1, "c + 1"])
    pull = block("pull", "Pick", from_="Shelf", where=where, max=most, queue=_rule(rng))
    return [
        [_source("Parts", rng.choice([1, 4]), extra="a - 1"), block("store", "Shelf", queue=_rule(rng))],
        [_source("Other parts", 6), "Shelf"],
        [_source("Orders", 2, extra="c"), pull, sink()],
        _changes(rng, f'tokens_at("{rng.choice(["Shelf", "Pick"])}")'),
    ], {}


def random_queue(seed, until=120):
    rng = Random(seed)
    chains, fields = (_gate, _zone, _pull)[seed % 3](rng)
    return model(*chains, variables=_VARIABLES, run={"until": until}, **fields)
