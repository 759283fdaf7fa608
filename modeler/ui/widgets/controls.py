"""Small widgets that all forms use."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from modeler.ui.widgets.discard_guard import DiscardGuard
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.theme import styled

L = TypeVar("L", bound=QBoxLayout)
W = TypeVar("W", bound=QWidget)


def inside(widget: QWidget, kind: type[W]) -> list[W]:
    return list(widget.findChildren(kind))


def _filled(layout: L, widgets: Sequence[QWidget], spacing: int) -> L:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def column(parent: QWidget | None, *widgets: QWidget, spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(parent) if parent else QVBoxLayout(), widgets, spacing)


def row(parent: QWidget | None, *widgets: QWidget, spacing: int = 6) -> QHBoxLayout:
    return _filled(QHBoxLayout(parent) if parent else QHBoxLayout(), widgets, spacing)


def label(text: str = "", variant: str = "", wrap: bool = False) -> QLabel:
    made = styled(QLabel(), variant)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(40)  # Else one long word, such as a path, would widen the whole form.
    return made


def card() -> tuple[QFrame, QVBoxLayout]:
    frame = styled(QFrame(), "card")
    layout = column(frame, spacing=8)
    layout.setContentsMargins(10, 8, 10, 10)
    return frame, layout


def framed(widget: QWidget, margin: int = 3) -> QFrame:
    frame = styled(QFrame(), "card")
    column(frame, widget).setContentsMargins(margin, margin, margin, margin)
    return frame


def divider() -> QFrame:
    """A horizontal line, as between what scrolls and the buttons below it."""
    return styled(QFrame(), "divider")


def badge(picture: str, side: int) -> QToolButton:
    """An icon that follows the theme, which a label's pixmap would not."""
    made = QToolButton()
    made.setIcon(icon(picture, "accent"))
    made.setIconSize(QSize(side, side))
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return made


def restyle(widget: QWidget, variant: str) -> None:
    """Gives a widget a style variant only if it has another, since polishing is slow."""
    if (widget.property("variant") or "") != variant:
        styled(widget, variant)


def named(widget: QWidget, name: str, spoken: str) -> None:
    widget.setObjectName(name)
    widget.setAccessibleName(spoken)


def icon_button(picture: str, tip: str, name: str, slot: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(picture, "muted"))
    button.setIconSize(QSize(16, 16))
    button.setToolTip(tip)
    named(button, name, tip)
    button.clicked.connect(lambda: slot())
    return button


def text_button(text: str, name: str, slot: Callable[[], object], picture: str = "", flat: bool = True) -> QPushButton:
    button = QPushButton(text)
    button.setFlat(flat)
    button.setAutoDefault(False)
    if picture:
        button.setIcon(icon(picture, "accent" if flat else "text"))
    named(button, name, text)
    button.clicked.connect(lambda: slot())
    return button


def ok_and_cancel(dialog: QDialog, cancel: Callable[[], None] | None = None) -> QDialogButtonBox:
    """A dialog's OK and Cancel buttons. Qt makes OK the default on showing it; set here, that would be lost.

    Escape and the close box then ask before they drop changes. A dialog that passes `cancel` asks in its own `reject`.
    """
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.button(QDialogButtonBox.StandardButton.Ok).setObjectName("ok")
    buttons.button(QDialogButtonBox.StandardButton.Cancel).setObjectName("cancel")
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(cancel or dialog.reject)
    if cancel is None:
        DiscardGuard(dialog)
    return buttons


def scrolling(content: QWidget | None = None) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if content:
        area.setWidget(content)
    return area


def discard(widget: QWidget) -> None:
    """Removes a widget at once, and deletes it later, since one of its own slots may be the caller."""
    widget.hide()
    widget.setParent(None)
    widget.deleteLater()


class Combo(QComboBox):
    """A combo box whose entries have values. It calls `chosen` with the value that the user picks."""

    def __init__(self, name: str, spoken: str, chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self.entries: list[tuple[str, Any]] = []
        named(self, name, spoken)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setMaxVisibleItems(16)
        self.activated.connect(lambda index: chosen(self.entries[index][1]))

    def offer(self, entries: Sequence[tuple[str, Any]], current: Any) -> None:
        """Each entry is a text and its value. If none has the current value, none is shown."""
        if list(entries) != self.entries:
            self.entries = list(entries)
            self.clear()
            self.addItems([text for text, _ in entries])
        self.setCurrentIndex(next((index for index, entry in enumerate(entries) if entry[1] == current), -1))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(480, self.view().sizeHintForColumn(0) + 28))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignores the wheel, since scrolling a form must not change its values."""
        event.ignore()
