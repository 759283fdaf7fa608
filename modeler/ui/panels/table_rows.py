"""The rows of a table, each worked out only when it is looked at."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from modeler.model.figures import rounded
from modeler.ui.panels.export import Cell
from modeler.ui.widgets.messages import plain_tip

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_DISPLAY, _ALIGN, _TIP = (
    role.value for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole, Qt.ItemDataRole.ToolTipRole)
)
_LEFT, _RIGHT = (
    Qt.AlignmentFlag.AlignVCenter | side for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


class Column(NamedTuple):
    """One column of a table: its title, its width, and how it is formatted and sorted."""

    title: str
    width: float
    """The width, in digits."""
    to_text: Callable[[float], str] | None = None
    """Formats a number. Only a column of numbers has this."""
    key: Callable[[Any], Any] | None = None
    """A quick sort key for the items. A very long table sorts only by columns that have one."""


class Rows(QAbstractTableModel, Generic[T]):
    """A Qt table model over a list of items, which works out a row's cells when they are first needed."""

    def __init__(self, columns: Sequence[Column], cells: Callable[[T], Sequence[Cell]]) -> None:
        super().__init__()
        self.columns, self.items = columns, list[T]()
        self._cells, self._count = cells, 0
        self._known: dict[int, Sequence[Cell]] = {}

    def show(self, items: list[T]) -> None:
        """Replaces the items. Rows come and go at the end, so the view keeps its place."""
        old, new = self._count, len(items)
        if new < old:
            self.beginRemoveRows(_ROOT, new, old - 1)
            self._count = new
            self.endRemoveRows()
        self.items, self._known = items, {}
        if self._count:
            self.dataChanged.emit(self.index(0, 0), self.index(self._count - 1, len(self.columns) - 1))
        if new > old:
            self.beginInsertRows(_ROOT, old, new - 1)
            self._count = new
            self.endInsertRows()

    def set_columns(self, columns: Sequence[Column]) -> None:
        self.beginResetModel()
        self.columns, self._known = columns, {}
        self.endResetModel()

    def cells(self, row: int) -> Sequence[Cell]:
        if row not in self._known:
            self._known[row] = self._cells(self.items[row])
        return self._known[row]

    def to_text(self, row: int, column: int) -> str:
        cell = self.cells(row)[column]
        return (
            cell if isinstance(cell, str) else "" if cell is None else (self.columns[column].to_text or rounded)(cell)
        )

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.to_text(index.row(), index.column())
        if role == _ALIGN:
            return _RIGHT if self.columns[index.column()].to_text else _LEFT
        if role == _TIP and not self.columns[index.column()].to_text:
            return plain_tip(self.to_text(index.row(), index.column()))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGN) or orientation != Qt.Orientation.Horizontal:
            return None
        column = self.columns[section]
        return column.title if role == _DISPLAY else _RIGHT if column.to_text else _LEFT
