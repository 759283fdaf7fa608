"""The SMT2020 wafer fab from its tables: `python -m tests.benchmarks.wafer_fab FOLDER [--save FILE]`.

FOLDER holds one set of the testbed, as tab-separated text. The model has the same shapes for any set. Each of its four
tables is a few columns of the testbed's, joined and put in minutes. It prints the published figures of the high-volume
set beside its own: mean cycle times in days, of lots that start in the second of two years from an empty fab, and
availabilities in percent.
"""

import argparse
import csv
from pathlib import Path

import modeler

WAFERS = 25
MINUTES = {"min": 1, "hr": 60, "day": 1440, "pieces": 1, "": 1}
YEAR = 365 * MINUTES["day"]
CYCLE_TIMES = {"Lot_3": 53.0, "Lot_4": 28.7, "HotLot_3": 32.0, "HotLot_4": 18.4}
AVAILABILITIES = {"Litho_FE_92": 86.3, "Implant_128": 81.0}


def read(folder, name):
    with (folder / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def minutes(row, column, unit):
    return float(row[column] or 0) * MINUTES[row[unit]]


def table(name, rows):
    return {"name": name, "columns": list(rows[0]), "rows": [list(row.values()) for row in rows]}


def times(step, tool):
    """The range of the step's work, the fixed time of the tool if it has one, and what lot and tool take besides."""
    pieces = WAFERS if step["PTPER"] == "per_piece" and not step["PartInterval"] else 1
    mean, width = (pieces * minutes(step, column, "PTUNITS") for column in ("PTIME", "PTIME2"))
    part = minutes(step, "PartInterval", "PartIntUnits")
    mean += (WAFERS - 1) * part
    handling = minutes(tool, "LTIME", "LTUNITS") + minutes(tool, "ULTIME", "ULTUNITS")
    return {
        "least": mean - width / 2,
        "most": mean + width / 2,
        "interval": WAFERS * part or minutes(step, "BatchInterval", "BatchIntUnits"),
        "lot_handling": handling,
        "tool_handling": 0 if float(tool["STNCAP"] or 1) == 2 else handling,
    }


def route_rows(route, first, tools, setups, min_runs):
    """A row for each step, numbered on from `first`, and a last one that leads out."""
    tied = {number for step in route if step["SVESTN"] for number in (step["STEP"], step["FORSTEP"])}
    timed = {n for step in route if step["STEP_CQT"] for n in range(int(step["STEP"]) + 1, int(step["STEP_CQT"]) + 1)}
    rows = []
    for step, following in zip(route, [*route[1:], route[-1]], strict=True):
        tool, setup = step["STNFAM"], step["SETUP"]
        way = "Batch" if step["BATCHMX"] else "Set up" if setup else "Process"
        rows.append(
            {
                "step": first + len(rows),
                "tool": tool,
                "way": f"Same {tool}" if step["STEP"] in tied else way,
                "share": float(step["StepPercent"] or 100) / 100,
                **times(step, tools[tool]),
                "moves": int(tools[tool]["STNFAMLOC"] == tools[following["STNFAM"]]["STNFAMLOC"]),
                "lots": int(step["BATCHMX"] or WAFERS) // WAFERS,
                "setup": setup,
                "setup_time": minutes(step, "STIME", "STUNITS") or setups.get(setup, 0),
                "min_run": min_runs.get(setup, 1),
                "timed": int(int(step["STEP"]) in timed),
                "rework": float(step["REWORK"] or 0) / 100,
                "back_to": first - 1 + int(step["RWKSTEP"] or 1),
            }
        )
    return [*rows, rows[-1] | {"step": first + len(rows), "way": "Out", "share": 1}]


def stop_tables(folder):
    breakdowns = {row["DOWNCALNAME"]: row for row in read(folder, "downcal.txt")}
    plans = {row["PMCALNAME"]: row for row in read(folder, "pmcal.txt")}
    by_area, by_tool = [], []
    for row in read(folder, "attach.txt"):
        if row["CALTYPE"] == "down":
            rule = breakdowns[row["CALNAME"]]
            mttf, mttr = minutes(rule, "MTTF", "MTTFUNITS"), minutes(rule, "MTTR", "MTTRUNITS")
            by_area.append({"area": row["RESNAME"], "mttf": mttf, "mttr": mttr})
            continue
        rule = plans[row["CALNAME"]]
        mean, width = (minutes(rule, column, "MTTRUNITS") for column in ("MTTR", "MTTR2"))
        by_tool.append(
            {
                "tool": row["RESNAME"],
                "by": "wafers" if rule["MTBPMUNITS"] == "pieces" else "calendar",
                "every": minutes(rule, "MTBPM", "MTBPMUNITS"),
                "first": minutes(row, "FOA", "FOAUNITS"),
                "least": mean - width / 2,
                "most": mean + width / 2,
            }
        )
    return table("Breakdowns", by_area), table("Maintenance", by_tool)


def cell(column):
    return f'lookup("Steps", step, "{column}")'


def tool_families(basis):
    """`basis` is what counts towards breakdowns and maintenance by the calendar."""
    planned = {"every": "row.every", "first": "row.first", "repair": "uniform(row.least, row.most)"}
    planned |= {"planned": True, "stagger": True, "in_progress": "finish", "for_each": "Maintenance"}
    return {
        "name": "Tool families",
        "category": "machine",
        "for_each": "Tools",
        "units": "row.count",
        "queue": "ORDER BY timed DESC, if(setup = previous, 0, setup_time), rank DESC",
        "failures": [
            {
                "every": "exponential(row.mttf)",
                "repair": "exponential(row.mttr)",
                "basis": basis,
                "for_each": "Breakdowns",
                "where": 'row.area = lookup("Tools", name, "area")',
            },
            planned | {"basis": basis, "where": 'row.tool = name AND row.by = "calendar"'},
            planned
            | {"basis": "count", "amount": f"{WAFERS} * max(1, count(token.children))"}
            | {"where": 'row.tool = name AND row.by = "wafers"'},
        ],
    }


def activity(name, request=None, **fields):
    resources = [{"resource": "tool"} | (request or {})]
    return {"kind": "activity", "name": name, "duration": "on_tool", "resources": resources, **fields}


def diagram(orders, first_steps, tied_ways):
    """The blocks and the flows."""
    sources = [
        {
            "kind": "source",
            "name": order["LOT"],
            "every": minutes(order, "REPEAT", "RUNITS"),
            "labels": {
                "lot": f'"{order["LOT"]}"',
                "step": first_steps[order["PART"]] - 1,
                "rank": int(order["PRIOR"]),
                "reworked": 0,
            },
        }
        for order in orders
    ]
    labels = {"step": "step + 1"} | {column: cell(column) for column in ("tool", "setup", "setup_time", "timed")}
    labels["work"] = f"uniform({cell('least')}, {cell('most')})"
    labels["on_tool"] = f"if({cell('interval')} > 0, {cell('interval')}, work) + {cell('tool_handling')}"
    single = [
        activity("Process"),
        activity("Set up", setup={"by": "setup", "duration": "setup_time", "min_run": cell("min_run")}),
        *(activity(way, {"as": f"lens_{n}", "same_as": f"lens_{n}"}) for n, way in enumerate(tied_ways, 1)),
    ]
    rest = f"max(0, work + {cell('lot_handling')} - on_tool) + {cell('moves')} * uniform(6.25, 8.75)"
    blocks = [
        *sources,
        {"kind": "assign", "name": "Next step", "set": labels},
        {"kind": "decide", "name": "Which way?", "go_to": f'if(chance({cell("share")}), {cell("way")}, "Next step")'},
        *single,
        activity("Batch", collect={"type": "batch", "size": cell("lots"), "by": "step"}),
        {"kind": "unbatch", "name": "Unbatch"},
        {"kind": "activity", "name": "Finish and move", "duration": rest},
        {"kind": "assign", "name": "Rework", "set": {"reworked": "step", "step": f"{cell('back_to')} - 1"}},
        {"kind": "sink", "name": "Out"},
    ]
    ways = [block["name"] for block in single]
    pairs = [
        *((source["name"], "Next step") for source in sources),
        ("Next step", "Which way?"),
        *(("Which way?", way) for way in (*ways, "Batch", "Out", "Next step")),
        ("Batch", "Unbatch"),
        *((way, "Finish and move") for way in (*ways, "Unbatch")),
        ("Finish and move", "Next step"),
        ("Rework", "Next step"),
    ]
    rework = {"from": "Finish and move", "to": "Rework", "when": f"step > reworked AND chance({cell('rework')})"}
    return blocks, [rework, *({"from": start, "to": end} for start, end in pairs)]


def wafer_fab(folder, busy_stops=False):
    """The fields of the model's file. Super-hot lots are left out, as in the published run."""
    tools = {row["STNFAM"]: row for row in read(folder, "tool.txt.1l")}
    setups = {row["NEWSETUP"]: minutes(row, "STIME", "STUNITS") for row in read(folder, "setup.txt")}
    min_runs = {row["SETUP"]: int(row["MINRUN"]) for row in read(folder, "setupgrp.txt")}
    steps, first_steps = [], {}
    for part in read(folder, "part.txt"):
        first_steps[part["PART"]] = len(steps) + 1
        steps += route_rows(read(folder, part["ROUTEFILE"]), len(steps) + 1, tools, setups, min_runs)
    orders = [order for order in read(folder, "order.txt") if not order["LOT"].startswith("Super")]
    blocks, flows = diagram(orders, first_steps, sorted({s["way"] for s in steps if s["way"].startswith("Same")}))
    families = [{"tool": name, "count": float(row["STNQTY"]), "area": row["STNGRP"]} for name, row in tools.items()]
    return {
        "name": "Wafer fab",
        "case_name": "lot",
        "run": {"until": 2 * YEAR, "warmup": YEAR},
        "statistics_by": ["lot"],
        "blocks": blocks,
        "flows": flows,
        "resources": [tool_families("busy" if busy_stops else "clock")],
        "tables": [table("Steps", steps), table("Tools", families), *stop_tables(folder)],
    }


def figures(results):
    by_lot = results.all_cases.statistics["by"]["lot"]
    days = [by_lot[lot]["cases"]["cycle_time"]["mean"] / MINUTES["day"] for lot in CYCLE_TIMES]
    return [*days, *(100 * results.statistics["resources"][tool]["availability"] for tool in AVAILABILITIES)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--save", type=Path, help="write the model to this file, and do not run it")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--busy-stops", action="store_true", help="as in the published run, no idle tool stops")
    arguments = parser.parse_args()
    study = modeler.build(wafer_fab(arguments.folder, arguments.busy_stops)).changed(seed=arguments.seed)
    if arguments.save:
        study.save(arguments.save)
        return
    for (name, published), ours in zip((CYCLE_TIMES | AVAILABILITIES).items(), figures(study.run()), strict=True):
        print(f"{name:<14}{published:7.1f}{ours:7.1f}{ours / published - 1:+7.0%}")


if __name__ == "__main__":
    main()
