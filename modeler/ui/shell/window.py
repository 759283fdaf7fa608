"""The main window: a frame that features fill.

A feature is a module with a function `install(window)`, listed in `FEATURES`. It watches `window.document`, and adds
its actions, toolbars, panels, docks and views with the methods here. It finds what an earlier feature made with
`window.part(Canvas)`, and stops its threads on `window.closing`.
"""

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QByteArray, QObject, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QTabWidget,
    QToolBar,
    QWidget,
)

from modeler.model.model import Model
from modeler.ui.shell.document import Document
from modeler.ui.shell.menus import Menus
from modeler.ui.shell.workspace import Workspace
from modeler.ui.widgets import icons, messages
from modeler.ui.widgets.theme import theme

FEATURES = (
    "modeler.ui.files.file_menu",
    "modeler.ui.files.file_watcher",
    "modeler.ui.shell.appearance",
    "modeler.ui.canvas",
    "modeler.ui.docks.palette",
    "modeler.ui.docks.outline",
    "modeler.ui.exchange.picture_export",
    "modeler.ui.exchange",
    "modeler.ui.files.gallery",
    "modeler.ui.files.autosave",
    "modeler.ui.forms.feature",
    "modeler.ui.docks.problems",
    "modeler.ui.run",
    "modeler.ui.canvas.load_badges",
    "modeler.ui.panels",
    "modeler.ui.floor",
    "modeler.ui.experiments",
    "modeler.ui.scenarios",
    "modeler.ui.docks.find",
    "modeler.ui.help.manual",
)
"""The feature modules, in the order in which they are installed."""

PANELS = ("Charts", "Summary", "Statistics", "Resources", "Dashboard", "Activations", "Tokens", "Problems", "Console")
"""The order of the tabs below the canvas. Others come after these."""

MODEL_VIEW, FLOOR_VIEW = "Model", "Floor plan"

_FRAME_ROOM = QSize(16, 48)
"""Room for the title bar and the borders, which a window's size leaves out and which are unknown until it shows."""

Shortcut = str | QKeySequence.StandardKey
T = TypeVar("T", bound=QObject)


class Opener(NamedTuple):
    """A kind of file that the window can open: its title, its suffixes, and the function that opens it."""

    title: str
    suffixes: tuple[str, ...]
    open: Callable[[Path], object]


class Window(QMainWindow):
    """The main window. It holds one document, and features add their actions, docks, panels and views to it."""

    closing = Signal()
    """The window is certain to close. Stop threads and processes before returning."""
    flushing = Signal()
    """The model is about to be saved or left. Whatever is being typed should go into it now."""
    view_changed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        theme.start()
        self.document = Document(self)
        self.menus = Menus(self.menuBar())
        self.openers: list[Opener] = []
        self.may_discard: Callable[[], bool] = lambda: True
        """Offers to save unsaved work. False if the user would rather stay."""
        self.workspace = Workspace()
        self.panels = QTabWidget()
        self.panels.setAccessibleName("Panels")
        self.view = MODEL_VIEW
        """The title of the view on show."""
        self._views: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._switch = QTabBar()
        self._switch.setAccessibleName("View")
        self._switch.setExpanding(False)
        self._switch.setUsesScrollButtons(False)
        self._switch.currentChanged.connect(lambda index: self.show_view(self._switch.tabText(index)))
        self._toolbars: list[QToolBar] = []
        self.setCentralWidget(self._stack)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(0, 0, 6, 0)
        self._stack.addWidget(self.workspace)
        self._drawings: dict[str, QWidget] = {}
        self.add_dock("Panels", self.panels, Qt.DockWidgetArea.BottomDockWidgetArea)
        for feature in FEATURES:
            import_module(feature).install(self)
        self._add_view_switch()
        self._restore_geometry()

    def part(self, kind: type[T]) -> T:
        """The one object of this class that a feature has put in the window, or has given it as a child."""
        found = self.findChild(kind)
        assert isinstance(found, kind), f"No feature has installed a {kind.__name__} yet"
        return found

    def add_action(
        self,
        menu: str,
        text: str,
        slot: Callable[[], object],
        *,
        icon: str = "",
        shortcut: Shortcut | None = None,
        group: int = 50,
        checked: bool | None = None,
    ) -> QAction:
        """Adds an action to a menu such as "File/Export"; see `Menus` for groups. `checked` makes it a switch."""
        action = QAction(text, self)
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        if icon:
            action.setIcon(icons.icon(icon))
        if shortcut is not None:
            keys = [QKeySequence(shortcut)] if isinstance(shortcut, str) else QKeySequence.keyBindings(shortcut)
            action.setShortcuts(keys)
            action.setToolTip(
                f"{action.iconText()} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        action.triggered.connect(lambda: slot())
        self.menus.add(menu, action, group)
        return action

    def add_toolbar(self, title: str) -> QToolBar:
        """Adds a toolbar. All share one row, in the order of `FEATURES`."""
        toolbar = QToolBar(title, self)
        toolbar.setMovable(False)
        toolbar.setIconSize(QSize(18, 18))
        toolbar.setObjectName(title)
        self.addToolBar(toolbar)
        self._toolbars.append(toolbar)
        return toolbar

    def add_panel(self, title: str, panel: QWidget) -> None:
        """Adds a tab below the canvas. Build anything costly in the panel's first `showEvent`."""
        panel.setObjectName(title)
        rank = {name: index for index, name in enumerate(PANELS)}
        others = (self.panels.widget(index).objectName() for index in range(self.panels.count()))
        place = sum(rank.get(other, len(rank)) <= rank.get(title, len(rank)) for other in others)
        self.panels.insertTab(place, panel, title)
        self.panels.setCurrentIndex(0)

    def show_panel(self, panel: QWidget) -> None:
        self.show_workspace()
        self.workspace.docks["Panels"].show()
        self.panels.setCurrentWidget(panel)

    def set_panel_title(self, panel: QWidget, title: str) -> None:
        """Changes the text on a panel's tab, for a count as in "Problems (2)"."""
        self.panels.setTabText(self.panels.indexOf(panel), title)

    def add_dock(
        self, title: str, widget: QWidget, area: Qt.DockWidgetArea = Qt.DockWidgetArea.RightDockWidgetArea
    ) -> QDockWidget:
        """Adds a dock. A second on the same side becomes a tab beside the first; `dock.raise_()` brings it forward."""
        dock = self.workspace.add_dock(title, widget, area)
        self.menus.add("View", dock.toggleViewAction(), group=70)
        return dock

    def add_view(self, title: str, view: QWidget, listed: bool = True) -> None:
        """Adds a view, which fills the window below the toolbar in place of the canvas and its docks."""
        self._views[title] = view
        self._stack.addWidget(view)
        if listed:
            self._switch.addTab(title)

    def add_drawing(self, title: str, drawing: QWidget) -> None:
        """Adds a view that stands in the middle of the docks, as the canvas does."""
        self._views[title], self._drawings[title] = self.workspace, drawing
        self.workspace.drawings.addWidget(drawing)
        self._switch.addTab(title)

    @property
    def shows_workspace(self) -> bool:
        """Whether the view on show has the docks, and so shows the run and the scenario that is being edited."""
        return self.view in self._drawings

    def show_workspace(self) -> None:
        if not self.shows_workspace:
            self.show_view(MODEL_VIEW)

    def show_view(self, title: str) -> None:
        if title == self.view:
            return
        self.view = title
        self._stack.setCurrentWidget(self._views[title])
        if title in self._drawings:
            self.workspace.drawings.setCurrentWidget(self._drawings[title])
        listed = [self._switch.tabText(index) for index in range(self._switch.count())]
        if title in listed:
            self._switch.setCurrentIndex(listed.index(title))
        for toolbar in self._toolbars:
            toolbar.setVisible(title in listed)
        self.view_changed.emit(title)

    def add_opener(self, title: str, suffixes: Iterable[str], open_file: Callable[[Path], object]) -> None:
        """Handles files that are opened, dropped or named on the command line. Suffixes are like ".bpmn".

        Those without a title are not offered in the Open dialog.
        """
        self.openers.append(Opener(title, tuple(suffixes), open_file))

    def open_file(self, path: Path) -> None:
        """A file with an unknown suffix is tried as a model."""
        suffix = path.suffix.lower()
        next((opener for opener in self.openers if suffix in opener.suffixes), self.openers[0]).open(path)

    def replace_model(
        self, model: Model, path: Path | None = None, folder: Path | None = None, modified: bool = False
    ) -> bool:
        """Shows another model, unless the user keeps their unsaved work. An import is `modified` from the start."""
        if not self.may_discard():
            return False
        self.show_view(MODEL_VIEW)
        self.document.load(model, path, folder, modified)
        return True

    def tell(self, text: str) -> None:
        """Shows a message in the status bar for a few seconds."""
        self.statusBar().showMessage(text, 8000)

    def warn(self, headline: str, text: str = "", details: str = "") -> None:
        messages.warn(self, headline, text, details)

    def _add_view_switch(self) -> None:
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        toolbar = self.add_toolbar("Views")
        toolbar.addWidget(spacer)
        toolbar.addWidget(self._switch)
        toolbar.setMinimumWidth(toolbar.sizeHint().width())  # In a narrow window the timeline gives way, not this.

    def _restore_geometry(self) -> None:
        self.resize((self.screen().availableSize() - _FRAME_ROOM).boundedTo(QSize(1600, 1000)))
        if isinstance(saved := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(saved)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """Opens the dropped file later, since opening may ask a question and the sender hangs until this returns."""
        path = Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile())
        event.acceptProposedAction()
        QTimer.singleShot(0, self, partial(self.open_file, path))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_discard():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.workspace.remember_layout()
        self.closing.emit()
