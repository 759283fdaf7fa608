"""The full dialog of an element or of the model. It works on a copy, which OK applies as one undo step."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from modeler.model.edits.presets import is_unnamed
from modeler.model.elements.base import Element
from modeler.model.fields import Path
from modeler.model.problems import describe
from modeler.ui.forms import wording
from modeler.ui.forms.chances import share_typed_chances
from modeler.ui.forms.draft import Draft
from modeler.ui.forms.editor import focus_on
from modeler.ui.forms.form import Form
from modeler.ui.forms.tab_order import move_focus
from modeler.ui.help.manual import offer_help, page_for, show_help
from modeler.ui.shell.document import Document
from modeler.ui.widgets.controls import badge, column, divider, inside, label, ok_and_cancel, row
from modeler.ui.widgets.discard_guard import DISCARD, KEEP, ask_to_keep
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.sheet_view import SheetView


class DraftDialog(QDialog):
    """A dialog that edits a copy of the host's document, with its own undo history. OK applies it as one edit."""

    def __init__(self, parent: QWidget, host: Document, title: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._host, self._opened_on = host, host.model
        self.document = Document(self)
        self.document.model, self.document.folder = host.model, host.folder
        self.document.problems, self.document.data = host.check_if_due(), host.data
        share_typed_chances(host, self.document)
        self.document.dialog_requested.connect(self._open_inner)
        host.track_draft(self.document)
        self.finished.connect(host.drop_draft)
        host.loaded.connect(self.abandon)
        QShortcut(QKeySequence.StandardKey.Undo, self, self.document.undo_stack.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, self.document.undo_stack.redo)

    def _open_inner(self, element_id: str | None, path: Path) -> None:
        open_dialog(self, self.document, element_id, path)

    def abandon(self) -> None:
        super().reject()

    def fit(self, width: int, height: int) -> None:
        self.resize(QSize(width, height).boundedTo(self.screen().availableSize() - QSize(40, 70)))

    def accept(self) -> None:
        self._host.edit(f"Edit {self.windowTitle()}", lambda _: self.document.model)
        super().accept()

    def has_changes(self) -> bool:
        """Whether anything was changed. What is still being typed is stored first."""
        for view in inside(self, SheetView):
            view.flush()
        return self.document.model != self._opened_on

    def reject(self) -> None:
        """Asks whether to keep any changes, since Escape or the close box may be a slip, unlike the Cancel button."""
        answer = ask_to_keep(self) if self.has_changes() else DISCARD
        if answer == KEEP:
            self.accept()
        elif answer:
            super().reject()


class PropertiesDialog(DraftDialog):
    """The dialog with all the fields of one element, or of the model."""

    def __init__(self, parent: QWidget, host: Document, element_id: str | None) -> None:
        owner = host.model if element_id is None else host.model.by_id[element_id]
        super().__init__(parent, host, describe(owner) if isinstance(owner, Element) else "Model settings")
        self.setObjectName("properties_dialog")
        self.form = Form(self, Draft(self.document, () if element_id is None else [element_id]), compact=False)
        kind = type(owner)
        words = column(None, label(wording.kind_title(kind), "heading"), spacing=0)
        words.addWidget(label(wording.kind_summary(kind), "muted", wrap=True))
        self._badge = badge(wording.icon_for(owner), 28)
        heading = row(None, self._badge, spacing=8)
        heading.addLayout(words, 1)
        heading.setContentsMargins(14, 12, 18, 12)
        buttons = ok_and_cancel(self, self.abandon)
        buttons.addButton(QDialogButtonBox.StandardButton.Help).setAutoDefault(False)
        buttons.helpRequested.connect(lambda: show_help(self, page_for(kind)))
        buttons.setContentsMargins(18, 10, 18, 10)
        offer_help(self, page_for(kind))
        layout = column(self, spacing=0)
        layout.setContentsMargins(1, 1, 1, 1)  # The pages would paint over the border.
        layout.addLayout(heading)
        layout.addWidget(self.form, 1)
        layout.addWidget(divider())
        layout.addWidget(buttons)
        self.document.changed.connect(self._refresh)
        self.document.problems_changed.connect(self.form.show_problems)
        self.form.refresh()
        self.form.show_problems()
        self.fit(760, min(680, max(420, self.form.tallest_page() + 230)))

    def _refresh(self) -> None:
        self.form.refresh()
        self._badge.setIcon(icon(wording.icon_for(self.form.draft.owner), "accent"))

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward, wraps=True) or super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends the typing in a field. With Ctrl, or anywhere else, it is OK."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.accept()
        elif not (is_enter and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def accept(self) -> None:
        self.form.flush()
        if refused := self.form.refused():
            focus_on(refused, self.form)
        else:
            super().accept()

    def has_changes(self) -> bool:
        self.form.flush()
        return super().has_changes() or self.form.refused() is not None


def open_dialog(
    parent: QWidget, document: Document, element_id: str | None, path: Path = ()
) -> PropertiesDialog | None:
    if element_id is not None and element_id not in document.model.by_id:
        return None
    dialog = PropertiesDialog(parent, document, element_id)
    dialog.open()
    dialog.activateWindow()
    if not path and element_id and is_unnamed(document.model.by_id[element_id]):
        path = ("name",)
    if not dialog.form.go_to(path):
        dialog.form.focus_first()
    return dialog
