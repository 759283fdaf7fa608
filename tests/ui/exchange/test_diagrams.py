from PySide6.QtWidgets import QComboBox, QMessageBox

from modeler.model.storage.reading import from_data
from modeler.ui.exchange.diagram_dialog import DiagramDialog
from tests.exchange.bpmn.exporter.test_bpsim import office
from tests.exchange.bpmn.parameters.test_bpsim_scenarios import THREE
from tests.exchange.flowcharts.drawings import chart, mxfile
from tests.ui.driving import answering, choose
from tests.ui.exchange.test_exchange import choosing, drop_file, in_dialogs, ok


def picking(option, index):
    def pick(dialog):
        combo = dialog.findChild(QComboBox, option)
        assert combo.isVisible()
        combo.activated.emit(index)

    return DiagramDialog, pick


def test_the_preview_asks_for_the_page_and_for_what_branches_mean(window, tmp_path):
    (path := tmp_path / "d.drawio").write_text(mxfile(Old=chart("A>B"), New=chart("A>B; A>C")))
    with in_dialogs(picking("page", 1), picking("branches", 1), (DiagramDialog, ok)):
        drop_file(window, path)
    assert [(flow.to, flow.chance) for flow in window.document.model.flows_from["Choice"]] == [("B", 0.5), ("C", 0.5)]


def test_the_preview_asks_for_the_base_scenario_and_can_be_cancelled(window, tmp_path):
    (path := tmp_path / "d.bpmn").write_text(THREE)
    before = window.document.model
    with in_dialogs((DiagramDialog, DiagramDialog.reject)):
        drop_file(window, path)
    assert window.document.model is before
    with in_dialogs(picking("scenario", 2), (DiagramDialog, ok)):
        drop_file(window, path)
    assert [scenario.name for scenario in window.document.model.scenarios] == ["As is", "staffed"]


def test_a_dropped_file_of_another_tool_is_named(window, tmp_path):
    (path := tmp_path / "d.xpdl").write_text("<Package/>")
    with answering("OK") as texts:
        drop_file(window, path)
    assert "it is an XPDL file" in texts[0]


def test_an_export_says_what_it_leaves_out(window, tmp_path):
    window.document.load(from_data({"format": 1, **office(wage=9)}))
    texts = []
    with in_dialogs(
        choosing(path := tmp_path / "d.bpmn"), (QMessageBox, lambda box: texts.append(box.text()) or box.accept())
    ):
        choose(window, "File/Export", "Diagram as BPMN")
    assert b"<bpsim:Scenario" in path.read_bytes()
    assert 'wage of "Clerk"' in texts[0]
