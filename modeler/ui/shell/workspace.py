"""The canvas or the floor plan, with docks around it whose places are remembered."""

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QTabWidget, QWidget

from modeler.ui.widgets.dock_grip import Grip

_Area = Qt.DockWidgetArea
_WIDTHS = {_Area.LeftDockWidgetArea: 212, _Area.RightDockWidgetArea: 280}
_SHARE_BELOW = 0.33


class Workspace(QMainWindow):
    """A drawing of the model and the docks around it, whose layout is remembered and can be reset."""

    def __init__(self) -> None:
        super().__init__()
        self.docks: dict[str, QDockWidget] = {}
        self.drawings = QStackedWidget()
        """The views that share the docks."""
        self.setCentralWidget(self.drawings)
        self._first_layout: QByteArray | None = None
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        self.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)

    def add_dock(self, title: str, widget: QWidget, area: _Area) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(widget)
        dock.setTitleBarWidget(Grip(dock, self))
        neighbours = [other for other in self.docks.values() if self.dockWidgetArea(other) == area]
        self.addDockWidget(area, dock)
        if neighbours:
            self.tabifyDockWidget(neighbours[-1], dock)
            neighbours[0].raise_()
        self.docks[title] = dock
        return dock

    def reset_layout(self) -> None:
        if self._first_layout is not None:
            self.restoreState(self._first_layout)
        for dock in self.docks.values():
            if width := _WIDTHS.get(self.dockWidgetArea(dock)):
                self.resizeDocks([dock], [width], Qt.Orientation.Horizontal)
            else:
                self.resizeDocks([dock], [round(self.height() * _SHARE_BELOW)], Qt.Orientation.Vertical)

    def remember_layout(self) -> None:
        if self._first_layout is not None:
            QSettings().setValue("docks", self.saveState())

    def showEvent(self, event: QShowEvent) -> None:
        # Not before, as behind the gallery it has no size yet, and Qt would squeeze the docks for good.
        if self._first_layout is None:
            self.resize(self.parentWidget().size())
            self.reset_layout()
            self._first_layout = self.saveState()
            if isinstance(saved := QSettings().value("docks"), QByteArray):
                self.restoreState(saved)
