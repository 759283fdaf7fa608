"""The preview of a diagram's import, where whatever the file leaves open is chosen."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from modeler.exchange.imported import Imported
from modeler.exchange.tasks import Failure
from modeler.exchange.tasks.importing import import_diagram
from modeler.ui.exchange.import_log import RemarkTable
from modeler.ui.exchange.table_dialog import titled
from modeler.ui.help.manual import offer_help
from modeler.ui.tasks.task_runner import TaskRunner
from modeler.ui.widgets.controls import Combo, column, label, named, ok_and_cancel, restyle, row

_TITLES = {
    "scenario": "The scenario that becomes the base",
    "page": "Page",
    "branches": "Where unlabelled arrows leave a step",
}
_BRANCHES = {"all": "All are taken, side by side", "one": "One is taken, by chance"}


class DiagramDialog(QDialog):
    """Offers the choices of an import, and shows what each leads to. `imported` is the result."""

    def __init__(self, parent: QWidget, path: Path, imported: Imported) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import a diagram")
        offer_help(self, "bpsim#scenarios" if imported.choices[0].option == "scenario" else "flowcharts")
        self._path, self._chosen, self.imported = path, dict[str, str](), imported
        self.background = TaskRunner(self)
        self.finished.connect(self.background.stop)
        self._combos = {name: Combo(name, title, partial(self._choose, name)) for name, title in _TITLES.items()}
        self._holders = {name: titled(_TITLES[name], combo) for name, combo in self._combos.items()}
        self.table, self.status, buttons = RemarkTable(), label("", wrap=True), ok_and_cancel(self, self.reject)
        named(self.status, "status", "Status")
        self.ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.ok.setText("Import")
        top = row(None, label(path.name, "title", wrap=True), *self._holders.values(), spacing=10)
        top.setStretch(0, 1)
        bottom = row(None, self.status, buttons, spacing=12)
        bottom.setStretch(0, 1)
        layout = column(self, spacing=12)
        layout.setContentsMargins(16, 14, 16, 12)
        layout.addLayout(top)
        layout.addWidget(self.table, 1)
        layout.addLayout(bottom)
        for holder in self._holders.values():
            holder.setFixedWidth(260)
        self.resize(960, 520)
        self._show(imported)

    def _choose(self, option: str, value: str) -> None:
        self._chosen[option] = value
        self._tell("Reading…", "muted")
        self.background.ask(partial(import_diagram, self._path, **self._chosen), self._show)

    def _show(self, answer: Imported | Failure) -> None:
        if isinstance(answer, Failure):
            self._tell(answer.message, "error")
            return
        self.imported, choices = answer, {choice.option: choice for choice in answer.choices}
        for option, combo in self._combos.items():
            self._holders[option].setVisible(option in choices)
            if choice := choices.get(option):
                words = _BRANCHES if option == "branches" else {}
                combo.offer([(words.get(value, value), value) for value in choice.values], choice.taken)
        self.table.show_remarks(answer)
        self._tell(f"The model has {answer.summary}.", "")

    def _tell(self, text: str, variant: str) -> None:
        self.status.setText(text)
        restyle(self.status, variant)
        self.ok.setEnabled(not variant)
