"""Fields for text, numbers and names."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QRect, QStringListModel, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QPlainTextEdit, QToolButton

from modeler.model.natural_order import natural_key
from modeler.model.plain_words import format_duration
from modeler.model.weekly_hours import clock
from modeler.tables.dates import read_clock
from modeler.ui.forms import text_conversion, wording
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editors.typed import Typed
from modeler.ui.widgets.controls import inside
from modeler.ui.widgets.theme import styled, theme

_DAY, _MANY_DAYS = 86400, 3


class UnitBox(QLineEdit):
    """A line edit that shows a unit at its right, or a pale hint after its text."""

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
    """The one-line editor for text or a plain number."""

    def __init__(self, place: Place) -> None:
        self.box = UnitBox()
        super().__init__(place, self.box)
        self.box.textEdited.connect(self.edited)
        self.box.returnPressed.connect(self.finish)

    def show_text(self, text: str) -> None:
        if text != self.box.text() or self.box.isUndoAvailable():
            cursor = self.box.cursorPosition()
            self.box.setText(text)
            if not self.box.hasFocus():
                # A message box takes the focus only for a while, and typing then goes on where it stopped.
                self.box.setCursorPosition(cursor if self.box.window().focusWidget() is self.box else 0)

    def unit(self) -> str:
        """A time of many days also says how many."""
        place, unit = self.place, wording.unit_of(self.place)
        if place.is_time and isinstance(time := place.value, int | float):
            model = place.draft.model
            if model.unit_seconds < _DAY <= time * model.unit_seconds / _MANY_DAYS:
                return f"{unit} = {format_duration(model, time)}"
        return unit

    def refresh(self) -> None:
        unit = self.unit()
        if unit != self.box.unit:
            self.box.unit = unit
            self.box.update()
        super().refresh()


class NameLine(Line):
    """The editor for a name that others may refer to. `rename` stores it, and raises `ValueError` to refuse."""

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
            names = sorted((name for name in self._known() if name != self.text), key=natural_key)
            self._names.setStringList(names)
        super().edited()

    def store(self, value: Any) -> None:
        self._rename(value)

    def read(self, text: str) -> Any:
        return text.strip() or (None if self.place.field.optional else "")


class LiteralLine(Line):
    """The editor for a literal value, such as what a variable starts as."""

    def read(self, text: str) -> Any:
        return text_conversion.read_literal(text, self.place.draft.model.unit_seconds)

    def to_text(self, value: Any) -> str:
        return text_conversion.format_literal(value)


class WordsLine(Line):
    """The editor for several short values on one line, such as dates. It takes a column from a spreadsheet too."""

    def read(self, text: str) -> tuple[str, ...]:
        return tuple(text.replace(",", " ").replace(";", " ").split())

    def to_text(self, value: Any) -> str:
        return ", ".join(value)


class ClockLine(Line):
    """The editor for a time of day, however it is typed: 8, 8.30 or 5 pm."""

    def read(self, text: str) -> str:
        typed = re.sub(r"^(\d\d?)(?:[.:](\d\d))?(?![\d.:])", lambda at: f"{at[1]}:{at[2] or '00'}", text.strip())
        since_midnight = read_clock(typed)
        return text.strip() if since_midnight is None else clock(int(since_midnight.total_seconds()) // 60)


class Paragraphs(Typed):
    """The editor for text of several lines."""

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
