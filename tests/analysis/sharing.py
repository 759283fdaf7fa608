"""Experiments to share among workers."""

from array import array
from dataclasses import replace

import modeler
from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.scenarios import compare_scenarios
from modeler.model.data.loader import Arrivals, Data
from modeler.model.snapshot import take_snapshot
from tests.analysis.queues import clinic_data


def snapshot_of(**options):
    return take_snapshot(
        modeler.build(clinic_data(**options) | {"sweeps": [{"variable": "nurses", "from": 4, "to": 5}]}).model
    )


def with_rows(rows, **options):
    """As if the arrivals had been read from a file."""
    data = clinic_data(**options)
    data["blocks"][0] = {"kind": "source", "name": "Patients", "rows": [{"time": 0}]}
    arrivals = Arrivals(array("d", range(0, 4 * rows, 4)), {})
    return replace(take_snapshot(modeler.build(data).model), data=Data({"Patients": arrivals}))


def compared(snapshot, **options):
    with Workers(**options) as workers:
        return compare_scenarios(snapshot, workers)
