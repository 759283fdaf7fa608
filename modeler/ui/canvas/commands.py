"""What the Edit and Model menus do to the selection."""

from functools import partial

from msgspec.structs import replace

from modeler.diagram.edits import adding, arranging
from modeler.diagram.layout import tidy
from modeler.model.edits.connecting import can_pass_through
from modeler.model.edits.elements import replaced
from modeler.model.edits.removing import removed
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Block, Outlet, Subprocess
from modeler.model.elements.flows import Flow
from modeler.model.model import Process
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.gestures.connecting import Connecting


class Commands:
    """The operations on the selection that menus and the context pad call."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._document = canvas, canvas.document

    @property
    def only(self) -> Element | None:
        return self._document.selected[0] if len(self._document.selection) == 1 else None

    @property
    def shapes(self) -> list[str]:
        """The ids of the selected shapes on this page."""
        return [key for key in self._document.selection if key in self._canvas.page.boxes]

    @property
    def encloseable(self) -> list[str]:
        return [key for key in self.shapes if can_pass_through(self._canvas.page.shapes[key])]

    @property
    def called_process(self) -> Process | None:
        only = self.only
        process = self._document.model.by_name.get(only.process) if isinstance(only, Subprocess) else only
        return process if isinstance(process, Process) else None

    def select_all(self) -> None:
        self._document.select(self._canvas.page.shapes)

    def delete(self) -> None:
        title = f"Delete {self.only.label}" if self.only else "Delete"
        self._document.edit(title, lambda model: removed(model, self._document.selection), select=())

    def rename(self) -> None:
        if self.only and self._canvas.box_of(self.only.id):
            self._canvas.rename_requested.emit(self.only.id)
        else:
            self.show_properties()

    def show_properties(self) -> None:
        self._document.dialog_requested.emit(self.only and self.only.id, ())

    def open_page(self) -> None:
        if process := self.called_process:
            self._document.show_page(process.name)

    def connect(self, outlet: Outlet | None = None) -> None:
        if isinstance(self.only, Block) and self.only.id in self.shapes:
            self._canvas.begin(Connecting(self._canvas, self.only, outlet))
            self._canvas.setFocus()
            self._canvas.remarked.emit("Click the block that the flow leads to. Escape cancels.")

    def enclose(self) -> None:
        model, zone_id = adding.enclose(self._document.model, self.encloseable)
        self._document.edit("Enclose in zone", lambda _: model, select=[zone_id])

    def assign(self, shared_id: str) -> None:
        self._document.edit("Assign", partial(adding.assign, shared_id=shared_id, users=self._document.selection))

    def align(self, edge: arranging.Edge) -> None:
        self._document.edit("Align", partial(arranging.aligned, ids=self.shapes, edge=edge))

    def distribute(self, axis: int) -> None:
        self._document.edit("Distribute", partial(arranging.distributed, ids=self.shapes, axis=axis))

    def straighten(self) -> None:
        flows = [replace(flow, bends=()) for flow in self._document.selected if isinstance(flow, Flow)]
        self._document.edit("Route flow", lambda model: replaced(model, flows))

    def lay_out(self) -> None:
        self._document.edit("Lay out", partial(tidy, page=self._document.page))
        self._canvas.fit()
