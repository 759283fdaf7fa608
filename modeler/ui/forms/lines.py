"""Fields that are typed into. They store as one types, so that Run and Save never miss the last few characters."""

import re
from collections.abc import Callable, Iterable
from string import ascii_uppercase
from typing import Any

from PySide6.QtCore import QEvent, QObject, QRect, QStringListModel, Qt
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QPlainTextEdit, QToolButton
from shiboken6 import isValid

from modeler.model.week import clock
from modeler.tables.dates import read_clock
from modeler.ui.forms import spelling, wording
from modeler.ui.forms.controls import inside, named, restyle, row
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor
from modeler.ui.theme import styled, theme
from modeler.ui.timers import delayed

LULL_MS = 300
DIFFERENT = "Different values"

_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_COMMAND_KEYS = {ord(letter) for letter in ascii_uppercase if letter not in "ACVXYZ"}
"""All but those that edit text."""


class Typed(Editor):
    """Stores after a lull in typing, at Enter, when the focus leaves, and before a shortcut takes effect."""

    waits_for_finish = False
    """It does not store after a lull, since a half-typed value would do harm."""

    def __init__(self, place: Place, box: QLineEdit | QPlainTextEdit) -> None:
        super().__init__(place)
        self._box = box
        self._visit = object()
        """Makes all that is typed in one visit a single undo step."""
        self._faulty_at: object = None
        """The elements and the value at the time of the fault. Once either changes, the faulty text is dropped."""
        self._lull = delayed(self, LULL_MS, self.flush)
        named(box, place.name, wording.field_title(place.field))
        box.setAccessibleDescription(place.field.help)
        box.installEventFilter(self)
        self.setFocusProxy(box)
        row(self, box)

    @property
    def text(self) -> str:
        return self._box.text() if isinstance(self._box, QLineEdit) else self._box.toPlainText()

    def read(self, text: str) -> Any:
        return spelling.read_field(self.place.field, text, self.place.draft.unit_seconds)

    def spell(self, value: Any) -> str:
        return spelling.spell(value)

    def store(self, value: Any) -> None:
        self.place.set(value, self._visit)

    def show_text(self, text: str) -> None:
        raise NotImplementedError

    def edited(self) -> None:
        if self.place.draft.typed != self._store_text:
            self.place.draft.flush()
        self.place.draft.typed = self._store_text
        if not self.waits_for_finish:
            self._lull.start()

    def flush(self) -> None:
        self._lull.stop()
        if self.place.draft.typed == self._store_text:
            self.place.draft.flush()

    def finish(self) -> None:
        self.flush()
        self._visit = object()
        if not self.fault and self.place.exists:
            self._show_value()

    def _store_text(self) -> None:
        if not self.place.exists:
            return
        had_fault, self.fault = self.fault, ""
        self._faulty_at = (self.place.draft.ids, self.place.value)
        try:
            self.store(self.read(self.text))
        except ValueError as fault:
            self.fault = str(fault)
        if self.fault or had_fault:
            self.place.draft.document.problems_changed.emit()

    def refresh(self) -> None:
        self._box.setPlaceholderText(DIFFERENT if self.place.differs else self.placeholder())
        if self.place.draft.typed == self._store_text:
            return
        if self.fault and self._faulty_at == (self.place.draft.ids, self.place.value):
            return
        self.fault = ""
        if not (self._box.hasFocus() and self._means(self.place.value)):
            self._show_value()

    def _means(self, value: Any) -> bool:
        try:
            return bool(self.read(self.text) == value) and not self.place.differs
        except ValueError:
            return False

    def _show_value(self) -> None:
        self.show_text("" if self.place.differs else self.spell(self.place.value))

    def placeholder(self) -> str:
        return wording.when_empty(self.place.field)

    def mark(self, severity: str) -> None:
        restyle(self._box, severity)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A field that is being destroyed, hidden or after its document, is still told that the focus leaves it.
        return isValid(self.place.draft.document) and self.isVisible() and self.intercept(watched, event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.flush()

    def intercept(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() != Qt.FocusReason.PopupFocusReason or not self.is_completing:
                self.finish()
        elif kind == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_function_key = Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F12
            if is_function_key or (event.modifiers() & _COMMAND and event.key() in _COMMAND_KEYS):
                self.flush()
            # With nothing of its own to undo or redo, the field leaves those keys to the window.
            history = self._box if isinstance(self._box, QLineEdit) else self._box.document()
            if event.matches(QKeySequence.StandardKey.Undo):
                return not history.isUndoAvailable()
            return event.matches(QKeySequence.StandardKey.Redo) and not history.isRedoAvailable()
        return False

    @property
    def is_completing(self) -> bool:
        """Whether the focus is only lent to a list of completions."""
        return False


class UnitBox(QLineEdit):
    """Shows a unit at its right, and a pale hint after its text."""

    def __init__(self) -> None:
        super().__init__()
        self.unit = self.hint = ""
        self.setMinimumWidth(48)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not (self.unit or self.hint):
            return
        buttons = (button.x() for button in inside(self, QToolButton) if button.isVisible())
        right = min(buttons, default=self.width() - 4) - 4
        used = 8 + self.fontMetrics().horizontalAdvance(self.text() or self.placeholderText())
        free = QRect(used, 0, right - used, self.height())
        with QPainter(self) as painter:
            painter.setPen(theme.colour("muted"))
            if self.hint and self.hasFocus():
                painter.drawText(free, Qt.AlignmentFlag.AlignVCenter, self.hint)
            elif free.width() > self.fontMetrics().horizontalAdvance(self.unit) + 4:
                painter.drawText(free, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, self.unit)


class Line(Typed):
    """Text, or a plain number."""

    def __init__(self, place: Place) -> None:
        self.box = UnitBox()
        super().__init__(place, self.box)
        self.box.textEdited.connect(self.edited)
        self.box.returnPressed.connect(self.finish)

    def show_text(self, text: str) -> None:
        if text != self.box.text() or self.box.isUndoAvailable():
            self.box.setText(text)
            if not self.box.hasFocus():
                self.box.setCursorPosition(0)

    def refresh(self) -> None:
        unit = wording.unit_of(self.place.field, self.place.draft.model)
        if unit != self.box.unit:
            self.box.unit = unit
            self.box.update()
        super().refresh()


class NameLine(Line):
    """A name that others may refer to. `rename` stores it, and raises `ValueError` to refuse."""

    waits_for_finish = True

    def __init__(
        self, place: Place, rename: Callable[[Any], None], known: Callable[[], Iterable[str]] | None = None
    ) -> None:
        super().__init__(place)
        self._rename, self._known = rename, known
        self._names = QStringListModel(self)
        if known:
            self.box.setCompleter(QCompleter(self._names, self))
            styled(self.box.completer().popup(), "popup")
            self.box.completer().activated.connect(self.edited)

    @property
    def is_completing(self) -> bool:
        return self._known is not None and self.box.completer().popup().isVisible()

    def edited(self) -> None:
        if self._known:
            names = sorted(name for name in self._known() if name != self.text)
            self._names.setStringList(names)
        super().edited()

    def store(self, value: Any) -> None:
        self._rename(value)

    def read(self, text: str) -> Any:
        return text.strip() or (None if self.place.field.optional else "")


class LiteralLine(Line):
    """What a variable starts as."""

    def read(self, text: str) -> Any:
        return spelling.read_literal(text, self.place.draft.unit_seconds)

    def spell(self, value: Any) -> str:
        return spelling.spell_literal(value)


class WordsLine(Line):
    """Several short values, such as dates. A column pasted from a spreadsheet will do."""

    def read(self, text: str) -> tuple[str, ...]:
        return tuple(text.replace(",", " ").replace(";", " ").split())

    def spell(self, value: Any) -> str:
        return ", ".join(value)


class ClockLine(Line):
    """A time of day, however it is typed: 8, 8.30 or 5 pm."""

    def read(self, text: str) -> str:
        typed = re.sub(r"^(\d\d?)(?:[.:](\d\d))?(?![\d.:])", lambda at: f"{at[1]}:{at[2] or '00'}", text.strip())
        since_midnight = read_clock(typed)
        return text.strip() if since_midnight is None else clock(int(since_midnight.total_seconds()) // 60)


class Paragraphs(Typed):
    def __init__(self, place: Place) -> None:
        self.box = QPlainTextEdit()
        super().__init__(place, self.box)
        self.box.setTabChangesFocus(True)
        self.box.setFixedHeight(self.box.fontMetrics().lineSpacing() * 5 + 18)
        self.box.textChanged.connect(self.edited)

    def read(self, text: str) -> str:
        return text

    def show_text(self, text: str) -> None:
        if text != self.text:
            self.box.blockSignals(True)
            self.box.setPlainText(text)
            self.box.blockSignals(False)
