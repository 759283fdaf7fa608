import json

import pytest

from tests.exchange.bpmn.diagrams import document, steps
from tests.exchange.commands import modeler
from tests.exchange.flowcharts.drawings import chart, mxfile
from tests.exchange.samples import SAMPLES


def test_a_diagram_is_imported_checked_run_and_exported(tmp_path):
    (diagram := tmp_path / "d.bpmn").write_text(document(steps("start>A>end")))
    status, printed = modeler("import", diagram)
    assert (status, 'Assumed: Activity "A": it takes' in printed) == (0, True)
    assert modeler("check", model := tmp_path / "d.pflow") == (0, "No problems.\n")
    assert json.loads(modeler("run", model, "--json")[1])["statistics"]["cases"]["finished"] > 0
    assert modeler("export", model, "-o", tmp_path / "copy.bpmn")[0] == 0
    assert 'name="A"' in (tmp_path / "copy.bpmn").read_text()


def test_a_drawing_s_page_and_branches_are_options(tmp_path):
    (drawing := tmp_path / "d.drawio.svg").write_text(mxfile(Old=chart("A>B"), New=chart("A>B; A>C")))
    assert 'Imported with --page "Old". It can also be: "New".' in modeler("import", drawing)[1]
    status, printed = modeler("import", drawing, "--page", "New", "--branches", "one", "--replace")
    assert (status, '50% go to "B", 50% go to "C"' in printed) == (0, True)
    assert modeler("check", tmp_path / "d.pflow") == (0, "No problems.\n")
    assert modeler("import", drawing, "--scenario", "New", "--replace")[0] == 2


def test_an_import_replaces_nothing_that_it_was_not_told_to(tmp_path):
    (diagram := tmp_path / "d.bpmn").write_text(text := document(steps("start>A>end")))
    (model := tmp_path / "d.pflow").write_text("mine")
    assert [modeler("import", diagram, *options)[0] for options in ((), ("-o", diagram))] == [2, 2]
    assert (model.read_text(), diagram.read_text()) == ("mine", text)


@pytest.mark.parametrize("name", ["none.bpmn", "none.csv"])
def test_a_missing_file(tmp_path, name):
    status, printed = modeler("import", tmp_path / name)
    assert (status, printed.startswith(f"error: Cannot read {tmp_path / name}: ")) == (2, True)


@pytest.mark.skipif(not SAMPLES.exists(), reason="needs the samples")
def test_sample_rates_bring_their_expected_arrivals(tmp_path):
    rates = {"period": 60, "file": str(file := SAMPLES / "tables" / "ed_arrivals.csv")}
    blocks = [{"kind": "source", "name": "In", "rates": rates}, {"kind": "sink", "name": "Out"}]
    model = {"format": 1, "run": {"until": 100 * 24 * 60}, "blocks": blocks, "flows": [{"from": "In", "to": "Out"}]}
    (path := tmp_path / "m.pflow").write_text(json.dumps(model))
    expected = 100 * sum(float(line.split(",")[1]) for line in file.read_text().split()[1:])
    created = json.loads(modeler("run", path, "--json")[1])["statistics"]["cases"]["created"]
    assert created == pytest.approx(expected, rel=0.02)
