"""Asks before Escape or the close box drops what was entered in a dialog. Unlike Cancel, they may be a slip."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QDialog, QLineEdit, QPushButton, QWidget

from modeler.ui.widgets.messages import ask

KEEP, DISCARD = "Keep", "Discard"


def ask_to_keep(dialog: QDialog, can_keep: bool = True) -> str | None:
    """Returns `KEEP`, `DISCARD`, or None to go back to the dialog."""
    if can_keep:
        return ask(dialog, "Keep your changes?", "", KEEP, DISCARD, cancel="Go back")
    return ask(dialog, "Discard your changes?", "", DISCARD, cancel="Go back", cancel_is_default=True)


class DiscardGuard(QObject):
    """Notices when a field of a dialog is edited, and from then on asks before the dialog closes without a button."""

    def __init__(self, dialog: QDialog) -> None:
        super().__init__(dialog)
        self._has_changes = False
        dialog.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._watch)  # Fields come and go, but each has the focus before it is edited.

    def _watch(self, _old: QWidget | None, field: QWidget | None) -> None:
        if field is None or field.window() is not self.parent():
            return
        once = Qt.ConnectionType.UniqueConnection
        if isinstance(field, QLineEdit) and not field.isClearButtonEnabled():  # That would be a search box.
            field.textEdited.connect(self._note_change, once)
        elif isinstance(field, QComboBox):
            field.activated.connect(self._note_change, once)
        elif isinstance(field, QCheckBox):
            field.clicked.connect(self._note_change, once)

    def _note_change(self) -> None:
        self._has_changes = True

    def eventFilter(self, dialog: QObject, event: QEvent) -> bool:
        is_key = event.type() == QEvent.Type.KeyPress
        is_escape = is_key and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Cancel)
        if not ((is_escape or event.type() == QEvent.Type.Close) and self._has_changes):
            return False
        ok = dialog.findChild(QPushButton, "ok")
        assert isinstance(dialog, QDialog) and isinstance(ok, QPushButton)
        answer = ask_to_keep(dialog, ok.isEnabled())
        if answer == DISCARD:
            return False
        if answer == KEEP:
            QTimer.singleShot(0, ok, ok.click)  # A dialog cannot be closed while its close event is handled.
        event.setAccepted(is_escape)
        return True
