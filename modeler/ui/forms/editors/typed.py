"""Fields that are typed into. They store as one types, so that Run and Save never miss the last few characters."""

from string import ascii_uppercase
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit
from shiboken6 import isValid

from modeler.model.elements.resources import Resource
from modeler.ui.forms import text_conversion, wording
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor
from modeler.ui.widgets.controls import named, restyle, row
from modeler.ui.widgets.timers import delayed

DEBOUNCE_MS = 300
DIFFERENT = "Different values"

_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_COMMAND_KEYS = {ord(letter) for letter in ascii_uppercase if letter not in "ACVXYZ"}
"""The letters that with Ctrl are commands of the window: all but those that edit text."""


class Typed(Editor):
    """The base of text editors. It stores after a pause in typing, at Enter, on losing focus, and before a shortcut."""

    waits_for_finish = False
    """Whether a pause in typing stores nothing, because a half-typed value would do harm."""

    def __init__(self, place: Place, box: QLineEdit | QPlainTextEdit) -> None:
        super().__init__(place)
        self._box = box
        self._visit = object()
        """Makes all that is typed in one visit a single undo step."""
        self._faulty_at: object = None
        """The elements and the value at the time of the fault. Once either changes, the faulty text is dropped."""
        self._debounce = delayed(self, DEBOUNCE_MS, self.flush)
        named(box, place.name, place.field.title)
        box.setAccessibleDescription(place.field.help)
        box.installEventFilter(self)
        self.setFocusProxy(box)
        row(self, box)

    @property
    def text(self) -> str:
        return self._box.text() if isinstance(self._box, QLineEdit) else self._box.toPlainText()

    def read(self, text: str) -> Any:
        return text_conversion.read_field(self.place.field, text, self.place.draft.model.unit_seconds)

    def to_text(self, value: Any) -> str:
        return text_conversion.format_value(value)

    def store(self, value: Any) -> None:
        self.place.set(value, self._visit)

    def show_text(self, text: str) -> None:
        raise NotImplementedError

    def edited(self) -> None:
        if self.place.draft.typed != self._store_text:
            self.place.draft.flush()
        self.place.draft.typed = self._store_text
        if not self.waits_for_finish:
            self._debounce.start()

    def flush(self) -> None:
        self._debounce.stop()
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
        self.show_text("" if self.place.differs else self.to_text(self.place.value))

    def placeholder(self) -> str:
        if self.place.field.name == "units" and isinstance(resource := self.place.part, Resource):
            return "0" if resource.allocations else "1"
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
