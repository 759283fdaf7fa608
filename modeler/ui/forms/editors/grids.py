"""Fields that are edited in a grid: a source's rows, a table, counts of arrivals, and a schedule's periods."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton

from modeler.model.edits.renaming import readers_follow, rename_value
from modeler.model.fields import Field, Pairs, fields_of
from modeler.model.figures import whole_if_possible
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.tables.dates import is_date, on_local_clock, read_clock, read_dates, shown_order
from modeler.tables.errors import CellError
from modeler.ui.forms import text_conversion, wording
from modeler.ui.forms.data_cells import DataCells, Table
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor
from modeler.ui.forms.variables import make_variable, number_in
from modeler.ui.widgets.controls import column, discard, named, row, text_button
from modeler.ui.widgets.sheet_view import SheetView


class Grid(Editor):
    """The base of editors that show a field as a spreadsheet. A subclass gives `table` and `changed`."""

    is_wide = is_tall = True
    has_own_headings = False

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.cells = DataCells(self._store, self.has_own_headings)
        self.cells.refused.connect(self._tell)
        self.view = SheetView(self.cells)
        self.view.setMinimumHeight(190)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._show_menu)
        named(self.view, place.name, place.field.title)
        self.setFocusProxy(self.view)
        self._shown: object = None
        self._commands = self.commands()
        if self.has_own_headings:
            self.view.horizontalHeader().sectionDoubleClicked.connect(self.edit_heading)
            self.view.horizontalHeader().setToolTip("Double-click a heading to rename it")
        buttons = row(None, *(self._button(text) for text in self._commands), spacing=0)
        buttons.addStretch()
        column(self, self.view, spacing=2).addLayout(buttons)

    def commands(self) -> dict[str, Callable[[], None]]:
        of_columns = {"Add column": self._add_column, "Remove columns": self._remove_columns}
        of_rows = {"Paste": self.view.paste, "Remove rows": self._remove_rows}
        return of_rows | of_columns if self.has_own_headings else of_rows

    def _button(self, text: str) -> QPushButton:
        return text_button(text, f"{self.place.name}:{text}", lambda: self.cells.attempt(self._commands[text]))

    def _show_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, command in {"Copy": self.view.copy, **self._commands}.items():
            menu.addAction(text, lambda command=command: self.cells.attempt(command))
        menu.popup(self.view.viewport().mapToGlobal(point))

    def table(self) -> Table:
        raise NotImplementedError

    def changed(self, model: Model, table: Table) -> Model:
        """The model with this table stored in the field. Raises `ValueError` to refuse it."""
        raise NotImplementedError

    def refresh(self) -> None:
        if self._shown is not self.place.part:
            self._shown = self.place.part
            self.cells.show(*self.table())

    def _store(self, table: Table) -> None:
        self.place.draft.flush()
        model = self.changed(self.place.draft.model, table)
        self.cells.show(*table)
        self._shown = None
        self.place.draft.edit(f"Change {self.place.field.title.lower()}", lambda _: model)
        self.refresh()

    def _tell(self, fault: str) -> None:
        """Shows why a change was refused, or with "" clears that. A refused change does not hold up the dialog."""
        if fault or self.fault:
            self.fault = fault
            self.place.draft.document.problems_changed.emit()

    def _remove_rows(self) -> None:
        chosen = self.view.chosen()[0]
        self.cells.change(self.cells.headings, [cells for i, cells in enumerate(self.cells.rows) if i not in chosen])

    def _remove_columns(self) -> None:
        kept = [place for place in range(len(self.cells.headings)) if place not in self.view.chosen()[1]]
        rows = [[cells[place] for place in kept if place < len(cells)] for cells in self.cells.rows]
        self.cells.change([self.cells.headings[place] for place in kept], rows)

    def _add_column(self) -> None:
        headings = self.cells.headings
        self.cells.change([*headings, self.cells.new_heading(headings)], [[*cells, None] for cells in self.cells.rows])
        self.view.setCurrentIndex(self.cells.index(0, len(headings)))
        self.edit_heading(len(headings))

    def edit_heading(self, place: int) -> None:
        header = self.view.horizontalHeader()
        box = QLineEdit(self.cells.headings[place], self.view)
        named(box, f"{self.place.name}:heading", "Heading")
        box.setGeometry(
            header.x() + header.sectionViewportPosition(place), 0, header.sectionSize(place), header.height() + 2
        )

        def finish() -> None:
            box.editingFinished.disconnect(finish)
            self.view.setFocus()
            discard(box)
            self.cells.attempt(lambda: self.rename_column(place, box.text().strip()))

        def give_up() -> None:
            box.setText(self.cells.headings[place])
            finish()

        box.editingFinished.connect(finish)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), box, give_up)
        box.show()
        box.selectAll()
        box.setFocus()

    def rename_column(self, place: int, new: str) -> None:
        self.cells.change([new if i == place else old for i, old in enumerate(self.cells.headings)], self.cells.rows)

    def number(self, cell: Any, heading: str) -> float:
        try:
            return text_conversion.read_number(
                text_conversion.format_value(cell or 0), self.place.draft.model.unit_seconds
            )
        except ValueError:
            raise ValueError(f'"{cell}" under {heading} is not a number.') from None


class RowsGrid(Grid):
    """The grid of a source's listed arrivals. A column that has no value yet exists only here."""

    has_own_headings = True

    def table(self) -> Table:
        rows = self.place.value or ()
        headings = list(
            dict.fromkeys([*(self.cells.headings or ["time"]), *(name for cells in rows for name in cells)])
        )
        return headings, [[cells.get(name) for name in headings] for cells in rows]

    def changed(self, model: Model, table: Table) -> Model:
        headings, rows = table
        if "time" not in headings:
            if not (spelt := [place for place, name in enumerate(headings) if "time" in name.lower()]):
                raise ValueError('One column must be headed "time".')
            headings[spelt[0]] = "time"
        self._read_times(rows, headings.index("time"))
        pairs = (
            Pairs((name, cell) for name, cell in zip(headings, cells, strict=False) if cell is not None)
            for cells in rows
        )
        return self.place.draft.with_value(model, self.place.path, tuple(pairs))

    def _read_times(self, rows: list[list[Any]], place: int) -> None:
        """Turns the texts in the time column into numbers. Dates and times of day count from the model's start."""
        draft, written = self.place.draft, [cells for cells in rows if isinstance(cells[place], str)]
        dates = [cells[place] for cells in written if is_date(cells[place])]
        try:
            moments = dict(zip(dates, on_local_clock(read_dates(dates, shown_order(dates)))[0], strict=True))
        except CellError as fault:
            raise ValueError(f'"{dates[fault.index]}" is not a clear date. Write it as 2024-12-25 08:30.') from None
        for cells in written:
            start, clock = draft.model.start_time, read_clock(cells[place])
            moment = moments.get(cells[place]) if clock is None else start.replace(hour=0, minute=0, second=0) + clock
            since = None if moment is None else (moment - start).total_seconds() / draft.model.unit_seconds
            cells[place] = self.number(cells[place], "time") if since is None else whole_if_possible(since)

    def rename_column(self, place: int, new: str) -> None:
        draft, old = self.place.draft, self.cells.headings[place]
        if old != "time" and new not in self.cells.headings and readers_follow(draft.model, "label", old, new):
            self.cells.headings[place] = new
            draft.edit(f"Rename {old}", lambda model: rename_value(model, "label", old, new))
        else:
            super().rename_column(place, new)


class TableGrid(Grid):
    """The grid of a table's headings and rows."""

    has_own_headings = True

    def table(self) -> Table:
        return list(self.place.part.columns), [list(cells) for cells in self.place.value]

    def changed(self, model: Model, table: Table) -> Model:
        model = self.place.draft.with_value(model, ("columns",), tuple(table[0]))
        return self.place.draft.with_value(model, self.place.path, tuple(map(tuple, table[1])))


class CountsGrid(Grid):
    """The grid of a source's expected arrivals, with a row for each period."""

    def table(self) -> Table:
        self.cells.row_title = self._period_title
        return ["Expected arrivals"], [[count] for count in self.place.value]

    def _period_title(self, index: int) -> str:
        try:
            model = self.place.draft.model
            period = fixed(model, self.place.part.period) * model.unit_seconds
            moment = model.start_time + timedelta(seconds=index * period)
        except (ValueError, OverflowError, AttributeError):
            return str(index + 1)
        return f"from {moment:%a %H:%M}"

    def changed(self, model: Model, table: Table) -> Model:
        counts = tuple(self.number(cells[0], table[0][0]) for cells in table[1])
        return self.place.draft.with_value(model, self.place.path, counts)


def _as_cell(field: Field, value: Any) -> Any:
    return ("yes" if value else "no") if field.annotation is bool else value


def _from_cell(field: Field, cell: Any) -> Any:
    if field.annotation is not bool:
        return 0 if cell is None and not field.optional else cell
    if (ticked := text_conversion.TICKS.get(text_conversion.format_value(cell).lower())) is None:
        raise ValueError(f'"{cell}" under {field.title} is neither yes nor no.')
    return ticked


class PartsGrid(Grid):
    """The grid for a list of parts whose fields are expressions or yes and no, such as a schedule's periods."""

    def commands(self) -> dict[str, Callable[[], None]]:
        return super().commands() | {"Make a variable": self._make_variable}

    def _make_variable(self) -> None:
        at = self.view.currentIndex()
        if not (at.isValid() and number_in(text := self.cells.text(at.row(), at.column()))):
            raise ValueError("Click a cell with a number first.")
        field = fields_of(self.place.field.item_parts[0])[at.column()]
        make_variable(self.place.inside(at.row()).inside(field.name, field), text)

    def table(self) -> Table:
        fields = fields_of(self.place.field.item_parts[0])
        rows = [[_as_cell(field, getattr(part, field.name)) for field in fields] for part in self.place.value]
        return [wording.column_title(field, self.place.draft.model) for field in fields], rows

    def changed(self, model: Model, table: Table) -> Model:
        kind = self.place.field.item_parts[0]
        parts = (
            {field.name: _from_cell(field, cell) for field, cell in zip(fields_of(kind), cells, strict=True)}
            for cells in table[1]
        )
        return self.place.draft.with_value(model, self.place.path, tuple(kind(**values) for values in parts))
