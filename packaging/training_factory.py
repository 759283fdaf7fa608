"""A made-up factory that is driven by tables, as large models are and the examples are not."""

from itertools import pairwise
from random import Random
from typing import Any

FAMILIES, STEPS, LOAD, LOTS_APART = 40, 240, 0.8, 20
_BY_SETUP = "ORDER BY timed DESC, if(setup = previous, 0, setup_time), rank DESC"


def _of_step(column: str) -> str:
    return f'lookup("Steps", step, "{column}")'


def _way(family: int) -> str:
    return {0: "Batch", 1: "Same tool"}.get(family % 20, "Process")


def _tables() -> list[dict[str, Any]]:
    draw, work, steps = Random(1), [0.0] * FAMILIES, []
    for step in range(1, STEPS + 1):
        family = draw.randrange(FAMILIES)
        lots, has_setups = 4 if _way(family) == "Batch" else 1, family % 10 == 2
        minutes, share = lots * draw.randrange(10, 80), draw.choice([1, 1, 1, 0.5])
        setup, setup_time = (f"gas {step % 3}", 15) if has_setups else ("none", 0)
        work[family] += share * (minutes / lots + setup_time / 3)
        steps.append(
            [step, f"Tool {family}", _way(family), share, minutes, lots, setup, setup_time, int(step % 9 == 0)]
        )
    steps.append([STEPS + 1, "", "Out", 1, 0, 1, "none", 0, 0])
    tools = [[f"Tool {family}", int(minutes / LOTS_APART / LOAD) + 1] for family, minutes in enumerate(work)]
    columns = ["step", "tool", "way", "share", "minutes", "lots", "setup", "setup_time", "timed"]
    return [
        {"name": "Steps", "columns": columns, "rows": steps},
        {"name": "Tools", "columns": ["tool", "count"], "rows": tools[::2]},
        {"name": "Other tools", "columns": ["tool", "count"], "rows": tools[1::2]},
    ]


def _families(table: str, queue: str, maintenance: dict[str, Any]) -> dict[str, Any]:
    breakdowns = {"every": "exponential(8000)", "repair": "exponential(200)", "basis": "clock"}
    failures = [breakdowns, {"repair": "uniform(200, 300)", "planned": True, "stagger": True, **maintenance}]
    return {"name": f"All {table}", "for_each": table, "units": "row.count", "queue": queue, "failures": failures}


def factory(has_minimum_runs: bool) -> dict[str, Any]:
    """Returns the model as a file would hold it."""
    labels = {"step": 0, "rank": "discrete(1, 19, 2, 1)", "product": 'discrete("plain", 2, "coated", 1)'}
    read = {name: _of_step(name) for name in ("tool", "setup", "setup_time", "timed")}
    read["minutes"] = f"{_of_step('minutes')} * uniform(0.95, 1.05)"
    work = {"kind": "activity", "duration": "minutes", "resources": [{"resource": "tool"}], "suspendable": True}
    setup = {"by": "setup", "duration": "setup_time", **({"min_run": 3} if has_minimum_runs else {})}
    wafers = "25 * max(1, count(token.children))"
    blocks = [
        {"kind": "source", "name": "Lots", "every": LOTS_APART, "labels": labels},
        {"kind": "assign", "name": "Next", "set": {"step": "step + 1"}},
        {"kind": "assign", "name": "Read", "set": read},
        {"kind": "decide", "name": "Which way?", "go_to": _of_step("way")},
        {**work, "name": "Process", "setup": setup},
        {**work, "name": "Batch", "collect": {"type": "batch", "size": _of_step("lots"), "by": "step"}},
        {**work, "name": "Same tool", "resources": [{"resource": "tool", "as": "lens"}]},
        {**work, "name": "Again", "duration": 2, "resources": [{"resource": "tool", "same_as": "lens"}]},
        {"kind": "unbatch", "name": "Unbatch"},
        {"kind": "activity", "name": "Move", "duration": "max(2, minutes / 10) + uniform(4, 6)"},
        {"kind": "sink", "name": "Out"},
    ]
    flows = [{"from": "Next", "to": "Next", "when": f"NOT chance({_of_step('share')})"}]
    for path in (
        ("Lots", "Next", "Read", "Which way?", "Process", "Move", "Next"),
        ("Which way?", "Batch", "Unbatch", "Move"),
        ("Which way?", "Same tool", "Again", "Move"),
        ("Which way?", "Out"),
    ):
        flows += [{"from": start, "to": end} for start, end in pairwise(path)]
    return {
        "format": 1,
        "name": "Factory",
        "run": {"until": 40_000},
        "statistics_by": ["product"],
        "blocks": blocks,
        "flows": flows,
        "resources": [
            _families("Tools", _BY_SETUP, {"basis": "count", "every": 5000, "amount": wafers}),
            _families("Other tools", "ORDER BY rank DESC", {"basis": "busy", "every": 9000}),
        ],
        "tables": _tables(),
    }
