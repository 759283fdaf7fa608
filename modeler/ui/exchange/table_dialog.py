"""What the dialogs that read a CSV or XLSX file have in common."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTableWidget, QTableWidgetItem, QWidget

from modeler.exchange.tasks import Failure
from modeler.exchange.tasks.previews import Preview
from modeler.model.elements.base import ReadAs
from modeler.tables.notes import Note
from modeler.tables.text import CODE_PAGES
from modeler.ui.exchange.reading_notes import ReadingNotes
from modeler.ui.help.manual import offer_help
from modeler.ui.tasks.task_runner import Task, TaskRunner
from modeler.ui.widgets.controls import Combo, column, label, named, ok_and_cancel, restyle, row
from modeler.ui.widgets.messages import show_modal

_AS_SHOWN = ("As the file shows", None)
_DATES = (
    _AS_SHOWN,
    ("Day first: 31/01", "day_first"),
    ("Month first: 01/31", "month_first"),
    ("Day numbers", "serial"),
)
_DECIMALS = (_AS_SHOWN, ("Point: 1,234.5", "point"), ("Comma: 1.234,5", "comma"))
_WIDEST_COLUMN = 220


def titled(title: str, control: QWidget) -> QWidget:
    column(holder := QWidget(), label(title, "muted"), control, spacing=3)
    return holder


def plain_table(name: str, spoken: str) -> QTableWidget:
    return make_plain(QTableWidget(), name, spoken)


def make_plain(table: QTableWidget, name: str, spoken: str) -> QTableWidget:
    named(table, name, spoken)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
    table.setAlternatingRowColors(True)
    table.setTabKeyNavigation(False)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    table.horizontalHeader().setStretchLastSection(True)
    table.horizontalHeader().setHighlightSections(False)
    table.verticalHeader().setDefaultSectionSize(26)
    table.verticalHeader().hide()
    return table


def fill_table(table: QTableWidget, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = list(rows)
    table.clear()
    table.setColumnCount(len(headings))
    table.setRowCount(len(lines))
    table.setHorizontalHeaderLabels(list(headings))
    for place, cells in enumerate(lines):
        for index, cell in enumerate(cells):
            table.setItem(place, index, QTableWidgetItem(cell[:2000]))
    table.horizontalHeader().setResizeContentsPrecision(30)
    table.resizeColumnsToContents()
    for index in range(len(headings) - 1):
        table.setColumnWidth(index, min(max(table.columnWidth(index) + 12, 90), _WIDEST_COLUMN))


class TableDialog(QDialog):
    """The base of dialogs that preview a CSV or XLSX file, which is read in another process.

    A subclass fills `body`, implements `task` and `show_preview`, and calls `refresh` after a change.
    """

    def __init__(self, parent: QWidget, title: str, path: Path, how: ReadAs, help_page: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        offer_help(self, help_page)
        self.path, self.how = path, how
        self.background = TaskRunner(self)
        self.finished.connect(self.background.stop)
        self.status = label("", wrap=True)
        named(self.status, "status", "Status")
        self._sheet, self._encoding, dates, decimal = (
            Combo(name, name.capitalize(), partial(self._change, name))
            for name in ("sheet", "encoding", "dates", "decimal")
        )
        self._notes: Sequence[Note] = ()
        self.notes = ReadingNotes(self._change)
        dates.offer(_DATES, how.dates)
        decimal.offer(_DECIMALS, how.decimal)
        self._sheet.offer([(how.sheet or "First", how.sheet)], how.sheet)
        options = [titled("Sheet", self._sheet), titled("Dates", dates), titled("Decimal mark", decimal)]
        for option in options:
            option.setFixedWidth(168)
        self._encoding_option = titled("Encoding", self._encoding)
        self._encoding_option.setFixedWidth(264)
        self._encoding_option.hide()
        if path.suffix.lower() != ".xlsx" and how.sheet is None:
            options[0].hide()
        top = row(None, label(path.name, "title", wrap=True), self._encoding_option, *options, spacing=10)
        top.setStretch(0, 1)
        buttons = ok_and_cancel(self)
        self.ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.body, self.bottom = column(None, spacing=10), row(None, self.status, buttons, spacing=12)
        self.bottom.setStretch(0, 1)
        layout = column(self, spacing=12)
        layout.setContentsMargins(16, 14, 16, 12)
        layout.addLayout(top)
        layout.addLayout(self.body, 1)
        layout.addWidget(self.notes)
        layout.addLayout(self.bottom)
        self.resize(900, 600)

    def task(self) -> Task:
        raise NotImplementedError

    def show_preview(self, preview: Preview) -> None:
        raise NotImplementedError

    def ask(self) -> bool:
        """Shows the dialog. Accepting it confirms the guesses that it lists, which `how` then holds."""
        self.refresh()
        if not show_modal(self):
            return False
        confirmed = {note.setting: note.value for note in self._notes if note.is_guess and note.setting}
        self.how = msgspec.structs.replace(self.how, **confirmed)
        return True

    def refresh(self) -> None:
        self.ok.setEnabled(False)
        self._tell("Reading…", "muted")
        self.background.ask(self.task(), self._answered)

    def _change(self, name: str, value: str | None) -> None:
        how = ReadAs(dates=self.how.dates, decimal=self.how.decimal) if name == "sheet" else self.how
        self.how = msgspec.structs.replace(how, **{name: value})
        self.refresh()

    def _answered(self, answer: Any) -> None:
        preview = Preview((), {}, [], fault=answer.message) if isinstance(answer, Failure) else answer
        self._sheet.offer([("First", None), *((name, name) for name in preview.sheets)], self.how.sheet)
        if preview.fault and any(note.is_guess and note.choices and note.value is None for note in preview.notes):
            self._tell("Answer the question above to go on.", "")
        else:
            self._tell(preview.fault or preview.summary, "error" if preview.fault else "")
        self.ok.setEnabled(not preview.fault)
        self._notes = preview.notes
        self.notes.show_notes(preview.notes)
        self._offer_encodings(preview)
        self.show_preview(preview)

    def _offer_encodings(self, preview: Preview) -> None:
        """The choice is shown where some text depends on it, or none could be read."""
        used = next((note.value for note in preview.notes if note.setting == "encoding"), None)
        current = used or self.how.encoding
        titles = CODE_PAGES | ({current: current} if current and current not in CODE_PAGES else {})
        self._encoding.offer([(title, name) for name, title in titles.items()], current)
        self._encoding_option.setVisible(bool(used) or (not preview.columns and "encoding" in preview.fault))

    def _tell(self, text: str, variant: str) -> None:
        self.status.setText(text)
        restyle(self.status, variant)


def show_cells(table: QTableWidget, preview: Preview, first: Sequence[tuple[str, Sequence[str]]] = ()) -> None:
    """Fills a table with the preview's rows, numbered as in the file. `first` are extra columns, by heading."""
    columns = [*first, *preview.columns.items()]
    fill_table(table, [heading for heading, _ in columns], zip(*(cells for _, cells in columns), strict=True))
    table.setVerticalHeaderLabels([str(number) for number in preview.row_numbers])
    table.verticalHeader().show()
