"""A question with a one-line answer, which is checked as it is typed."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from modeler.ui.widgets.controls import column, label, named, ok_and_cancel

T = TypeVar("T")


def ask_for_text(parent: QWidget, title: str, question: str, text: str, read: Callable[[str], T]) -> T | None:
    """Asks for a line of text, and returns what `read` makes of it, or None on Cancel.

    `read` raises `ValueError` to refuse an answer.
    """
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(440)
    field, fault, buttons = QLineEdit(text), label("", "error", wrap=True), ok_and_cancel(dialog)
    named(field, "answer", question)
    field.selectAll()
    fault.setMinimumHeight(2 * fault.fontMetrics().lineSpacing())
    column(dialog, label(question, wrap=True), field, fault, buttons).setContentsMargins(14, 14, 14, 14)

    def judge() -> None:
        try:
            read(field.text())
            message = ""
        except ValueError as error:
            message = str(error)
        fault.setText(message if field.text() else "")
        buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not message)

    field.textChanged.connect(judge)
    judge()
    answer = read(field.text()) if dialog.exec() else None
    dialog.deleteLater()
    return answer
