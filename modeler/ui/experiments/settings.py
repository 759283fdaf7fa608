"""How long and how often an experiment runs, which the model keeps, and where, which this computer keeps."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox, QWidget

from modeler.analysis.execution.workers import all_cores
from modeler.analysis.experiments.variants import replications_of
from modeler.ui.experiments.fields import NumberBox, TextCombo
from modeler.ui.shell.document import Document
from modeler.ui.widgets.controls import column, label, named

_PLACES = ("This computer", "A dask cluster")


def where_to_run() -> tuple[int, str | None]:
    """The number of jobs, and the scheduler's address if a cluster is chosen."""
    saved = QSettings()
    jobs = min(int(str(saved.value("experiments/jobs", all_cores()))), all_cores())
    on_cluster = saved.value("experiments/place") == _PLACES[1]
    return jobs, str(saved.value("experiments/scheduler", "")).strip() if on_cluster else None


class RunSettings(QWidget):
    """The form for an experiment's replications, length, warm-up and seed, and for where it runs."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._fault = document, label("", "error", wrap=True)
        self._boxes = [
            NumberBox(document, ("run", "replications"), "Replications", self._complain, replications_of),
            NumberBox(document, ("run", "until"), "Run until", self._complain),
            NumberBox(document, ("run", "warmup"), "Warm-up", self._complain),
            NumberBox(document, ("run", "seed"), "Seed", self._complain),
        ]
        self._boxes[1].setPlaceholderText("nothing is due")
        self._unit = label("", "muted")
        self._place = TextCombo("place", "Run on", self._remember)
        self._jobs, self._address = QSpinBox(), QLineEdit()
        named(self._jobs, "jobs", "Cores")
        named(self._address, "scheduler", "Scheduler")
        jobs, address = where_to_run()
        self._place.offer_texts(_PLACES, _PLACES[address is not None])
        self._jobs.setRange(1, all_cores())
        self._jobs.setValue(jobs)
        self._address.setText(str(QSettings().value("experiments/scheduler", "")))
        self._address.setPlaceholderText("tcp://host:8786")
        self._jobs.valueChanged.connect(self._remember)
        self._address.textEdited.connect(self._remember)
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for box in self._boxes:
            self._form.addRow(box.accessibleName(), box)
        self._form.addRow(self._unit)
        self._form.addRow(self._fault)
        for field in (self._place, self._jobs, self._address):
            self._form.addRow(field.accessibleName(), field)
        column(self, label("Runs", "heading")).addLayout(self._form)
        self._show_place()

    def refresh(self) -> None:
        self._complain("")
        self._unit.setText(f"Times are in {self._document.model.time_unit}.")
        for box in self._boxes:
            box.refresh()

    def _complain(self, fault: str) -> None:
        self._fault.setText(fault)
        self._form.setRowVisible(self._fault, bool(fault))

    def _remember(self, _: object = None) -> None:
        saved = QSettings()
        saved.setValue("experiments/place", self._place.currentText())
        saved.setValue("experiments/jobs", self._jobs.value())
        saved.setValue("experiments/scheduler", self._address.text())
        self._show_place()

    def _show_place(self) -> None:
        self._form.setRowVisible(self._jobs, self._place.currentIndex() == 0)
        self._form.setRowVisible(self._address, self._place.currentIndex() == 1)
