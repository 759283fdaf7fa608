"""The editors for the labels of a resource's units, for choosing among units, and for a Transport block's carrier."""

from collections.abc import Iterator
from typing import Any

from modeler.expressions.catalogue import UNIT
from modeler.expressions.parser import format_name
from modeler.model.checks.values import name_fault
from modeler.model.edits.elements import replaced
from modeler.model.edits.renaming import rename_unit_label
from modeler.model.edits.travel import carried_by, walking_speed, with_travelling
from modeler.model.elements.blocks import Transport
from modeler.model.elements.resources import Resource
from modeler.model.fields import Pairs, Value, with_value
from modeler.model.model import Model
from modeler.model.travelling import count_of_units, resources_read_as_unit
from modeler.ui.forms.data_cells import Table
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editors.grids import Grid
from modeler.ui.forms.editors.pulling import NamedCondition
from modeler.ui.forms.editors.references import Reference
from modeler.ui.forms.text_conversion import format_literal, format_value, read_expression

_MOST_ROWS, _MOST_VALUES = 1000, 20
_YES_OR_NO = {"yes": True, "x": True, "true": True, "no": False, "false": False}


def _resources(place: Place) -> list[Resource]:
    return resources_read_as_unit(place.draft.scope.model, place.draft.owner, place.path) or []


def _labels(place: Place) -> dict[str, list[Value]]:
    """The values that each label has among the units that a field chooses from."""
    found: dict[str, list[Value]] = {}
    for name, values in (pair for resource in _resources(place) for pair in resource.unit_labels.items()):
        found.setdefault(name, []).extend(values if isinstance(values, tuple) else [values])
    return found


class WhichUnits(NamedCondition):
    """The units that a request may get, picked by their skills or other labels."""

    def named(self) -> Iterator[tuple[str, str | None]]:
        yield "Any unit", None
        scope = self.place.draft.scope
        for name, values in _labels(self.place).items():
            own = f"{UNIT}.{format_name(name)}"
            if all(isinstance(value, bool) for value in values):
                yield f"Has {name}", own
                continue
            items = dict.fromkeys(item for value in values for item in (value if isinstance(value, tuple) else [value]))
            is_number = all(isinstance(value, int | float) for value in values)
            title, test = ("is at least", "{} >= {}") if is_number else ("has", "contains({}, {})")
            for item in [item for item in items if item != ""][:_MOST_VALUES]:
                yield f"Its {name} {title} {format_value(item)}", test.format(own, format_literal(item))
            for label in sorted(scope.labels_set - scope.token_lists)[:_MOST_VALUES]:
                yield f"Its {name} {title} the token's {label}", test.format(own, format_name(label))
        for resource in _resources(self.place):
            if resource.speed is not None:
                yield "One that is there already", f"{UNIT}.distance = 0"
                return


class UnitOrder(NamedCondition):
    """Which of the free units a request gets."""

    typed_title = "= By sort keys"

    def named(self) -> Iterator[tuple[str, str | None]]:
        travels = any(resource.speed is not None for resource in _resources(self.place))
        yield "The nearest" if travels else "The lowest number", None
        yield "The least used", f"ORDER BY {UNIT}.uses"
        yield "The one that has been free longest", "fifo"
        yield "The one that was last in use", "lifo"
        yield "Any, at random", "ORDER BY uniform(0, 1)"
        if travels:
            yield "The lowest number, however far", f"ORDER BY {UNIT}.number"
        for name, values in _labels(self.place).items():
            own = f"{UNIT}.{format_name(name)}"
            if all(isinstance(value, bool) for value in values):
                yield f"One with {name}, if any is free", f"ORDER BY {own} DESC"
                yield f"One without {name}, if any is free", f"ORDER BY {own}"
            elif all(isinstance(value, int | float) for value in values):
                yield f"The highest {name}", f"ORDER BY {own} DESC"
                yield f"The lowest {name}", f"ORDER BY {own}"


class Carrier(Reference):
    """Chooses the resource that carries a Transport block's tokens. A new one travels from the start."""

    def __init__(self, place: Place) -> None:
        place.write = self._store
        super().__init__(place)

    def _store(self, name: Any, merge: object) -> None:
        draft = self.place.draft

        def change(model: Model) -> Model:
            blocks = [carried_by(each, name) for key in draft.ids if isinstance(each := model.by_id[key], Transport)]
            if name is None:
                blocks = [with_value(each, ("speed",), each.speed or walking_speed(model)) for each in blocks]
            return replaced(model, blocks)

        draft.edit("Change carrier", change, merge)

    def with_new(self, model: Model) -> Model:
        model = super().with_new(model)
        return with_travelling(model.resources[-1].id, model)


def _as_cell(value: Value) -> Any:
    if isinstance(value, tuple):
        return format_value(value)
    return ("yes" if value else "no") if isinstance(value, bool) else None if value == "" else value


def _from_cell(cell: float | str) -> Value:
    if isinstance(cell, int | float):
        return cell
    if "," in cell:
        return tuple(_from_cell(item.strip()) for item in cell.split(",") if item.strip())
    number = read_expression(cell)
    return _YES_OR_NO.get(cell.strip().lower(), cell.strip() if isinstance(number, str) else number)


def _column(cells: list[Any]) -> tuple[Value, ...]:
    """A label's values. An empty cell is no, 0 or no text, as suits the others."""
    given = [_from_cell(cell) for cell in cells if cell is not None]
    is_number = bool(given) and all(isinstance(value, int | float) for value in given)
    blank: Value = "" if not is_number else False if all(isinstance(value, bool) for value in given) else 0
    return tuple(blank if cell is None else _from_cell(cell) for cell in cells)


class UnitLabelsGrid(Grid):
    """The grid of a resource's unit labels, with a row for each unit and a column for each label."""

    has_own_headings = True

    @property
    def _units(self) -> int:
        units = count_of_units(self.place.draft.model, self.place.part)
        return int(min(units, _MOST_ROWS)) if units >= 1 else 1

    def table(self) -> Table:
        self.cells.row_title = lambda index: f"Unit {index + 1}"
        labels = self.place.value
        count = max([self._units, *(len(values) for values in labels.values() if isinstance(values, tuple))])
        columns = [
            (*values, *[""] * count) if isinstance(values, tuple) else [values] * count for values in labels.values()
        ]
        return list(labels) or ["skills"], [
            [_as_cell(values[at]) for values in columns] or [None] for at in range(count)
        ]

    def changed(self, model: Model, table: Table) -> Model:
        headings, rows = table[0], [*table[1], *[[None]] * (self._units - len(table[1]))]
        for name in headings:
            if fault := name_fault(name):
                raise ValueError(fault)
        columns = (
            (name, _column([row[at] if at < len(row) else None for row in rows])) for at, name in enumerate(headings)
        )
        return self.place.draft.with_value(model, self.place.path, Pairs(columns))

    def rename_column(self, place: int, new: str) -> None:
        draft, old = self.place.draft, self.cells.headings[place]
        if old in self.place.value and new not in self.cells.headings and not name_fault(new):
            draft.edit(f"Rename {old}", lambda model: rename_unit_label(model, draft.ids[0], old, new))
        else:
            super().rename_column(place, new)
