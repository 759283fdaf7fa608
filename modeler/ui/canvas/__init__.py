"""The canvas, and everything with which a model is drawn on it. `canvas.py` tells other features how to use it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolBar

from modeler.ui.canvas.actions import Actions
from modeler.ui.canvas.breadcrumbs import Breadcrumbs
from modeler.ui.canvas.canvas import Badge, Canvas
from modeler.ui.canvas.context_pad import ContextPad
from modeler.ui.canvas.decorations import Decorations
from modeler.ui.canvas.keyboard import Keyboard
from modeler.ui.canvas.minimap import Minimap
from modeler.ui.canvas.name_editor import NameEditor
from modeler.ui.canvas.pointer import Pointer
from modeler.ui.shell.window import MODEL_VIEW, Window

__all__ = ["Badge", "Canvas", "install"]


def install(window: Window) -> None:
    canvas = Canvas(window.document)
    window.add_drawing(MODEL_VIEW, canvas)
    canvas.remarked.connect(window.tell)
    Decorations(canvas)
    pointer = Pointer(canvas)
    Keyboard(canvas, pointer)
    actions = Actions(window, canvas, pointer)
    minimap, breadcrumbs = Minimap(canvas), Breadcrumbs(canvas)
    ContextPad(canvas, actions)
    window.flushing.connect(NameEditor(canvas).commit)
    window.add_action("View", "&Minimap", minimap.toggle, checked=minimap.is_wanted, group=20)
    window.add_action("View", "&Up one page", breadcrumbs.go_up, icon="up", shortcut="Alt+Up", group=20)
    _add_zoom_controls(window, canvas, actions)
    window.document.loaded.connect(canvas.setFocus)
    canvas.setFocus()


def _add_zoom_controls(window: Window, canvas: Canvas, actions: Actions) -> None:
    bar = QToolBar("Zoom")
    bar.setIconSize(QSize(15, 15))
    bar.setStyleSheet("QToolBar { padding: 0; spacing: 0; } QToolButton { padding: 1px 3px; }")
    bar.addActions([actions.lay_out, actions.fit, actions.zoom_out, actions.actual_size, actions.zoom_in])
    bar.widgetForAction(actions.actual_size).setFixedWidth(bar.fontMetrics().horizontalAdvance("400%") + 18)
    bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def follow_view() -> None:
        bar.setVisible(window.shows_workspace)
        actions.show_zoom()

    canvas.view_changed.connect(actions.show_zoom)
    window.view_changed.connect(follow_view)
    window.statusBar().addPermanentWidget(bar)
