"""Small models whose logs are turned into models again."""

import csv
from itertools import pairwise
from pathlib import Path

import modeler
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from modeler.model.loads.means import Means
from tests.benchmarks.what_ifs import write_log

WEEKDAYS = ["mon", "tue", "wed", "thu", "fri"]
OFFICE = {"name": "Office", "weekly": [{"days": WEEKDAYS, "from": "09:00", "to": "17:00"}]}


def source(every, limit, **fields):
    return {"kind": "source", "name": "In", "every": every, "limit": limit, **fields}


def activity(name, duration, resource=None, **fields):
    requests = [{"resource": resource}] * bool(resource)
    return {"kind": "activity", "name": name, "duration": duration, "resources": requests, **fields}


def study(blocks, flows=None, **fields):
    """Each flow is its ends and its other fields. By default the blocks are in a row, which ends at "Out"."""
    blocks = [*blocks, {"kind": "sink", "name": "Out"}]
    flows = flows or [(one["name"], other["name"]) for one, other in pairwise(blocks)]
    flows = [{"from": start, "to": end, **dict(*rest)} for start, end, *rest in flows]
    return modeler.build({"format": 1, "blocks": blocks, "flows": flows, **fields})


def with_units(model, name, units):
    data = model.to_data()
    next(resource for resource in data["resources"] if resource["name"] == name)["units"] = units
    return modeler.build(data)


def plain_log(true, folder, without=(), keep=lambda row: True):
    """The model's log as a business has it: it says neither when work was ready nor to which pool a unit belongs."""
    with write_log(true, folder / "run.csv").open(encoding="utf-8") as file:
        rows = [row | {"resource": row["unit"]} for row in csv.DictReader(file) if keep(row)]
    headings = [each for each in rows[0] if each not in ("enabled_timestamp", "unit", "completed", *without)]
    with (folder / "log.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, headings, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return load_log(folder / "log.csv")[0]


def rediscovered(true, folder, **options):
    return discover(plain_log(true, folder, **options)).model


def mean_minutes(model, expression):
    return Means(model).of(expression or 0) * model.unit_seconds / 60


def hours_of(model, element):
    return [(list(shift.days), shift.from_, shift.to) for shift in model.by_name[element.schedule].weekly]


def cycle_minutes(model, replications=4):
    """Of a `Study` or a `Model`."""
    model = as_study(model)
    statistics = model.changed(replications=replications).run().statistics
    return statistics["cases"]["cycle_time"]["mean"] * model.model.unit_seconds / 60


def as_study(model):
    return model if isinstance(model, modeler.Study) else modeler.Study(model, Path())


def cycle_figures(model, *figures):
    """In minutes, such as "mean" and "p90"."""
    times = as_study(model).changed(replications=4).run().statistics["cases"]["cycle_time"]
    return [times[figure] * as_study(model).model.unit_seconds / 60 for figure in figures]


def minutes_by(label, model):
    """The mean cycle time for each value of a label."""
    built = modeler.build(as_study(model).to_data() | {"statistics_by": [label]}).changed(replications=4)
    groups = built.run().statistics["by"][label]
    return {kind: each["cases"]["cycle_time"]["mean"] * built.model.unit_seconds / 60 for kind, each in groups.items()}


def gain_minutes(model, resource, replications=8):
    """By how much one more unit shortens the mean cycle time."""
    model = as_study(model)
    more = with_units(model, resource, model.model.by_name[resource].units + 1)
    return cycle_minutes(model, replications) - cycle_minutes(more, replications)
