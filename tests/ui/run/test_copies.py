"""A process with copies in the window."""

from modeler.ui.canvas import Canvas
from modeler.ui.run.animation.copy_picker import CopyPicker
from modeler.ui.run.animation.overlay import Overlay
from tests.engine.test_copies import cells
from tests.ui.running import go_to, load, wait_until


def test_the_page_shows_all_copies_or_one(window):
    load(window, cells(copy="cell"))
    go_to(window, 5)
    canvas = window.part(Canvas)
    picker, overlay = canvas.findChild(CopyPicker), canvas.findChild(Overlay)
    assert not picker.isVisible()
    window.document.show_page("Cell")
    assert picker.isVisible() and picker.currentText() == "All 2 copies"
    wait_until(lambda: set(overlay.token_layout.places) == {1, 2, 3})
    picker.activated.emit(2)
    wait_until(lambda: set(overlay.token_layout.places) == {2})
