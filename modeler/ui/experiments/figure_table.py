"""Every figure of the results, as a table to search: for reading, and for choosing a response from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from modeler.analysis.experiments.comparison import Estimate
from modeler.analysis.results.headline import is_lower_bound
from modeler.analysis.results.wording import format_estimate
from modeler.model.calendar_periods import REPEATING_PERIODS, period_phrase
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, figure_owner, figure_paths, figure_unit, figure_words
from modeler.model.model import Model
from modeler.ui.experiments.fields import TextCombo
from modeler.ui.experiments.tables import Cell, FindingsTable
from modeler.ui.widgets.controls import Combo, column, framed, named, ok_and_cancel, row

_MEASURES = {
    "Mean": "mean",
    "Minimum": "min",
    "Median": "p50",
    "90th percentile": "p90",
    "95th percentile": "p95",
    "Maximum": "max",
    "Standard deviation": "stdev",
    "Count": "count",
    "At the end": "current",
}


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


class Column(NamedTuple):
    """One column of the table of figures: a heading, and the means and half-widths to show under it."""

    heading: str
    statistics: dict[str, Any]
    half_widths: dict[str, Any]


class Figures(QWidget):
    """A searchable table with a row for each figure of the results."""

    def __init__(self) -> None:
        super().__init__()
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search the figures")
        self.search.setClearButtonEnabled(True)
        named(self.search, "figures:search", "Search the figures")
        self._measure = TextCombo("figures:measure", "Which number of each figure", self._filter)
        self._measure.offer_texts(list(_MEASURES))
        self._period = Combo("figures:period", "In which period", self._choose_period)
        self._period.setMinimumContentsLength(12)
        self._start: FigurePath = ()
        """The start of the paths, which names the chosen period."""
        self.table = FindingsTable("figures", "Figures", text_columns=3)
        self._model, self._columns = Model(), list[Column]()
        self._texts: dict[FigurePath, str] = {}
        self._statistics: Sequence[dict[str, Any]] = ()
        self._offered: dict[bool, dict[FigurePath, Any]] = {}
        """The figures, without and with those of single units. These are many, and come only with the word "unit"."""
        self._shown: list[FigurePath] = []
        self.search.textChanged.connect(self._filter)
        layout = column(self)
        layout.addLayout(row(None, self.search, self._measure, self._period))
        layout.addWidget(framed(self.table))

    def show_figures(self, model: Model, offered: Sequence[dict[str, Any]], columns: Sequence[Column] = ()) -> None:
        """Shows a row for each figure in any of the `offered` statistics, with its values in `columns`.

        With columns, the periods to choose from are those that they have. Without, any hour or weekday can be chosen.
        """
        known = [each.get("over", {}) for each in offered]
        known += [] if columns else [{kind: REPEATING_PERIODS[kind] for kind in ("hour", "weekday")}]
        starts = {("over", kind, key): None for over in known for kind, keys in over.items() for key in keys}
        entries = [("Whole run", ()), *((_capitalised(period_phrase(*start[1:])), start) for start in starts)]
        self._start = self._start if self._start in starts else ()
        self._period.offer(entries, self._start)
        self._period.setVisible(bool(starts))
        self._model, self._columns = model, list(columns)
        self._statistics, self._offered = offered, {}
        self._filter()

    def _choose_period(self, start: FigurePath) -> None:
        self._start, row = start, self.table.current_row()
        self._filter()
        if row is not None:
            self.table.selectRow(row)

    def chosen(self) -> FigurePath | None:
        return None if (place := self.table.current_row()) is None else self._shown[place]

    def _filter(self, _: object = None) -> None:
        measure, words = _MEASURES[self._measure.currentText()], self.search.text().casefold().split()
        if (with_units := "unit" in words) not in self._offered:
            self._offered[with_units] = {
                path: figure_at(each, path) for each in self._statistics for path in figure_paths(each, (), with_units)
            }
        self._shown = [
            (*self._start, *path, measure) if isinstance(figure, dict) else (*self._start, *path)
            for path, figure in self._offered[with_units].items()
            if (measure in figure if isinstance(figure, dict) else measure in ("mean", "count", "current"))
            and all(word in self._text(path) for word in words)
        ]
        headings = ["Of", "Figure", "Unit", *(each.heading for each in self._columns)]
        self.table.show_rows(headings, len(self._shown), self._cell)

    def _text(self, path: FigurePath) -> str:
        if path not in self._texts:
            self._texts[path] = f"{figure_owner(path)} {figure_words(path)}".casefold()
        return self._texts[path]

    def _cell(self, place: int, at: int) -> Cell:
        path = self._shown[place]
        unit = figure_unit(self._model, path)
        if at < 3:
            return Cell((figure_owner(path), figure_words(path), unit)[at])
        _, statistics, half_widths = self._columns[at - 3]
        mean = figure_at(statistics, path)
        return Cell(
            format_estimate(Estimate(mean, figure_at(half_widths, path), 0, is_lower_bound(statistics, path)), unit),
            mean,
        )


class FigureDialog(QDialog):
    """The dialog in which a figure is chosen to become a response."""

    def __init__(self, parent: QWidget, model: Model, offered: Sequence[dict[str, Any]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose a figure")
        self.figures = Figures()
        self.figures.show_figures(model, offered)
        table = self.figures.table
        table.setSelectionBehavior(table.SelectionBehavior.SelectRows)
        table.setSelectionMode(table.SelectionMode.SingleSelection)
        table.horizontalHeader().setStretchLastSection(True)
        table.selectRow(0)
        table.doubleClicked.connect(self.accept)
        self.figures.search.textChanged.connect(lambda: table.selectRow(0))
        column(self, self.figures, ok_and_cancel(self), spacing=10).setContentsMargins(12, 12, 12, 12)
        self.resize(580, 520)
