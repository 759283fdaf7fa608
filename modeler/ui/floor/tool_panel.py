"""The floor plan's tools, which take the place of the palette of blocks."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from modeler.ui.floor.actions import FloorActions
from modeler.ui.floor.pointer import Tool
from modeler.ui.widgets.controls import column, label, named, scrolling


class ToolPanel(QWidget):
    """A button for each tool and command of the floor plan, and advice on the chosen tool."""

    def __init__(self, actions: FloorActions) -> None:
        super().__init__()
        self.setAccessibleName("Floor plan tools")
        self.setProperty("help_page", "floor-plan")
        self._pointer, self._advice, tools = actions.pointer, label("", "muted", wrap=True), actions.tools
        groups = {
            "Draw": [
                *(tools[tool] for tool in (Tool.SELECT, Tool.PLACE, Tool.PATH, Tool.CONVEYOR)),
                actions.place_activities,
            ],
            "Picture": [actions.choose_picture, tools[Tool.SCALE], tools[Tool.PICTURE], actions.remove_picture],
            "In a run": [actions.heat],
        }
        layout = column(content := QWidget(), spacing=0)
        layout.setContentsMargins(8, 0, 8, 8)
        for title, group in groups.items():
            layout.addWidget(label(title, "caption"))
            for action in group:
                layout.addWidget(_button(action))
        layout.addSpacing(12)
        layout.addWidget(self._advice)
        layout.addStretch()
        column(self, scrolling(content))
        self._pointer.tool_changed.connect(self._advise)
        self._advise()

    def _advise(self) -> None:
        self._advice.setText(self._pointer.tool.value)


def _button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    named(button, f"floor:{action.iconText()}", action.iconText())
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setIconSize(QSize(20, 20))
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button
