"""A notice that floats at the top of the canvas."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QToolButton

from modeler.ui.canvas.editing_view import EditingView
from modeler.ui.widgets.controls import icon_button, label, named, row, text_button
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.theme import styled

_LONGEST_TEXT = 420
_BELOW_SCENARIO_NAME = 48


class Banner(QFrame):
    """A notice at the top of the canvas, with an icon, an optional action and a button to dismiss it."""

    def __init__(self, canvas: EditingView) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._act: Callable[[], object] = self.hide
        self._sign, self.text = QToolButton(), label(wrap=True)
        self._sign.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._sign.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.button = text_button("", "banner_action", lambda: self._act())
        close = icon_button("close", "Dismiss", "banner_close", self.hide)
        layout = row(self, self._sign, self.text, self.button, close, spacing=4)
        layout.setStretch(1, 1)
        layout.setContentsMargins(6, 4, 6, 4)
        named(self, "banner", "Notice")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        styled(self, "card").hide()
        canvas.view_changed.connect(self._place)
        canvas.document.changed.connect(self._place)

    def move_to(self, canvas: EditingView) -> None:
        """Puts it on another view, with the notice that it has."""
        is_shown = not self.isHidden()
        self._canvas.view_changed.disconnect(self._place)
        self._canvas = canvas
        self.setParent(canvas)
        canvas.view_changed.connect(self._place)
        self.setVisible(is_shown)
        self._place()

    def say(self, sign: str, text: str, action: str = "", act: Callable[[], object] | None = None) -> None:
        """Shows a notice. `sign` is "info", "warning" or "error", and `action` names a button that calls `act`."""
        self._sign.setIcon(icon(sign, "accent" if sign == "info" else sign))
        self.text.setText(text if len(text) < _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")
        self.button.setText(action)
        self.button.setAccessibleName(action)
        self.button.setVisible(bool(action))
        self._act = act or self.hide
        self.show()
        self._place()

    def _place(self) -> None:
        if self.isHidden():
            return
        rest = 90 + self.button.sizeHint().width() * (not self.button.isHidden())
        width = min(self.text.fontMetrics().horizontalAdvance(self.text.text()) + rest, self._canvas.width() - 24, 820)
        top = 8 if self._canvas.document.scenario is None else _BELOW_SCENARIO_NAME
        self.setGeometry((self._canvas.width() - width) // 2, top, width, self.heightForWidth(width))
