"""A grid that copies to a spreadsheet and takes a paste from one."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QComboBox,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

Index = QModelIndex | QPersistentModelIndex
Block = list[list[str]]
ROOT = QModelIndex()


def read_block(text: str) -> Block:
    """Cells as spreadsheets put them on the clipboard, with every row as long as the longest. Raises `ValueError`."""
    try:
        rows = [[cell.strip() for cell in cells] for cells in csv.reader(io.StringIO(text, newline=""), "excel-tab")]
    except csv.Error as fault:
        raise ValueError(f"What was pasted is no table: {fault}.") from None
    while rows and not any(rows[-1]):
        rows.pop()
    width = max(map(len, rows), default=0)
    return [cells + [""] * (width - len(cells)) for cells in rows]


class Cells(QAbstractTableModel):
    """The base of table models that read and write cells as text. `put` raises `ValueError` to refuse a change."""

    refused = Signal(str)
    """Gives the reason why a change was refused, or "" once a change has been accepted."""

    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        raise NotImplementedError

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def choices(self, column: int) -> list[str]:
        """The texts from which a cell in this column is picked. If there are none, it is typed."""
        return []

    def put(self, cells: dict[tuple[int, int], str]) -> None:
        raise NotImplementedError

    def paste(self, top: int, left: int, block: Block) -> None:
        self.put({(top + r, left + c): cell for r, cells in enumerate(block) for c, cell in enumerate(cells)})

    def attempt(self, change: Callable[[], None]) -> bool:
        try:
            change()
        except ValueError as fault:
            self.refused.emit(str(fault))
            return False
        self.refused.emit("")
        return True

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.shape()[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.shape()[1]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_text = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole)
        return self.text(index.row(), index.column()) if is_text and index.isValid() else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        cell = (index.row(), index.column())
        return value == self.text(*cell) or self.attempt(lambda: self.put({cell: str(value).strip()}))

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.isValid() else Qt.ItemFlag.NoItemFlags

    def show_all_again(self) -> None:
        rows, columns = self.shape()
        if rows and columns:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))


class _Editors(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        cells = index.model()
        if not (isinstance(cells, Cells) and (choices := cells.choices(index.column()))):
            return super().createEditor(parent, option, index)
        box = QComboBox(parent)
        box.addItems(list(dict.fromkeys([*choices, index.data()])))
        box.activated.connect(lambda: self.commitData.emit(box))
        box.activated.connect(lambda: self.closeEditor.emit(box))
        return box


class SheetView(QTableView):
    """A table view of `Cells` with a spreadsheet's copy, paste and keys."""

    def __init__(self, cells: Cells) -> None:
        super().__init__()
        self.cells = cells
        self._tabbed: tuple[tuple[int, int] | None, int] = (None, 0)
        """The cell that the Tab key last led to, and the column where that run began."""
        cells.setParent(self)
        self.setModel(cells)
        self.setItemDelegate(_Editors(self))
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setDefaultSectionSize(120)
        self.setWordWrap(False)

    def flush(self) -> None:
        """Takes what is being typed in a cell. After Enter, Qt would do so only on its return to the event loop."""
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)

    def chosen(self) -> tuple[Sequence[int], Sequence[int]]:
        """The selected rows and columns."""
        areas = self.selectionModel().selection().toList()
        if not areas:
            return range(0), range(0)
        rows = range(min(area.top() for area in areas), max(area.bottom() for area in areas) + 1)
        return rows, range(min(area.left() for area in areas), max(area.right() for area in areas) + 1)

    def copy(self) -> None:
        rows, columns = self.chosen()
        text = io.StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(
            [self.cells.text(r, c) for c in columns] for r in rows
        )
        QGuiApplication.clipboard().setText(text.getvalue())

    def fill(self, text: str) -> None:
        rows, columns = self.chosen()
        self.cells.put({(row, column): text for row in rows for column in columns})

    def paste(self) -> None:
        """A single value fills the whole selection."""
        block, (rows, columns) = read_block(QGuiApplication.clipboard().text()), self.chosen()
        if len(block) == 1 and len(block[0]) == 1 and rows:
            self.fill(block[0][0])
        elif block:
            self.cells.paste(rows[0] if rows else 0, columns[0] if columns else 0, block)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.cells.attempt(self.paste)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.cells.attempt(lambda: self.fill(""))
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        elif self.state() != QAbstractItemView.State.EditingState:
            self._next_row()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            self._next_row()

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        current, target = self.currentIndex(), super().moveCursor(action, modifiers)
        first = self._tabbed[1] if self._tabbed[0] == (current.row(), current.column()) else current.column()
        self._tabbed = (
            (target.row(), target.column()) if action == QAbstractItemView.CursorAction.MoveNext else None,
            first,
        )
        return target

    def _next_row(self) -> None:
        """Moves down a row and, as in a spreadsheet, back to the column where a run of Tab presses began."""
        row, column = self.currentIndex().row(), self.currentIndex().column()
        column = self._tabbed[1] if self._tabbed[0] == (row, column) else column
        self.setCurrentIndex(self.cells.index(min(row + 1, self.cells.rowCount() - 1), column))
