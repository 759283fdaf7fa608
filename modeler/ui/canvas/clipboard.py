"""Cut, copy, paste and duplicate, between windows too."""

import json
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from modeler.diagram.edits import arranging
from modeler.diagram.geometry import on_grid
from modeler.diagram.rendering.shapes import footprint
from modeler.model.edits.copying import Clipping, clip, paste
from modeler.model.edits.relocating import relocated, seen_from
from modeler.model.edits.removing import removed
from modeler.model.elements.base import Shape
from modeler.model.elements.blocks import Source
from modeler.model.elements.resources import Lane
from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.model.problems import ModelError
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.pointer import Pointer

_CLIPPING = "application/x-process-modeler-clipping"


class Clipboard:
    """Copies the selection to the system clipboard, and pastes from it into the document."""

    def __init__(self, canvas: Canvas, pointer: Pointer) -> None:
        self._canvas, self._pointer, self._document = canvas, pointer, canvas.document

    def copy(self) -> None:
        clipping, folder, content = self._clipping(), (self._document.folder or Path()).absolute(), QMimeData()
        content.setData(_CLIPPING, json.dumps([to_data(clipping.model), sorted(clipping.chosen), str(folder)]).encode())
        QGuiApplication.clipboard().setMimeData(content)

    def cut(self) -> None:
        self.copy()
        self._document.edit("Cut", lambda model: removed(model, self._chosen()), select=())

    def paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        try:
            data, chosen, folder = json.loads(bytes(content.data(_CLIPPING).data()) if content else b"")
            clipping = Clipping(self._brought_from(Path(folder), from_data(data)), frozenset(chosen))
        except (ValueError, TypeError, ModelError):
            self._canvas.remarked.emit("The clipboard holds no blocks. Copy some first.")
            return
        self._insert("Paste", clipping, self._pointer.point)
        if (old := clipping.model.time_unit) != (new := self._document.model.time_unit):
            files = [
                Path(block.file).name for block in clipping.model.blocks if isinstance(block, Source) and block.file
            ]
            caution = f" Numbers in {', '.join(files)} are read as {new}, though." if files else ""
            self._canvas.remarked.emit(f"These came from a model in {old}, and their times were converted.{caution}")

    def duplicate(self) -> None:
        self._insert("Duplicate", self._clipping(), None)

    def _brought_from(self, folder: Path, piece: Model) -> Model:
        """Rewrites the paths of data files in a piece that was copied from a model in `folder`."""
        here = self._document.folder
        if folder == (here or Path()).absolute():
            return piece
        return relocated(piece, lambda name: seen_from(here, folder / name) if here else (folder / name).as_posix())

    def _chosen(self) -> list[str]:
        selection = self._document.selection
        return [*selection, *arranging.with_contents(self._document.model, selection)]

    def _clipping(self) -> Clipping:
        return clip(self._document.model, self._chosen())

    def _insert(self, title: str, clipping: Clipping, centre: Point | None) -> None:
        """Pastes at `centre` or else below the originals, and further down while anything is in the way."""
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
