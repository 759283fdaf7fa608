"""Fields that exclude each other, such as a source's kinds of arrival."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from modeler.model.edits.presets import OFFICE_HOURS
from modeler.model.elements.blocks import Rates, Source
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Pairs, Part, field_named, value_at
from modeler.model.model import Model, Table
from modeler.model.problems import format_path
from modeler.ui.forms.defaults import add_new, hourly_rates, usual_appointments, working_day
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor
from modeler.ui.forms.relevance import is_set
from modeler.ui.widgets.controls import Combo, row


class Option(NamedTuple):
    """One of several alternatives: the fields that it uses, and the values that they start with."""

    title: str
    fields: tuple[str, ...]
    """The names of the option's fields. The option counts as chosen when the first of them is set."""
    start: Callable[[Model], dict[str, Any]]


class Alternatives(NamedTuple):
    """Groups of a part's fields of which only one may be in use, such as a source's kinds of arrival."""

    title: str
    options: tuple[Option, ...]

    @property
    def fields(self) -> list[str]:
        return [name for option in self.options for name in option.fields]


_FROM_FILE = Option("From a CSV or Excel file", ("file",), lambda _: {"file": ""})

ALTERNATIVES: dict[type[Part], Alternatives] = {
    Source: Alternatives(
        "Tokens arrive",
        (
            Option("At intervals", ("every", "first"), lambda _: {"every": "exponential(5)"}),
            Option("At a rate that changes by the hour", ("rates",), lambda model: {"rates": hourly_rates(model)}),
            Option("By appointment", ("appointments",), lambda model: {"appointments": usual_appointments(model)}),
            Option("At times listed here", ("rows",), lambda _: {"rows": (Pairs({"time": 0}),)}),
            _FROM_FILE,
            Option("As others finish (fixed population)", ("population",), lambda _: {"population": 5}),
        ),
    ),
    Rates: Alternatives(
        "The counts are", (Option("Listed here", ("counts",), lambda _: {"counts": (10,)}), _FROM_FILE)
    ),
    Table: Alternatives(
        "The data is", (Option("Listed here", ("columns", "rows"), lambda _: {"columns": ("Key", "Value")}), _FROM_FILE)
    ),
    Schedule: Alternatives(
        "It goes by",
        (
            Option("The days of the week", ("weekly",), lambda _: {"weekly": (OFFICE_HOURS,)}),
            Option("The simulation clock", ("periods", "cycle"), working_day),
        ),
    ),
}


class Chooser(Editor):
    """The combo box that switches between alternatives. What an option held comes back when it is chosen again.

    Its place is that of the first field among the alternatives.
    """

    def __init__(self, place: Place, alternatives: Alternatives) -> None:
        super().__init__(place)
        self.chosen = alternatives.options[0]
        self._alternatives = alternatives
        self._kept: dict[object, dict[str, Any]] = {}
        self._box = Combo(format_path((*place.path[:-1], "kind")), alternatives.title, self._choose)
        self.setFocusProxy(self._box)
        row(self, self._box)

    def refresh(self) -> None:
        part, options = self.place.part, self._alternatives.options
        self.chosen = next(
            (option for option in (self.chosen, *options) if is_set(part, option.fields[0])), self.chosen
        )
        self._box.offer([(option.title, option) for option in options], self.chosen)

    def _choose(self, option: Option) -> None:
        draft, path = self.place.draft, self.place.path[:-1]
        draft.flush()
        part = self.place.part
        if is_set(part, self.chosen.fields[0]):
            self._kept[draft.ids, self.chosen.title] = {name: getattr(part, name) for name in self.chosen.fields}
        values = {name: field_named(type(part), name).default for name in self._alternatives.fields}
        values |= self._kept.get((draft.ids, option.title)) or option.start(draft.model)
        self.chosen = option

        def change(model: Model) -> Model:
            if (booked := values.get("appointments")) and not booked.schedule:
                model, schedule = add_new(model, "schedules", draft.owner)
                values["appointments"] = msgspec.structs.replace(booked, schedule=schedule.name)
            if path:
                return draft.with_value(model, path, msgspec.structs.replace(value_at(draft.owner, path), **values))
            for name, value in values.items():
                model = draft.with_value(model, (name,), value)
            return model

        draft.edit(f"Change {self._alternatives.title.lower()}", change)
