"""Whatever a drawing or a BPSim scenario holds, what comes out is a clear error or a model that runs."""

import io
import zipfile

import pytest

from modeler.exchange.bpmn.exporter.exporting import to_bpmn
from modeler.model.problems import ModelError
from modeler.model.scenarios.applying import applied
from tests.exchange.bpmn.exporter.test_bpsim import with_scenarios
from tests.exchange.flowcharts import test_visio as visio
from tests.exchange.flowcharts.drawings import chart, imported, line, mxfile, shape
from tests.exchange.test_fuzzing import assert_runs, each_case, spoiled

ATTRIBUTES = r'(?<==")(?!http|UTF)[^"]*(?=")'
STYLES = (
    *("rounded=1", "rhombus", "ellipse", "swimlane", "text", "group", "line", "shape=document", "shape=delay"),
    *(f"shape=mxgraph.bpmn.{name}" for name in ("task", "task;isLoopStandard=1", "gateway2;gwType=parallel")),
    *(f"shape=mxgraph.bpmn.event;symbol={name}" for name in ("timer", "message", "link", "error", "terminate")),
    *("shape=offPageConnector", "shape=process", "shape=mxgraph.bpmn.task;bpmnShapeType=subprocess;outline=eventInt"),
)
LINES = ("", "", "", "", "endArrow=none", "dashed=1", "dashed=1;startArrow=oval", "startArrow=dash")


def scribble(dice):
    def point():
        return dice.randrange(0, 700, 10), dice.randrange(0, 400, 10)

    def end():
        return f"s{dice.randrange(10)}" if dice.random() < 0.85 else point()

    def page():
        sizes, texts = ((100, 60), (100, 60), (30, 30), (500, 300)), ("", "A", "B", "Start", "End", "Do it", "2 h")
        cells = [
            shape(f"s{n}", *point(), dice.choice(STYLES), dice.choice(sizes), text=dice.choice(texts))
            for n in range(10)
        ]
        cells += [line(end(), end(), dice.choice(("", "", "No", "30%", "100%")), dice.choice(LINES)) for _ in range(11)]
        return chart("s0", *cells)

    return mxfile(A=page(), B=page())


def spoiled_visio(dice):
    shapes = visio.ENDS + visio.shape("A", "Gateway", 3) + visio.shape("L", "Swimlane", 6)
    original = zipfile.ZipFile(io.BytesIO(visio.vsdx(One=visio.page(shapes, "In>A", "A>Out", ("A>In", "5%")))))
    parts = {name: original.read(name).decode() for name in original.namelist()}
    for name in ("visio/pages/page0.xml", dice.choice(list(parts))):
        parts[name] = spoiled(parts[name], ATTRIBUTES, dice)
    return visio.archive(parts)


SCENARIOS = to_bpmn(with_scenarios()).decode()


def spoiled_scenarios(dice):
    diagram, mark, data = SCENARIOS.partition("<bpsim:BPSimData")
    return diagram + mark + spoiled(data, rf"{ATTRIBUTES}|(?<=[A-Z][:=])[\w,]+(?=[;\n])", dice)


@pytest.mark.parametrize(
    "make", [scribble, lambda dice: spoiled(scribble(dice), ATTRIBUTES, dice), spoiled_visio, spoiled_scenarios]
)
def test_spoiled_files(tmp_path, make):
    read = 0
    for dice in each_case(30):
        try:
            model = imported(tmp_path, make(dice)).model
        except ModelError as error:
            assert "chart.drawio" in str(error)
        else:
            for each in (model, *(applied(model, scenario).model for scenario in model.scenarios[:1])):
                assert_runs(each)
            read += 1
    assert read > 10
