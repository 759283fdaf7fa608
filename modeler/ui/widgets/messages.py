"""Message boxes, tooltips and titles that show users' text as it is. Qt would read it as HTML."""

from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from modeler.ui.widgets import icons

_Role = QMessageBox.ButtonRole


def warn(parent: QWidget | None, headline: str, text: str = "", details: str = "") -> None:
    box = _box(parent, icons.icon("warning", "warning"), headline, text)
    box.setDetailedText(details)
    _show(box)


def ask(
    parent: QWidget | None,
    headline: str,
    text: str,
    *answers: str,
    cancel: str = "Cancel",
    cancel_is_default: bool = False,
) -> str | None:
    """The answer that was chosen, or None for `cancel`, which Escape presses.

    Space and Enter press the first answer. Pass `cancel_is_default` if that could lose work, or if the box comes up
    unasked and so may take keys that were meant for something else.
    """
    box = _box(parent, icons.icon("help", "accent"), headline, text)
    buttons = {box.addButton(answer, _Role.AcceptRole): answer for answer in answers}
    box.setEscapeButton(cancelling := box.addButton(cancel, _Role.RejectRole))
    box.setDefaultButton(cancelling if cancel_is_default else next(iter(buttons)))
    _show(box)
    return next((answer for button, answer in buttons.items() if button is box.clickedButton()), None)


def _box(parent: QWidget | None, icon: QIcon, headline: str, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Process Modeler", f"{headline}\n\n{text}".strip(), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setIconPixmap(icon.pixmap(QSize(36, 36), box.devicePixelRatioF()))
    return box


def _show(box: QMessageBox) -> None:
    for button in box.buttons():
        # The style sheet's least width replaces the one that a button's words need.
        button.setStyleSheet(f"min-width: {max(button.fontMetrics().horizontalAdvance(button.text()) + 2, 56)}px")
    show_modal(box)


def show_modal(dialog: QDialog) -> bool:
    """Shows a dialog and returns whether it was accepted. It is deleted when control returns to the event loop."""
    is_accepted = bool(dialog.exec())
    if parent := dialog.parentWidget():
        parent.activateWindow()  # Not every window manager gives the keyboard back.
    dialog.deleteLater()
    return is_accepted


def as_written(text: str) -> str:
    """Escapes "&" in text for a menu, a button or a tab, where Qt takes it to mark a key."""
    return text.replace("&", "&&")


def plain_tip(text: str) -> str:
    """A tooltip that shows the text as it is, and wraps it if it is long."""
    style = "pre" if max(map(len, text.splitlines()), default=0) < 60 else "pre-wrap"
    return text and f'<p style="white-space: {style}">{escape(text)}</p>'
