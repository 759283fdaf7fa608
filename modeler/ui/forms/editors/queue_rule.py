"""A queue rule, picked by name."""

from typing import Any

from modeler.expressions.parser import format_name, split_sort_keys
from modeler.model.natural_order import natural_key
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor, Repeated
from modeler.ui.forms.editors.expression import ExpressionLine
from modeler.ui.forms.editors.typed import DIFFERENT
from modeler.ui.forms.wording import when_empty
from modeler.ui.widgets.controls import Combo, column, icon_button, row, text_button

Key = tuple[str, bool]
"""An expression, and whether its highest value goes first."""

_RULES = [
    ("First in, first out", "fifo"),
    ("Last in, first out", "lifo"),
    ("Minimum of a label", "minimum"),
    ("Maximum of a label", "maximum"),
    ("Several sort keys", "several"),
]


def _format_rule(keys: list[Key]) -> str:
    return "ORDER BY " + ", ".join(f"{key} DESC" if descends else key for key, descends in keys) if keys else "fifo"


class QueueRuleEditor(Editor):
    """The editor for a queue rule: a choice of rules by name, and a line for each sort key."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._keys: list[Key] = []
        self._rule = Combo(place.name, place.field.title, self._choose)
        self._add = text_button("Add sort key", f"{place.name}:add", self._add_key, "add")
        self.setFocusProxy(self._rule)
        layout, lines, end = column(self, self._rule, spacing=4), column(None, spacing=4), row(None, self._add)
        end.addStretch()
        layout.addLayout(lines)
        layout.addLayout(end)
        self._lines = Repeated(lines, lambda index: _KeyLine(self, index))

    @property
    def keys(self) -> list[Key]:
        """The rule's sort keys. Those last set are kept while they match it, as an open bracket would join two."""
        if _format_rule(self._keys) != (text := self.place.value or "fifo"):
            unsorted = [] if text.strip().lower() in ("fifo", "lifo") else [(0, text, False)]
            self._keys = [(key.strip(), descends) for _, key, descends in split_sort_keys(text) or unsorted]
        return self._keys

    def set_keys(self, keys: list[Key], merge: object = None) -> None:
        self.place.draft.flush()
        self._keys = keys
        self.place.set(_format_rule(keys), merge)

    def _fresh_key(self) -> str:
        labels = [format_name(name) for name in sorted(self.place.draft.scope.labels_set, key=natural_key)]
        unused = (key for key in (*labels, "priority") if all(key != used for used, _ in self.keys))
        return next(unused, "token.created")

    def _choose(self, rule: str | None) -> None:
        self.place.draft.flush()
        if rule in ("fifo", "lifo", None):
            self.place.set(rule)
            return
        first = self.keys[0][0] if self.keys else self._fresh_key()
        if rule != "several":
            self.set_keys([(first, rule == "maximum")])
        while rule == "several" and len(self.keys) < 2:
            self._add_key()
        self._lines.editors[0].key.setFocus()
        self._lines.editors[0].key.box.selectAll()

    def _add_key(self) -> None:
        self.place.draft.flush()
        self.set_keys([*self.keys, (self._fresh_key(), False)])

    def refresh(self) -> None:
        keys = [] if self.place.differs else self.keys
        rule = "several" if len(keys) > 1 else ("minimum", "maximum")[keys[0][1]] if keys else self.place.value
        self._rule.setPlaceholderText(DIFFERENT)
        empty = [(when_empty(self.place.field), None)] if self.place.field.optional else []
        self._rule.offer([*empty, *_RULES], DIFFERENT if self.place.differs else rule and rule.strip().lower())
        self._add.setVisible(len(keys) > 1)
        self._lines.show(len(keys))


class _KeyLine(Editor):
    def __init__(self, rule: QueueRuleEditor, index: int) -> None:
        at, name = rule.place, f"{rule.place.name}[{index + 1}]"
        super().__init__(
            Place(at.draft, at.path, at.field, at.compact, name, lambda: rule.keys[index][0], self._set_text)
        )
        self._rule, self._index = rule, index
        self.key = _KeyExpression(self.place)
        self._direction = Combo(f"{name}:direction", "Direction", self._set_direction)
        self._remove = icon_button("close", "Remove this sort key", f"{name}:remove", lambda: self._replace([]))
        layout = row(self, self.key, self._direction, self._remove, spacing=4)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)

    def _replace(self, keys: list[Key], merge: object = None) -> None:
        self.place.draft.flush()
        self._rule.set_keys([*self._rule.keys[: self._index], *keys, *self._rule.keys[self._index + 1 :]], merge)

    def _set_text(self, text: Any, merge: object) -> None:
        self._replace([(str(text), self._rule.keys[self._index][1])], merge)

    def _set_direction(self, descends: bool) -> None:
        self.place.draft.flush()
        self._replace([(self.place.value, descends)])

    def refresh(self) -> None:
        self.key.refresh()
        self._direction.offer([("Lowest first", False), ("Highest first", True)], self._rule.keys[self._index][1])
        for widget in (self._direction, self._remove):
            widget.setVisible(len(self._rule.keys) > 1)


class _KeyExpression(ExpressionLine):
    def read(self, text: str) -> str:
        return text.strip()
