"""Tables that sort, filter and export, and that work out only the rows in sight."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QLabel, QLineEdit, QMenu, QTableView, QWidget

from modeler.model.natural_order import natural_key
from modeler.ui.panels.export import Cell, add_exports, copy_rows, show_menu, with_progress
from modeler.ui.panels.table_rows import Column, Rows
from modeler.ui.widgets.controls import column, icon_button, label, named, row
from modeler.ui.widgets.icons import icon

T = TypeVar("T")
_MOST_SORTED_SLOWLY = 30_000


def _in_order(items: list[T], values: list[Any], descending: bool) -> list[T]:
    """Sorts items by their values: numbers first, then texts in natural order. A text that repeats is read once."""
    if texts := {value for value in values if isinstance(value, str)}:
        keys = {text: (True, rank) for rank, text in enumerate(sorted(texts, key=natural_key))}
        values = [keys.get(value) or (False, value) for value in values]
    return [items[place] for place in sorted(range(len(items)), key=values.__getitem__, reverse=descending)]


class Table(QTableView, Generic[T]):
    """A table view with a row for each item, which can be sorted, filtered, copied and exported."""

    rearranged = Signal()
    """Emitted when the filter or the order has changed, so that the owner supplies the items again."""
    chosen = Signal(object)
    """Emitted with the item that the user has clicked or moved to."""
    opened = Signal(object)
    menu_opening = Signal(object)

    def __init__(self, name: str, columns: Sequence[Column], cells: Callable[[T], Sequence[Cell]]) -> None:
        super().__init__()
        self.rows, self._cells = Rows(columns, cells), cells
        self.rows.setParent(self)
        self.setModel(self.rows)
        named(self, name.lower().replace(" ", "_"), name)
        self.filter = QLineEdit()
        self.filter.setPlaceholderText("Filter")
        self.filter.setClearButtonEnabled(True)
        self.filter.addAction(icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        named(self.filter, f"{self.objectName()}_filter", f"Filter {name.lower()}")
        self.filter.textChanged.connect(self.rearranged)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setStretchLastSection(not columns[-1].to_text)
        header.setHighlightSections(False)
        header.setStyleSheet("QHeaderView::section { padding: 3px 3px; }")
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self.rearranged)
        # The header takes no part in the selection: it would ask about each of a million rows.
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.setSelectionModel(QItemSelectionModel(self.rows, self))
        self.verticalHeader().setSelectionModel(header.selectionModel())
        self._fit_columns()
        self._follows = False
        self.verticalScrollBar().rangeChanged.connect(self._follow)
        self.pressed.connect(lambda index: self.chosen.emit(self.rows.items[index.row()]))
        self.activated.connect(lambda index: self.opened.emit(self.rows.items[index.row()]))

    def set_columns(self, columns: Sequence[Column]) -> None:
        """Changes the columns, and keeps sorting by the same one if it stays. Supply the items again afterwards."""
        if columns is (old := self.rows.columns):
            return
        header = self.horizontalHeader()
        index, order = header.sortIndicatorSection(), header.sortIndicatorOrder()
        stays = 0 <= index < len(old) and old[index] in columns
        with QSignalBlocker(self):
            self.rows.set_columns(columns)
            header.setSortIndicator(columns.index(old[index]) if stays else -1, order)
        self._fit_columns()

    def _fit_columns(self) -> None:
        for index, each in enumerate(self.rows.columns):
            least = self.fontMetrics().horizontalAdvance(each.title) + 18
            self.setColumnWidth(index, max(round(each.width * self.fontMetrics().horizontalAdvance("0")), least))

    @property
    def words(self) -> list[str]:
        return self.filter.text().casefold().split()

    def matches(self, text: str) -> bool:
        text = text.casefold()
        return all(word in text for word in self.words)

    def show_items(self, items: list[T]) -> None:
        """Shows the items in the order that the user has asked for. Empty cells come last."""
        header = self.horizontalHeader()
        index, down = header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if 0 <= index < len(self.rows.columns):
            if key := self.rows.columns[index].key:
                items = _in_order(items, [key(item) for item in items], down)
            elif len(items) <= _MOST_SORTED_SLOWLY:
                keyed = [(self._cells(item)[index], item) for item in items]
                filled = [pair for pair in keyed if pair[0] not in (None, "")]
                items = _in_order([item for _, item in filled], [cell for cell, _ in filled], down)
                items += [item for cell, item in keyed if cell in (None, "")]
        self.rows.show(items)

    def show_latest(self, items: list[T]) -> None:
        """Shows the items and keeps the last row in sight, unless the user has scrolled away from it."""
        bar = self.verticalScrollBar()
        self._follows = bar.value() >= bar.maximum()
        self.show_items(items)

    def _follow(self, _top: int, bottom: int) -> None:
        if self._follows:
            self.verticalScrollBar().setValue(bottom)

    def fill_panel(self, panel: QWidget, *tools: QWidget) -> QLabel:
        """Lays out a panel with the table below its filter, a note and the tools. Returns the note's label."""
        note = label("", "muted")
        note.setMinimumWidth(40)
        self.filter.setFixedWidth(220)
        export = icon_button("export", "Copy or export", "export", lambda: show_menu(self, self.fill_menu))
        bar = row(None, self.filter, note, *tools, export, spacing=10)
        bar.setStretch(1, 1)
        bar.setContentsMargins(6, 3, 6, 1)
        layout = column(panel, spacing=0)
        layout.addLayout(bar)
        layout.addWidget(self)
        return note

    def mark(self, row: int | None) -> None:
        """Selects a row without scrolling to it or announcing it."""
        flags = QItemSelectionModel.SelectionFlag
        index = QModelIndex() if row is None else self.rows.index(row, 0)
        self.selectionModel().select(index, flags.ClearAndSelect | flags.Rows)

    def selected(self) -> list[T]:
        spans = sorted((area.top(), area.bottom()) for area in self.selectionModel().selection().toList())
        return [item for top, bottom in spans for item in self.rows.items[top : bottom + 1]]

    def lines(self, items: list[T] | None = None) -> Iterator[Sequence[Cell]]:
        yield [column.title for column in self.rows.columns]
        yield from map(self._cells, with_progress(self, self.rows.items if items is None else items))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            copy_rows(self.lines(self.selected() or None))
            return
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if (now := self.currentIndex().row()) not in (before, -1):
            self.chosen.emit(self.rows.items[now])

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # Or the window's own Copy and Select all would take them for the canvas.
            keys = (QKeySequence.StandardKey.Copy, QKeySequence.StandardKey.SelectAll)
            if any(map(event.matches, keys)):
                event.accept()
                return True
        return super().event(event)

    def fill_menu(self, menu: QMenu) -> None:
        self.menu_opening.emit(menu)
        add_exports(menu, self, self.lines)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_menu(self, self.fill_menu)
