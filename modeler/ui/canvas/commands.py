"""What the Edit and Model menus do to the selection."""

import json
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from modeler.diagram import arranging, building
from modeler.diagram.geometry import on_grid
from modeler.diagram.layout import tidy
from modeler.diagram.shapes import footprint
from modeler.model.blocks import Block, Outlet, Subprocess
from modeler.model.edits.connecting import can_pass_through
from modeler.model.edits.copying import Clipping, clip, paste
from modeler.model.edits.elements import replaced
from modeler.model.edits.removing import removed
from modeler.model.elements import Element, Shape
from modeler.model.fields import Point
from modeler.model.flows import Flow
from modeler.model.model import Process
from modeler.model.problems import ModelError
from modeler.model.reading import from_data
from modeler.model.resources import Lane
from modeler.model.writing import to_data
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.gestures.connecting import Connecting
from modeler.ui.canvas.pointer import Pointer

_CLIPPING = "application/x-process-modeler-clipping"


class Commands:
    def __init__(self, canvas: Canvas, pointer: Pointer) -> None:
        self._canvas, self._pointer, self._document = canvas, pointer, canvas.document

    @property
    def only(self) -> Element | None:
        return self._document.selected[0] if len(self._document.selection) == 1 else None

    @property
    def shapes(self) -> list[str]:
        """The selected ones on this page."""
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

    def copy(self) -> None:
        clipping, content = self._clipping(), QMimeData()
        content.setData(_CLIPPING, json.dumps([to_data(clipping.model), sorted(clipping.chosen)]).encode())
        QGuiApplication.clipboard().setMimeData(content)

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        try:
            data, chosen = json.loads(bytes(content.data(_CLIPPING).data()) if content else b"")
            clipping = Clipping(from_data(data), frozenset(chosen))
        except (ValueError, TypeError, ModelError):
            self._canvas.remarked.emit("The clipboard holds no blocks. Copy some first.")
            return
        self._insert("Paste", clipping, self._pointer.point)
        if (unit := clipping.model.time_unit) != self._document.model.time_unit:
            self._canvas.remarked.emit(
                f"These came from a model in {unit}. Check their times, which were not converted."
            )

    def duplicate(self) -> None:
        self._insert("Duplicate", self._clipping(), None)

    def _clipping(self) -> Clipping:
        model, selection = self._document.model, self._document.selection
        return clip(model, [*selection, *arranging.with_contents(model, selection)])

    def _insert(self, title: str, clipping: Clipping, centre: Point | None) -> None:
        """At that point or else below the originals, and further down while anything is in the way."""
        before, page = self._document.model, self._canvas.page
        model, ids = paste(before, clipping, self._document.page)
        shapes: list[Shape] = [shape for shape in arranging.shapes_among(model, ids) if shape.position]
        if shapes:
            box = arranging.extent(shapes)
            dx, dy = on_grid((centre[0] - box.centre[0], centre[1] - box.centre[1]) if centre else (0, box.height + 30))
            solid = [footprint(shape).grown(12) for shape in shapes[:200] if not isinstance(shape, Lane)]
            for _ in range(30):
                if not any(any(page.obstacles.meeting(own.moved(dx, dy))) for own in solid):
                    break
                dy += max(40, round(box.height / 4, -1))
            model = arranging.adopted(before, arranging.moved(model, {shape.id: (dx, dy) for shape in shapes}), ids)
        self._document.edit(title, lambda _: model, select=ids)
        if shapes:
            self._canvas.bring_into_view(box.moved(dx, dy))

    def enclose(self) -> None:
        model, zone_id = building.enclose(self._document.model, self.encloseable)
        self._document.edit("Enclose in zone", lambda _: model, select=[zone_id])

    def assign(self, shared_id: str) -> None:
        self._document.edit("Assign", partial(building.assign, shared_id=shared_id, users=self._document.selection))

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
