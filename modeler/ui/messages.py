"""Message boxes that show users' text as it is. Qt's own shortcuts would read it as HTML."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

_Role = QMessageBox.ButtonRole


def warn(parent: QWidget | None, headline: str, text: str = "", details: str = "") -> None:
    box = _box(parent, QMessageBox.Icon.Warning, headline, text)
    box.setDetailedText(details)
    box.exec()
    box.deleteLater()


def ask(parent: QWidget | None, headline: str, text: str, *answers: str, cancel: str = "Cancel") -> str | None:
    """The answer that was chosen, or None for `cancel`. The first is the default."""
    box = _box(parent, QMessageBox.Icon.Question, headline, text)
    buttons = {box.addButton(answer, _Role.AcceptRole): answer for answer in answers}
    box.setEscapeButton(box.addButton(cancel, _Role.RejectRole))
    box.setDefaultButton(next(iter(buttons)))
    box.exec()
    box.deleteLater()
    return next((answer for button, answer in buttons.items() if button is box.clickedButton()), None)


def _box(parent: QWidget | None, icon: QMessageBox.Icon, headline: str, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Process Modeler", f"{headline}\n\n{text}".strip(), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def plain_tip(text: str) -> str:
    """A tooltip that shows the text as it is, and wraps it if it is long."""
    style = "pre" if max(map(len, text.splitlines()), default=0) < 60 else "pre-wrap"
    return text and f'<p style="white-space: {style}">{escape(text)}</p>'
