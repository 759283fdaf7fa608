"""The preview of a file of arrivals, rates or a table, where its columns are mapped."""

from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtWidgets import QLineEdit, QWidget

from modeler.exchange.tasks.previews import DataFound, Preview, Use, preview_data
from modeler.model.data.data_files import COUNT, TIME
from modeler.model.data.loader import calendar_of, starting_on
from modeler.model.elements.base import ReadAs
from modeler.model.elements.blocks import Rates, Source
from modeler.model.fields import Pairs
from modeler.model.figures import whole_if_possible
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.problems import Fix
from modeler.tables.header import heading_key
from modeler.ui.exchange.table_dialog import TableDialog, plain_table, show_cells, titled
from modeler.ui.forms.draft import Place
from modeler.ui.tasks.task_runner import Task
from modeler.ui.widgets.controls import Combo, column, discard, label, named, row, scrolling, text_button

_TITLES = {"arrivals": "Arrivals from a file", "rates": "Arrival rates from a file", "table": "Table from a file"}
_MAIN = {"arrivals": (TIME, "Arrival time"), "rates": (COUNT, "Expected arrivals")}


class DataDialog(TableDialog):
    """Previews a file of arrivals, rates or a table, and lets the user say what its columns hold."""

    def __init__(
        self, parent: QWidget, path: Path, how: ReadAs, use: Use, model: Model, period: float | None = None
    ) -> None:
        """`period` is that of rates whose file has no times. By default it is an hour."""
        super().__init__(parent, _TITLES[use], path, how, "data")
        self._use, self._model = use, model
        self._period = period if period and period > 0 else 3600 / model.unit_seconds
        self._found, self._listed = DataFound(), list[str]()
        self.new_start: Fix | None = None
        self._key, title = _MAIN.get(use, ("", ""))
        self._main = Combo("main", title, partial(self._name, self._key))
        self._names = QWidget()
        self._start = Combo("start", "Time of each row", partial(self._name, TIME))
        start = titled("Time of each row", self._start)
        self._side = column(side := QWidget(), titled(title, self._main), self._names, start, spacing=12)
        start.setVisible(use == "rates")
        self._side.addStretch()
        self._side.setContentsMargins(0, 0, 8, 0)
        area, self.cells = scrolling(side), plain_table("cells", "The file's first rows")
        area.setFixedWidth(220)
        self.body.addLayout(row(None, area, self.cells, spacing=8))
        area.setHidden(use == "table")
        self._move_start = text_button("", "move_start", self._start_with_the_file, flat=False)
        self._move_start.hide()
        self.bottom.insertWidget(1, self._move_start)

    def task(self) -> Task:
        return partial(preview_data, self.path, self.how, self._use, calendar_of(self._model), self._period)

    def ask(self) -> bool:
        """Accepting also stores the column of arrival times, so that a column added later cannot take its place."""
        is_accepted, heading = super().ask(), self._found.heading
        if self._use == "arrivals" and heading and TIME not in (*self.how.columns, heading_key(heading)):
            self.how = msgspec.structs.replace(self.how, columns=Pairs({**self.how.columns, TIME: heading}))
        return is_accepted

    def show_preview(self, preview: Preview) -> None:
        self._found = found = preview.found or DataFound()
        headings = [(heading, heading) for heading in preview.columns]
        is_grid = self._use == "rates" and found.heading is None and not preview.fault
        self._main.offer([("The whole grid", None)] if is_grid else headings, found.heading)
        self._start.offer(headings, found.start_heading)
        self._main.setEnabled(not is_grid)
        self._start.setEnabled(not is_grid)
        title = "→ read as" if self._use == "rates" else f"→ {self._model.time_unit}"
        show_cells(self.cells, preview, [(title, found.times)] if found.times else [])
        self._move_start.setVisible(found.first_day is not None)
        self._move_start.setText(starting_on(found.first_day).title if found.first_day else "")
        labels = [heading for heading in preview.columns if heading != found.heading] if self._use == "arrivals" else []
        if labels != self._listed:
            self._list_labels(labels)
        present = set(map(heading_key, preview.columns))
        kept = {name: heading for name, heading in self.how.columns.items() if heading_key(str(heading)) in present}
        if present and preview.fault and len(kept) < len(self.how.columns):
            self._map(kept)

    def _list_labels(self, headings: list[str]) -> None:
        self._listed, names = headings, {heading: name for name, heading in self.how.columns.items()}
        discard(self._names)
        self._names = QWidget()
        layout = column(self._names, spacing=8)
        if headings:
            layout.addWidget(label("Label for each other column", "heading"))
        for heading in headings:
            box = QLineEdit(names.get(heading, heading))
            named(box, f"label:{heading}", f"Label for {heading}")
            box.textEdited.connect(partial(self._label_typed, heading))
            layout.addWidget(titled(heading[:28], box))
        self._side.insertWidget(1, self._names)

    def _label_typed(self, heading: str, text: str) -> None:
        """Names a column's label. Half-typed text, such as "time" for "timeout", never takes another column's name."""
        name = text.strip()
        others = (other for other, of in self.how.columns.items() if of != heading)
        self._name(heading if name in ("", TIME, *self._listed, *others) else name, heading)

    def _name(self, name: str, heading: str) -> None:
        kept = {other: of for other, of in self.how.columns.items() if of != heading and other != name}
        if name == TIME and self.how.columns.get(TIME) != heading:  # What was said of the old times no longer holds.
            self.how = msgspec.structs.replace(
                self.how, clock=None, hours=None, durations=None, unit=None, date_column=None
            )
        self._map(kept if name == heading and self._use != "rates" else {**kept, name: heading})

    def _map(self, columns: dict[str, str]) -> None:
        self.how = msgspec.structs.replace(self.how, columns=Pairs(columns))
        self.refresh()

    def _start_with_the_file(self) -> None:
        if self._found.first_day:
            self.new_start = starting_on(self._found.first_day)
            self._model = self.new_start.apply(self._model)
            self.refresh()

    @property
    def period(self) -> float:
        """The length of a period of rates: as the file's times have it, or else as it was given."""
        return whole_if_possible(self._found.period or self._period)

    def applied(self, model: Model) -> Model:
        """The model with the start date that was chosen in this dialog, if any."""
        return self.new_start.apply(model) if self.new_start else model


def edit_file_field(parent: QWidget, place: Place) -> None:
    part, draft = place.part, place.draft
    use: Use = "arrivals" if isinstance(part, Source) else "rates" if isinstance(part, Rates) else "table"
    period = fixed(draft.model, part.period) if use == "rates" else None
    dialog = DataDialog(parent, (draft.document.folder or Path()) / place.value, part.read_as, use, draft.model, period)

    def edited(model: Model) -> Model:
        if use == "rates" and dialog.period != period:
            model = draft.with_value(model, place.beside("period").path, dialog.period)
        return dialog.applied(draft.with_value(model, place.beside("read_as").path, dialog.how))

    if dialog.ask():
        draft.edit("Change how the file is read", edited)
