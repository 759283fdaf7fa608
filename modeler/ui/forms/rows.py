"""The fields of a part as rows, each with its title, its editor, its help and its problems."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from modeler.model.elements.blocks import Source
from modeler.model.elements.resources import Failure, Material, Resource
from modeler.model.elements.run_settings import Run
from modeler.model.elements.zones import Zone
from modeler.model.fields import Drawn, Field, Pairs, Part, Path, Quick, fields_of
from modeler.model.model import Model, Table
from modeler.ui.forms import wording
from modeler.ui.forms.draft import Draft, Place
from modeler.ui.forms.editor import Editor, EditorFactory, Notice
from modeler.ui.forms.editors.alternatives import ALTERNATIVES, Chooser
from modeler.ui.forms.editors.choices import Tick
from modeler.ui.forms.relevance import applies, is_set
from modeler.ui.widgets.controls import column, label, row

_TITLE_WIDTH = 132
_SET_ELSEWHERE = {(Table, "columns"), (Failure, "wrap_up")}
_ALSO_IN_DOCK: dict[type[Part], set[str]] = {
    Table: {"rows"},
    Zone: {"constraints"},
    Source: {"schedule", "counted"},
    Material: {"for_each"},
    Resource: {"for_each", "schedule", "at_shift_end", "wage"},
    Model: {"case_name", "currency", "variables"},
    Run: {"replications"},
}


def form_fields(kind: type[Part], compact: bool = False) -> list[Field]:
    """The fields that a form shows for a kind. If `compact`, only the quick ones and a few main ones."""
    alternatives = ALTERNATIVES.get(kind)
    main = {option.fields[0] for option in alternatives.options} if alternatives else set()
    main |= _ALSO_IN_DOCK.get(kind, set())
    offered = (field for field in fields_of(kind) if not field.has(Drawn) and (kind, field.name) not in _SET_ELSEWHERE)
    return [field for field in offered if not compact or field.has(Quick) or field.name in main]


class Row(QWidget):
    """One field of a form: its title, editor, help and problems."""

    def __init__(self, parent: QWidget, editor: Editor, title: str, help: str) -> None:
        super().__init__(parent)
        self.editor, place = editor, editor.place
        title = "" if isinstance(editor, Tick) else title
        notice = Notice(place.draft, (*place.path[:-1], "kind") if isinstance(editor, Chooser) else place.path)
        self.setToolTip(f"<p>{help}</p>" if place.compact and help else "")
        advices = [label(help, "muted", wrap=True)] if help and not place.compact else []
        self._caution: QWidget | None = None
        self._title = title
        self._title_label: QLabel | None = None
        if len(place.draft.ids) > 1 and (place.field.item_type or place.field.annotation is Pairs):
            advices.append(label("These differ. A change here gives all of them this list.", "warning", wrap=True))
            self._caution = advices[-1]
        if place.compact or editor.is_wide:
            headings = [self._heading(title, "muted" if place.compact else "heading")] if title else []
            column(self, *headings, *advices, editor, notice, spacing=3).setStretchFactor(editor, 1)
            return
        layout, heading = row(self, spacing=10), self._heading(title, "")
        heading.setWordWrap(True)
        heading.setFixedWidth(_TITLE_WIDTH)
        heading.setContentsMargins(0, 4, 0, 0)
        layout.addWidget(heading, 0, Qt.AlignmentFlag.AlignTop)
        layout.addLayout(column(None, editor, notice, *advices, spacing=2), 1)

    def _heading(self, title: str, variant: str) -> QLabel:
        heading = self._title_label = label(title, variant)
        heading.setBuddy(self.editor)
        return heading

    def refresh(self) -> None:
        self.editor.refresh()
        if self._title_label:
            self._title_label.setText(wording.title_for(self.editor.place.part, self._title))
        if self._caution:
            self._caution.setVisible(self.editor.place.differs)


class Rows(QWidget):
    """The rows for some fields of the part at `path`. A field that has no effect is hidden, unless it is set."""

    def __init__(
        self,
        parent: QWidget,
        draft: Draft,
        path: Path,
        kind: type[Part],
        fields: Iterable[Field],
        compact: bool,
        editor_for: EditorFactory,
    ) -> None:
        super().__init__(parent)
        self._editor_for = editor_for
        self._alternatives = ALTERNATIVES.get(kind)
        self._chooser: Chooser | None = None
        self._rows = [
            row for field in fields for row in self._rows_of(Place(draft, (*path, field.name), field, compact))
        ]
        self.is_tall = False
        self.shows_any = True
        self._column = column(self, spacing=8 if compact else 12)
        for made in self._rows:
            self._column.addWidget(made, made.editor.is_tall)

    def _rows_of(self, place: Place) -> Iterator[Row]:
        field = place.field
        if self._alternatives and self._chooser is None and field.name in self._alternatives.fields:
            self._chooser = Chooser(place, self._alternatives)
            yield Row(self, self._chooser, self._alternatives.title, "")
        if len(field.parts) == 1 and not field.optional:
            for inner in form_fields(field.parts[0], place.compact):
                yield from self._rows_of(place.inside(inner.name, inner))
            return
        editor = self._editor_for(place)
        help = "" if field.name == "name" else field.help
        yield Row(self, editor, *(("", "") if editor.speaks_for_itself else (field.title, help)))

    def refresh(self) -> None:
        self.shows_any = self.is_tall = False
        for made in self._rows:
            if is_shown := self._is_shown(made.editor):
                made.refresh()
                self.is_tall |= made.editor.is_tall
            self.shows_any |= is_shown
            if made.isHidden() == is_shown or not is_shown:
                made.setVisible(is_shown)

    def _is_shown(self, editor: Editor) -> bool:
        place, name = editor.place, editor.place.field.name
        if editor is self._chooser or is_set(place.part, name):
            return True
        if self._chooser and self._alternatives and name in self._alternatives.fields:
            return name in self._chooser.chosen.fields
        return applies(place)
