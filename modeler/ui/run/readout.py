"""A label for text that changes with every frame."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel


class Readout(QLabel):
    """It has a fixed size, which only ever grows. Any other label has the whole window laid out for each new text."""

    def __init__(self, widest: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFixedSize(self.fontMetrics().horizontalAdvance(widest) + 2, self.fontMetrics().height())

    def say(self, text: str) -> None:
        self.setText(text)
        self.setFixedSize(self.sizeHint().expandedTo(self.size()))
