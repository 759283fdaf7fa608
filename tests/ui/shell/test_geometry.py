"""The window fits the screen with its title bar, so that the status bar can be seen."""

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from modeler.ui.shell.window import Window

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
