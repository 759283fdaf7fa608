import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest

from modeler.assets import DOCS
from modeler.model.elements.resources import Material
from modeler.model.model import SECTIONS, Model
from modeler.ui.help.manual import Manual, anchor_of, page_for


def anchors(page):
    text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    return {"", *map(anchor_of, re.findall(r"^#+ (.*)", text, re.MULTILINE))}


def test_f1_opens_the_page_of_the_selection_and_links_lead_on(window):
    window.document.load(Model(materials=(Material(name="Film"),)))
    window.document.select(["Film"])
    QTest.keyClick(window, Qt.Key.Key_F1)
    manual = window.part(Manual)
    assert (manual.page, manual.browser.textCursor().block().text()) == ("reference", "Material")
    assert manual.browser.viewport().rect().contains(manual.browser.cursorRect().center())
    manual.browser.anchorClicked.emit(QUrl("expressions.md#queue-rules"))
    assert (manual.page, manual.browser.textCursor().block().text()) == ("expressions", "Queue rules")


def test_searching_leaves_the_pages_that_have_the_words(window):
    QTest.keyClick(window, Qt.Key.Key_F1)
    manual = window.part(Manual)
    manual.search.setText("grouped from the right")
    shown = [
        manual.pages.item(row).text() for row in range(manual.pages.count()) if not manual.pages.item(row).isHidden()
    ]
    assert (shown, manual.browser.textCursor().selectedText()) == (["Expressions"], "grouped from the right")


def test_every_kind_has_a_heading_and_every_link_between_pages_leads_somewhere():
    places = [page_for(kind).partition("#")[::2] for kinds in (*SECTIONS.values(), (Model,)) for kind in kinds]
    for file in DOCS.glob("*.md"):
        links = re.findall(r"\]\((?:([\w-]+)\.md)?(?:#([\w-]+))?\)", file.read_text(encoding="utf-8"))
        places += [(page or file.stem, anchor) for page, anchor in links]
    assert [(page, anchor) for page, anchor in places if anchor not in anchors(page)] == []
