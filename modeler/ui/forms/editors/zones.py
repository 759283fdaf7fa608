"""A zone's constraints, which read as sentences, and the names that they refer to."""

from collections.abc import Sequence
from typing import Any

import msgspec
from PySide6.QtWidgets import QHBoxLayout

from modeler.model.edits.renaming import rename_calculation, rename_subset
from modeler.model.elements.zones import Constraint, Subset, Zone
from modeler.model.fields import field_named
from modeler.model.model import Model
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import EditorFactory
from modeler.ui.forms.editors.choices import Choice
from modeler.ui.forms.editors.expression import ExpressionLine
from modeler.ui.forms.editors.lists import Item, ListEditor
from modeler.ui.forms.editors.text_fields import NameLine
from modeler.ui.widgets.controls import label


def _zone(place: Place) -> Zone:
    assert isinstance(place.draft.owner, Zone)
    return place.draft.owner


def inner_name(place: Place) -> NameLine:
    """The editor for the name of a subset or a calculation, which renames the references to it too."""

    def rename(new: str) -> None:
        subset, *calculation = (step for step in place.path if isinstance(step, int))
        model, zone = place.draft.model, _zone(place)
        if calculation:
            model = rename_calculation(model, zone, subset, calculation[0], new)
        else:
            model = rename_subset(model, zone, subset, new)
        place.draft.edit(f"Rename {place.value}", lambda _: model)

    return NameLine(place, rename)


class Constraints(ListEditor):
    """The editor for a zone's constraints. Adding one to a zone without subsets makes the subset "All"."""

    def __init__(self, place: Place, editor_for: EditorFactory) -> None:
        super().__init__(place, editor_for, _Sentence)

    def add(self) -> None:
        self.place.draft.flush()
        if not _zone(self.place).subsets:
            self.place.beside("subsets").set((Subset(name="All"),))
        super().add()


class _Sentence(Item):
    def fill(self, line: QHBoxLayout) -> None:
        total, subset, limit = (
            self.place.inside(name, field_named(Constraint, name)) for name in ("calculation", "subset", "limit")
        )
        self.editors += [_CalculationChoice(total), _SubsetChoice(subset), ExpressionLine(limit)]
        for editor, width, words in zip(self.editors, (4, 3, 3), ("of", "must be at most", ""), strict=True):
            line.addWidget(editor, width)
            line.addWidget(label(words))
        self.setFocusProxy(self.editors[-1])


def _totals(zone: Zone, subset_name: str) -> list[str]:
    return [total.name for subset in zone.subsets if subset.name == subset_name for total in subset.calculations]


class _CalculationChoice(Choice):
    def entries(self) -> Sequence[tuple[str, Any]]:
        return [(name, name) for name in _totals(_zone(self.place), self.place.part.subset)]


class _SubsetChoice(Choice):
    def entries(self) -> Sequence[tuple[str, Any]]:
        return [(subset.name, subset.name) for subset in _zone(self.place).subsets]

    def choose(self, value: Any) -> None:
        def change(model: Model) -> Model:
            old: Constraint = self.place.part
            total = old.calculation if old.calculation in _totals(_zone(self.place), value) else None
            new = msgspec.structs.replace(old, subset=value, calculation=total)
            return self.place.draft.with_value(model, self.place.path[:-1], new)

        self.place.draft.edit("Change subset", change)
