"""The dock of quick properties: of the selection, or of the model when nothing is selected."""

from collections import Counter

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from modeler.model.elements.base import Element
from modeler.model.elements.flows import Flow
from modeler.model.fields import Part, Path
from modeler.model.model import Model
from modeler.ui.forms import wording
from modeler.ui.forms.draft import Draft
from modeler.ui.forms.editor import is_offered, nearest_editor
from modeler.ui.forms.form import Form
from modeler.ui.forms.registry import DialogButton
from modeler.ui.forms.tab_order import move_focus
from modeler.ui.shell.document import Document
from modeler.ui.widgets.controls import badge, column, divider, label, row, scrolling, text_button
from modeler.ui.widgets.icons import icon


def main_kind(elements: list[Element]) -> list[Element]:
    """The elements of the commonest kind. Flows count only if there is nothing else, as they get selected too."""
    kinds = Counter(type(element) for element in elements if not isinstance(element, Flow))
    kind = kinds.most_common(1)[0][0] if kinds else Flow
    return [element for element in elements if type(element) is kind]


class QuickProperties(QWidget):
    """The Properties dock, with the main fields of the selection, or of the model when nothing is selected."""

    grid_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setObjectName("quick_properties")
        self.setAccessibleName("Properties")
        self._document = document
        self._forms: dict[tuple[type[Part], bool], Form] = {}
        """Forms by kind and by whether several are selected. Showing one again is ten times as fast as making it."""
        self.form: Form | None = None
        self._badge, self._title = badge("model", 20), label("", "heading", wrap=True)
        self._remark = label("", "muted", wrap=True)
        self._more = text_button("More properties…", "more_properties", self._open_more, flat=False)
        content = QWidget()
        self._column = column(content, spacing=8)
        self._column.setContentsMargins(10, 4, 10, 10)
        self._column.addLayout(row(None, self._badge, self._title, spacing=4))
        self._column.addWidget(self._remark)
        self._column.addStretch(1)
        buttons = row(None, self._more)
        buttons.setContentsMargins(10, 8, 10, 8)
        column(self, scrolling(content), divider(), spacing=0).addLayout(buttons)
        document.changed.connect(self._follow_model)
        document.selection_changed.connect(self._follow)
        document.problems_changed.connect(self._show_problems)
        document.fields_requested.connect(self._focus_after_name)
        self._follow()

    def _follow_model(self) -> None:
        """Shows the changed model. Pending typing is dropped, since it cannot be stored in the middle of an undo."""
        if self.form:
            self.form.drop_typing()
        self._follow()

    def _follow(self) -> None:
        elements = main_kind(self._document.selected)
        ids, kind = tuple(element.id for element in elements), type(elements[0]) if elements else Model
        is_other = self.form is None or self.form.draft.ids != ids
        if self.form and is_other:
            self.form.flush()
        form = self._forms.get((kind, len(ids) > 1))
        if form is None:
            form = self._forms[kind, len(ids) > 1] = Form(
                self._column.parentWidget(), Draft(self._document, ids), compact=True
            )
            self._column.insertWidget(2, form)
        if self.form and form is not self.form:
            self.form.hide()
        self.form, form.draft.ids = form, ids
        form.refresh()
        form.show()
        if is_other:
            form.show_problems()
        self._badge.setIcon(icon(wording.icon_for(form.draft.owner), "accent"))
        self._title.setText(wording.kind_title(kind) + (f" × {len(ids)}" if len(ids) > 1 else ""))
        ends = f"From {flow.from_} to {flow.to}" if isinstance(flow := form.draft.owner, Flow) else ""
        self._remark.setText("What you enter applies to all of them." if len(ids) > 1 else ends)
        self._remark.setVisible(bool(self._remark.text()))
        self._more.setText("Edit in a grid…" if len(ids) > 1 else "More properties…" if ids else "More settings…")

    def _show_problems(self) -> None:
        if self.form:
            self.form.show_problems()

    def _open_more(self) -> None:
        assert self.form is not None
        self.form.flush()
        if len(ids := self.form.draft.ids) > 1:
            self.grid_requested.emit()
        else:
            self._document.dialog_requested.emit(ids[0] if ids else None, ())

    def _focus_after_name(self) -> None:
        """Gives the focus to the first field after the name that is typed into."""
        if self.go_to(("name",)):
            while move_focus(self, forward=True, wraps=False) and not isinstance(self.focusWidget(), QLineEdit):
                pass

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward, wraps=False) or super().focusNextPrevChild(forward)

    def go_to(self, path: Path) -> bool:
        """Gives the focus to the field at `path`. False if the dock has no editor for that very field."""
        if not (self.form and path and self.isVisible()):
            return False
        editor = nearest_editor(self.form, self.form.draft, path)
        if editor is None or editor.place.path != path or not is_offered(editor, self.form):
            return False
        return not isinstance(editor, DialogButton) and self.form.go_to(path)
