"""Uses the window as a person would, with real mouse and keyboard events."""

from contextlib import contextmanager

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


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


def type_text(text, enter=True):
    """Into whatever has the focus, which may move on the way."""
    for letter in text:
        QTest.keyClicks(QApplication.focusWidget(), letter)
    if enter:
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)


@contextmanager
def answering(*buttons):
    """Presses these buttons in the message boxes that come up, in turn. Yields a list that gets the boxes' texts."""
    texts, left = [], list(buttons)

    def answer():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            texts.append(box.text())
            wanted = left.pop(0) if left else None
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
