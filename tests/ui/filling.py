"""Fills in forms as a person would.

A field is known by its path as the file spells it, counting from 1: "duration", "run.until", "resources[1].units",
"subsets[1].calculations[1].value". Names with values are "labels[1].name" and "labels[1].value", and a sort key is
"queue[1]". Buttons follow a colon: "resources:add", "resources[1]:remove", "resources[1]:more". A source's kind of
arrival is "kind". `form` is `quick(window)`, `dialog()`, or any widget that holds the field.
"""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit, QScrollArea, QTabWidget, QWidget

from modeler.ui.forms.dock import QuickProperties
from modeler.ui.forms.editor import Notice, is_offered
from tests.ui.driving import LEFT, PLAIN, type_text

CONTROL = Qt.KeyboardModifier.ControlModifier


def _activate(form):
    """Without a window manager, nothing gives the keyboard back to a window when a popup or a dialog closes."""
    QApplication.processEvents()
    front = QApplication.activeModalWidget() or form.window()
    if QGuiApplication.focusWindow() is not front.windowHandle():
        front.activateWindow()
        QApplication.processEvents()
        QTest.qWaitForWindowActive(front)


def quick(window):
    return window.part(QuickProperties)


def dialog():
    """The dialog that is in front."""
    found = QApplication.activeModalWidget()
    assert found is not None, "No dialog is open"
    _activate(found)
    return found


def open_dialog(window):
    """Of the selection, or of the model."""
    press(quick(window), "more_properties")
    return dialog()


def field(form, name):
    """Clicks its tab and scrolls to it."""
    _activate(form)
    offered = [widget for widget in form.findChildren(QWidget) if widget.objectName() and is_offered(widget, form)]
    widget = next((widget for widget in offered if widget.objectName() == name), None)
    assert widget is not None, f"No {name} among {[other.objectName() for other in offered]}"
    for tabs in form.findChildren(QTabWidget):
        for index in range(tabs.count()):
            if tabs.widget(index).isAncestorOf(widget) and index != tabs.currentIndex():
                QTest.mouseClick(tabs.tabBar(), LEFT, PLAIN, tabs.tabBar().tabRect(index).center())
                QApplication.processEvents()
    for area in form.findChildren(QScrollArea):
        if area.isAncestorOf(widget):
            area.ensureWidgetVisible(widget)
    assert widget.isVisible() and widget.isEnabled(), name
    return widget


def fill(form, name, text):
    """Replaces a field's text, and ends with Enter."""
    box = field(form, name)
    QTest.mouseClick(box, LEFT, PLAIN, QPoint(6, 8))
    box.setFocus()
    QTest.keyClick(box, Qt.Key.Key_A, CONTROL)
    type_text(str(text), enter=False, into=box) if str(text) else QTest.keyClick(box, Qt.Key.Key_Delete)
    QTest.keyClick(box, Qt.Key.Key_Return if isinstance(box, QLineEdit) else Qt.Key.Key_Tab)
    _activate(form)


def pick(form, name, text):
    """Opens a list, and takes the entry that is this text or else starts with it."""
    box = field(form, name)
    assert isinstance(box, QComboBox), name
    index = max(box.findText(text), box.findText(text, Qt.MatchFlag.MatchStartsWith) if box.findText(text) < 0 else -1)
    assert index >= 0, f"No {text} among {[box.itemText(place) for place in range(box.count())]}"
    QTest.mouseClick(box, LEFT)
    QTest.keyClick(box.view(), Qt.Key.Key_Home)
    for _ in range(index):
        QTest.keyClick(box.view(), Qt.Key.Key_Down)
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    _activate(form)


def press(form, name):
    """A button or a tick box."""
    button = field(form, name)
    QTest.mouseClick(
        button, LEFT, PLAIN, QPoint(7, button.height() // 2) if isinstance(button, QCheckBox) else QPoint()
    )


def paste(form, name, text, row=0, column=0):
    """Into a grid, from that cell on."""
    view = field(form, name)
    QGuiApplication.clipboard().setText(text)
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.visualRect(view.model().index(row, column)).center())
    QTest.keyClick(view, Qt.Key.Key_V, CONTROL)


def close(form, button="ok"):
    """Presses a dialog's "ok" or "cancel", and gives the focus back to what is behind it."""
    behind = form.parentWidget().window()
    press(form, button)
    assert not form.isVisible(), notices(form)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    _activate(behind)


def notices(form):
    """The problems that the form shows."""
    return [notice.text() for notice in form.findChildren(Notice) if is_offered(notice, form)]
