"""A label for text that changes with every frame."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel


class Readout(QLabel):
    """A label whose size is fixed and only grows, so that new text does not have the whole window laid out again."""

    def __init__(self, widest: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFixedSize(self.fontMetrics().horizontalAdvance(widest) + 2, self.fontMetrics().height())

    def say(self, text: str) -> None:
        self.setText(text)
        self.setFixedSize(self.sizeHint().expandedTo(self.size()))
