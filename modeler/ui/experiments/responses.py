"""The list of responses, and the dialog for one."""

from collections.abc import Callable
from typing import Any, get_args

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from modeler.analysis.results.responses import figures_offered
from modeler.engine.errors import RunError
from modeler.expressions.parser import format_name
from modeler.model.checks.experiments import response_faults
from modeler.model.edits.naming import free_name
from modeler.model.elements.experiments import Better, Response
from modeler.model.figures import figure_title
from modeler.model.model import Model
from modeler.model.problems import ModelError
from modeler.model.responses import rename_response, response_for, responses_of
from modeler.ui.experiments.fields import TextCombo
from modeler.ui.experiments.figure_table import FigureDialog
from modeler.ui.experiments.grids import numeric_variables
from modeler.ui.shell.window import Window
from modeler.ui.tasks.progress_dialog import snapshot_of
from modeler.ui.widgets.controls import column, framed, icon_button, label, named, ok_and_cancel, row, text_button
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.messages import plain_tip

_BETTER = ("Lower is better", "Higher is better", "Neither")


class ResponseList(QWidget):
    """The list of the model's responses, with buttons to add, edit and remove them.

    `latest_figures` gives statistics of recent results, which know the partitions and label values.
    """

    def __init__(self, window: Window, latest_figures: Callable[[], list[dict[str, Any]]]) -> None:
        super().__init__()
        self._window, self._document, self._latest_figures = window, window.document, latest_figures
        self.list = QListWidget()
        named(self.list, "responses", "Responses")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(230)
        self.list.setIconSize(QSize(16, 16))
        self.list.itemActivated.connect(self._edit)
        top = row(None, label("Responses", "heading"), spacing=0)
        top.addStretch()
        top.addWidget(icon_button("edit", "Edit the response", "responses:edit", self._edit))
        top.addWidget(icon_button("delete", "Remove the response", "responses:remove", self._remove))
        adding = row(
            None,
            text_button("Figure", "responses:figure", self._add_figure, "add"),
            text_button("Formula", "responses:formula", self._add_formula, "add"),
        )
        adding.addStretch()
        layout = column(self, spacing=2)
        layout.addLayout(top)
        layout.addWidget(framed(self.list))
        layout.addLayout(adding)

    def refresh(self) -> None:
        model, current = self._document.model, self.list.currentRow()
        faults = {path[1]: message for path, message in response_faults(model)}
        self.list.clear()
        for index, response in enumerate(responses_of(model)):
            picture = (
                icon("error", "error")
                if index in faults
                else icon("variable" if response.formula else "chart", "muted")
            )
            item = QListWidgetItem(picture, response.name, self.list)
            item.setToolTip(plain_tip(faults.get(index) or response.formula or figure_title(response.figure)))
        self.list.setCurrentRow(min(max(current, 0), self.list.count() - 1))

    def _add_figure(self) -> None:
        model = self._document.model
        try:
            if not (snapshot := snapshot_of(self._window)):
                return
            offered = [figures_offered(snapshot)]
        except (ModelError, RunError) as error:
            self._window.warn("The model's figures are known once it can run.", str(error).partition("\n")[0])
            return
        dialog = FigureDialog(self, model, offered + self._latest_figures())

        def add() -> None:
            if figure := dialog.figures.chosen():
                responses = (*responses_of(model), response_for(model, figure, responses_of(model)))
                self._document.edit("Add a response", lambda model: replace(model, responses=responses))
                self.list.setCurrentRow(len(responses) - 1)

        self._open(dialog, add)

    def _add_formula(self) -> None:
        model, responses = self._document.model, responses_of(self._document.model)
        name = free_name("Total cost", {*model.variables, *(response.name for response in responses)})
        self._edit_in(replace(model, responses=(*responses, Response(name=name, formula=""))), len(responses))

    def _edit(self, _: object = None) -> None:
        model = self._document.model
        self._edit_in(replace(model, responses=responses_of(model)), self.list.currentRow())

    def _edit_in(self, model: Model, index: int) -> None:
        dialog = ResponseDialog(self, model, index)
        self._open(dialog, lambda: self._document.edit("Change the responses", lambda _: dialog.edited()))

    def _open(self, dialog: QDialog, accepted: Callable[[], None]) -> None:
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(accepted)
        dialog.open()

    def _remove(self) -> None:
        kept = tuple(r for i, r in enumerate(responses_of(self._document.model)) if i != self.list.currentRow())
        if kept:
            self._document.edit("Remove a response", lambda model: replace(model, responses=kept))
        else:
            self._window.tell("An experiment needs a response. Add another before you remove this one.")


class ResponseDialog(QDialog):
    """The dialog that edits one response: its name, any formula, and which way is better."""

    def __init__(self, parent: QWidget, model: Model, index: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Response")
        self._model, self._index, response = model, index, model.responses[index]
        self._name, self._formula = QLineEdit(response.name), QLineEdit(response.formula or "")
        named(self._name, "name", "Name")
        named(self._formula, "formula", "Formula")
        self._better = TextCombo("better", "Which way is an improvement")
        self._better.offer_texts(_BETTER, _BETTER[get_args(Better).index(response.better)])
        self._fault = label("", "error", wrap=True)
        self._fault.setObjectName("fault")
        form = QFormLayout()
        form.addRow("Name", self._name)
        if response.figure:
            form.addRow("Figure", label(figure_title(response.figure)))
        else:
            names = [*(other.name for other in model.responses[:index]), *numeric_variables(model)]
            insert = TextCombo("insert", "Insert a response or a variable", lambda name: self._insert(insert, name))
            insert.offer_texts(names)
            insert.setPlaceholderText("Insert a name")
            insert.setCurrentIndex(-1)
            self._formula.setPlaceholderText(
                " + ".join(f"10 * {format_name(name)}" for name in dict.fromkeys(names[:1] + names[-1:]))
            )
            form.addRow("Formula", self._formula)
            form.addRow("", insert)
        form.addRow("Direction", self._better)
        layout = column(self, spacing=10)
        layout.addLayout(form)
        layout.addWidget(self._fault)
        layout.addWidget(ok_and_cancel(self))
        layout.setContentsMargins(14, 14, 14, 14)
        self.setMinimumWidth(500)
        (self._name if response.figure else self._formula).setFocus()

    def _insert(self, choice: TextCombo, name: str) -> None:
        choice.setCurrentIndex(-1)
        self._formula.insert(format_name(name))
        self._formula.setFocus()

    def edited(self) -> Model:
        name, old = self._name.text().strip(), self._model.responses[self._index]
        responses = list(self._model.responses)
        better = get_args(Better)[self._better.currentIndex()]
        responses[self._index] = replace(old, formula=self._formula.text().strip() or None, better=better)
        return rename_response(replace(self._model, responses=tuple(responses)), old.name, name)

    def accept(self) -> None:
        model = self.edited()
        name = model.responses[self._index].name
        faults = [text for path, text in response_faults(model) if model.responses[int(path[1])].name == name]
        self._fault.setText(faults[0] if faults else "")
        if not faults:
            super().accept()
