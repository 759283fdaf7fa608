import pytest
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QImage
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget

from modeler.assets import RESOURCES
from modeler.diagram.rendering.colours import DARK, LIGHT
from modeler.model.edits.presets import PRESETS, create
from modeler.model.storage.writing import save
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.editing_view import EditingView
from modeler.ui.docks.outline import Outline
from modeler.ui.exchange.pictures import print_pages
from modeler.ui.files import gallery
from modeler.ui.files.file_menu import Files
from modeler.ui.shell.app import open_window
from modeler.ui.widgets import icons
from modeler.ui.widgets.messages import ask
from modeler.ui.widgets.theme import theme
from tests.diagram.samples import block, line, model_of, way
from tests.ui.driving import LEFT, PLAIN, choose, press
from tests.ui.running import wait_until


def test_the_canvas_follows_the_theme(window):
    window.document.load(line())
    for choice, colours in (("Dark", DARK), ("Light", LIGHT)):
        choose(window, "View/Theme", choice)
        picture = window.part(Canvas).grab().toImage()
        assert colours["canvas"] in {picture.pixelColor(x, 5).name() for x in range(4)}
    theme.choose("system")


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_text_has_enough_contrast(colours):
    def luminance(role):
        channels = QColor(colours[role]).getRgbF()[:3]
        return 0.05 + sum(
            weight * channel**2.2 for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True)
        )

    for text in ("text", "muted", "accent", "error", "resource"):
        for ground in ("window", "panel", "canvas"):
            low, high = sorted(map(luminance, (text, ground)))
            assert high / low >= 4.5, (text, ground)


def test_every_icon_draws_something_at_twice_the_resolution(app):
    for file in (RESOURCES / "icons").glob("*.svg"):
        picture = icons.icon(file.stem).pixmap(QSize(16, 16), 2).toImage()
        assert picture.width() == 32 and any(picture.convertToFormat(QImage.Format.Format_Alpha8).constBits()), file


def test_no_two_actions_share_a_shortcut(window):
    """A key may do one thing on the diagram and another on the floor plan, as only one of them has the focus."""
    actions = window.findChildren(QAction)
    for view in window.findChildren(EditingView):
        live = [a for a in actions if a.shortcutContext() != Qt.ShortcutContext.WidgetShortcut or a in view.actions()]
        keys = [key.toString() for action in live for key in action.shortcuts()]
        assert "Del" in keys
        assert sorted(keys) == sorted(set(keys))
    assert len(window.findChildren(EditingView)) == 2


def test_docks_are_remembered(window):
    window.findChild(QDockWidget, "Panels").hide()
    window.close()
    again = open_window()
    assert not again.findChild(QDockWidget, "Panels").isVisible()
    again.workspace.reset_layout()
    assert again.findChild(QDockWidget, "Panels").isVisible()
    again.close()


def test_docks_have_their_size_when_the_gallery_came_first(app):
    window = open_window(gallery.GALLERY)
    window.resize(1366, 768)
    app.processEvents()
    choose(window, "File", "New model")
    app.processEvents()
    assert window.workspace.docks["Palette"].width() == 212
    window.close()


def test_an_example_opens_from_the_gallery_as_an_unsaved_copy(window):
    choose(window, "File", "Examples")
    cards = window.part(gallery.Gallery).cards
    assert len(cards) == len(list(gallery.EXAMPLES.glob("*.pflow")))
    wait_until(lambda: cards[0].page is not None)
    QTest.mouseClick(cards[0], LEFT)
    assert (window.view, window.document.title, window.document.path) == ("Model", cards[0].text(), None)


def test_the_outline_lists_selects_and_deletes(window):
    window.document.load(create(line(), PRESETS["Subprocess"].template)[0])
    window.findChild(QDockWidget, "Outline").raise_()
    outline = window.part(Outline)
    outline.refresh()
    [item] = outline.tree.findItems("Step", Qt.MatchFlag.MatchRecursive)
    QTest.mouseClick(outline.tree.viewport(), LEFT, PLAIN, outline.tree.visualItemRect(item).center())
    assert (window.document.page, window.document.selection) == ("Process", ("Step",))
    outline.tree.setFocus()
    press("Del")
    assert "Step" not in window.document.model.by_name


def test_saving_elsewhere_keeps_data_files_within_reach_even_after_undo(window, tmp_path):
    (tmp_path / "arrivals.csv").write_text("time\n1\n2\n")
    (tmp_path / "other").mkdir()
    save(
        model_of([block("source", "In", file="arrivals.csv"), block("sink", "Out")], way("In", "Out")),
        tmp_path / "a.pflow",
    )
    window.open_file(tmp_path / "a.pflow")
    choose(window, "Edit", "Select all")
    press("Down")
    window.part(Files).save_to(tmp_path / "other" / "b.pflow")
    choose(window, "Edit", "Undo")
    assert window.document.model.blocks[0].file == "../arrivals.csv" and window.document.check_now() == []


def test_printing_gives_a_sheet_for_each_page(app, tmp_path):
    printer = QPrinter()
    printer.setOutputFileName(str(tmp_path / "sheets.pdf"))
    assert print_pages(printer, create(line(), PRESETS["Subprocess"].template, (0, 300))[0])
    assert (tmp_path / "sheets.pdf").read_bytes().count(b"/Type /Page\n") == 2


def test_the_buttons_of_a_question_have_room_for_their_words(window):
    def measure():
        box = QApplication.activeModalWidget()
        lacking.extend(button.sizeHint().width() - button.width() for button in box.buttons())
        box.reject()

    lacking = []
    QTimer.singleShot(0, measure)
    ask(window, "Save?", "", "Save", "Don't save any of it")
    assert len(lacking) == 3 and max(lacking) <= 0
