"""Whether models made from event logs predict what one more unit does: `python -m tests.benchmarks.what_ifs`.

Each example writes one long log. Its busiest pool then gets one more unit, in the example and in the model that is
made from the log alone. The figures are mean cycle times in minutes. Names of examples may be given.
"""

import sys
import tempfile
from pathlib import Path
from statistics import fmean

import modeler
from modeler.analysis.replications import whole_run
from modeler.engine.simulation import Simulation
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from modeler.exchange.logs.writing import event_log_watcher
from modeler.model.snapshot import take_snapshot

EXAMPLES = Path(__file__).parents[2] / "resources" / "examples"
WEEKS = {
    "bank": 6,
    "loan-office": 400,
    "loan-process": 200,
    "invoice-approval": 100,
    "outpatient-clinic": 30,
    "emergency-department": 12,
    "workshop": 12,
    "job-shop": 20,
}
TOLERANCE = 0.25


def write_log(study, path):
    model = study.changed(replications=1).model
    with path.open("w", encoding="utf-8") as file, Simulation(take_snapshot(model), 1) as simulation:
        whole_run(simulation, lambda _: None, [event_log_watcher(file, model)])
    return path


def cycle_time(study, replications):
    """In seconds, and the results of the first replication."""
    runs = []
    for replication in range(1, replications + 1):
        with Simulation(take_snapshot(study.model), replication) as simulation:
            runs.append(simulation.run().statistics)
    return fmean(run["cases"]["cycle_time"]["mean"] for run in runs) * study.model.unit_seconds, runs[0]


def with_one_more(study, name, lane=None):
    data = study.to_data()
    pool = next(resource for resource in data["resources"] if resource["name"] == name)
    pool = next(each for each in pool["allocations"] if each["lane"] == lane) if lane else pool
    pool["units"] = f"{pool.get('units', 1)} + 1"
    return modeler.build(data)


def busiest_pool(model, results):
    """Its resource's name, its lane or None, and an activity that it does."""
    loads = {}
    for block in model.blocks:
        for request in getattr(block, "resources", ()):
            if request.resource:
                figures = results["resources"][request.resource]
                lane = block.lane if model.by_name[request.resource].allocations else None
                load = (figures["allocations"][lane] if lane else figures)["utilization"]
                loads.setdefault((request.resource, lane), (load, block.name))
    pool = max(loads, key=loads.get)
    return *pool, loads[pool][1]


def what_if(name, weeks, replications, folder):
    """The pool, and the cycle times in seconds before and after: the example's, and those of the model from its log."""
    true = modeler.load(EXAMPLES / f"{name}.pflow")
    true = true.changed(until=weeks * 7 * 86400 / true.model.unit_seconds, warmup=0)
    found = modeler.Study(discover(load_log(write_log(true, folder / f"{name}.csv"))[0]).model, folder)
    before, results = cycle_time(true, replications)
    resource, lane, activity = busiest_pool(true.model, results)
    request = found.model.by_name[activity].resources[0]
    changed = with_one_more(true, resource, lane), found, with_one_more(found, request.resource or request.any_of[0])
    return resource, before, *(cycle_time(study, replications)[0] for study in changed)


def main():
    print(f"{'Example':<22}{'Pool':<15}{'Minutes':>9}{'Change':>9}{'From log':>10}{'Change':>9}{'Error':>7}")
    errors = []
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or WEEKS:
            pool, *times = what_if(name, WEEKS[name], 10, Path(folder))
            before, after, ours, ours_after = (seconds / 60 for seconds in times)
            errors.append((ours_after - ours) / (after - before) - 1)
            figures = f"{before:9.1f}{after - before:9.1f}{ours:10.1f}{ours_after - ours:9.1f}{errors[-1]:7.0%}"
            print(f"{name:<22}{pool:<15}{figures}", flush=True)
    print(f"{sum(abs(error) <= TOLERANCE for error in errors)} of {len(errors)} are within {TOLERANCE:.0%}.")


if __name__ == "__main__":
    main()
