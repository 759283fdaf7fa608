"""Uses the window as a person would, with real mouse and keyboard events."""

from contextlib import contextmanager

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QToolButton

from modeler.diagram.geometry import middle_of
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.context_pad import ContextPad
from modeler.ui.docks.palette import Palette

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Gestures(QObject):
    """An event filter that counts clicks, drags, shortcuts, and values that end with Enter or Tab.

    Opening a list or a menu and choosing from it is one gesture.
    """

    count = 0

    def eventFilter(self, watched, event):
        if watched.isWidgetType() and event.spontaneous() and not QApplication.activePopupWidget():
            ends_value = event.type() == QEvent.Type.KeyPress and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Tab)
            self.count += ends_value or event.type() == QEvent.Type.MouseButtonPress
        self.count += event.type() == QEvent.Type.Shortcut
        return False


def action(window, menu, text):
    """The entry of a menu such as "File/Export" whose text starts so."""
    return next(entry for entry in window.menus.menu(menu).actions() if entry.text().replace("&", "").startswith(text))


def choose(window, menu, text):
    entry = action(window, menu, text)
    assert entry.isEnabled(), f"{menu} > {text} is disabled"
    entry.trigger()


def drag(widget, start, end, button=LEFT, modifiers=PLAIN, release=True):
    """Between two points of a widget. The end may lie outside it."""
    QTest.mousePress(widget, button, modifiers, start)
    for step in range(1, 5):
        QTest.mouseMove(widget, start + QPoint(end - start) * (step / 4))
    if release:
        QTest.mouseRelease(widget, button, modifiers, end)


def at(window, place):
    """The point of the canvas that shows a place: an (x, y) of the diagram, or the name or label of an element."""
    canvas = window.part(Canvas)
    if isinstance(place, str):
        element = next(element for element in window.document.model.elements() if element.label == place)
        route = canvas.page.routes.get(element.id)
        place = middle_of(route) if route else canvas.page.boxes[element.id].centre
    return canvas.to_view(place).toPoint()


def click(window, place, modifiers=PLAIN, button=LEFT):
    window.part(Canvas).setFocus()
    QTest.mouseClick(window.part(Canvas), button, modifiers, at(window, place))


def double_click(window, place):
    click(window, place)
    QTest.mouseDClick(window.part(Canvas), LEFT, PLAIN, at(window, place))


def move(window, start, end, **options):
    """Drags on the canvas from one place to another."""
    window.part(Canvas).setFocus()
    drag(window.part(Canvas), at(window, start), at(window, end), **options)


def drop(window, title, place, name=None):
    """Drags from the palette. An activity, lane or note then asks for its name, which is left if none is given."""
    tile, canvas = window.part(Palette).tiles[title], window.part(Canvas)
    drag(tile, tile.rect().center(), tile.mapFromGlobal(canvas.mapToGlobal(at(window, place))))
    if name:
        if canvas.hasFocus():
            QTest.keyClick(canvas, Qt.Key.Key_F2)
        type_text(name)
    canvas.setFocus()


def connect(window, source, target):
    """Drags from the right edge of a block to a place."""
    box = window.part(Canvas).page.boxes[window.document.model.by_name[source].id]
    move(window, (box.right + 1, box.centre[1]), target)


def press_pad(window, name):
    buttons = window.part(ContextPad).findChildren(QToolButton)
    QTest.mouseClick(next(button for button in buttons if button.accessibleName() == name and button.isVisible()), LEFT)


def press(keys):
    """A key combination such as "Ctrl+Z", for whatever has the focus."""
    QTest.keySequence(QApplication.focusWidget(), QKeySequence(keys))


def type_text(text, enter=True, into=None):
    """Into a widget, or else whatever has the focus, which may move on the way."""
    for letter in text:
        if letter.isascii():
            QTest.keyClicks(into or QApplication.focusWidget(), letter)
        else:  # QTest knows only the keys of ASCII, and aborts at any other.
            event = QKeyEvent(QEvent.Type.KeyPress, 0, PLAIN, letter)
            QApplication.sendEvent(into or QApplication.focusWidget(), event)
    if enter:
        QTest.keyClick(into or QApplication.focusWidget(), Qt.Key.Key_Return)


@contextmanager
def answering(*buttons):
    """Presses these buttons or keys in the message boxes that come up, in turn. Yields a list that gets their texts."""
    texts, left = [], list(buttons)

    def answer():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            if left and isinstance(left[0], Qt.Key) and QApplication.activeWindow() is not box:
                box.activateWindow()
                return
            texts.append(box.text())
            wanted = left.pop(0) if left else None
            if isinstance(wanted, Qt.Key):
                QTest.keyClick(QApplication.focusWidget(), wanted)
                return
            button = next((button for button in box.buttons() if button.text().replace("&", "") == wanted), None)
            button.click() if button else box.reject()

    timer = QTimer(interval=5)
    timer.timeout.connect(answer)
    timer.start()
    try:
        yield texts
    finally:
        timer.stop()
    assert len(texts) == len(buttons), texts
