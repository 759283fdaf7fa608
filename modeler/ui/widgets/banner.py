"""A message, with perhaps one thing to do about it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from modeler.ui.widgets.controls import label, row, text_button
from modeler.ui.widgets.theme import styled


class Banner(QFrame):
    """A strip with a message and perhaps one button. It is hidden while it has no message."""

    def __init__(self, name: str, variant: str) -> None:
        super().__init__()
        styled(self, variant)
        self.setObjectName(name)
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._act: Callable[[], object] = lambda: None
        self.button = text_button("", f"{name}:act", lambda: self._act(), flat=False)
        layout = row(self, spacing=12)
        layout.addWidget(self.text, 1)
        layout.addWidget(self.button)
        if variant == "card":
            layout.setContentsMargins(12, 8, 8, 8)
        self.hide()

    def say(self, text: str, action: str = "", act: Callable[[], object] = lambda: None) -> None:
        self._act = act
        self.text.setText(text)
        self.button.setText(action)
        self.button.setAccessibleName(action)
        self.button.setVisible(bool(action))
        self.setVisible(bool(text))
