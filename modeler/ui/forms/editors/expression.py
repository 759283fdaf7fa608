"""The field for an expression: it completes names, opens the distribution picker, and turns numbers into variables."""

import re

from PySide6.QtCore import QEvent, QModelIndex, QObject, QStringListModel, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Condition, Fixed, QueueRule, RefersTo, WaitedOn
from modeler.ui.forms import completion, text_conversion
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editors.text_fields import Line
from modeler.ui.forms.variables import make_variable, number_in
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.theme import styled

_ACCEPTING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class ExpressionLine(Line):
    """The editor for an expression, with completion and buttons to pick a distribution or make a variable."""

    def __init__(self, place: Place) -> None:
        self._completer: QCompleter | None = None
        self._buttons: tuple[QAction, QAction] | None = None
        super().__init__(place)
        self._offers: list[completion.Offer] = []
        self._word_start = 0
        self.setProperty("help_page", "expressions")
        self._buttons = (
            self._button("distribution", "Pick a distribution", "distribution", self.pick_distribution),
            self._button("variable", "Make this number a variable", "variable", self.make_variable),
        )
        self.box.textEdited.connect(lambda: self._complete(asked=False))
        self.box.textChanged.connect(self._text_changed)

    def _button(self, picture: str, tip: str, name: str, slot: object) -> QAction:
        action = QAction(icon(picture, "muted"), tip, self.box)  # One made by Qt would be invalid before the box.
        self.box.addAction(action, QLineEdit.ActionPosition.TrailingPosition)
        action.setObjectName(f"{self.place.name}:{name}")
        action.setVisible(False)
        action.triggered.connect(slot)
        return action

    def refresh(self) -> None:
        super().refresh()
        self._show_buttons()

    def _text_changed(self) -> None:
        self.box.hint = completion.hint(self.text)
        self._show_buttons()

    def _show_buttons(self) -> None:
        """Shows the buttons only while the field is in use, to save room. A time always offers its distribution."""
        if self._buttons and self.place.draft.exists:
            field, in_use = self.place.field, (self.box.hasFocus() or self.box.underMouse()) and self.width() > 96
            is_drawable = not any(map(field.has, (WaitedOn, Condition, QueueRule, Fixed)))
            is_drawable &= field.mark(RefersTo) is None and field.name != "for_"
            is_drawable &= not isinstance(self.place.draft.owner, Schedule)
            self._buttons[0].setVisible(is_drawable and (in_use or self.place.is_time))
            has_room = self.width() > 160 or not self._buttons[0].isVisible()
            self._buttons[1].setVisible(has_room and (in_use or self.box.hasFocus()) and bool(number_in(self._shown)))
            self.box.update()  # The unit stands beside the buttons.

    @property
    def _shown(self) -> str:
        """What is typed, or else the number that an empty field shows as its default."""
        default = self.box.placeholderText()
        return self.text or (default if default.isdecimal() else "")

    def make_variable(self) -> None:
        self.flush()
        make_variable(self.place, self._shown, self.box.cursorPosition())

    def pick_distribution(self) -> None:
        from modeler.ui.forms.distribution_picker import DistributionPicker

        self.flush()
        picker = DistributionPicker(self, self.place)
        picker.accepted.connect(lambda: self.place.set(text_conversion.read_expression(picker.expression)))
        picker.open()

    @property
    def is_completing(self) -> bool:
        return self._completer is not None and self._completer.popup().isVisible()

    def _complete(self, asked: bool) -> None:
        typed = self.text[: self.box.cursorPosition()]
        self._offers = []
        if asked or re.search(r"""(?<![\d.])(?<!\d )\b[^\W\d]\w*$|[^\W\d]\.$|\(\s*["'][^"']*$""", typed):
            self._word_start, self._offers = completion.offers(self.place, typed)
        if self._offers:
            self._show_offers()
        elif self._completer:
            self._completer.popup().hide()

    def _show_offers(self) -> None:
        if self._completer is None:
            self._completer = QCompleter(self)
            self._items = QStringListModel(self._completer)
            self._completer.setModel(self._items)
            self._completer.setWidget(self.box)
            self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
            self._completer.popup().clicked.connect(lambda index: self._insert(index.row()))
            self._completer.popup().installEventFilter(self)
            self._completer.popup().setItemDelegate(completion.OfferDelegate(self._completer))
            styled(self._completer.popup(), "popup")
        self._items.setStringList([f"{offer.shown}\t{offer.help}" for offer in self._offers])
        popup, area = self._completer.popup(), self.box.rect()
        area.setWidth(max(area.width(), 480 if any(offer.help for offer in self._offers) else 200))
        self._completer.complete(area)
        popup.setCurrentIndex(QModelIndex())

    def _insert(self, index: int) -> None:
        if self._completer:
            self._completer.popup().hide()
        self.box.setSelection(self._word_start, self.box.cursorPosition() - self._word_start)
        self.box.insert(self._offers[index].inserted)

    def intercept(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if self._completer and self.is_completing and event.key() in _ACCEPTING:
                chosen = self._completer.popup().currentIndex().row()
                self._completer.popup().hide()
                if chosen >= 0 or event.key() == Qt.Key.Key_Tab:
                    self._insert(max(chosen, 0))
                else:
                    self.finish()
                return True
            if event.key() == Qt.Key.Key_Space and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                self._complete(asked=True)
                return True
        if watched is not self.box:
            return False
        if kind in (QEvent.Type.FocusIn, QEvent.Type.FocusOut, QEvent.Type.Enter, QEvent.Type.Leave):
            self._show_buttons()
        return super().intercept(watched, event)
