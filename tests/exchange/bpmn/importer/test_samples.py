import pytest
from msgspec.structs import replace

from modeler.engine.reporting.growing_queues import growing_queue_in
from modeler.exchange.bpmn.exporter.exporting import to_bpmn
from modeler.exchange.bpmn.importer.importing import import_bpmn
from tests.exchange.bpmn.diagrams import imported, outcome
from tests.exchange.samples import SAMPLES

OVERLOADED = {"Credit_Application_Simulation": ["Credit_Officer_1"]}
"""This officer gets 16 assessments of 20 minutes a day, and works four hours."""


@pytest.mark.parametrize(
    "path", sorted(SAMPLES.glob("bpmn/*/*.bpmn")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_sample_runs_and_finishes_cases_also_after_export(path, tmp_path):
    model = import_bpmn(path).model
    again = replace(imported(tmp_path, to_bpmn(model)).model, run=model.run)  # BPSim cannot let cases finish.
    for version in (model, again):
        results = outcome(version)
        assert list(map(growing_queue_in, results.warnings)) == OVERLOADED.get(path.stem, [])
        assert results.statistics["cases"]["finished"] > 0
