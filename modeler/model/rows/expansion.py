"""Makes of a model with `for_each` one that spells out each row. The checks, the engine and the findings read that."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from msgspec import structs

from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.printing import format_tree
from modeler.expressions.tree import Call, Number
from modeler.model.checks.element_facts import facts_of
from modeler.model.copies import copy_counts
from modeler.model.data.loader import Data
from modeler.model.elements.base import Element, Portion, table_of
from modeler.model.elements.resources import Failure, Material
from modeler.model.fields import Part, Path, walk, with_value
from modeler.model.model import MAX_COPIES, Model
from modeler.model.problems import Problem, describe, suggest
from modeler.model.rows.cells import NAME, Row, RowError, Sheet, columns_read, filled
from modeler.model.rows.picking import Scope

MAX_ROWS = 10_000
"""The most rows in a table that a `for_each` names."""
MAX_STOPS_TESTED = 100_000
"""The most rows that the failures of one shape may test, over all its resources."""

_SECTIONS = ("blocks", "flows", "resources", "materials", "service_levels")
_LISTS = ("failures", "consumes", "produces")

P = TypeVar("P", bound=Part)


class Origin(NamedTuple):
    """Where an element, or an item in one of its lists, is declared, and the row that it was made for."""

    element: Element
    path: Path
    row: Row | None


@dataclass
class _Made:
    """What one declared element has become."""

    elements: list[Element] = field(default_factory=list)
    origins: dict[tuple[str, Path], Origin] = field(default_factory=dict)
    fault: Problem | None = None
    schedules: dict[str, dict[Path, list[str]]] = field(default_factory=dict)
    """For an element in a process with copies, by its id: the computed schedules of each copy."""


@dataclass(frozen=True)
class Expansion:
    """A model with each `for_each` spelt out, and the way back to what was declared."""

    model: Model
    sheets: dict[str, Sheet] = field(default_factory=dict)
    _made: dict[str, _Made] = field(default_factory=dict)

    @property
    def faults(self) -> list[Problem]:
        """Why some elements could not be spelt out. These stay in the model as they were declared."""
        return [made.fault for made in self._made.values() if made.fault]

    @property
    def schedules_of_copies(self) -> dict[str, dict[Path, list[str]]]:
        """By an element's id and a field's path, the schedule that each copy computes. The model has the first's."""
        return {key: fields for made in self._made.values() for key, fields in made.schedules.items()}

    def members(self, element_id: str) -> Sequence[Element]:
        """The elements that a declared one stands for. That is itself, unless it has `for_each`."""
        if element_id in self._made:
            return self._made[element_id].elements
        return [self.model.by_id[element_id]] if element_id in self.model.by_id else []

    def origin(self, element_id: str | None, path: Path = ()) -> Origin | None:
        """Where a field of the expanded model is declared. None if its element is as it was declared."""
        for length in (2, 0):
            if found := self._origins.get((element_id or "", path[:length])):
                return found._replace(path=found.path + path[length:])
        return None

    def selected(self, ids: Iterable[str]) -> list[Element]:
        """The elements that the declared ones with these ids stand for."""
        return [member for key in ids for member in self.members(key)]

    def declared_id(self, element_id: str) -> str:
        """The id of the shape that stands for an element."""
        return found.element.id if (found := self.origin(element_id)) else element_id

    @cached_property
    def _origins(self) -> dict[tuple[str, Path], Origin]:
        return {place: origin for made in self._made.values() for place, origin in made.origins.items()}


# By identity, so that an edit elsewhere leaves the same objects, which the check then passes over.
_remembered: dict[int, tuple[Element, Scope, _Made]] = {}


def expand(model: Model, data: Data) -> Expansion:
    """Spells out each `for_each` and each computed schedule. A model without any is returned as it is."""
    scope = Scope({}, model.unit_seconds, model.variables, schedules=frozenset(each.name for each in model.schedules))
    computing = {
        id(facts.owner)
        for facts in (facts_of(model) if model.schedules else ())
        if any(scope.computes_schedule(field, value) for _, field, _, value in facts.references)
    }
    elements = (each for section in _SECTIONS for each in getattr(model, section))
    if not (declared := {id(each): each for each in elements if _has_rows(each) or id(each) in computing}):
        return Expansion(model)
    scope, made = replace(scope, sheets=sheets_of(model, data), copy_counts=copy_counts(model)), {}
    for element in declared.values():
        known = _remembered.get(id(element))
        if known is None or known[1] != scope:
            known = _remembered[id(element)] = element, scope, _Expander(element, scope).made()
        made[element.id] = known[2]
    for key in list(_remembered)[: -2 * len(declared) - 8]:
        _remembered.pop(key, None)
    lists: dict[str, tuple[Element, ...]] = {}
    for section in _SECTIONS:
        groups = (made[each.id].elements if id(each) in declared else [each] for each in getattr(model, section))
        lists[section] = tuple(chain.from_iterable(groups))
    return Expansion(structs.replace(model, **lists), dict(scope.sheets), made)


def sheets_of(model: Model, data: Data) -> dict[str, Sheet]:
    """The model's tables by name, without those whose files have not been read."""
    grids = ((table.name, table if table.file is None else data.tables.get(table.id)) for table in model.tables)
    return {name: Sheet(name, grid.columns, grid.rows) for name, grid in grids if grid is not None}


def _has_rows(element: Element) -> bool:
    return table_of(element) is not None or any(
        _is_by_row(item) for name in _LISTS for item in getattr(element, name, ())
    )


def _is_by_row(item: Failure | Portion) -> bool:
    return item.for_each is not None or item.where is not None


class _Expander:
    """Spells out one element. `_path` follows the work, so that a fault is reported at its field."""

    def __init__(self, element: Element, scope: Scope) -> None:
        self._element, self._scope, self._made = element, scope, _Made()
        self._path: Path = ()
        self._stops_tested = 0

    def made(self) -> _Made:
        element = self._element
        try:
            self._made.elements += map(self._for_row, self._own_rows())
        except (RowError, ExpressionError) as fault:
            message = str(fault) if isinstance(fault, RowError) else f"This cannot be read: {fault}."
            return _Made([element], fault=Problem(message, describe(element), element.id, self._path))
        return self._made

    def _own_rows(self) -> Sequence[Row | None]:
        if (table := table_of(self._element)) is None:
            return [None]
        sheet = self._sheet(table, ())
        first: dict[str, Row] = {}
        for row in sheet.rows:
            if not row.name:
                raise RowError(row.says(sheet.columns[:1], "It is empty, and a name is needed."))
            if (earlier := first.setdefault(row.name, row)) is not row:
                raise RowError(row.says(sheet.columns[:1], f"Row {earlier.place + 1} has this name too."))
        if not first:
            raise RowError(f'The table "{table}" has no rows.')
        return sheet.rows

    def _sheet(self, name: str, path: Path) -> Sheet:
        self._path = (*path, "for_each")
        if (sheet := self._scope.sheets.get(name)) is None:
            raise RowError(f'There is no table "{name}".{suggest(name, self._scope.sheets)}')
        if not sheet.columns:
            raise RowError(f'The table "{name}" has no columns.')
        if len(sheet.cells) > MAX_ROWS:
            raise RowError(f'The table "{name}" has {len(sheet.cells):,} rows, and the limit is {MAX_ROWS:,}.')
        return sheet

    def _for_row(self, row: Row | None) -> Element:
        declared = element = self._element
        lists = [name for name in _LISTS if getattr(declared, name, None)]
        if row:
            element = structs.replace(declared, for_each=None, **dict.fromkeys(lists, ()))
            element = self._filled(self._without_unused_terms(element, row), (), row, None)
            element = structs.replace(element, name=row.name, id=f"{declared.id}/{row.name}")
        self._made.origins[element.id, ()] = Origin(declared, (), row)
        for name in lists:
            items: list[Part] = []
            for index, item in enumerate(getattr(declared, name)):
                path = (name, index)
                found = self._stops(item, path, row, element.name) if name == "failures" else self._portions(item, path)
                for made, own_row in found:
                    self._made.origins[element.id, (name, len(items))] = Origin(declared, path, own_row)
                    items.append(made)
            element = with_value(element, (name,), tuple(items))
        for self._path, declared_field, value in walk(element):
            if isinstance(value, str) and self._scope.computes_schedule(declared_field, value):
                element = with_value(element, self._path, self._schedule(element, value))
        return element

    def _schedule(self, element: Element, expression: str) -> str:
        count = self._scope.copy_counts.get(getattr(element, "page", None) or "")
        if count is None:
            return self._scope.schedule(expression)
        numbers = range(1, round(count) + 1 if 1 <= count <= MAX_COPIES else 2)  # The check refuses any other count.
        names = [replace(self._scope, copy=float(number)).schedule(expression) for number in numbers]
        self._made.schedules.setdefault(element.id, {})[self._path] = names
        return names[0]

    def _without_unused_terms(self, element: Element, row: Row) -> Element:
        """A material that its row never orders needs no lead time and no cost of an order, so those may be empty."""
        if not isinstance(element, Material):
            return element
        bare = structs.replace(element, lead_time=0, order_cost=0)
        made = self._filled(bare, (), row, None)
        return bare if (made.reorder_at, made.order_up_to, made.regular) == (None, None, None) else element

    def _stops(self, stop: Failure, path: Path, own: Row | None, name: str) -> Iterator[tuple[Part, Row | None]]:
        if not own and not _is_by_row(stop):
            yield stop, None
            return
        scope = replace(self._scope, names={**self._scope.names, NAME: name})
        sheet = None if stop.for_each is None else self._sheet(stop.for_each, path)
        self._path = (*path, "where")
        where = parse(True if stop.where is None else stop.where)
        rows: Sequence[Row | None] = scope.candidates(sheet, where) if sheet else [own]
        self._stops_tested += len(rows)
        if self._stops_tested > MAX_STOPS_TESTED:
            raise RowError(
                f"Over all its resources, more than {MAX_STOPS_TESTED:,} rows are to be tested, which is the limit."
                " Pick each one's rows by a column, as in row.tool = name."
            )
        for row in rows:
            self._path = (*path, "where")
            if (holds := replace(scope, row=row).value(where)) is None:
                raise RowError(
                    f'For "{name}" it cannot be worked out before the run. It can compare and calculate with the'
                    " row's cells, name, variables as they start, and lookup()."
                )
            if holds:
                yield self._filled(structs.replace(stop, for_each=None, where=None), path, row, name), row

    def _portions(self, portion: Portion, path: Path) -> Iterator[tuple[Part, Row | None]]:
        """What is consumed keeps its `where`, for the engine to test. What is produced gets it in its quantity."""
        rows: Sequence[Row | None] = [None] if portion.for_each is None else self._sheet(portion.for_each, path).rows
        for row in rows:
            self._path = (*path, "where")
            where = parse(True if portion.where is None else portion.where)
            holds = replace(self._scope, names={}, row=row).value(where)
            if row and holds is not None and not holds:
                continue
            made = structs.replace(portion, for_each=None, where=None if holds else portion.where)
            made = self._filled(made, path, row, None)
            if path[0] == "produces" and made.where is not None:
                self._path = (*path, "quantity")
                quantity = Call("if", (parse(made.where), parse(made.quantity), Number(0.0)))
                made = structs.replace(made, where=None, quantity=format_tree(quantity))
            yield made, row

    def _filled(self, part: P, path: Path, row: Row | None, name: str | None) -> P:
        value: Any
        for inner, declared, value in walk(part):
            if columns_read(declared, value) or (name and declared.holds_expressions and NAME in str(value)):
                self._path = path + inner
                part = with_value(part, inner, filled(declared, value, row, name))
        return part
