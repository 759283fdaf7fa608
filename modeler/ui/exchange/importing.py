"""Brings in a file that was chosen in the File menu, or dropped on the window."""

from functools import partial
from pathlib import Path
from typing import Literal

import msgspec

from modeler.exchange.imported import DIAGRAM_SUFFIXES
from modeler.exchange.tasks import Watched
from modeler.exchange.tasks import importing as tasks
from modeler.exchange.tasks.previews import Use
from modeler.model.edits.elements import Names, added, replaced
from modeler.model.elements.base import Element, ReadAs
from modeler.model.elements.blocks import Rates, Source
from modeler.model.model import Model, Table
from modeler.ui.exchange.data_dialog import DataDialog
from modeler.ui.exchange.diagram_dialog import DiagramDialog
from modeler.ui.exchange.import_log import ImportLog
from modeler.ui.exchange.log_dialog import LOGS, LogDialog
from modeler.ui.exchange.validation_dialog import ValidationDialog
from modeler.ui.files.file_dialogs import choose_file_to_read
from modeler.ui.forms.editors.files import TABLES, as_stored
from modeler.ui.shell.window import MODEL_VIEW, Window
from modeler.ui.tasks.background import wait_for
from modeler.ui.tasks.task_runner import Task
from modeler.ui.widgets.messages import ask, show_modal

_USES: dict[str, Use | Literal["log"]] = {
    "Event log": "log",
    "Arrivals": "arrivals",
    "Rates": "rates",
    "Table": "table",
}


def choose_diagram(window: Window) -> None:
    kinds = f"BPMN, draw.io and Visio diagrams ({' '.join(f'*{suffix}' for suffix in DIAGRAM_SUFFIXES)})"
    if path := choose_file_to_read(window, "Import a diagram", kinds, window.document.folder):
        import_diagram(window, path)


def import_diagram(window: Window, path: Path) -> None:
    _import(window, path, partial(tasks.import_diagram, path))


def _import(window: Window, path: Path, task: Task) -> None:
    for imported in wait_for(window, f"Importing {path.name}…", task):
        if imported.choices:
            if not show_modal(dialog := DiagramDialog(window, path, imported)):
                return
            imported = dialog.imported
        if imported.validation and not show_modal(ValidationDialog(window, imported.validation, "Open the model")):
            return
        if window.replace_model(imported.model, None, path.absolute().parent, modified=True):
            ImportLog(window, imported)
            window.tell(f"Imported {path.name}, with {imported.summary}.")


def choose_table(window: Window, use: Use | Literal["log"]) -> None:
    if path := choose_file_to_read(window, "Import", LOGS if use == "log" else TABLES, window.document.folder):
        _import_table(window, path, use)


def open_log(window: Window, path: Path) -> None:
    _import_table(window, path, "log")


def open_table(window: Window, path: Path) -> None:
    text = "An event log becomes a new model. Arrivals, rates or a table are added to the one that is open."
    if answer := ask(window, f"What does {path.name} hold?", text, *_USES):
        _import_table(window, path, _USES[answer])


def _import_table(window: Window, path: Path, use: Use | Literal["log"]) -> None:
    document = window.document
    if use == "log":
        if (log := LogDialog(window, path)).ask():
            _import(window, path, Watched(partial(tasks.import_log, path, log.how, log.chosen, log.zone)))
    elif (dialog := DataDialog(window, path, ReadAs(), use, document.model)).ask():
        file = as_stored(path.absolute(), document.folder)
        element = _reader(document.model, document.selected, file, dialog.how, use, dialog.period)
        old = document.model
        new = dialog.applied(replaced(old, [element]) if element.id in old.by_id else added(old, element))
        window.show_view(MODEL_VIEW)
        document.edit(f"Import {use}", lambda _: new)
        document.reveal(element.id)


def _reader(model: Model, selected: list[Element], file: str, how: ReadAs, use: Use, period: float) -> Element:
    """A new table or source that reads the file, or else the source that is selected."""
    name = " ".join(Path(file).stem.split()) or "Data"
    if use == "table":
        return Names(model).fresh(Table(name=name, file=file, read_as=how))
    source = next((one for one in selected if isinstance(one, Source)), None) or Names(model).fresh(Source(name=name))
    source = msgspec.structs.replace(source, every=None, first=None, rows=None, population=None, file=None, rates=None)
    if use == "arrivals":
        return msgspec.structs.replace(source, file=file, read_as=how)
    return msgspec.structs.replace(source, rates=Rates(period=period, file=file, read_as=how))
