"""Makes a model from a log and runs it, to set its cycle times beside the log's."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from modeler.analysis.results.headline import headline
from modeler.engine.simulation import Simulation
from modeler.exchange.imported import Compared, Imported
from modeler.exchange.logs.discovery import LIMITS, cycle_times, discover
from modeler.exchange.logs.log import Log
from modeler.model.model import Model
from modeler.model.snapshot import take_snapshot

_ENOUGH_EVENTS = 200_000
_PERCENTILES = {"Median": 50, "90th percentile": 90, "95th percentile": 95}


def compared(log: Log) -> Imported:
    """Makes a model from a log, and runs it to compare their cycle times. Raises `RunError`."""
    imported = discover(log)
    return replace(imported, comparison=tuple(_cycle_times(log, imported.model)), limits=LIMITS)


def _cycle_times(log: Log, model: Model) -> list[Compared]:
    """Compares cycle times, in the model's time unit. The simulated figures are means over replications."""
    snapshot, tallies = take_snapshot(model), []
    replications = min(model.run.replications, 1 + _ENOUGH_EVENTS // len(log))
    for replication in range(1, replications + 1):
        with Simulation(snapshot, replication) as simulation:
            tallies.append(headline(simulation.run()).statistics["cases"]["cycle_time"])
    logged = cycle_times(log, model.time_unit)
    rows = [Compared("Mean", fmean(logged), fmean(tally["mean"] for tally in tallies))]
    for figure, percent in _PERCENTILES.items():
        observed = float(np.percentile(logged, percent, method="inverted_cdf"))
        rows.append(Compared(figure, observed, fmean(tally[f"p{percent}"] for tally in tallies)))
    return rows
