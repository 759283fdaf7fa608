"""Tables of findings, which can be sorted and copied but not edited."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QFrame,
    QLayout,
    QSplitter,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from modeler.model.natural_order import natural_key
from modeler.ui.widgets.controls import named
from modeler.ui.widgets.messages import plain_tip
from modeler.ui.widgets.sheet_view import ROOT, Cells, Index, SheetView
from modeler.ui.widgets.theme import theme

_Role = Qt.ItemDataRole
_WIDEST_COLUMN = 260


class Cell(NamedTuple):
    """What one cell of a table of findings shows, and how it sorts."""

    text: str
    number: float | None = None
    """The value by which the cell is sorted. Without one it is sorted by its text."""
    remark: str = ""
    """A second line, below the text."""
    colour: str = "muted"
    """The remark's colour, as a role of the theme."""
    tip: str = ""


def side_by_side(table: QLayout, plot: QLayout) -> QSplitter:
    sides = QSplitter()
    for layout in (table, plot):
        side = QWidget()
        side.setLayout(layout)
        layout.setContentsMargins(6 if layout is plot else 0, 0, 6 if layout is table else 0, 0)
        sides.addWidget(side)
    sides.setChildrenCollapsible(False)
    sides.setSizes([705, 355])
    return sides


class _Findings(Cells):
    """The read-only, sortable table model of findings. A cell is worked out only when it is looked at."""

    def __init__(self, text_columns: int) -> None:
        super().__init__()
        self.text_columns = text_columns
        self.headings: Sequence[str] = ()
        self.order: list[int] = []
        self.source: Callable[[int, int], Cell] = lambda _row, _column: Cell("")
        self._sorted_by = (-1, Qt.SortOrder.AscendingOrder)

    def cell(self, row: int, column: int) -> Cell:
        return self.source(self.order[row], column)

    def text(self, row: int, column: int) -> str:
        cell = self.cell(row, column)
        return f"{cell.text} ({cell.remark})" if cell.remark else cell.text

    def put(self, cells: dict[tuple[int, int], str]) -> None:
        pass

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) & ~Qt.ItemFlag.ItemIsEditable

    def shape(self) -> tuple[int, int]:
        return len(self.order), len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.headings):
            return None
        return self.headings[section] if role == _Role.DisplayRole else self._alignment(section, role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        if role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return self.text(index.row(), index.column())
        if role == _Role.ToolTipRole:
            return plain_tip(self.cell(index.row(), index.column()).tip)
        return self._alignment(index.column(), role)

    def _alignment(self, column: int, role: int) -> Any:
        side = Qt.AlignmentFlag.AlignLeft if column < self.text_columns else Qt.AlignmentFlag.AlignRight
        return (side | Qt.AlignmentFlag.AlignVCenter) if role == _Role.TextAlignmentRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorted_by = (column, order)
        self._rearrange()

    def show(self, headings: Sequence[str], rows: int, source: Callable[[int, int], Cell]) -> None:
        if headings != self.headings or rows < len(self.order):
            self.beginResetModel()
            self.headings, self.source = headings, source
            self.order = self._arranged(rows)
            self.endResetModel()
            return
        self.source = source
        if rows > len(self.order):
            self.beginInsertRows(ROOT, len(self.order), rows - 1)
            self.order = [*self.order, *range(len(self.order), rows)]
            self.endInsertRows()
        self.show_all_again()
        self._rearrange()

    def _rearrange(self) -> None:
        """Sorts the rows again. The selection follows its rows."""
        order = self._arranged(len(self.order))
        if order != self.order:
            self.layoutAboutToBeChanged.emit()
            places, kept = {row: place for place, row in enumerate(order)}, self.persistentIndexList()
            moved = [self.index(places[self.order[index.row()]], index.column()) for index in kept]
            self.order = order
            self.changePersistentIndexList(kept, moved)
            self.layoutChanged.emit()

    def _arranged(self, rows: int) -> list[int]:
        column, order = self._sorted_by
        if not 0 <= column < len(self.headings):
            return list(range(rows))

        def key(row: int) -> tuple[float, object]:
            cell = self.source(row, column)
            return (inf, natural_key(cell.text)) if cell.number is None else (cell.number, natural_key(""))

        return sorted(range(rows), key=key, reverse=order == Qt.SortOrder.DescendingOrder)


class _TwoLines(QStyledItemDelegate):
    def __init__(self, table: "FindingsTable") -> None:
        super().__init__(table)
        self._cells = table.findings

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        cell = self._cells.cell(index.row(), index.column())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.colour("accent_soft"))
        area, alignment = option.rect.adjusted(7, 2, -7, -2), index.data(_Role.TextAlignmentRole)
        lines = [(cell.text, "text"), (cell.remark, cell.colour)] if cell.remark else [(cell.text, "text")]
        area.setHeight(area.height() // len(lines))
        for text, colour in lines:
            painter.setPen(theme.colour(colour))
            painter.drawText(
                area, alignment, option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
            )
            area.translate(0, area.height())

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        cell, metrics = self._cells.cell(index.row(), index.column()), option.fontMetrics  # type: ignore[attr-defined]
        return QSize(max(map(metrics.horizontalAdvance, (cell.text, cell.remark))) + 18, metrics.height())


class _FrozenColumn(QTableView):
    """A table's first column once more, which stays in sight while the others are scrolled."""

    def __init__(self, table: "FindingsTable") -> None:
        super().__init__(table)
        self._table = table
        self.setModel(table.model())
        self.setSelectionModel(table.selectionModel())
        self.setItemDelegate(table.itemDelegate())
        self.setAccessibleName("Names")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(table.showGrid())
        self.setAutoScroll(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(table.verticalScrollMode())
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(table.verticalHeader().defaultSectionSize())
        self.horizontalHeader().setHighlightSections(False)
        self.doubleClicked.connect(table.doubleClicked)
        self.verticalScrollBar().valueChanged.connect(table.verticalScrollBar().setValue)
        for bar in (table.horizontalScrollBar(), table.verticalScrollBar()):
            bar.valueChanged.connect(self.follow)
            bar.rangeChanged.connect(self.follow)
        self.hide()

    def follow(self) -> None:
        table = self._table
        self.setVisible(table.horizontalScrollBar().value() > 0)
        if not self.isHidden():
            width, header = table.columnWidth(0), table.horizontalHeader().height()
            self.setColumnWidth(0, width)
            self.horizontalHeader().setFixedHeight(header)
            self.setGeometry(table.frameWidth(), table.frameWidth(), width, table.viewport().height() + header)
            self.verticalScrollBar().setValue(table.verticalScrollBar().value())


class FindingsTable(SheetView):
    """A read-only table of a study's findings, which can be sorted and copied."""

    def __init__(self, name: str, title: str, text_columns: int = 1, lines: int = 1) -> None:
        self.findings = _Findings(text_columns)
        super().__init__(self.findings)
        named(self, name, title)
        self.setItemDelegate(_TwoLines(self))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().height() + 10)
        self.setHorizontalScrollMode(SheetView.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(20)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.names = _FrozenColumn(self) if text_columns else None

    def show_rows(self, headings: Sequence[str], rows: int, source: Callable[[int, int], Cell]) -> None:
        """Shows the cells that `source` gives. While results fill in, the selection stays and columns only widen."""
        is_other = headings != self.findings.headings
        self.findings.show(headings, rows, source)
        for place in range(min(len(headings), 40)):
            needed = max(self.sizeHintForColumn(place), self.fontMetrics().horizontalAdvance(headings[place]) + 30)
            self.setColumnWidth(place, max(min(needed, _WIDEST_COLUMN), 0 if is_other else self.columnWidth(place)))

    def current_row(self) -> int | None:
        """The index that the current row has in the source, however the table is sorted."""
        index = self.currentIndex()
        return self.findings.order[index.row()] if index.isValid() else None
