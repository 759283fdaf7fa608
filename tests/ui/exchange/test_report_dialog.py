from lxml import html
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data
from modeler.ui.exchange.report_dialog import ReportDialog
from tests.exchange.reports.test_page_and_workbook import MODEL
from tests.ui import filling
from tests.ui.driving import LEFT, PLAIN, choose
from tests.ui.exchange.test_exchange import choosing, in_dialogs


def click_part(dialog, title, on_box=False):
    (item,) = dialog.parts.findItems(title, Qt.MatchFlag.MatchExactly)
    box = dialog.parts.visualItemRect(item)
    place = QPoint(box.left() + 12, box.center().y()) if on_box else box.center()
    QTest.mouseClick(dialog.parts.viewport(), LEFT, PLAIN, place)


def test_the_composed_report_is_exported_saved_and_undone(window, tmp_path):
    def compose(dialog):
        QTest.keyClicks(dialog.summary, "Keep <b>one</b>.")
        click_part(dialog, "Assumptions", on_box=True)
        click_part(dialog, "The process")
        for _ in range(dialog.parts.currentRow()):
            filling.press(dialog, "up")
        filling.pick(dialog, "format", "Web page")
        filling.press(dialog, "export")

    window.document.load(from_data(MODEL))
    with in_dialogs((ReportDialog, compose), choosing(path := tmp_path / "r.html")):
        choose(window, "File", "Report")
    page = html.parse(path)
    titles = page.xpath("//h2/text()")
    assert titles[:3] == ["Summary", "The process", "In short"] and "Assumptions" not in titles
    assert page.xpath("//p[@class = 'lead']/text()")[0] == "Keep <b>one</b>."
    assert from_data(to_data(window.document.model)).report == window.document.model.report != from_data(MODEL).report
    choose(window, "Edit", "Undo")
    assert window.document.model.report == from_data(MODEL).report


def test_the_report_has_all_scenarios_whichever_is_on_show(window, tmp_path):
    scenarios = [{"name": name, "variables": {"x": at}} for at, name in enumerate("AB")]
    window.document.load(from_data(MODEL | {"variables": {"x": 9}, "scenarios": scenarios}))
    window.document.show_scenario("A")
    with in_dialogs(choosing(path := tmp_path / "r.html")):
        choose(window, "File/Export", "Report as web page")
    assert {"As-is and to-be: A", "As-is and to-be: B"} <= set(html.parse(path).xpath("//h2/text()"))
