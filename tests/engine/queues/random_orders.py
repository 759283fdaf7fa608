"""Queues with random live sort keys, at each kind of place that has a queue rule."""

from random import Random

from tests.engine.models import activity, block, flow, model, sink
from tests.engine.queues.long_queues import source

_LABELS = {
    "due": "now() + uniform(-20, 60)",
    "size": "randint(1, 3)",
    "work": "uniform(0.5, 3)",
    "kind": 'discrete("a", 1, "b", 1, "c", 1)',
    "gain": "randint(-2, 2)",
    "priority": "chance(0.1)",
}
_VALUES = ("due", "size", "work", "gain", "now()", "token.age", "level", 'content("Work")', "2", "kind = last")


def _number(draw, depth):
    if not depth or draw.random() < 0.15:
        return f"({draw.choice(_VALUES)})"
    one, other, third = (_number(draw, depth - 1) for _ in range(3))
    forms = [f"({one} {sign} {other})" for sign in ("+", "-", "*", "<", ">=", "=", "AND", "OR")]
    forms += [f"{name}({one})" for name in ("abs", "floor", "-", "round")] + [f"(NOT {one})", f"({one} / work)"]
    forms += [f"min({one}, {other})", f"max({one}, {other}, {third})", f"if({one} > {other}, {third}, {one})"]
    return draw.choice([*forms, f"({one} / (gain + 0.5))", f"({one} % 3)"])


def random_order(seed):
    draw = Random(seed)
    keys = [_number(draw, draw.randint(1, 3)) for _ in range(draw.randint(1, 4))]
    keys += ['if(kind = last, "", kind)'] * (draw.random() < 0.3)
    rule = "ORDER BY " + ", ".join(key + draw.choice(("", " DESC")) for key in draw.sample(keys, len(keys)))
    strict, fields = {"enforce_order": draw.random() < 0.3}, {}
    match draw.choice(("activity", "gate", "zone", "resource", "two resources", "preemption")):
        case "activity":
            way = [activity("Work", "work", capacity=2, queue=rule, max_wait=90)]
            fields = {"flows": [flow("Work", "Out", "timeout")]}
        case "gate":
            way = [activity("Work", "work", capacity=2, queue=rule, collect={"type": "gate", "open": "gain < level"})]
        case "zone":
            subset = {"name": "All", "calculations": [{"name": "Size", "value": "size"}]}
            limit = {"subset": "All", "calculation": "Size", "limit": 4}
            fields = {"zones": [{"name": "Z", "queue": rule, "subsets": [subset], "constraints": [limit], **strict}]}
            way = [
                block("enter_zone", "Enter", zone="Z"),
                activity("Work", "work"),
                block("exit_zone", "Exit", zone="Z"),
            ]
        case place:
            needs = [{"resource": "R", "units": "size"}] + [{"resource": "S", "units": "work"}] * ("two" in place)
            fields = {"resources": [{"name": name, "units": 4, "queue": rule, **strict} for name in "RS"]}
            way = [activity("Work", "work", *needs, preempt=place == "preemption")]
    note = block("assign", "Note", set={"level": "work", "last": "kind"})
    return model([source(150, 0.3, **_LABELS), *way, note, sink()], variables={"level": 1, "last": "a"}, **fields)
