"""Fields that are ticked or picked from a list."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QToolButton

from modeler.model.edits.time_units import in_unit
from modeler.model.elements.flows import Flow
from modeler.model.elements.schedules import DAYS
from modeler.model.model import Model
from modeler.model.plain_words import case_word
from modeler.ui.forms import wording
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor
from modeler.ui.forms.editors.typed import DIFFERENT
from modeler.ui.widgets.controls import Combo, column, named, restyle, row
from modeler.ui.widgets.messages import ask

_KEEP_NUMBERS = "Keep the numbers"
_ANY_CASE_LEFT = "cases_under_way() > 0"


class Tick(Editor):
    """The check box for a field that is true or false."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        title = place.field.title
        self.box = QCheckBox(title)
        named(self.box, place.name, title)
        self.box.clicked.connect(lambda: self.choose(self.box.checkState() != Qt.CheckState.Unchecked))
        self.setFocusProxy(self.box)
        self.column = column(self, self.box, spacing=3)

    def choose(self, value: bool) -> None:
        self.place.set(value)

    def refresh(self) -> None:
        self.box.setTristate(self.place.differs)
        state = Qt.CheckState.Checked if self.place.value else Qt.CheckState.Unchecked
        self.box.setCheckState(Qt.CheckState.PartiallyChecked if self.place.differs else state)


class Choice(Editor):
    """A combo box of `entries`. A value that is not among them, as in a faulty file, is offered too."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.box = Combo(place.name, place.field.title, self.choose)
        self.setFocusProxy(self.box)
        self.line = row(self, spacing=2)
        self.line.addWidget(self.box, 1)

    def entries(self) -> Sequence[tuple[str, Any]]:
        return [(wording.choice_title(self.place.field, choice), choice) for choice in self.place.field.choices]

    def when_empty(self) -> str:
        """The entry for no value, if the field is optional."""
        return wording.when_empty(self.place.field) or "None"

    def current(self) -> Any:
        """The value of the entry to show."""
        return self.place.value

    def choose(self, value: Any) -> None:
        self.place.set(value)

    def refresh(self) -> None:
        field, value, entries = self.place.field, self.current(), list(self.entries())
        if value and all(value != known for _, known in entries):
            entries.insert(0, (str(value), value))
        if field.optional:
            entries.insert(0, (self.when_empty(), None))
        self.box.setPlaceholderText(DIFFERENT if self.place.differs else "Choose…")
        self.box.offer(entries, DIFFERENT if self.place.differs else value)

    def mark(self, severity: str) -> None:
        restyle(self.box, severity)


class OutletChoice(Choice):
    """Chooses a flow's outlet among those of the block that it leaves."""

    def entries(self) -> Sequence[tuple[str, Any]]:
        flow: Flow = self.place.part
        outlets = getattr(self.place.draft.model.by_name.get(flow.from_), "outlets", self.place.field.choices)
        return [entry for entry in super().entries() if entry[1] in outlets]


class ShiftEndChoice(Choice):
    """Chooses what a resource does at the end of a shift, and the usual ways to stay on. A machine doesn't stay."""

    def entries(self) -> Sequence[tuple[str, Any]]:
        if self.place.part.category == "machine" and self.place.value != "stay":
            return [entry for entry in super().entries() if entry[1] != "stay"]
        last = f"Stay until the last {case_word(self.place.draft.model)} has gone"
        return [*super().entries(), (last, _ANY_CASE_LEFT)]

    def current(self) -> Any:
        is_to_the_last = self.place.value == "stay" and self.place.part.stay_while == _ANY_CASE_LEFT
        return _ANY_CASE_LEFT if is_to_the_last else self.place.value

    def choose(self, value: Any) -> None:
        draft = self.place.draft
        values = {"at_shift_end": value, "stay_while": None, "max_overtime": None}
        if value == _ANY_CASE_LEFT:
            values = {"at_shift_end": "stay", "stay_while": value}
        elif value == "stay":
            values = {"at_shift_end": value} | ({"stay_while": None} if self.current() == _ANY_CASE_LEFT else {})

        def change(model: Model) -> Model:
            for name, each in values.items():
                model = draft.with_value(model, (name,), each)
            return model

        draft.edit("Change the end of a shift", change)


class TimeUnitChoice(Choice):
    """Chooses the model's time unit, and asks whether to convert its times."""

    def choose(self, value: Any) -> None:
        draft, old = self.place.draft, self.place.value
        answer: str | None = _KEEP_NUMBERS
        if value != old and draft.model.blocks:
            text = (
                f"Converted, 5 {old} stay 5 {old}. If the numbers are kept, they become 5 {value}.\n\n"
                "Data files, and the formulas and constraints of experiments, keep their numbers either way."
            )
            answer = ask(self, f"Convert the model's times to {value}?", text, "Convert", _KEEP_NUMBERS)
        if answer == _KEEP_NUMBERS:
            self.place.set(value)
        elif answer:
            draft.edit(f"Convert to {value}", lambda model: in_unit(model, value))
        self.refresh()


class MeasuredChoice(Choice):
    """Chooses what a service level measures."""

    def entries(self) -> Sequence[tuple[str, Any]]:
        return [(name, name) for name in dict.fromkeys(self.place.draft.scope.measurable)]


class Days(Editor):
    """A toggle button for each day of the week, for the days of a shift."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.buttons = {day: QToolButton() for day in DAYS}
        for day, button in self.buttons.items():
            button.setText(day[:2].capitalize())
            button.setCheckable(True)
            named(button, f"{place.name}:{day}", day.capitalize())
            button.clicked.connect(lambda: place.set(tuple(day for day in DAYS if self.buttons[day].isChecked())))
        row(self, *self.buttons.values(), spacing=1)

    def refresh(self) -> None:
        for day, button in self.buttons.items():
            button.setChecked(day in self.place.value)
