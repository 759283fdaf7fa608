from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from lxml import html
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLabel, QLineEdit, QWidget

from modeler.model.storage.reading import from_data
from modeler.ui.exchange import picture_export
from modeler.ui.exchange.diagram_dialog import DiagramDialog
from modeler.ui.exchange.import_log import ImportLog
from modeler.ui.exchange.table_dialog import TableDialog
from modeler.ui.exchange.validation_dialog import ValidationDialog
from modeler.ui.experiments import Experiments
from modeler.ui.run import Runner
from tests.exchange.bpmn.diagrams import document, steps
from tests.exchange.reports.test_page_and_workbook import MODEL
from tests.exchange.test_fuzzing import LOG
from tests.ui import filling
from tests.ui.driving import LEFT, PLAIN, answering, choose
from tests.ui.running import settle, wait_until


@contextmanager
def in_dialogs(*turns):
    """Each turn is a kind of dialog and what to do in it, once it is in front and has its answer."""
    left, faults = list(turns), []

    def look():
        front = QApplication.activeModalWidget()
        is_busy = isinstance(front, TableDialog | DiagramDialog) and front.background.is_busy
        if left and isinstance(front, left[0][0]) and not is_busy:
            try:
                left.pop(0)[1](front)
            except Exception as fault:
                faults.append(fault)
                front.reject()

    timer = QTimer(interval=10)
    timer.timeout.connect(look)
    timer.start()
    yield
    timer.stop()
    assert (faults, left) == ([], [])


def choosing(path):
    def pick(dialog):
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return QFileDialog, pick


def ok(dialog):
    filling.press(dialog, "ok")


def drop_file(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    window.dropEvent(QDropEvent(QPointF(500, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    QApplication.processEvents()


def test_a_dropped_diagram_opens_with_its_account(window, tmp_path):
    (path := tmp_path / "d.bpmn").write_text(document(steps("start>A>end")))
    drop_file(window, path)
    assert (window.document.is_modified, window.document.check_now()) == (True, [])
    table = window.part(ImportLog).table
    (cell,) = table.findItems('Activity "A"', Qt.MatchFlag.MatchExactly)
    table.scrollToItem(cell)
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.visualItemRect(cell).center())
    assert window.document.selection == ("A",)
    window.document.load(from_data(MODEL))
    assert window.findChild(ImportLog) is None


def test_a_bad_diagram_leaves_the_model_as_it_was(window, tmp_path):
    (path := tmp_path / "d.bpmn").write_text("<b>")
    before = window.document.model
    with answering("OK") as texts:
        drop_file(window, path)
    assert "d.bpmn: it is not well-formed XML at line 1" in texts[0]
    assert window.document.model is before


def test_arrivals_are_previewed_and_mapped(window, tmp_path):
    (path := tmp_path / "in.csv").write_text("Came;Mass\n02/03/2017 08:00;1,5\n02/03/2017 09:00;2\n")
    window.document.load(from_data(MODEL), folder=tmp_path)
    window.document.select(["In"])

    def after(message, act):
        def turn(dialog):
            assert message in dialog.status.text()
            act(dialog)

        return TableDialog, turn

    with in_dialogs(
        choosing(path),
        after("is ambiguous", lambda dialog: filling.pick(dialog, "dates", "Day first")),
        after("before the model starts", lambda dialog: filling.press(dialog, "move_start")),
        after("2 arrivals, from time 480 to 540", lambda dialog: filling.fill(dialog, "label:Mass", "timeout")),
        after("2 arrivals", ok),
    ):
        choose(window, "File/Import", "Arrivals")
    assert window.document.check_now() == []
    assert (window.document.model.by_name["In"].file, window.document.model.start) == ("in.csv", "2017-03-02T00:00")
    assert window.document.data.arrivals["In"].labels == {"timeout": [1.5, 2]}
    with in_dialogs(
        after("2 arrivals", lambda dialog: filling.fill(dialog, "label:Mass", "kg")), after("2 arrivals", ok)
    ):
        filling.press(filling.quick(window), "file:Preview and columns…")
    assert dict(window.document.model.by_name["In"].read_as.columns) == {"time": "Came", "kg": "Mass"}


def test_a_dropped_log_becomes_a_model(window, tmp_path):
    (path := tmp_path / "log.csv").write_text(LOG)
    nobody = TableDialog, lambda dialog: filling.pick(dialog, "resource", "None")
    with answering("Event log"), in_dialogs(nobody, (TableDialog, ok), (ValidationDialog, ok)):
        drop_file(window, path)
    model = window.document.model
    assert ([block.name for block in model.blocks], model.resources) == (["Arrivals", "A", "B", "C", "Done"], ())
    assert window.part(ImportLog).isVisible()


def test_a_further_resource_column_is_offered_once_the_one_before_is_chosen(window, tmp_path):
    (path := tmp_path / "log.csv").write_text(LOG)
    offered = []

    def choose_second(dialog):
        offered.append(dialog.findChild(QWidget, "third_resource").isVisible())
        filling.pick(dialog, "second_resource", LOG.partition(",")[0])

    def look(dialog):
        offered.extend(dialog.findChild(QWidget, f"{each}_resource").isVisible() for each in ("third", "fourth"))
        dialog.reject()

    with answering("Event log"), in_dialogs((TableDialog, choose_second), (TableDialog, look)):
        drop_file(window, path)
    assert offered == [False, True, False]


def test_accepting_a_preview_stores_the_encoding_and_the_guesses(window, tmp_path):
    (path := tmp_path / "in.csv").write_bytes("time,miasto\n23:00,Łódź\n01:00,Opole\n".encode("cp1250"))
    window.document.load(from_data(MODEL), folder=tmp_path)
    window.document.select(["In"])

    def accept(dialog):
        assert dialog.cells.item(0, 2).text() == "Łódź"
        ok(dialog)

    polish = (TableDialog, lambda dialog: filling.pick(dialog, "encoding", "Central European (Windows"))
    with in_dialogs(choosing(path), polish, (TableDialog, accept)):
        choose(window, "File/Import", "Arrivals")
    how = window.document.model.by_name["In"].read_as
    assert (how.encoding, how.clock) == ("cp1250", "next_day")


def test_rates_take_their_period_from_the_file_and_their_meaning_from_the_preview(window, tmp_path):
    (path := tmp_path / "r.csv").write_text("time,rate\n08:00,10\n08:30,20\n")
    window.document.load(from_data(MODEL), folder=tmp_path)
    window.document.select(["In"])

    def accept(dialog):
        assert dialog.status.text() == "15 arrivals are expected every day."
        ok(dialog)

    hourly = (TableDialog, lambda dialog: filling.pick(dialog, "values", "Arrivals per hour"))
    with in_dialogs(choosing(path), hourly, (TableDialog, accept)):
        choose(window, "File/Import", "Arrival rates")
    rates = window.document.model.by_name["In"].rates
    assert (rates.period, rates.read_as.values) == (30, "per_hour")


def test_fit_from_data_fills_the_field(window, tmp_path):
    seconds = np.random.default_rng(1).exponential(120, 400)
    (path := tmp_path / "times.csv").write_text("".join(f"{value}\n" for value in seconds))
    window.document.load(from_data(MODEL))
    window.document.select(["In"])
    QApplication.processEvents()
    filling.quick(window).findChild(QAction, "every:distribution").trigger()
    picker = filling.dialog()
    with in_dialogs(choosing(path), (TableDialog, lambda d: filling.pick(d, "unit", "seconds")), (TableDialog, ok)):
        filling.press(picker, "Fit from data…")
    filling.close(picker)
    assert window.document.model.by_name["In"].every == f"exponential({seconds.mean() / 60:.4g})"


@pytest.mark.parametrize(
    ("entry", "name", "opening"),
    [
        ("Report as PDF", "r.pdf", b"%PDF"),
        ("Report as Excel", "r.xlsx", b"PK"),
        ("Report as Word", "r.docx", b"PK"),
        ("Report as PowerPoint", "r.pptx", b"PK"),
        ("Event log", "log.csv", b"case_id,activity"),
    ],
)
def test_exports(window, tmp_path, entry, name, opening):
    window.document.load(from_data(MODEL))
    with in_dialogs(choosing(path := tmp_path / name)):
        choose(window, "File/Export", entry)
    assert path.read_bytes().startswith(opening)
    assert path.stat().st_size > 2000


def test_a_cancelled_export_leaves_nothing_behind(window, tmp_path):
    window.document.load(from_data({**MODEL, "run": {"until": 1e9}}))
    (folder := tmp_path / "out").mkdir()
    with in_dialogs(choosing(folder / "log.csv"), (QDialog, lambda dialog: filling.press(dialog, "cancel"))):
        choose(window, "File/Export", "Event log")
    assert list(folder.iterdir()) == []


def exported_page(window, path):
    """What the progress dialog said, and the report."""
    doing = []
    with in_dialogs(choosing(path), (QDialog, lambda dialog: doing.append(dialog.findChild(QLabel).text()))):
        choose(window, "File/Export", "Report as web page")
    return doing[0], html.parse(path).getroot()


def test_the_report_takes_the_finished_run_from_the_window(window, tmp_path):
    window.document.load(from_data({**MODEL, "run": {"until": 600}}))
    (runner := window.part(Runner)).rush()
    settle(window)
    doing, page = exported_page(window, tmp_path / "r.html")
    assert doing == "Writing the report…"
    assert f"{runner.results().statistics['cases']['finished']} cases finished" in page.text_content()
    assert "One replication" in page.text_content() and "Cases under way" in page.text_content()


@pytest.mark.parametrize("was_stopped", [False, True])
def test_a_report_with_scenarios_rests_on_the_same_replications_throughout(window, tmp_path, was_stopped):
    scenarios = [{"name": "<i>More</i>", "variables": {"staff": 2}}]
    fields = {"run": {"until": 600}, "variables": {"staff": 1}, "resources": [{"name": "=1+1", "units": "staff"}]}
    window.document.load(from_data({**MODEL, **fields, "scenarios": scenarios}))
    window.part(Runner).rush()
    settle(window)
    choose(window, "Experiment", "Compare")
    filling.press(compare := window.part(Experiments).view.page, "start")
    wait_until(lambda: not compare.is_running)
    cycle_time = compare.findings.scenarios[0].all_cases.statistics["cases"]["cycle_time"]["mean"]
    if was_stopped:
        compare.findings.scenarios[1] = replace(compare.findings.scenarios[1], replications=9)
    doing, page = exported_page(window, tmp_path / "r.html")
    text = page.text_content()
    assert doing == "Running 10 replications…"
    assert "Means of 10 replications" in text and "one replication" not in text.lower()
    assert "As-is and to-be: <i>More</i>" in text
    headline = page.xpath("//div[div = 'Cycle time, mean']/div[@class = 'value']/text()")[0]
    compared = page.xpath("//h2[. = 'Scenarios compared']/following::table[1]/tr[td = 'Cycle time']/td[2]/text()")[0]
    assert [float(each.split()[0]) for each in (headline, compared)] == pytest.approx([cycle_time] * 2, abs=0.05)


@pytest.mark.parametrize(("target", "says"), [("in.csv", "is being read"), ("other.pflow", "is a model")])
def test_an_export_does_not_overwrite_data_or_a_model_through_a_link(window, tmp_path, target, says):
    (tmp_path / "in.csv").write_text("key,value\na,1\n")
    (tmp_path / "other.pflow").write_text('{"format": 1, "blocks": []}')
    (link := tmp_path / "log.csv").symlink_to(target)
    before = link.read_text()
    window.document.load(from_data({**MODEL, "tables": [{"name": "T", "file": "in.csv"}]}), folder=tmp_path)
    with answering("OK") as texts, in_dialogs(choosing(link)):
        choose(window, "File/Export", "Event log")
    assert says in texts[0] and link.read_text() == before


def test_an_event_log_is_written_through_a_link_and_keeps_its_permissions(window, tmp_path):
    window.document.load(from_data(MODEL))
    (old := tmp_path / "old.csv").touch(0o600)
    (tmp_path / "log.csv").symlink_to(old)
    with in_dialogs(choosing(tmp_path / "log.csv")):
        choose(window, "File/Export", "Event log")
    assert old.read_text().startswith("case_id") and old.stat().st_mode & 0o777 == 0o600


def test_space_and_enter_do_not_cancel_an_export(window, tmp_path):
    def type_on(dialog):
        for key in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            QTest.keyClick(filling.dialog().focusWidget() or dialog, key)

    window.document.load(from_data(MODEL))
    with in_dialogs(choosing(path := tmp_path / "log.csv"), (QDialog, type_on)):
        choose(window, "File/Export", "Event log")
    assert path.exists()


def test_enter_accepts_a_preview(window, tmp_path):
    (path := tmp_path / "sizes.csv").write_text("key,value\na,1\n")

    def enter(dialog):
        QTest.keyClick(filling.dialog().focusWidget(), Qt.Key.Key_Return)

    with in_dialogs(choosing(path), (TableDialog, enter)):
        choose(window, "File/Import", "Table")
    assert [table.name for table in window.document.model.tables] == ["sizes"]


def test_printing_to_a_file_replaces_it_only_when_whole(window, tmp_path, monkeypatch):
    def print_to_file(dialog):
        dialog.printer().setOutputFileName(str(path))
        QDialog.done(dialog, QDialog.DialogCode.Accepted)

    window.document.load(from_data(MODEL))
    path = tmp_path / "diagram.pdf"
    with in_dialogs((QDialog, print_to_file)):
        choose(window, "File", "Print")
    whole = path.read_bytes()
    monkeypatch.setattr(picture_export, "print_pages", lambda printer, _: Path(printer.outputFileName()).write_text(""))
    with answering("OK"), in_dialogs((QDialog, print_to_file)):
        choose(window, "File", "Print")
    assert whole.startswith(b"%PDF") and path.read_bytes() == whole
