"""Fit from data: distributions ranked for a column of observations."""

from datetime import timedelta
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QByteArray, Qt
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QCheckBox, QWidget

from modeler.exchange.tasks.fits import FitChoices, FitShown, preview_fits
from modeler.exchange.tasks.previews import Preview
from modeler.model.elements.base import ReadAs
from modeler.model.model import SECONDS_PER, TimeUnit
from modeler.ui.exchange.table_dialog import TableDialog, fill_table, plain_table, titled
from modeler.ui.files.file_dialogs import choose_file_to_read
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editors.files import TABLES
from modeler.ui.tasks.task_runner import Task
from modeler.ui.widgets.controls import Combo, framed, named, row
from modeler.ui.widgets.theme import theme

_PICTURE = (850, 236)


class FitDialog(TableDialog):
    """Ranks distributions by their fit to a column of a file. `expression` is the one that was chosen."""

    def __init__(self, parent: QWidget, path: Path, unit: TimeUnit, is_duration: bool) -> None:
        super().__init__(parent, "Fit from data", path, ReadAs(), "fitting")
        self.ok.setText("Use this fit")
        self.expression = ""
        self._fits: list[FitShown] = []
        self._choices = FitChoices(None, False, None, is_duration, timedelta(seconds=SECONDS_PER[unit]))
        self._model_unit = unit
        self._column = Combo("column", "Column", self._choose_column)
        self._unit = Combo(
            "unit", "Unit of the numbers", lambda name: self._choose(self._choices._replace(numbers_in=name))
        )
        self._frequency = Combo(
            "frequency", "Frequency", lambda heading: self._choose(self._choices._replace(frequency=heading))
        )
        self._gaps = QCheckBox("Fit the gaps between the values")
        named(self._gaps, "gaps", self._gaps.text())
        self._gaps.clicked.connect(lambda checked: self._choose(self._choices._replace(gaps=checked)))
        options = (
            titled("Column", self._column),
            titled("The numbers are", self._unit),
            titled("Frequency", self._frequency),
        )
        for option in options:
            option.setFixedWidth(190)
        if not is_duration:
            options[1].hide()
        choices = row(None, *options, spacing=10)
        choices.addWidget(self._gaps, 1, Qt.AlignmentFlag.AlignBottom)
        self.ranking, self._picture = plain_table("ranking", "Distributions, the best first"), QSvgWidget()
        self.ranking.itemSelectionChanged.connect(self._show_fit)
        self.ranking.doubleClicked.connect(self.ok.click)
        self._picture.setAccessibleName("Histogram and Q-Q plot")
        self._picture.setMinimumHeight(_PICTURE[1])
        self.body.addLayout(choices)
        self.body.addWidget(self.ranking, 1)
        self.body.addWidget(framed(self._picture, 6))
        self.resize(900, 640)

    def task(self) -> Task:
        return partial(preview_fits, self.path, self.how, self._choices, _PICTURE, dict(theme.colours))

    def show_preview(self, preview: Preview) -> None:
        if found := preview.found:
            self._column.offer([(heading, heading) for heading in found.headings], found.heading)
            shown = found.numbers_in or self._model_unit
            self._unit.offer([(name, name) for name in dict.fromkeys((*SECONDS_PER, shown))], shown)
            self._unit.setEnabled(found.is_numbers)
            others = [(heading, heading) for heading in found.headings if heading != found.heading]
            self._frequency.offer([("None: one value a row", ""), *others], found.frequency)
            self._frequency.setEnabled(bool(others))
        self._fits = found.fits if found else []
        fill_table(
            self.ranking, ("Distribution", "Fit", "Distance", "Mean", "Expression"), (fit[:5] for fit in self._fits)
        )
        self.ranking.selectRow(0)
        self._picture.setVisible(bool(self._fits))

    def _choose_column(self, heading: str) -> None:
        """What was said of the old column no longer holds."""
        self.how = replace(self.how, hours=None, durations=None)
        self._choose(self._choices._replace(heading=heading, numbers_in=None, frequency=None))

    def _choose(self, choices: FitChoices) -> None:
        self._choices = choices
        self.refresh()

    def _show_fit(self) -> None:
        if 0 <= self.ranking.currentRow() < len(self._fits):
            fit = self._fits[self.ranking.currentRow()]
            self.expression = fit.expression
            self._picture.load(QByteArray(fit.svg.encode()))
            self._picture.renderer().setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)


def fit_from_data(parent: QWidget, place: Place) -> str | None:
    if path := choose_file_to_read(parent, "Choose a file of observations", TABLES, place.draft.document.folder):
        dialog = FitDialog(parent, path, place.draft.model.time_unit, place.is_time)
        return dialog.expression if dialog.ask() else None
    return None
