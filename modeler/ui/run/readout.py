"""A label for text that changes with every frame."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel


class Readout(QLabel):
    """It has a fixed size, which only ever grows. Any other label has the whole window laid out for each new text."""

    def __init__(self, widest: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFixedSize(self._size_of(widest))

    def say(self, text: str) -> None:
        self.setText(text)
        self.setFixedSize(self._size_of(text).expandedTo(self.size()))

    def _size_of(self, text: str) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(text) + 12, self.fontMetrics().height() + 2)
