"""Grids in which each row is one part of the model: a sweep, a range or a constraint."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, Generic, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QWidget,
)

from modeler.analysis.results.wording import scale_of, unit_of
from modeler.model.elements.experiments import Requirement, Sweep
from modeler.model.fields import Part, Path, value_at, with_value
from modeler.model.model import Model
from modeler.model.responses import responses_of
from modeler.model.scenarios.picked_numbers import numbers_to_offer, sweep_around
from modeler.ui.forms.text_conversion import format_value, read_number
from modeler.ui.shell.document import Document
from modeler.ui.widgets.controls import column, framed, icon_button, label, named, row, text_button
from modeler.ui.widgets.sheet_view import Cells, SheetView

P = TypeVar("P", bound=Part)
_MOST_ELEMENTS_OFFERED = 300
"""In a larger model, a number is picked on the canvas."""


class PartCells(Cells, Generic[P]):
    """The table model of the tuple of parts at `path`, a row each. Pasting past the last row adds rows."""

    noun = ""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__()
        self.document, self.path, self.model = document, path, document.model
        self._headings: list[str] = []

    @property
    def parts(self) -> tuple[P, ...]:
        parts: tuple[P, ...] = value_at(self.model, self.path)
        return parts

    def headings(self, model: Model) -> list[str]:
        raise NotImplementedError

    def new_part(self, others: Sequence[P]) -> P:
        """The part for a new row. Raises `ValueError` if there can be none."""
        raise NotImplementedError

    def changed(self, part: P, column: int, text: str) -> P:
        raise NotImplementedError

    def refresh(self) -> None:
        model = self.document.model
        if (len(value_at(model, self.path)), self.headings(model)) == (len(self.parts), self._headings):
            self.model = model
            self.show_all_again()
        else:
            self.beginResetModel()
            self.model, self._headings = model, self.headings(model)
            self.endResetModel()

    def shape(self) -> tuple[int, int]:
        return len(self.parts), len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_heading = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self._headings[section] if is_heading and section < len(self._headings) else None

    def put(self, cells: dict[tuple[int, int], str]) -> None:
        parts = list(self.parts)
        for (place, at), text in sorted(cells.items()):
            if at >= self.columnCount():
                raise ValueError("What was pasted has more columns than there are here.")
            if place == len(parts):
                parts.append(self.new_part(parts))
            if (choices := self.choices(at)) and text not in choices:
                raise ValueError(f"Choose one of: {', '.join(choices)}.")
            parts[place] = self.changed(parts[place], at, text)
        self.store(f"Change a {self.noun}", parts)

    def store(self, title: str, parts: Sequence[P]) -> None:
        self.document.edit(title, lambda model: with_value(model, self.path, tuple(parts)))

    def number(self, text: str) -> float:
        return read_number(text, self.model.unit_seconds)


def numeric_variables(model: Model) -> list[str]:
    return [name for name, value in model.variables.items() if isinstance(value, int | float)]


def numbers_of(model: Model) -> dict[str, Sweep]:
    """The variables that hold a number, and then the numbers in fields, each as a sweep of its present value."""
    numbers = ((name, model.variables[name]) for name in numeric_variables(model))
    found = {name: Sweep(variable=name, from_=value, to=value) for name, value in numbers}
    elements = islice((*model.assets(), *model.blocks, *model.flows), _MOST_ELEMENTS_OFFERED)
    for sweep in (sweep for element in elements for sweep in numbers_to_offer(element)):
        found.setdefault(sweep.variable, sweep)
    return found


class SweepCells(PartCells[Sweep]):
    """The table model of sweeps or of the optimiser's ranges: a variable, from, to and step in each row."""

    noun = "range"
    _FIELDS = ("variable", "from_", "to", "step")

    def headings(self, model: Model) -> list[str]:
        return ["Number", "From", "To", "Step"]

    def text(self, row: int, column: int) -> str:
        return format_value(getattr(self.parts[row], self._FIELDS[column]))

    def choices(self, column: int) -> list[str]:
        return [] if column else list(numbers_of(self.model))

    def new_part(self, others: Sequence[Sweep]) -> Sweep:
        taken = {other.variable for other in others}
        if not (free := [sweep for name, sweep in numbers_of(self.model).items() if name not in taken]):
            raise ValueError("Every number is here already." if taken else "The model has no number to vary.")
        return sweep_around(free[0])

    def changed(self, part: Sweep, column: int, text: str) -> Sweep:
        if column:
            return replace(part, **{self._FIELDS[column]: self.number(text)})
        return part if text == part.variable else sweep_around(numbers_of(self.model)[text])


class ConstraintCells(PartCells[Requirement]):
    """The table model of the optimiser's constraints. A share is shown and typed as a percentage."""

    noun = "constraint"
    _FIELDS = ("response", "at_least", "at_most")

    def headings(self, model: Model) -> list[str]:
        return ["Response", "At least", "At most"]

    def _unit(self, part: Requirement) -> str:
        return next((unit_of(self.model, r) for r in responses_of(self.model) if r.name == part.response), "")

    def text(self, row: int, column: int) -> str:
        value = getattr(part := self.parts[row], self._FIELDS[column])
        return (
            f"{value * 100:.10g}%" if column and value is not None and self._unit(part) == "%" else format_value(value)
        )

    def choices(self, column: int) -> list[str]:
        return [] if column else [response.name for response in responses_of(self.model)]

    def new_part(self, others: Sequence[Requirement]) -> Requirement:
        return Requirement(response=self.choices(0)[0])

    def changed(self, part: Requirement, column: int, text: str) -> Requirement:
        if not column:
            return replace(part, response=text)
        scale = scale_of("%" if text.endswith("%") else self._unit(part))
        return replace(part, **{self._FIELDS[column]: self.number(text.rstrip("% ")) / scale if text else None})


class Grid(QWidget):
    """An editable table of parts, with a heading and buttons to add and remove rows. While empty, it shows `hint`."""

    def __init__(self, title: str, cells: PartCells[Any], hint: str, complain: Callable[[str], None]) -> None:
        super().__init__()
        self.cells, self.view, name = cells, SheetView(cells), str(cells.path[-1])
        named(self.view, name, title)
        self.view.verticalHeader().hide()
        self.view.setEditTriggers(self.view.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        self.view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.view.horizontalHeader().setHighlightSections(False)
        self.hint = label(hint, "muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setMargin(8)
        column(self.view.viewport(), self.hint)
        self.hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._remove = icon_button("delete", f"Remove the {cells.noun}", f"{name}:remove", self._remove_rows)
        top = row(None, label(title, "heading"), spacing=0)
        top.addStretch()
        top.addWidget(text_button("Add", f"{name}:add", lambda: cells.attempt(self._add_row), "add"))
        top.addWidget(self._remove)
        layout = column(self, spacing=2)
        layout.addLayout(top)
        layout.addWidget(framed(self.view))
        cells.refused.connect(complain)
        cells.modelReset.connect(self._fit_columns)

    def refresh(self) -> None:
        self.cells.refresh()
        self.hint.setVisible(not self.cells.rowCount())
        self._remove.setEnabled(bool(self.cells.rowCount()))

    def _fit_columns(self) -> None:
        header = self.view.horizontalHeader()
        for place in range(header.count()):
            header.resizeSection(place, max(header.sectionSizeHint(place), 70 if place else 170))

    def _add_row(self) -> None:
        parts = self.cells.parts
        self.cells.store(f"Add a {self.cells.noun}", [*parts, self.cells.new_part(parts)])
        self.view.setFocus()
        self.view.setCurrentIndex(self.cells.index(len(parts), 0))

    def _remove_rows(self) -> None:
        """The selected ones, or else the last."""
        chosen = self.view.chosen()[0] or [self.cells.rowCount() - 1]
        kept = [part for place, part in enumerate(self.cells.parts) if place not in chosen]
        self.cells.store(f"Remove a {self.cells.noun}", kept)
