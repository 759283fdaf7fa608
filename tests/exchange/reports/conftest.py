import pytest

from modeler.analysis.execution.workers import Workers
from modeler.exchange.reports.gathering import Held, gather
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.exchange.reports.outpatients import outpatients


@pytest.fixture(scope="session")
def report_of():
    def gathered(data):
        with Workers(1) as workers:
            return gather(take_snapshot(from_data(data)), workers, Held())

    return gathered


@pytest.fixture(scope="session")
def clinic(report_of):
    return report_of(outpatients(days=7, replications=6))
