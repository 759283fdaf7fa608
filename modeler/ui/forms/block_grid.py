"""Many elements of a kind in one grid, a row each."""

from collections import Counter

from PySide6.QtWidgets import QWidget

from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Activity
from modeler.model.fields import Part
from modeler.model.model import Model
from modeler.ui.forms import wording
from modeler.ui.forms.dialog import DraftDialog
from modeler.ui.forms.dock import main_kind
from modeler.ui.forms.element_cells import ElementCells
from modeler.ui.help.manual import offer_help
from modeler.ui.shell.document import Document
from modeler.ui.widgets.controls import Combo, column, label, named, ok_and_cancel, row
from modeler.ui.widgets.sheet_view import Index, SheetView


class BlockGrid(DraftDialog):
    """The dialog that edits many elements of one kind in a grid, a row each."""

    def __init__(self, parent: QWidget, host: Document) -> None:
        super().__init__(parent, host, "Grid")
        self.setObjectName("block_grid")
        offer_help(self, "properties#several-elements-at-once")
        self.cells = ElementCells(self.document)
        self.view = SheetView(self.cells)
        self.view.horizontalHeader().setDefaultSectionSize(150)
        named(self.view, "cells", "Properties")
        self._message = label("", "error", wrap=True)
        self.cells.refused.connect(self._message.setText)
        self.view.selectionModel().currentChanged.connect(self._tell_problem)
        self._groups = self._groups_of(host.model, main_kind(host.selected))
        self._kinds = Combo("kind", "Which elements", self._show)
        self._kinds.setMinimumContentsLength(22)
        top = row(
            None, self._kinds, label("Paste from a spreadsheet, or paste one value to fill a selection.", "muted")
        )
        top.addStretch()
        layout = column(self, spacing=8)
        layout.setContentsMargins(14, 14, 14, 12)
        layout.addLayout(top)
        for widget in (self.view, self._message, ok_and_cancel(self, self.abandon)):
            layout.addWidget(widget)
        self._show(next(iter(self._groups), ""))
        self.view.setFocus()
        self.fit(1000, 560)

    def accept(self) -> None:
        self.view.flush()
        super().accept()

    def _tell_problem(self, index: Index) -> None:
        problem = self.cells.problem_at(index)
        self._message.setText(problem.message if problem else "")

    @staticmethod
    def _groups_of(model: Model, selected: list[Element]) -> dict[str, list[Element]]:
        groups = {f"The {len(selected)} selected": selected} if len(selected) > 1 else {}
        counts: Counter[type[Part]] = Counter(type(element) for element in model.elements())
        first = type(selected[0]) if selected else Activity
        for kind in sorted(counts, key=lambda kind: (kind is not first, wording.kind_title(kind))):
            elements = [element for element in model.elements() if type(element) is kind]
            groups[f"Every {wording.kind_title(kind).lower()} ({len(elements)})"] = elements
        return groups

    def _show(self, group: str) -> None:
        self._kinds.offer([(title, title) for title in self._groups], group)
        self.cells.show(self._groups.get(group, []))
        self.view.setCurrentIndex(self.cells.index(0, 0))
