"""The Floor plan view: a picture of the floor with places, paths and conveyors on it, over which a run moves."""

from PySide6.QtWidgets import QStackedWidget

from modeler.model.elements.places import Path, Place
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.actions import Actions
from modeler.ui.docks.outline import Outline
from modeler.ui.floor.actions import FloorActions
from modeler.ui.floor.canvas import FloorCanvas
from modeler.ui.floor.pointer import FloorPointer
from modeler.ui.floor.tool_panel import ToolPanel
from modeler.ui.run import Runner
from modeler.ui.run.banner import Banner
from modeler.ui.shell.window import FLOOR_VIEW, Window

__all__ = ["FloorCanvas", "install"]


def install(window: Window) -> None:
    canvas = FloorCanvas(window.document)
    window.add_drawing(FLOOR_VIEW, canvas)
    canvas.remarked.connect(window.tell)
    canvas.view_changed.connect(window.part(Actions).show_zoom)
    actions = FloorActions(window, canvas, FloorPointer(canvas))
    dock, palettes = window.workspace.docks["Palette"], QStackedWidget()
    palettes.addWidget(dock.widget())
    dock.setWidget(palettes)

    def follow_view(view: str) -> None:
        """Builds the tools and the run's overlay on first use, which keeps the first window quick."""
        is_shown = view == FLOOR_VIEW
        if is_shown and palettes.count() == 1:
            from modeler.ui.floor.overlay import FloorOverlay

            palettes.addWidget(ToolPanel(actions))
            FloorOverlay(canvas, window.part(Runner), actions.heat)
        palettes.setCurrentIndex(is_shown)
        window.part(Banner).move_to(canvas if is_shown else window.part(Canvas))
        if is_shown:
            canvas.setFocus()

    def come_forward(element_id: str) -> None:
        if window.shows_workspace and isinstance(window.document.model.by_id.get(element_id), Place | Path):
            window.show_view(FLOOR_VIEW)

    window.view_changed.connect(follow_view)
    window.document.revealed.connect(come_forward)
    window.part(Outline).tree.addAction(actions.delete)
