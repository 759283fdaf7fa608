"""The window fits the screen with its title bar, so that the status bar can be seen."""

import pytest
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolBar, QWidget

from modeler.ui.shell.window import Window
from tests.ui.running import wait_until

TITLE_BAR = 20


@pytest.mark.parametrize("is_remembered", [False, True])
def test_the_window_leaves_room_for_its_title_bar(app, qtbot, is_remembered):
    if is_remembered:
        qtbot.addWidget(larger := QWidget())
        larger.setGeometry(300, 200, 2400, 1400)
        QSettings().setValue("geometry", larger.saveGeometry())
    qtbot.addWidget(window := Window())
    room = window.screen().availableSize()
    assert window.width() < room.width()
    assert window.height() + TITLE_BAR <= room.height()


def test_dragging_the_grip_resizes_the_panels_and_does_not_tear_them_off(window):
    dock = window.workspace.docks["Panels"]
    grip, height = dock.titleBarWidget(), dock.height()
    QTest.mousePress(grip, Qt.MouseButton.LeftButton, pos=grip.rect().center())
    QTest.mouseMove(grip, grip.rect().center() - QPoint(0, 120))
    QTest.mouseRelease(grip, Qt.MouseButton.LeftButton)
    wait_until(lambda: dock.height() == height + 120)
    assert not dock.isFloating()


@pytest.mark.parametrize("width", [1100, 1320, 1350, 1540])
def test_the_toolbars_hide_nothing(window, width):
    window.resize(width, 700)
    QApplication.processEvents()
    for toolbar in window.findChildren(QToolBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
        assert all(toolbar.widgetForAction(each).isVisible() for each in toolbar.actions() if each.isVisible())
