import pytest

from modeler.analysis.experiments.added_capacity import reliefs_for
from modeler.analysis.results.findings import findings
from modeler.model.storage.reading import from_data
from tests.engine.blocks.test_conveyors import belt, machine
from tests.engine.models import block, model, results, sink


def line(speed, duration):
    source = block("source", "In", every="exponential(2.2)")
    return model([source, belt(speed=speed), machine(duration), sink()], run={"until": 2000})


@pytest.mark.parametrize(("speed", "duration", "name"), [(1, 0.5, "Belt"), (4, 2, "Machine")])
def test_the_bottleneck_is_the_belt_only_if_it_is_not_held_up(speed, duration, name):
    data = line(speed, duration)
    assert f"The bottleneck is {name}" in str(list(findings(from_data(data), results(data))))


def test_a_faster_belt_is_tried():
    data = line(1, 0.5)
    assert "Belt 25% faster" in str(reliefs_for(from_data(data), results(data).statistics))
