import pytest

from modeler.exchange.bpmn.exporter.exporting import to_bpmn
from modeler.exchange.bpmn.importer.importing import import_bpmn
from tests.exchange.bpmn.diagrams import imported, outcome
from tests.exchange.samples import SAMPLES


@pytest.mark.parametrize(
    "path", sorted(SAMPLES.glob("bpmn/*/*.bpmn")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_sample_runs_and_finishes_cases_also_after_export(path, tmp_path):
    model = import_bpmn(path).model
    for version in (model, imported(tmp_path, to_bpmn(model)).model):
        results = outcome(version)
        assert results.warnings == []
        assert results.statistics["cases"]["finished"] > 0
