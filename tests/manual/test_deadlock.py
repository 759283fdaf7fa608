from PySide6.QtCore import QUrl

from modeler.ui.help.manual import show_help
from modeler.ui.run import Runner
from tests.manual.screenshots import DOCS, deadlock


def test_the_page_quotes_the_window_and_its_fix_works(window):
    pictures = []
    said = deadlock(window, pictures.append)
    page = " ".join((DOCS / "deadlock.md").read_text(encoding="utf-8").replace("\n>", "\n").split())
    assert [text for text in said if text not in page] == []
    assert all(f"images/{name}.png" in page and (DOCS / "images" / f"{name}.png").exists() for name in pictures)
    results = window.part(Runner).results()
    assert results.warnings == []
    assert f"{results.statistics['cases']['finished']} trucks get through" in page


def test_the_manual_opens_the_page_s_model(window):
    show_help(window, "deadlock").browser.anchorClicked.emit(QUrl("quarry-road.pflow"))
    assert (window.document.model.name, window.document.path) == ("Quarry road", None)
