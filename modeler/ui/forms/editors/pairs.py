"""Names with a value each: labels, assignments, tallies and variables."""

from functools import partial
from typing import Any

from modeler.expressions.targets import target_of
from modeler.model.checks.values import name_fault
from modeler.model.edits.mentions import ValueKind, with_key
from modeler.model.edits.naming import numbered
from modeler.model.edits.renaming import readers_follow, rename_value
from modeler.model.fields import Pairs
from modeler.ui.forms import wording
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor, Repeated
from modeler.ui.forms.editors.expression import ExpressionLine
from modeler.ui.forms.editors.text_fields import LiteralLine, NameLine
from modeler.ui.widgets.controls import column, icon_button, label, row, text_button

_KINDS: dict[str, ValueKind] = {"variables": "variable", "tallies": "tally", "labels": "label", "set": "label"}
_MOST_IN_DOCK = 10


class PairsEditor(Editor):
    """The editor for names with a value each, such as labels or variables, with a line for each pair."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.kind = _KINDS.get(place.field.name)
        layout, lines = column(self, spacing=2), column(None, spacing=4)
        self._adder = text_button(f"Add {wording.item_title(place.field)}", f"{place.name}:add", self._add, "add")
        self._rest = label("", "muted")
        end = row(None, self._adder, self._rest)
        end.addStretch()
        layout.addLayout(lines)
        layout.addLayout(end)
        self._lines = Repeated(lines, partial(_PairLine, self))

    def refresh(self) -> None:
        total = len(self.place.value)
        shown = min(total, _MOST_IN_DOCK) if self.place.compact else total
        self._lines.show(shown)
        self._adder.setVisible(not self.place.compact or total < _MOST_IN_DOCK)
        self._rest.setText(f"{total - shown:,} more in the dialog" if total > shown else "")

    def _add(self) -> None:
        self.place.draft.flush()
        draft, stem = self.place.draft, self.kind or "name"
        taken = {*self.place.value, *draft.scope.labels, *draft.model.variables, *draft.scope.measurable}
        self.place.set(Pairs({**self.place.value, numbered(stem, taken): 0}))
        self._lines.editors[-1].key.setFocus()
        self._lines.editors[-1].key.box.selectAll()

    def known_names(self) -> list[str]:
        scope = self.place.draft.scope
        if self.kind == "label":
            return [*scope.labels, *(scope.model.variables if self.place.field.name == "set" else ())]
        return [] if self.kind else list(scope.model.variables)

    def rename(self, old: str, new: str) -> None:
        """Renames a pair, and where possible whatever reads it. Raises `ValueError` to refuse the name."""
        draft, kind = self.place.draft, self.kind
        if new == old:
            return
        if new in self.place.value:
            raise ValueError(f'"{new}" is there already.')
        is_assignment = self.place.field.name == "set"
        if (not is_assignment or target_of(new).is_plain) and (fault := name_fault(new)):
            raise ValueError(fault)
        if is_assignment and not (target_of(old).is_plain and target_of(new).is_plain):
            kind = None
        if self.place.field.name == "labels" and new in draft.model.variables:
            raise ValueError(f'"{new}" is a variable, so a label cannot have that name.')
        is_column = any(
            name in arrivals.labels for arrivals in draft.document.data.arrivals.values() for name in (old, new)
        )
        if kind == "variable" and new in draft.scope.labels:
            raise ValueError(f'There is a label "{new}" already.')
        if kind and (kind == "variable" or (not is_column and readers_follow(draft.model, kind, old, new))):
            draft.edit(f"Rename {old}", lambda model: rename_value(model, kind, old, new))
        else:
            self.place.set(with_key(self.place.value, old, new))


class _PairLine(Editor):
    def __init__(self, pairs: PairsEditor, index: int) -> None:
        at, name = pairs.place, f"{pairs.place.name}[{index + 1}]"
        self._pairs, self._index = pairs, index
        super().__init__(Place(at.draft, (*at.path, self._name), at.field, at.compact, f"{name}.value"))
        key = Place(at.draft, (*at.path, index), at.field, at.compact, f"{name}.name", lambda: self._name)
        self.key = NameLine(key, lambda new: pairs.rename(self._name, new), pairs.known_names)
        self.key.box.setAccessibleName("Name")
        self.value = ExpressionLine(self.place) if at.field.is_expression else LiteralLine(self.place)
        self.value.box.setAccessibleName("Value")
        self.setFocusProxy(self.value)
        layout = row(self, self.key, label("=", "muted"), self.value, spacing=4)
        layout.setStretch(0, 2 if at.field.is_expression or not at.compact else 5)
        layout.setStretch(2, 4 if at.field.is_expression or not at.compact else 3)
        self._up = icon_button("up", "Move up", f"{name}:up", self._move_up)
        layout.addWidget(self._up)
        self._up.setHidden(at.compact)
        layout.addWidget(icon_button("close", "Remove", f"{name}:remove", self._remove))

    @property
    def _name(self) -> str:
        return str(list(self._pairs.place.value)[self._index])

    def _items(self) -> list[tuple[str, Any]]:
        self.place.draft.flush()
        return list(self._pairs.place.value.items())

    def _move_up(self) -> None:
        items = self._items()
        items.insert(self._index - 1, items.pop(self._index))
        self._pairs.place.set(Pairs(items))

    def _remove(self) -> None:
        items = self._items()
        del items[self._index]
        self._pairs.place.set(Pairs(items))

    def refresh(self) -> None:
        self.place.path = (*self._pairs.place.path, self._name)
        self._up.setEnabled(self._index > 0)
        self.key.refresh()
        self.value.refresh()
