"""The list in a table's preview of what was assumed, with the choice of another reading where there is one."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from modeler.tables.notes import Note
from modeler.ui.widgets.controls import Combo, column, discard, label, row, scrolling

_TALLEST = 170


class ReadingNotes(QWidget):
    """Lists notes, those with a choice first. It calls `chosen` with a setting and the value that is picked."""

    def __init__(self, chosen: Callable[[str, str | None], object]) -> None:
        super().__init__()
        self._chosen, self._area = chosen, scrolling()
        self._listed: list[Note] = []
        column(self, label("How it is read", "heading"), self._area, spacing=4)
        self.hide()

    def show_notes(self, notes: Sequence[Note]) -> None:
        if [*notes] == self._listed:
            return
        self._listed = [*notes]
        focus = self.focusWidget().objectName() if self.focusWidget() and self.focusWidget().hasFocus() else ""
        if old := self._area.takeWidget():
            discard(old)
        layout = column(content := QWidget(), spacing=4)
        layout.setContentsMargins(0, 0, 6, 0)
        combos: dict[str, Combo] = {}
        for note in sorted(notes, key=lambda note: not (note.setting or note.is_guess)):
            line = row(None, label(note.text, wrap=True), spacing=12)
            line.setStretch(0, 1)
            if note.choices and note.setting not in combos:
                combo = combos[note.setting] = Combo(note.setting, note.text, partial(self._chosen, note.setting))
                combo.offer(note.choices, note.value)
                combo.setFixedWidth(200)
                line.addWidget(combo)
            layout.addLayout(line)
        self._area.setWidget(content)
        self._area.setFixedHeight(min(_TALLEST, layout.totalHeightForWidth(self.window().width() - 48) + 2))
        self.setVisible(bool(notes))
        if focus in combos:
            combos[focus].setFocus()
