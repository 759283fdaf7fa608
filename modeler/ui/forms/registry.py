"""Which editor a field gets. Most follow from the declaration; a few are named here."""

from collections.abc import Callable

from modeler.model.edits.renaming import rename
from modeler.model.elements.base import Element, Request
from modeler.model.elements.blocks import Activity, Drop, Pull, Rates, Setup, Source, Transport
from modeler.model.elements.collections import Batch, Group
from modeler.model.elements.flows import Flow
from modeler.model.elements.places import Path
from modeler.model.elements.resources import Failure, Resource
from modeler.model.elements.run_settings import ServiceLevel
from modeler.model.elements.schedules import Schedule, Shift
from modeler.model.elements.zones import Calculation, Subset, Zone
from modeler.model.fields import File, Label, Multiline, Pairs, Part, Picture, QueueRule, RefersTo
from modeler.model.model import Model, Table
from modeler.ui.forms import wording
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor, EditorFactory
from modeler.ui.forms.editors.chance import ChanceLine
from modeler.ui.forms.editors.choices import (
    Choice,
    Days,
    MeasuredChoice,
    OutletChoice,
    ShiftEndChoice,
    Tick,
    TimeUnitChoice,
)
from modeler.ui.forms.editors.conditions import ConditionLine
from modeler.ui.forms.editors.equipment import BlockingTick, KeepChoice, KindOfStop, SetUpChoice, StopChoice
from modeler.ui.forms.editors.expression import ExpressionLine
from modeler.ui.forms.editors.files import FileEditor
from modeler.ui.forms.editors.grids import CountsGrid, PartsGrid, RowsGrid, TableGrid
from modeler.ui.forms.editors.icon import IconChoice
from modeler.ui.forms.editors.lists import ListEditor
from modeler.ui.forms.editors.pairs import PairsEditor
from modeler.ui.forms.editors.parts import OptionalPart, PartRows
from modeler.ui.forms.editors.path_length import PathLengthLine
from modeler.ui.forms.editors.pulling import AcceptedTokens, AllTick, PulledBlock, WhichTokens
from modeler.ui.forms.editors.queue_rule import QueueRuleEditor
from modeler.ui.forms.editors.references import Reference
from modeler.ui.forms.editors.requests import AnyOf, RequestedResource
from modeler.ui.forms.editors.text_fields import ClockLine, Line, NameLine, Paragraphs, WordsLine
from modeler.ui.forms.editors.units import Carrier, UnitLabelsGrid, UnitOrder, WhichUnits
from modeler.ui.forms.editors.weekly import WeeklyEditor
from modeler.ui.forms.editors.zones import Constraints, inner_name
from modeler.ui.widgets.controls import row, text_button

_Editors = dict[tuple[type[Part], str], EditorFactory]


def _container(kind: Callable[[Place, EditorFactory], Editor]) -> EditorFactory:
    """The factory for an editor that holds other editors, which it makes with `editor_for`."""
    return lambda place: kind(place, editor_for)


_LARGE: _Editors = {
    (Source, "rows"): RowsGrid,
    (Source, "rates"): _container(PartRows),
    (Rates, "counts"): CountsGrid,
    (Zone, "constraints"): _container(Constraints),
    (Table, "rows"): TableGrid,
    (Resource, "unit_labels"): UnitLabelsGrid,
    (Schedule, "weekly"): _container(WeeklyEditor),
    (Schedule, "periods"): PartsGrid,
}
"""The editors that are too large for the dock, which shows a button in their place."""

_SPECIAL: _Editors = {
    (Model, "time_unit"): TimeUnitChoice,
    (Source, "appointments"): _container(PartRows),
    (Request, "resource"): RequestedResource,
    (Request, "any_of"): _container(AnyOf),
    (Request, "keep_if_blocked"): KeepChoice,
    (Request, "where"): WhichUnits,
    (Request, "order_by"): UnitOrder,
    (Transport, "where"): WhichUnits,
    (Transport, "order_by"): UnitOrder,
    (Transport, "by"): Carrier,
    (Activity, "wait_for_output"): BlockingTick,
    (Pull, "from_"): PulledBlock,
    (Pull, "all"): AllTick,
    (Pull, "where"): WhichTokens,
    (Drop, "where"): WhichTokens,
    (Batch, "accept"): AcceptedTokens,
    (Group, "accept"): AcceptedTokens,
    (Setup, "on"): SetUpChoice,
    (Failure, "basis"): StopChoice,
    (Failure, "planned"): KindOfStop,
    (Resource, "at_shift_end"): ShiftEndChoice,
    (Path, "length"): PathLengthLine,
    (Flow, "when"): ConditionLine,
    (Flow, "chance"): ChanceLine,
    (Flow, "outlet"): OutletChoice,
    (Subset, "name"): inner_name,
    (Calculation, "name"): inner_name,
    (Schedule, "holidays"): WordsLine,
    (Shift, "days"): Days,
    (Shift, "from_"): ClockLine,
    (Shift, "to"): ClockLine,
    (ServiceLevel, "of"): MeasuredChoice,
}


class DialogButton(Editor):
    """Stands in the dock for an editor that is too large for it, and opens the dialog at that field."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._button = text_button(place.field.title, f"{place.name}:edit", self._open, "table", False)
        row(self, self._button)

    def _open(self) -> None:
        self.place.draft.document.dialog_requested.emit(self.place.draft.ids[0], self.place.path)

    def refresh(self) -> None:
        value, item = self.place.value, wording.item_title(self.place.field)
        if isinstance(value, Rates) and value.file is not None:
            self._button.setText("Rates from a file…")
            return
        count = len((value.counts if isinstance(value, Rates) else value) or ())
        self._button.setText(f"Edit {count:,} {item}{'' if count == 1 else 's'}…" if count else f"Add {item}s…")


def editor_for(place: Place) -> Editor:
    key = (type(place.part), place.field.name)
    if key in _LARGE:
        return DialogButton(place) if place.compact else _LARGE[key](place)
    if isinstance(place.part, Element) and place.field.name == "name":
        draft = place.draft
        return NameLine(place, lambda new: draft.edit("Rename", lambda model: rename(model, draft.ids[0], new)))
    return _SPECIAL.get(key, _declared)(place)


def _declared(place: Place) -> Editor:
    field = place.field
    if field.has(Label) and not field.item_type:
        is_unit = isinstance(place.part, Request)
        return NameLine(
            place, place.set, lambda: place.draft.scope.remembered_units if is_unit else place.draft.scope.labels
        )
    by_declaration: tuple[tuple[object, EditorFactory], ...] = (
        (field.parts, _container(OptionalPart if field.optional else PartRows)),
        (field.item_type, _container(ListEditor)),
        (field.annotation is Pairs, PairsEditor),
        (field.annotation is bool, Tick),
        (field.choices, Choice),
        (field.mark(RefersTo), Reference),
        (field.has(QueueRule), QueueRuleEditor),
        (field.has(File), FileEditor),
        (field.has(Picture), IconChoice),
        (field.has(Multiline), Paragraphs),
        (field.is_expression, ExpressionLine),
    )
    return next((editor for fits, editor in by_declaration if fits), Line)(place)
