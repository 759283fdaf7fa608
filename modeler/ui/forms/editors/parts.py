"""A field that may hold a part: a changeover, a regular order, or one of the ways to collect tokens."""

import msgspec
from PySide6.QtWidgets import QCheckBox

from modeler.model.fields import Part, fields_of
from modeler.model.model import Model
from modeler.ui.forms import wording
from modeler.ui.forms.defaults import new_part
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor, EditorFactory
from modeler.ui.forms.editors.typed import DIFFERENT
from modeler.ui.forms.relevance import is_set
from modeler.ui.forms.rows import Rows, form_fields
from modeler.ui.widgets.controls import Combo, card, column, discard, label, named


class PartRows(Editor):
    """The editor for a field that holds a part. It shows that part's rows, and cannot add or remove the part."""

    is_wide = speaks_for_itself = True

    def __init__(self, place: Place, editor_for: EditorFactory) -> None:
        super().__init__(place)
        self._editor_for = editor_for
        self.column = self.inner = column(self, spacing=4)
        self._kind: type[Part] | None = None
        self._rows: Rows | None = None

    def refresh(self) -> None:
        place = self.place
        kind = None if place.value is None or place.differs else type(place.value)
        if kind is not self._kind:
            if self._rows:
                discard(self._rows)
            self._kind, self._rows = kind, None
            if kind:
                fields = form_fields(kind, place.compact)
                self._rows = Rows(self, place.draft, place.path, kind, fields, place.compact, self._editor_for)
                self.inner.addWidget(self._rows)
                self._rows.show()
        if self._rows:
            self._rows.refresh()


class OptionalPart(PartRows):
    """The editor for a part that may be absent, with a check box or a choice of its kind above its rows."""

    def __init__(self, place: Place, editor_for: EditorFactory) -> None:
        super().__init__(place, editor_for)
        title, kinds = place.field.title, place.field.parts
        self.speaks_for_itself = len(kinds) == 1
        self._switch: Combo | QCheckBox
        if len(kinds) > 1:
            self._switch = Combo(place.name, title, self._choose)
        else:
            self._switch = QCheckBox(f"Has a {title.lower()}")
            named(self._switch, place.name, title)
            self._switch.clicked.connect(lambda on: self._choose(kinds[0] if on else None))
        self._card, self.inner = card()
        self._summary = label("", "muted", wrap=True)
        self.inner.addWidget(self._summary)
        self._summary.setVisible(not place.compact)
        self.column.addWidget(self._switch)
        if self.speaks_for_itself:
            self.column.addWidget(label(place.field.help, "muted", wrap=True))
        self.column.addWidget(self._card)
        self.setFocusProxy(self._switch)

    def _choose(self, kind: type[Part] | None) -> None:
        self.place.draft.flush()
        old, old_kind = self.place.value, self._kind

        def change(model: Model) -> Model:
            part = None
            if kind:
                model, part = new_part(model, self.place, kind)
                shared = set(fields_of(kind)) & set(fields_of(old_kind)) if old_kind else ()
                part = msgspec.structs.replace(
                    part, **{f.name: getattr(old, f.name) for f in shared if is_set(old, f.name)}
                )
            return self.place.draft.with_value(model, self.place.path, part)

        self.place.draft.edit(f"Change {self.place.field.title.lower()}", change)

    def refresh(self) -> None:
        super().refresh()
        field = self.place.field
        if isinstance(self._switch, Combo):
            entries = [(wording.when_empty(field) or "None", None), *((wording.kind_title(k), k) for k in field.parts)]
            self._switch.setPlaceholderText(DIFFERENT)
            self._switch.offer(entries, "" if self.place.differs else self._kind)
        else:
            self._switch.setChecked(self._kind is not None)
        self._summary.setText(wording.kind_summary(self._kind) if self._kind else "")
        self._card.setVisible(self._kind is not None)
