"""The grid of scenarios: a row for each, and a column for each variable."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt

from modeler.model.checks.experiments import value_fault
from modeler.model.edits.naming import numbered
from modeler.model.elements.experiments import BASE, Scenario
from modeler.model.fields import Pairs
from modeler.model.model import Model
from modeler.ui.experiments.grids import PartCells
from modeler.ui.forms.text_conversion import format_literal, read_literal
from modeler.ui.widgets.sheet_view import Index
from modeler.ui.widgets.theme import theme


def _has_changes(model: Model) -> bool:
    return any(scenario.changes for scenario in model.scenarios)


class ScenarioCells(PartCells[Scenario]):
    """The table model of the scenarios. A cell that changes nothing shows the model's value, greyed."""

    noun = "scenario"

    def headings(self, model: Model) -> list[str]:
        """Name, and the variables. One that the model has lost keeps its column until its cells are emptied."""
        variables = dict.fromkeys([*model.variables, *(name for each in model.scenarios for name in each.variables)])
        return ["Name", *variables, *(["Diagram"] if _has_changes(model) else [])]

    def _is_of_diagram(self, column: int) -> bool:
        """Whether it is the last column, which only tells which scenarios have been edited on the canvas."""
        return _has_changes(self.model) and column == self.columnCount() - 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags & ~Qt.ItemFlag.ItemIsEditable if self._is_of_diagram(index.column()) else flags

    def _variable(self, column: int) -> str:
        return str(self.headerData(column, Qt.Orientation.Horizontal))

    def text(self, row: int, column: int) -> str:
        if not column:
            return self.parts[row].name
        if self._is_of_diagram(column):
            return "its own" if self.parts[row].changes else "the base's"
        name = self._variable(column)
        value = self.parts[row].variables.get(name, self.model.variables.get(name))
        return "" if value is None else format_literal(value)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ForegroundRole and index.column() > 0:
            part, column = self.parts[index.row()], index.column()
            is_changed = part.changes if self._is_of_diagram(column) else self._variable(column) in part.variables
            return theme.colour("accent" if is_changed else "disabled")
        return super().data(index, role)

    def new_part(self, others: Sequence[Scenario]) -> Scenario:
        return Scenario(name=numbered("Scenario ", {other.name for other in others}, len(others) + 1))

    def changed(self, part: Scenario, column: int, text: str) -> Scenario:
        if not column:
            return replace(part, name=text or part.name)
        if self._is_of_diagram(column):
            return part
        name, values = self._variable(column), dict(part.variables)
        values.pop(name, None)
        if text:
            value = read_literal(text, self.model.unit_seconds)
            if fault := value_fault(self.model, name, value):
                raise ValueError(fault)
            values |= {} if value == self.model.variables[name] else {name: value}
        return replace(part, variables=Pairs(values))

    def store(self, title: str, parts: Sequence[Scenario]) -> None:
        old, new = ([BASE, *(each.name for each in scenarios)] for scenarios in (self.parts, parts))
        if clash := next((name for name in new if new.count(name) > max(old.count(name), 1)), None):
            raise ValueError(f'There is a scenario "{clash}" already.')
        super().store(title, parts)
